package dev.slipway.gateway.web.model;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A one-line summary of a cluster.
 *
 * @param version the oldest version on its nodes, or empty if it has no nodes
 * @param rollout the oldest unfinished rollout
 * @param note the most important thing to know, or empty if there is nothing to report
 */
public record ClusterRow(
        Cluster cluster,
        ClusterCondition condition,
        String version,
        @Nullable Rollout rollout,
        String note,
        @Nullable Instant since) {

    private record Diagnosis(
            ClusterCondition condition,
            String note,
            @Nullable Instant since) {

        Diagnosis(ClusterCondition condition, Wait wait) {
            this(condition, wait.reason().message(), wait.since());
        }
    }

    public static ClusterRow of(ClusterStatus status, Identities identities) {
        Diagnosis found = diagnoseProblem(status, identities).orElseGet(() -> diagnoseActivity(status));
        return new ClusterRow(
                status.cluster(),
                found.condition,
                status.cluster().nodes().versions().keySet().stream()
                        .min(Version.TEXT_ORDER)
                        .orElse(""),
                status.rollouts().stream().findFirst().orElse(null),
                found.note,
                found.since);
    }

    /** Whether the cluster cannot be watched, so that its figures may have changed. */
    public boolean isLastKnown() {
        return cluster.problem() != null;
    }

    /** Returns how many versions the cluster runs besides the oldest. */
    public int otherVersions() {
        return Math.max(0, cluster.nodes().versions().size() - 1);
    }

    /** Returns the texts that a search matches against. */
    Stream<String> searchTexts() {
        return Stream.concat(Stream.of(cluster.name(), version, note), UiText.labels(cluster.labels()).stream());
    }

    private static Optional<Diagnosis> diagnoseProblem(ClusterStatus status, Identities identities) {
        Wait problem = status.cluster().problem();
        if (problem != null) {
            // An unreachable cluster is more urgent if one of its nodes is out of service.
            return Optional.of(new Diagnosis(
                    status.tokens().isEmpty() ? ClusterCondition.UNREACHABLE : ClusterCondition.ATTENTION, problem));
        }
        return status.stuck().stream()
                .findFirst()
                .map(blocker -> new Diagnosis(ClusterCondition.ATTENTION, withNode(blocker), blocker.since()))
                .or(() -> status.unavailable().stream()
                        .flatMap(node -> node.healthProblem().map(cause -> node.name() + " " + cause).stream())
                        .findFirst()
                        .or(() -> identities.items().stream()
                                .flatMap(identity -> identity.lockout().stream())
                                .map(Reason::message)
                                .findFirst())
                        .map(note -> new Diagnosis(ClusterCondition.DEGRADED, note, null)));
    }

    private static String withNode(Blocker blocker) {
        String message = blocker.reason().message();
        return blocker.node() == null || message.contains(blocker.node()) ? message : blocker.node() + ": " + message;
    }

    private static Diagnosis diagnoseActivity(ClusterStatus status) {
        if (!status.blockedDrains().isEmpty()) {
            Blocker drain = status.blockedDrains().getFirst();
            return new Diagnosis(
                    ClusterCondition.WAITING,
                    drain.node() + " cannot drain yet: " + drain.reason().message(),
                    drain.since());
        }
        if (!status.tokens().isEmpty()) {
            return new Diagnosis(
                    ClusterCondition.WORKING,
                    MessageText.list(status.tokens().stream()
                            .map(token -> token.node() + " is " + token.currentActivity())
                            .toList()),
                    null);
        }
        return Stream.concat(
                        status.rollouts().stream().map(rollout -> Optional.ofNullable(rollout.waiting())),
                        status.holds().stream().map(hold -> Optional.ofNullable(hold.waiting())))
                .findFirst()
                .map(waiting -> waiting.map(wait -> new Diagnosis(ClusterCondition.WAITING, wait))
                        .orElse(new Diagnosis(ClusterCondition.WORKING, "", null)))
                .orElse(new Diagnosis(ClusterCondition.HEALTHY, "", null));
    }
}
