/** Upgrade policies, which keep clusters on a release channel by starting campaigns. */
@NullMarked
package dev.slipway.contracts.policy;

import org.jspecify.annotations.NullMarked;
