package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds why a policy must leave a cluster alone. A pin that speaks against a release names it, and the release is then held back from the other clusters too. */
final class Pins {
    private static final String VERSION = "Version";

    private Pins() {}

    /** Returns the cause of a new pin. What happened before the last unpinning does not count. */
    static Optional<Reason> causeFor(MutablePolicies state, Cluster cluster) {
        PolicyCluster known = state.recordOf(cluster);
        if (known.pin() != null) {
            return Optional.empty();
        }
        return state.input().rollouts().apply(cluster.id()).stream()
                .filter(rollout -> rollout.finishedAt() != null
                        && rollout.spec().action().resultingVersion().isPresent())
                .max(Comparator.comparing(rollout -> requireNonNull(rollout.finishedAt())))
                .filter(latest -> isNews(known, requireNonNull(latest.finishedAt())))
                .flatMap(latest -> ofRollout(latest, known))
                .or(() -> ofDenial(state, cluster, known))
                .or(() -> ofRollback(cluster, known));
    }

    /** Returns why a member of a campaign that has ended must not simply be tried again. */
    static Optional<Reason> ofMember(
            Campaign campaign, boolean wasStopped, CampaignMember member, PolicyCluster known) {
        if (known.pin() != null || !isNews(known, member.since())) {
            return Optional.empty();
        }
        Version version =
                Version.tryParse(requireNonNullElse(member.version(), "")).orElse(null);
        String note = member.note() == null ? "" : ": " + member.note().reason().message();
        return Optional.ofNullable(
                switch (member.state()) {
                    case FAILED -> cause("it failed in campaign " + campaign.id() + note, version);
                    case SKIPPED -> cause("it was left out of campaign " + campaign.id() + note, null);
                    case MISSED ->
                        campaign.state() == Campaign.State.ABORTED
                                ? cause("campaign " + campaign.id() + " was aborted", version)
                                : wasStopped
                                        ? cause("campaign " + campaign.id() + " expired while it was stopped", version)
                                        : null;
                    case PENDING, STRAGGLING, ACTIVE, SOAKING, SUCCEEDED, UP_TO_DATE -> null;
                });
    }

    static Reason cause(String message, @Nullable Version release) {
        return Reason.of(ReasonCode.CLUSTER_PINNED, message)
                .about(release == null ? List.of() : List.of(new ObjectRef(VERSION, null, release.toString())));
    }

    static boolean speaksAgainst(PolicyCluster known, Version release) {
        return known.pin() != null
                && known.pin().reason().objects().contains(new ObjectRef(VERSION, null, release.toString()));
    }

    private static Optional<Reason> ofRollout(Rollout rollout, PolicyCluster known) {
        Reason cause = rollout.cause();
        if (rollout.spec().action() instanceof Action.Revert revert) {
            return Optional.of(cause(rollout.id() + " reverted " + revert.title(), known.newest()))
                    .filter(unused -> rollout.startedAt() != null);
        }
        if (rollout.state() == Rollout.State.ABORTED && cause != null && cause.code() != ReasonCode.SUPERSEDED) {
            return Optional.of(cause(
                    "its rollout " + rollout.id() + " ended early: " + cause.message(),
                    rollout.spec().action().target().orElse(null)));
        }
        // A node that reverted by itself and was then skipped must not be upgraded again.
        return rollout.succeededWithout()
                .filter(unused -> !rollout.spec().skipUnready())
                .map(nodes -> cause("its rollout " + rollout.id() + " skipped " + nodes, null));
    }

    private static Optional<Reason> ofDenial(MutablePolicies state, Cluster cluster, PolicyCluster known) {
        return cluster.versions().stream()
                .flatMap(running -> state
                        .input()
                        .rules()
                        .denialOf(running)
                        .filter(denied -> isNews(known, denied.deniedAt()))
                        .map(denied -> cause(
                                "it runs a denied version: "
                                        + denied.refusalOf(running).message(),
                                null))
                        .stream())
                .findFirst();
    }

    /** An etcd restore or a downgrade by hand leaves no rollout behind. */
    private static Optional<Reason> ofRollback(Cluster cluster, PolicyCluster known) {
        Version before = known.newest();
        return cluster.versions().reversed().stream()
                .findFirst()
                .filter(newest -> before != null && newest.compareTo(before) < 0)
                .map(newest -> cause("it went back from " + before + " to " + newest, before));
    }

    private static boolean isNews(PolicyCluster known, Instant happened) {
        return known.unpinnedAt() == null || happened.isAfter(known.unpinnedAt());
    }
}
