package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.PolicyClusterBuilder;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.planner.preflight.UpgradePath;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out where each cluster of one policy stands. A cluster that is behind and has no note is ready for the next campaign. */
record ClusterTargets(MutablePolicies state, UpgradePolicy policy, ReleaseChooser chooser) {
    private record Standing(
            PolicyCluster.State state, @Nullable Reason note) {}

    void update(List<Cluster> clusters) {
        Map<String, CampaignMember> members = state.campaignOf(policy).stream()
                .flatMap(campaign -> campaign.members().stream())
                .collect(Collectors.toMap(CampaignMember::clusterId, member -> member));
        for (Cluster cluster : clusters) {
            PolicyCluster known = state.recordOf(cluster);
            Optional<Version> newest = cluster.versions().reversed().stream().findFirst();
            ReleaseChooser.Choice choice = newest.map(chooser::choose)
                    .orElseGet(() -> new ReleaseChooser.Choice(
                            null, Reason.of(ReasonCode.UNSUPPORTED_NODE, "no node reports a version"), false));
            PolicyCluster.Backoff backoff = known.backoff() == null
                            || !Objects.equals(known.target(), choice.target())
                            || state.hasReached(known.backoff().until())
                    ? null
                    : known.backoff();
            PolicyCluster next = PolicyClusterBuilder.builder(known)
                    .target(choice.target())
                    .newest(newest.orElse(known.newest()))
                    .backoff(backoff)
                    .build();
            Standing standing = standingOf(cluster, next, choice, members);
            state.put(PolicyClusterBuilder.builder(next)
                    .state(standing.state)
                    .note(standing.note)
                    .build());
        }
    }

    private Standing standingOf(
            Cluster cluster, PolicyCluster known, ReleaseChooser.Choice choice, Map<String, CampaignMember> members) {
        List<String> rivals = state.policiesSelecting(cluster).stream()
                .map(UpgradePolicy::name)
                .toList();
        CampaignMember member = members.get(cluster.id());
        Version target = choice.target();
        if (known.pin() != null) {
            return new Standing(PolicyCluster.State.PINNED, known.pin().reason());
        } else if (rivals.size() > 1) {
            return new Standing(
                    PolicyCluster.State.UNKNOWN,
                    Reason.of(
                                    ReasonCode.POLICY_CONFLICT,
                                    "the policies " + MessageText.list(rivals) + " all select it, so none upgrades it")
                            .withRemedy("change its labels, or the selector of one policy"));
        } else if (member != null && isUnderWay(member) && !waitsForRetractedRelease(member, known)) {
            return new Standing(
                    PolicyCluster.State.UPGRADING,
                    member.note() == null ? null : member.note().reason());
        } else if (!choice.resolved()) {
            return new Standing(PolicyCluster.State.UNKNOWN, choice.obstacle());
        } else if (target == null || cluster.hasReached(target)) {
            return new Standing(PolicyCluster.State.CURRENT, choice.obstacle());
        }
        // Until the cache shows a new campaign, its clusters are those that it was asked for.
        boolean requested = policy.run() != null && members.isEmpty() && known.state() == PolicyCluster.State.UPGRADING;
        return requested
                ? new Standing(PolicyCluster.State.UPGRADING, null)
                : new Standing(
                        PolicyCluster.State.BEHIND,
                        obstacleOf(cluster, known, target)
                                .or(() -> chooseHops(cluster, target))
                                .orElse(null));
    }

    private boolean waitsForRetractedRelease(CampaignMember member, PolicyCluster known) {
        return member.state().isWaiting()
                && !member.hasFailed()
                && known.newest() != null
                && chooser.isRetracted(Version.parse(requireNonNull(member.version())), known.newest());
    }

    /** Returns why the cluster must wait for an intermediate release. For a channel that names none, the path uses the catalogue. */
    private Optional<Reason> chooseHops(Cluster cluster, Version target) {
        Version oldest = cluster.versions().getFirst();
        List<ReleaseChooser.Choice> hops = UpgradePath.minorsBetween(oldest, target).stream()
                .map(minor -> chooser.chooseHop(minor, oldest))
                .toList();
        hops.forEach(hop -> Optional.ofNullable(hop.target())
                .ifPresent(release -> state.hopsOf(policy).add(release)));
        return hops.stream()
                .filter(hop -> hop.target() == null && (hop.resolved() || hop.obstacle() == null))
                .findFirst()
                .map(hop -> requireNonNullElse(
                        hop.obstacle(),
                        Reason.of(ReasonCode.QUEUED, "the channels on its upgrade path are being resolved")));
    }

    static boolean isUnderWay(CampaignMember member) {
        return switch (member.state()) {
            case PENDING, STRAGGLING, ACTIVE, SOAKING, FAILED -> true;
            case SUCCEEDED, UP_TO_DATE, SKIPPED, MISSED -> false;
        };
    }

    /** Such a cluster would only hold up a campaign, so it waits for a later one. */
    private Optional<Reason> obstacleOf(Cluster cluster, PolicyCluster known, Version target) {
        Optional<FleetFreeze> freeze = state.input().rules().freezeOn(cluster, null, state.now());
        freeze.flatMap(FleetFreeze::end).ifPresent(state::hasReached);
        NodeSummary nodes = cluster.nodes();
        boolean onlyLeftovers = cluster.versions().getLast().compareTo(target.asReported()) >= 0;
        return Optional.ofNullable(cluster.problem())
                .map(Wait::reason)
                .or(() -> freeze.map(active -> active.waitReason(null)))
                .or(() -> state.input().rollouts().apply(cluster.id()).stream()
                        .filter(rollout -> !rollout.state().isFinished())
                        .findFirst()
                        .map(rollout -> Reason.of(
                                        ReasonCode.QUEUED, "its rollout " + rollout.id() + " has not finished")
                                .about(ObjectRef.rollout(rollout.id()))))
                .or(() -> Optional.of(Reason.of(
                                ReasonCode.NODE_UNHEALTHY,
                                "some nodes were left on an older version, and " + nodes.ready() + " of "
                                        + nodes.total() + " are Ready"))
                        .filter(unused -> onlyLeftovers && nodes.ready() < nodes.total()))
                .or(() -> Optional.ofNullable(known.backoff()).map(PolicyCluster.Backoff::reason));
    }
}
