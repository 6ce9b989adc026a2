package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;

/** A label for a state. Its tone adds a shape and a colour, but is never shown without the text. */
public record Badge(String text, Tone tone) {

    static final Badge NEEDS_APPROVAL = new Badge("Needs approval", Tone.WARNING);

    public enum Tone implements WireName {
        GOOD,
        BUSY,
        WAITING,
        WARNING,
        BAD,
        QUIET
    }

    /** A rollout that skipped nodes has succeeded without bringing all of them to its target. */
    public static Badge of(Rollout rollout) {
        if (rollout.state() == Rollout.State.QUEUED
                && rollout.approval() != null
                && rollout.approval().by() == null) {
            return NEEDS_APPROVAL;
        }
        return rollout.succeededWithout().map(Badge::finishedWithout).orElse(of(rollout.state()));
    }

    public static Badge of(Campaign campaign) {
        Wait wait = campaign.waiting();
        if (campaign.state() == Campaign.State.RUNNING
                && wait != null
                && wait.reason().code() == ReasonCode.APPROVAL_NEEDED) {
            return NEEDS_APPROVAL;
        }
        return campaign.succeededWithout().map(Badge::finishedWithout).orElse(of(campaign.state()));
    }

    public static Badge of(CampaignMember member) {
        return member.hasSkippedNodes() ? finishedWithout("nodes") : of(member.state());
    }

    public static Badge of(Rollout.State state) {
        return named(
                state,
                switch (state) {
                    case QUEUED -> Tone.WAITING;
                    case RUNNING -> Tone.BUSY;
                    case PAUSED, ABORTING -> Tone.WARNING;
                    case ABORTED -> Tone.BAD;
                    case SUCCEEDED -> Tone.GOOD;
                });
    }

    public static Badge of(RolloutNode.State state) {
        return named(
                state,
                switch (state) {
                    case PENDING, GONE -> Tone.QUIET;
                    case ACTIVE -> Tone.BUSY;
                    case DONE -> Tone.GOOD;
                    case FAILED -> Tone.BAD;
                    case SKIPPED -> Tone.WARNING;
                });
    }

    public static Badge of(Campaign.State state) {
        return named(
                state,
                switch (state) {
                    case RUNNING -> Tone.BUSY;
                    case PAUSED, ABORTING, EXPIRED -> Tone.WARNING;
                    case HALTED, ABORTED, FAILED -> Tone.BAD;
                    case SUCCEEDED -> Tone.GOOD;
                });
    }

    public static Badge of(CampaignMember.State state) {
        return named(
                state,
                switch (state) {
                    case PENDING, SKIPPED -> Tone.QUIET;
                    case STRAGGLING, MISSED -> Tone.WARNING;
                    case ACTIVE -> Tone.BUSY;
                    case SOAKING -> Tone.WAITING;
                    case SUCCEEDED, UP_TO_DATE -> Tone.GOOD;
                    case FAILED -> Tone.BAD;
                });
    }

    public static Badge of(Finding.Severity severity) {
        return named(
                severity,
                switch (severity) {
                    case BLOCKER -> Tone.BAD;
                    case WARNING -> Tone.WARNING;
                    case WAIVED -> Tone.QUIET;
                });
    }

    public static Badge of(PolicyCluster.State state) {
        return named(
                state,
                switch (state) {
                    case CURRENT -> Tone.GOOD;
                    case BEHIND -> Tone.WAITING;
                    case UPGRADING -> Tone.BUSY;
                    case PINNED, UNKNOWN -> Tone.WARNING;
                });
    }

    /** Names a finding by its code. */
    public static Badge of(Reason finding) {
        return named(finding.code(), finding.code() == ReasonCode.FROZEN ? Tone.WAITING : Tone.WARNING);
    }

    public static Badge of(Token token) {
        return new Badge(
                UiText.capitalised(token.currentActivity()), token.step() == TokenStep.HELD ? Tone.WAITING : Tone.BUSY);
    }

    static Badge finishedWithout(String skipped) {
        return new Badge("Finished, " + skipped + " skipped", Tone.WARNING);
    }

    private static Badge named(WireName state, Tone tone) {
        return new Badge(UiText.heading(state), tone);
    }
}
