package dev.slipway.contracts.control;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Validation;
import org.jspecify.annotations.Nullable;

/** What an operator can ask of an unfinished campaign. A cluster is given by its name or its id. */
public sealed interface CampaignControl extends Control {
    static ControlParser<CampaignControl> parser() {
        return new ControlParser<CampaignControl>()
                .with("pause", given -> new Pause())
                .with("resume", given -> new Resume())
                .with("abort", given -> new Abort())
                .with("retry", given -> new Retry(given.optional("cluster")))
                .with("skip", given -> new Skip(given.required("cluster")))
                .with("approve", given -> new Approve(given.optional("wave")));
    }

    /** Starts no further cluster, and pauses the campaign's rollouts. */
    record Pause() implements CampaignControl {}

    /** Ends a pause or a halt. Ending a halt accepts the failures so far, and those clusters stay failed. */
    record Resume() implements CampaignControl {}

    /** Ends the campaign and its rollouts. */
    record Abort() implements CampaignControl {}

    /**
     * Tries a failed cluster again, or every failed cluster if none is named. It resumes a halted campaign unless the
     * other failures would halt it again.
     */
    record Retry(@Nullable String cluster) implements CampaignControl {}

    /**
     * Leaves out a cluster that has not started. In a halted campaign it also accepts the failure of one cluster, which
     * stays failed, and resumes the campaign unless the other failures would halt it again.
     */
    record Skip(String cluster) implements CampaignControl {}

    /** Lets a wave start once the waves before it are over. With no name, it approves the wave that waits now. */
    record Approve(@Nullable String wave) implements CampaignControl {}

    /** Throws {@link IllegalArgumentException} if a caller's arguments, or the reason given with them, are unusable. */
    default CampaignControl validated(@Nullable String reason) {
        Validation.name("a cluster's name or id", arguments().get("cluster"));
        Validation.name("a wave's name", arguments().get("wave"));
        MessageText.checkOptionalReason(reason);
        return this;
    }
}
