/** Who is calling, and whether they may. */
@NullMarked
package dev.slipway.gateway.access;

import org.jspecify.annotations.NullMarked;
