/** Replaces the gateway's TLS certificate while it serves. */
@NullMarked
package dev.slipway.gateway.tls;

import org.jspecify.annotations.NullMarked;
