package dev.slipway.planner.campaign;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.PreviousCampaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.spec.Action;
import dev.slipway.protocol.command.CampaignPlannerCommand.StartCampaign;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Handles requests to preview or start a campaign. Each stays pending until its channels are resolved, and is then
 * accepted or refused.
 */
record CampaignStartHandler(CampaignContext context, StartCampaign request) {
    private static final int MAX_UNDECIDED = 4;
    private static final int MAX_SPEC_BYTES = 128 * 1024;

    static void add(CampaignContext context, StartCampaign request) {
        if (!context.admits(request)) {
            return;
        }
        if (request.specSize() > MAX_SPEC_BYTES) {
            context.refuse(
                    request,
                    Reason.of(
                            ReasonCode.INVALID_REQUEST,
                            "a campaign's spec may have " + MAX_SPEC_BYTES / 1024 + " KiB at most"));
        } else if (request.request().spec().rollout().action() instanceof Action.Revert) {
            context.refuse(
                    request,
                    Reason.of(ReasonCode.INVALID_REQUEST, "a revert is for one node, and cannot be a campaign"));
        } else if (context.undecided().size() >= MAX_UNDECIDED) {
            context.refuse(
                    request,
                    Reason.of(
                                    ReasonCode.QUEUE_FULL,
                                    MAX_UNDECIDED + " requests for this campaign are being checked already")
                            .withRemedy("try again in a moment"));
        } else {
            context.undecided().add(request);
        }
    }

    static void decide(CampaignContext context) {
        for (StartCampaign request : List.copyOf(context.undecided())) {
            CampaignStartHandler start = new CampaignStartHandler(context, request);
            context.campaign().ifPresentOrElse(start::answerForExisting, start::selectAndPlan);
        }
    }

    private void answerForExisting(MutableCampaign campaign) {
        if (campaign.toRecord().matchesSpec(spec())) {
            context.accept(
                    request,
                    campaign,
                    () -> campaign.state().isFinished()
                            ? campaign.title() + " was run already, and is "
                                    + campaign.state().wireName()
                            : campaign.title() + " is doing this already",
                    null);
        } else {
            context.refuse(request, campaign.toRecord().nameTaken());
        }
    }

    private void selectAndPlan() {
        List<Cluster> selected = context.fleet().clusters().values().stream()
                .filter(request::selects)
                .sorted(Comparator.comparing(Cluster::name))
                .toList();
        List<String> missing = request.policyTargets().isEmpty() ? namesMissingFrom(selected) : List.of();
        if (context.hasExpired(request)) {
            context.refuse(
                    request,
                    Reason.of(
                                    ReasonCode.COMMAND_EXPIRED,
                                    "the executor did not resolve the campaign's channels in time")
                            .withRemedy("check that it runs"));
        } else if (!missing.isEmpty()) {
            String among = spec().clusters().requirements().isEmpty() ? "" : " with the labels " + spec().clusters();
            context.refuse(
                    request,
                    Reason.of(
                                    ReasonCode.CLUSTER_NOT_FOUND,
                                    "the clusters" + among + " do not include " + MessageText.list(missing))
                            .withRemedy("see the clusters and their labels with `slipway cluster list`"));
        } else if (selected.isEmpty()) {
            context.refuse(
                    request,
                    Reason.of(
                                    ReasonCode.NOTHING_SELECTED,
                                    context.fleet().clusters().isEmpty()
                                            ? "no cluster has been added yet"
                                            : "no cluster has the labels " + spec().clusters())
                            .withRemedy("see the clusters and their labels with `slipway cluster list`"));
        } else if (selected.size() > CampaignSpec.MAX_CLUSTERS) {
            context.refuse(
                    request,
                    Reason.of(
                                    ReasonCode.INVALID_REQUEST,
                                    "a campaign may have " + CampaignSpec.MAX_CLUSTERS + " clusters at most, not "
                                            + selected.size())
                            .withRemedy("split it by a label"));
        } else {
            // Only a preview waits for the rollouts to be read.
            Set<String> busy = request.dryRun() ? context.fleet().busyClusters().get() : Set.of();
            TargetResolver.of(context, request, selected)
                    .ifPresent(targets -> acceptOrRefuse(
                            new WavePlanner(
                                    spec(),
                                    selected,
                                    busy,
                                    targets,
                                    context.fleet().rules(),
                                    context.fleet().now()),
                            targets));
        }
    }

    private List<String> namesMissingFrom(List<Cluster> selected) {
        Set<String> found = selected.stream().map(Cluster::name).collect(Collectors.toSet());
        return Objects.requireNonNullElse(spec().clusterNames(), List.<String>of()).stream()
                .filter(name -> !found.contains(name))
                .toList();
    }

    private void acceptOrRefuse(WavePlanner wavePlanner, TargetResolver targets) {
        CampaignPlan plan = wavePlanner.plan();
        PreviousCampaign previous = request.precedent();
        String expected = request.request().fingerprint();
        if (request.dryRun()) {
            context.accept(request, "the plan covers " + MessageText.count(plan.size(), "cluster"), plan);
        } else if (previous != null && previous.rulesOut(plan.targets())) {
            context.accept(
                    request,
                    previous.calledOff()
                            ? "its last run did not succeed, and its channel still names a version of that run; --again runs it anew"
                            : "this was run already, and its channel names nothing new",
                    plan);
        } else if (plan.refusal().isPresent()) {
            context.refuse(request, plan.refusal().get());
        } else if (expected != null && !expected.equals(plan.fingerprint())) {
            context.refuse(
                    request,
                    Reason.of(
                                    ReasonCode.PLAN_OUTDATED,
                                    "the clusters, their labels, their versions or the ones that go first have changed since the plan was made")
                            .withRemedy("review the new plan"));
        } else if (plan.size() == 0) {
            context.accept(request, "there is nothing to do", plan);
        } else {
            Instant now = context.fleet().now();
            List<CampaignMember> members = wavePlanner.members(request.campaignId());
            MutableCampaign campaign = context.begin(
                    new Campaign(
                            request.campaignId(),
                            spec(),
                            request.header().requester(),
                            Campaign.State.RUNNING,
                            null,
                            null,
                            wavePlanner.waves(),
                            Campaign.Progress.of(members),
                            plan.targets(),
                            targets.releases(),
                            now,
                            now.plus(spec().expiresAfter()),
                            null,
                            1,
                            List.of(),
                            null,
                            null),
                    members);
            campaign.emit(new Event.CampaignStarted(
                    campaign.about(),
                    campaign.title() + " has started, with " + MessageText.count(plan.size(), "cluster") + " in "
                            + MessageText.count(plan.waves().size(), "wave"),
                    spec(),
                    campaign.progress()));
            context.accept(request, campaign, () -> campaign.id() + " is accepted", plan);
        }
    }

    private CampaignSpec spec() {
        return request.request().spec();
    }
}
