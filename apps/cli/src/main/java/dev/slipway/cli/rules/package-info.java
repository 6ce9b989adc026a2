/** The commands for the fleet's rules and its upgrade policies. */
@NullMarked
package dev.slipway.cli.rules;

import org.jspecify.annotations.NullMarked;
