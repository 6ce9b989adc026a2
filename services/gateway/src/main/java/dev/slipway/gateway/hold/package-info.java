/** Lending drained nodes to others. */
@NullMarked
package dev.slipway.gateway.hold;

import org.jspecify.annotations.NullMarked;
