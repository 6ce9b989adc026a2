/** One action over many clusters, in waves. */
@NullMarked
package dev.slipway.contracts.campaign;

import org.jspecify.annotations.NullMarked;
