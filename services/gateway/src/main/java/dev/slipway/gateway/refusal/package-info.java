/** How any part of the gateway turns a request down. */
@NullMarked
package dev.slipway.gateway.refusal;

import org.jspecify.annotations.NullMarked;
