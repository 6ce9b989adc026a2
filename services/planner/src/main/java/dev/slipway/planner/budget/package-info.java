/** What a cluster can spare, and the one function that grants a drain token. */
@NullMarked
package dev.slipway.planner.budget;

import org.jspecify.annotations.NullMarked;
