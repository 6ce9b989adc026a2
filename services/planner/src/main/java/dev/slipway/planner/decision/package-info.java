/** The planner's state machine. {@link dev.slipway.planner.decision.Planner} is the place to start reading. */
@NullMarked
package dev.slipway.planner.decision;

import org.jspecify.annotations.NullMarked;
