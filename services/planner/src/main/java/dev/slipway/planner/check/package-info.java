/** The checks before a rollout, and the plan that comes of them. */
@NullMarked
package dev.slipway.planner.check;

import org.jspecify.annotations.NullMarked;
