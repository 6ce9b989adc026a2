/** The HTTP API: it turns requests into commands, and serves views that it rebuilds from the public topics. */
@NullMarked
package dev.slipway.gateway;

import org.jspecify.annotations.NullMarked;
