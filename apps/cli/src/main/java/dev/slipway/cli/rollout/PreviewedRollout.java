package dev.slipway.cli.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.ChannelNames;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.SpecDrains;
import dev.slipway.formats.ChannelFile;
import dev.slipway.formats.TranslatedInput;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rollout request together with its plan.
 *
 * @param request has the versions that the plan shows, so that a channel cannot change between the confirmation and the
 *     start
 */
record PreviewedRollout(Cluster cluster, RolloutRequest request, Plan plan, UnfinishedRollouts unfinished) {
    static List<PreviewedRollout> preview(
            GatewayConnection connection,
            List<TranslatedInput.TranslatedRollout> rollouts,
            @Nullable ChannelFile channels) {
        List<String> named = rollouts.stream()
                .flatMap(translated -> Stream.ofNullable(translated.cluster()))
                .distinct()
                .toList();
        if (connection.cluster() != null && named.size() > 1) {
            throw Failure.badInput("the input is for several clusters, " + MessageText.list(named)
                            + ", and this command is for one")
                    .withRemedy("give only that cluster's file, or use a Slipway server without --cluster");
        }
        GatewayClient gateway = connection.gateway();
        if (connection.isEmbedded() && connection.cluster() != null) {
            // The registry has only just started, so its stored identities may be out of date.
            gateway.refreshIdentities(connection.requireCluster().id());
        }
        return rollouts.stream()
                .map(translated -> preview(gateway, clusterFor(connection, translated), translated.request(), channels))
                .toList();
    }

    static PreviewedRollout preview(
            GatewayClient gateway, Cluster cluster, RolloutRequest request, @Nullable ChannelFile channels) {
        RolloutRequest offline =
                channels == null ? request : resolved(request, channels, gateway.nodes(cluster.id()), cluster);
        Plan plan = gateway.plan(cluster.id(), offline);
        return new PreviewedRollout(
                cluster,
                offline.withSpec(plan.spec()).withReleases(plan.route().isEmpty() ? offline.releases() : plan.route()),
                plan,
                UnfinishedRollouts.of(
                        gateway.unfinishedRollouts(cluster.id()), requireNonNullElse(plan.effect(), Plan.Effect.NONE)));
    }

    private static RolloutRequest resolved(
            RolloutRequest request, ChannelFile channels, List<Node> nodes, Cluster cluster) {
        Action asked = request.spec().action();
        Optional<Version> running = ChannelNames.versionOf(nodes);
        Action action = asked.unresolvedChannel().isEmpty()
                ? asked
                : Failure.checked(() -> channels.resolve(
                        asked,
                        running.orElseThrow(
                                () -> Failure.badInput("no node of " + cluster.name() + " reports a version"))));
        // The list includes the target, so it is never empty and no channel server is asked.
        List<Version> releases = Stream.concat(
                        action.target().stream(),
                        running.stream().flatMap(version -> channels.releasesFor(version).stream()))
                .limit(200)
                .toList();
        return request.withSpec(request.spec().toBuilder().action(action).build())
                .withReleases(releases);
    }

    static void requireNoOtherWork(GatewayConnection connection, List<PreviewedRollout> previews) {
        List<RolloutSpec> specs =
                previews.stream().map(previewed -> previewed.plan.spec()).toList();
        for (PreviewedRollout previewed : previews) {
            previewed.unfinished.requireNoOther(specs, connection::command);
            connection.requireNoOtherWork(previewed.cluster.id());
        }
    }

    /** Returns whether emptyDir data is the only blocker, and the spec does not ask to protect that data. */
    boolean isRefusedOnlyForEmptyDirData() {
        List<ReasonCode> blockers = plan.findings().stream()
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER)
                .map(finding -> finding.reason().code())
                .distinct()
                .toList();
        return blockers.equals(List.of(ReasonCode.EMPTYDIR_DATA))
                && plan.spec().effectiveGroups().stream()
                        .noneMatch(terms -> terms.drain().protectEmptyDir());
    }

    /** Previews the request again as if {@code --delete-emptydir-data} had been given. */
    PreviewedRollout deletingEmptyDirData(GatewayClient gateway) {
        return preview(
                gateway,
                cluster,
                request.withSpec(SpecDrains.map(request.spec(), drain -> drain.withEmptyDir(false, true))),
                null);
    }

    boolean hasWork() {
        // The planner of an earlier release reports no effect.
        return plan.effect() == null ? plan.hasWork() : plan.effect().hasWork();
    }

    List<StyledLine> lines(boolean first, PodListView pods) {
        List<StyledLine> lines = new ArrayList<>(PlanView.of(cluster.name(), plan, Instant.now(), pods));
        if (hasWork()) {
            lines.addAll(unfinished.notes());
        }
        if (!first && !lines.isEmpty()) {
            lines.addFirst(StyledLine.EMPTY);
        }
        return lines;
    }

    String question() {
        return unfinished.same() == null ? CliText.command(plan.spec(), cluster.name()) + "?" : "Carry on?";
    }

    String nothingToDo() {
        RolloutSpec spec = plan.spec();
        if (spec.action() instanceof Action.Revert revert) {
            return "Nothing to do: " + revert.node() + " runs " + revert.version() + " already.";
        }
        String nodes = MessageText.count(plan.done().size(), "node");
        if (spec.name() != null) {
            return "Nothing to do for " + spec.name()
                    + (plan.done().size() == 0 ? "." : ": " + cluster.name() + " has " + nodes + " done.");
        }
        return "Nothing to do: " + cluster.name()
                + spec.action()
                        .target()
                        .map(version -> " has " + nodes + " on " + version + " or later.")
                        .orElse(" has no node that can be restarted.");
    }

    /**
     * Starts the rollout, and returns null if nothing is left to do.
     *
     * <p>Repeating a command retries the rollout's failed nodes. Repeating a file does so only with {@code --again},
     * because a scheduled job may apply it every minute. Without that flag, neither lifts an operator's pause.
     */
    @Nullable
    Rollout start(GatewayClient gateway) {
        Rollout rollout = gateway.start(cluster.id(), request).rollout();
        if (rollout == null
                || rollout.state() != Rollout.State.PAUSED
                || (!request.again() && (plan.spec().name() != null || isNewAndFailed(rollout)))) {
            return rollout;
        }
        if (rollout.progress().failed() > 0) {
            rollout = gateway.control(rollout.id(), new RolloutControl.Retry(null), null)
                    .rollout();
        }
        boolean byAPerson = rollout.cause() != null && rollout.cause().code() == ReasonCode.OPERATOR_REQUEST;
        return rollout.state() != Rollout.State.PAUSED || (byAPerson && !request.again())
                ? rollout
                : gateway.control(rollout.id(), new RolloutControl.Resume(), null)
                        .rollout();
    }

    /** A new rollout fails a reverted node at once, and this request was not a repetition that would retry it. */
    private boolean isNewAndFailed(Rollout rollout) {
        return unfinished.same() == null && rollout.progress().failed() > 0;
    }

    private static Cluster clusterFor(GatewayConnection connection, TranslatedInput.TranslatedRollout translated) {
        if (connection.cluster() != null) {
            return connection.requireCluster();
        }
        if (translated.cluster() == null) {
            throw Failure.badInput("no cluster is selected; server mode needs --cluster NAME")
                    .withRemedy("see them with: " + connection.command("cluster list"));
        }
        return connection.gateway().cluster(translated.cluster());
    }
}
