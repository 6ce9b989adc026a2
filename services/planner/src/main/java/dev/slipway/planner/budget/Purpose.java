package dev.slipway.planner.budget;

import dev.slipway.contracts.rollout.RolloutSpec;

/** What a drain token is wanted for. */
public sealed interface Purpose {
    record Rolling(RolloutSpec spec) implements Purpose {}

    /** An operator may hold a node in order to repair it, whereas a machine that asks will just reboot it. */
    record Holding(boolean unattended) implements Purpose {}
}
