/** Which machine is behind each node name, and how its node password stands. Nothing here is secret. */
@NullMarked
package dev.slipway.contracts.identity;

import org.jspecify.annotations.NullMarked;
