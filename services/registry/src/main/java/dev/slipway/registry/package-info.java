/** The registry service: its wiring, and the machine that it runs for each cluster. */
@NullMarked
package dev.slipway.registry;

import org.jspecify.annotations.NullMarked;
