/** Holds, as one decision works on them. */
@NullMarked
package dev.slipway.planner.hold;

import org.jspecify.annotations.NullMarked;
