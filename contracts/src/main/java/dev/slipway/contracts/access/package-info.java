/** Who may call the gateway, and for what. */
@NullMarked
package dev.slipway.contracts.access;

import org.jspecify.annotations.NullMarked;
