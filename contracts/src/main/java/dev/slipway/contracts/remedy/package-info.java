/** Completes the commands that Slipway suggests, for every service that publishes one and for the CLI that prints it. */
@NullMarked
package dev.slipway.contracts.remedy;

import org.jspecify.annotations.NullMarked;
