/** Rollouts: what is asked for, the plan, and the progress. */
@NullMarked
package dev.slipway.contracts.rollout;

import org.jspecify.annotations.NullMarked;
