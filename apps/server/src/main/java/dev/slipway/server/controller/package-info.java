/** Runs the watchers, in `slipway serve` or as `slipway controller`. */
@NullMarked
package dev.slipway.server.controller;

import org.jspecify.annotations.NullMarked;
