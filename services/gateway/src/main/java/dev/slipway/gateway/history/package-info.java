/** The events topic, read on request. Nothing of it is kept in memory. */
@NullMarked
package dev.slipway.gateway.history;

import org.jspecify.annotations.NullMarked;
