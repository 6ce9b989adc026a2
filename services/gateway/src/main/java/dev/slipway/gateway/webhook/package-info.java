/** Tells chosen events to receivers over HTTP. */
@NullMarked
package dev.slipway.gateway.webhook;

import org.jspecify.annotations.NullMarked;
