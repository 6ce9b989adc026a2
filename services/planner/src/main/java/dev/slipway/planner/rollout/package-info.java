/** One rollout and its nodes: their states, and the events that tell of each change. */
@NullMarked
package dev.slipway.planner.rollout;

import org.jspecify.annotations.NullMarked;
