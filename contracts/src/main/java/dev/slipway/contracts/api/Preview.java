package dev.slipway.contracts.api;

import dev.slipway.contracts.rollout.Plan;
import org.jspecify.annotations.Nullable;

/**
 * What a verb would make of a rollout.
 *
 * @param plan the nodes that would be left to do; absent while the planner has no view of the cluster
 */
public record Preview(String message, @Nullable Plan plan) {}
