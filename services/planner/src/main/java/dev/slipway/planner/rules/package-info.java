/** Decisions about the rules that bind all work: freezes, denied versions, settings, and the slots under the limits for each label. */
@NullMarked
package dev.slipway.planner.rules;

import org.jspecify.annotations.NullMarked;
