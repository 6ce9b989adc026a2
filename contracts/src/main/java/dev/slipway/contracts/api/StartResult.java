package dev.slipway.contracts.api;

import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a start.
 *
 * @param rollout the new one, or an unfinished one with the same spec; absent when there was nothing to do
 */
public record StartResult(
        String message, @Nullable Plan plan, @Nullable Rollout rollout) {}
