/** The fleet in figures. Every replica of the gateway reports all of it. */
@NullMarked
package dev.slipway.gateway.metrics;

import org.jspecify.annotations.NullMarked;
