package dev.slipway.contracts.campaign;

import dev.slipway.contracts.WireName;

/** What steers a campaign. */
public enum CampaignVerb implements WireName {
    PAUSE,
    /** For a halted campaign, it also accepts the failures so far, which then stay failed. */
    RESUME,
    ABORT,
    /** Gives failed clusters another turn, and resumes a halted campaign unless the others would halt it again. */
    RETRY,
    /** Leaves out a cluster that has not started. */
    SKIP,
    /** Lets a wave start once its turn has come. */
    APPROVE
}
