/** The inventory service: it takes clusters in, keeps their credentials sealed, and publishes what their Nodes look like. */
@NullMarked
package dev.slipway.inventory;

import org.jspecify.annotations.NullMarked;
