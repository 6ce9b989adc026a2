package dev.slipway.gateway.page.sheet;

import dev.slipway.contracts.WireName;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignVerb;
import dev.slipway.contracts.internal.PlannerCommand.Verb;
import dev.slipway.contracts.rollout.Rollout;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A button that steers something. It leads to a {@link Question}, and changes nothing by itself. */
public record Move(String label, Link link, Weight weight) {

    public enum Weight implements WireName {
        PLAIN,
        /** What most likely helps now. */
        PRIMARY,
        DANGER
    }

    static List<Move> of(Rollout rollout) {
        Move abort = new Move("Abort", steer(rollout.id(), Verb.ABORT), Weight.DANGER);
        return switch (rollout.state()) {
            case QUEUED -> List.of(abort);
            case RUNNING -> List.of(new Move("Pause", steer(rollout.id(), Verb.PAUSE), Weight.PLAIN), abort);
            case PAUSED ->
                List.of(
                        rollout.progress().failed() > 0
                                ? new Move("Retry failed nodes", steer(rollout.id(), Verb.RETRY), Weight.PRIMARY)
                                : new Move("Resume", steer(rollout.id(), Verb.RESUME), Weight.PRIMARY),
                        abort);
            case ABORTING, ABORTED, SUCCEEDED -> List.of();
        };
    }

    static List<Move> of(Campaign campaign) {
        Move abort = new Move("Abort", steer(campaign.id(), CampaignVerb.ABORT), Weight.DANGER);
        Stream<Move> retry = Stream.of(
                        new Move("Retry failed clusters", steer(campaign.id(), CampaignVerb.RETRY), Weight.PLAIN))
                .filter(unused -> campaign.progress().failed() > 0);
        return switch (campaign.state()) {
            case RUNNING ->
                Stream.concat(
                                retry,
                                Stream.of(
                                        new Move("Pause", steer(campaign.id(), CampaignVerb.PAUSE), Weight.PLAIN),
                                        abort))
                        .toList();
            case PAUSED, HALTED ->
                Stream.concat(
                                retry,
                                Stream.of(
                                        new Move("Resume", steer(campaign.id(), CampaignVerb.RESUME), Weight.PRIMARY),
                                        abort))
                        .toList();
            case ABORTING, ABORTED, SUCCEEDED, FAILED, EXPIRED -> List.of();
        };
    }

    static List<Move> of(CampaignMember member) {
        Function<CampaignVerb, Link> to =
                verb -> steer(member.campaignId(), verb).with("cluster", member.clusterId());
        return switch (member.state()) {
            case FAILED -> List.of(new Move("Retry", to.apply(CampaignVerb.RETRY), Weight.PLAIN));
            case PENDING, STRAGGLING -> List.of(new Move("Skip", to.apply(CampaignVerb.SKIP), Weight.PLAIN));
            case ACTIVE, SOAKING, SUCCEEDED, UP_TO_DATE, SKIPPED, MISSED -> List.of();
        };
    }

    static Move approve(Campaign campaign, String wave, Weight weight) {
        return new Move(
                "Approve " + wave, steer(campaign.id(), CampaignVerb.APPROVE).with("wave", wave), weight);
    }

    static Link steer(String rolloutId, Verb verb) {
        return Link.to("/rollouts", rolloutId, verb.wireName());
    }

    static Link steer(String campaignId, CampaignVerb verb) {
        return Link.to("/campaigns", campaignId, verb.wireName());
    }
}
