/** Decisions about upgrade policies: which release each cluster should run, which clusters are pinned, and when a campaign starts. */
@NullMarked
package dev.slipway.planner.policy;

import org.jspecify.annotations.NullMarked;
