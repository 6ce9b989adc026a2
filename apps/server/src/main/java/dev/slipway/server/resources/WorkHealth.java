package dev.slipway.server.resources;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.server.gitops.Gateways;
import dev.slipway.server.resources.Health.Phase;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a rollout, a campaign or a policy. A wait is in progress, and a failure that needs a person is stalled. */
final class WorkHealth {
    private WorkHealth() {}

    static Health of(Rollout rollout) {
        Rollout.Progress nodes = rollout.progress();
        String summary = nodes.done() + " of " + MessageText.count(nodes.total(), "node") + " done in "
                + rollout.clusterName() + (nodes.skipped() == 0 ? "" : ", " + nodes.skipped() + " skipped");
        Health health = switch (rollout.state()) {
            case SUCCEEDED -> Health.of(Phase.READY, "Succeeded", summary);
            case QUEUED, RUNNING -> going(rollout.state(), rollout.waiting(), summary);
            case PAUSED -> paused(rollout.cause(), nodes.failed() > 0);
            case ABORTING, ABORTED -> ended(rollout.state(), rollout.cause(), summary);
        };
        return health.about(rollout.id(), nodes.done(), nodes.total());
    }

    static Health of(Campaign campaign) {
        String summary = campaign.progress().summary();
        Health health = switch (campaign.state()) {
            case SUCCEEDED -> Health.of(Phase.READY, "Succeeded", summary);
            case RUNNING -> going(campaign.state(), campaign.waiting(), summary);
            case PAUSED -> paused(campaign.cause(), false);
            case HALTED, ABORTING, ABORTED, FAILED, EXPIRED -> ended(campaign.state(), campaign.cause(), summary);
        };
        return health.about(
                campaign.id(), campaign.progress().done(), campaign.progress().total());
    }

    /**
     * A policy is ready while all its clusters run the newest release that it allows.
     *
     * @param run its unfinished campaign
     * @param selected how many clusters it selects, of which the planner may not have judged all yet
     */
    static Health of(UpgradePolicy policy, List<PolicyCluster> clusters, @Nullable Campaign run, int selected) {
        List<PolicyCluster> open = clusters.stream()
                .filter(cluster -> cluster.state() != PolicyCluster.State.CURRENT)
                .toList();
        String summary = new PolicyDetail(policy, clusters).summary();
        Health health = Optional.ofNullable(run)
                .map(WorkHealth::of)
                .or(() -> firstNote(
                        open.stream().filter(cluster -> cluster.state() == PolicyCluster.State.PINNED), Phase.STALLED))
                .or(() -> firstNote(open.stream(), Phase.PROGRESSING))
                .orElseGet(() -> open.isEmpty() && clusters.size() >= selected
                        ? Health.of(Phase.READY, "Current", summary)
                        : Health.of(Phase.PROGRESSING, "Reconciling", summary));
        return health.about(health.id(), clusters.size() - open.size(), Math.max(selected, clusters.size()));
    }

    private static Optional<Health> firstNote(Stream<PolicyCluster> clusters, Phase phase) {
        return clusters.flatMap(cluster -> Stream.ofNullable(cluster.note())
                        .map(note -> Health.of(
                                note.code() == ReasonCode.POLICY_CONFLICT ? Phase.STALLED : phase,
                                new Reason(
                                        note.code(),
                                        cluster.clusterName() + ": " + note.message(),
                                        note.objects(),
                                        note.remedy()))))
                .findFirst();
    }

    private static Health going(WireName state, @Nullable Wait waiting, String summary) {
        return waiting == null
                ? Health.of(Phase.PROGRESSING, Health.camelCase(state), summary)
                : Health.of(
                        waiting.reason().code() == ReasonCode.APPROVAL_NEEDED ? Phase.SUSPENDED : Phase.PROGRESSING,
                        waiting.reason());
    }

    private static Health paused(@Nullable Reason cause, boolean hasFailedNodes) {
        if (cause == null || cause.code() == ReasonCode.OPERATOR_REQUEST) {
            return Health.of(
                    hasFailedNodes ? Phase.STALLED : Phase.SUSPENDED,
                    "Paused",
                    cause == null ? "it is paused" : cause.message());
        }
        return Health.of(Phase.STALLED, cause);
    }

    private static Health ended(WireName state, @Nullable Reason cause, String summary) {
        return Health.of(
                Phase.STALLED,
                Health.camelCase(state),
                cause == null ? summary : Gateways.textOf(cause.message(), cause.remedy()));
    }
}
