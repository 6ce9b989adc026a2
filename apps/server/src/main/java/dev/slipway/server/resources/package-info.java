/** Runs the custom resources Rollout, Campaign and UpgradePolicy, and writes their status. */
@NullMarked
package dev.slipway.server.resources;

import org.jspecify.annotations.NullMarked;
