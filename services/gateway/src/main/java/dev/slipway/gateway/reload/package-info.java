/** Puts changed files in force while the gateway runs. */
@NullMarked
package dev.slipway.gateway.reload;

import org.jspecify.annotations.NullMarked;
