/** The gateway's HTTP API, from the caller's side. */
@NullMarked
package dev.slipway.cli.client;

import org.jspecify.annotations.NullMarked;
