package dev.slipway.planner.campaign;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.Action;
import dev.slipway.planner.rules.SlotUsage;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells a campaign which clusters the installation's rules would only keep waiting, so that others can use the campaign's concurrency. Each cluster's own planner enforces the rules. */
final class FleetRestrictions {
    /** A rollout that waits for one of these needs no slot yet, or has given its slot up. */
    private static final Set<ReasonCode> IDLE =
            EnumSet.of(ReasonCode.WINDOW_CLOSED, ReasonCode.FROZEN, ReasonCode.OPERATOR_REQUEST, ReasonCode.QUEUED);

    private final MutableCampaign campaign;
    private final FleetRules rules;
    private final SlotUsage slots;

    FleetRestrictions(MutableCampaign campaign) {
        this.campaign = campaign;
        this.rules = campaign.fleet().rules();
        this.slots = new SlotUsage(rules);
        campaign.members(CampaignMember.State.ACTIVE).stream()
                .filter(member -> member.note() == null
                        || !IDLE.contains(member.note().reason().code()))
                .flatMap(member -> campaign.fleet().clusterOf(member).stream())
                .forEach(this::take);
    }

    /** Returns the freeze or the denial that keeps the cluster from starting. Its wave waits for it. */
    Optional<Reason> ruleAgainst(CampaignMember member) {
        Optional<FleetFreeze> freeze = campaign.fleet()
                .clusterOf(member)
                .flatMap(cluster -> rules.freezeOn(cluster, member.rolloutId(), campaign.now()));
        freeze.flatMap(FleetFreeze::end).ifPresent(campaign::hasReached);
        Stream<Version> target = Stream.ofNullable(member.version())
                .filter(unused -> campaign.spec().rollout().action() instanceof Action.Upgrade)
                .flatMap(text -> Version.tryParse(text).stream());
        return rules.refusalOf(target)
                .map(denial -> denial.withRemedy("end the campaign with `slipway campaign abort " + campaign.id()
                        + "`, or take the denial back; `slipway version list` shows it"))
                .or(() -> freeze.map(active -> active.waitReason(null)));
    }

    /** A failed cluster keeps its slot, and its retry must not wait for those that wait for that slot. */
    Optional<Reason> limitAgainst(Cluster cluster) {
        return slots.refusalOf(cluster.id(), rules.settings().limitedLabelsOf(cluster))
                .filter(unused -> rules.slotOf(cluster.id()).isEmpty());
    }

    void take(Cluster cluster) {
        slots.add(cluster.id(), rules.settings().limitedLabelsOf(cluster));
    }
}
