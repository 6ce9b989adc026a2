package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.PolicyClusterBuilder;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicyBuilder;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts a policy's campaigns, one at a time, and takes in their ends. */
record PolicyCampaigns(MutablePolicies state) {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    /** A skip is sent only once, so it must outlast an outage of the campaign's planner. */
    private static final Duration SKIP_TIMEOUT = Duration.ofDays(365);

    /** By then a start has been accepted or has expired, and the cache would show its campaign. */
    private static final Duration LOST_AFTER = Duration.ofMinutes(10);

    /** Pins the clusters that a campaign has failed on or was aborted for. Otherwise the next campaign would simply repeat it. */
    void finishIfEnded(UpgradePolicy policy) {
        UpgradePolicy.Run run = policy.run();
        Optional<CampaignDetail> detail = state.campaignOf(policy);
        if (run == null
                || !detail.map(found -> found.campaign().state().isFinished())
                        .orElseGet(() -> state.hasReached(run.requestedAt().plus(LOST_AFTER)))) {
            return;
        }
        detail.ifPresent(ended -> ended.members().stream()
                .filter(member -> member.state() != CampaignMember.State.SKIPPED
                        || !run.leftOut().contains(member.clusterId()))
                .forEach(member -> takeIn(ended.campaign(), run, member)));
        state.put(UpgradePolicyBuilder.builder(policy).run(null).build());
    }

    /** Only the clusters that the refusal names have to wait, so that one cluster cannot keep the others behind. */
    void refused(PolicyPlannerCommand.CampaignRefused refusal) {
        for (UpgradePolicy policy : state.policies()) {
            if (policy.run() != null && policy.run().campaignId().equals(refusal.campaignId())) {
                List<PolicyCluster> asked = state.clustersOf(policy.name()).stream()
                        .filter(known -> known.state() == PolicyCluster.State.UPGRADING)
                        .toList();
                List<PolicyCluster> named = asked.stream()
                        .filter(known -> refusal.reason().objects().contains(ObjectRef.cluster(known.clusterName())))
                        .toList();
                (named.isEmpty() ? asked : named).forEach(known -> backOff(known, refusal.reason()));
                state.put(UpgradePolicyBuilder.builder(policy).run(null).build());
            }
        }
    }

    void advance(UpgradePolicy policy) {
        List<PolicyCluster> ready = state.clustersOf(policy.name()).stream()
                .filter(known -> known.state() == PolicyCluster.State.BEHIND && known.note() == null)
                .toList();
        UpgradePolicy.Run run = policy.run();
        if (run != null) {
            Reason next = Reason.of(ReasonCode.QUEUED, "the policy's campaign " + run.campaignId() + " ends first")
                    .about(new ObjectRef("Campaign", null, run.campaignId()));
            ready.forEach(known ->
                    state.put(PolicyClusterBuilder.builder(known).note(next).build()));
            state.campaignOf(policy).ifPresent(campaign -> leaveOut(policy, run, campaign, !ready.isEmpty()));
        } else if (!ready.isEmpty()) {
            start(policy, ready.stream().limit(CampaignSpec.MAX_CLUSTERS - 1).toList());
        }
    }

    private void start(UpgradePolicy policy, List<PolicyCluster> clusters) {
        int number = policy.campaigns() + 1;
        String id = Campaign.idOf(
                UpgradePolicy.OWNER, policy.name(), policy.createdAt().toString(), Integer.toString(number));
        Map<String, Version> targets = Stream.concat(clusters.stream(), upToDateCanary(policy, clusters).stream())
                .collect(Collectors.toMap(PolicyCluster::clusterId, known -> requireNonNull(known.target())));
        String selection = CampaignPlannerCommand.StartCampaign.digestOf(
                targets.keySet().stream().map(state.input().clusters()::get).toList());
        state.emit(new CampaignPlannerCommand.StartCampaign(
                new Command.Header(
                        id + "/start",
                        policy.requester().withReason("the upgrade policy " + policy.name()),
                        state.now().plus(START_TIMEOUT)),
                id,
                new CampaignRequest(policy.spec().campaignToRun()),
                selection,
                null,
                false,
                targets,
                List.copyOf(state.hopsOf(policy))));
        state.put(UpgradePolicyBuilder.builder(policy)
                .campaigns(number)
                .run(new UpgradePolicy.Run(id, state.now(), List.of(), false))
                .build());
        clusters.forEach(known -> state.put(PolicyClusterBuilder.builder(known)
                .state(PolicyCluster.State.UPGRADING)
                .build()));
        state.hasReached(state.now().plus(LOST_AFTER));
    }

    /** A campaign that only lets others catch up would be refused for lack of a canary, unless it includes one that has the release already. */
    private Optional<PolicyCluster> upToDateCanary(UpgradePolicy policy, List<PolicyCluster> behind) {
        Predicate<PolicyCluster> isCanary = known -> policy.spec()
                .campaign()
                .canary()
                .matches(requireNonNull(state.input().clusters().get(known.clusterId()))
                        .labels());
        Set<Version> targets =
                behind.stream().map(known -> requireNonNull(known.target())).collect(Collectors.toSet());
        return behind.stream().anyMatch(isCanary)
                ? Optional.empty()
                : state.clustersOf(policy.name()).stream()
                        .filter(known ->
                                known.state() == PolicyCluster.State.CURRENT && targets.contains(known.target()))
                        .filter(isCanary)
                        .findFirst();
    }

    /** Skips the waiting members that the policy may no longer upgrade. Stragglers are skipped only once they are all that keeps other clusters waiting, and catch up later. */
    private void leaveOut(UpgradePolicy policy, UpgradePolicy.Run run, CampaignDetail detail, boolean othersWait) {
        Set<String> allowed = state.clustersOf(policy.name()).stream()
                .filter(known -> known.state() == PolicyCluster.State.UPGRADING)
                .map(PolicyCluster::clusterId)
                .collect(Collectors.toSet());
        Campaign.Progress progress = detail.campaign().progress();
        boolean onlyStragglers = othersWait
                && detail.campaign().state() == Campaign.State.RUNNING
                && progress.pending() + progress.active() + progress.soaking() == 0;
        List<CampaignMember> waiting = detail.members().stream()
                .filter(member -> member.state().isWaiting()
                        && !member.hasFailed()
                        && !run.leftOut().contains(member.clusterId()))
                .toList();
        // Without its canary the campaign would go on untested, so the next one chooses canaries anew.
        boolean losesCanary = waiting.stream()
                .anyMatch(member -> !allowed.contains(member.clusterId())
                        && detail.campaign().waves().stream()
                                .anyMatch(wave -> wave.canary() && wave.name().equals(member.wave())));
        List<String> leftOut = new ArrayList<>(run.leftOut());
        // The last wave goes first, because each skip can let the next wave start.
        for (CampaignMember member : waiting.stream()
                .sorted(Comparator.comparingInt(CampaignMember::turn).reversed())
                .toList()) {
            String id = member.clusterId();
            if (onlyStragglers || losesCanary || !allowed.contains(id)) {
                leftOut.add(id);
                state.emit(new CampaignPlannerCommand.ControlCampaign(
                        new Command.Header(
                                run.campaignId() + "/skip/" + id,
                                Requester.SLIPWAY,
                                state.now().plus(SKIP_TIMEOUT)),
                        run.campaignId(),
                        new CampaignControl.Skip(id),
                        allowed.contains(id)
                                ? "it catches up in a later campaign of its policy"
                                : "its policy may no longer give it this release",
                        false));
            }
        }
        Campaign.State now = detail.campaign().state();
        state.put(UpgradePolicyBuilder.builder(policy)
                .run(new UpgradePolicy.Run(
                        run.campaignId(),
                        run.requestedAt(),
                        leftOut,
                        now == Campaign.State.PAUSED || now == Campaign.State.HALTED))
                .build());
    }

    private void takeIn(Campaign campaign, UpgradePolicy.Run run, CampaignMember member) {
        Cluster cluster = state.input().clusters().get(member.clusterId());
        if (cluster == null) {
            return;
        }
        PolicyCluster known = state.recordOf(cluster);
        Optional<Reason> cause = Pins.ofMember(campaign, run.stopped(), member, known);
        if (cause.isPresent()) {
            state.pin(cluster, cause.get(), Requester.SLIPWAY);
        } else if (known.target() != null
                && known.target().toString().equals(member.version())
                && !cluster.hasReached(known.target())
                && (known.unpinnedAt() == null || known.unpinnedAt().isBefore(campaign.createdAt()))) {
            backOff(
                    known,
                    Reason.of(
                            ReasonCode.NODES_LEFT_BEHIND,
                            "campaign " + campaign.id() + " ended without bringing every node to " + member.version()));
        }
    }

    private void backOff(PolicyCluster known, Reason reason) {
        state.put(PolicyClusterBuilder.builder(known)
                .backoff(new PolicyCluster.Backoff(
                        reason, state.now().plus(state.input().pollInterval())))
                .build());
    }
}
