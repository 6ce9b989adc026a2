/** The history: every decision, step and wait, and the answer to every command. */
@NullMarked
package dev.slipway.contracts.event;

import org.jspecify.annotations.NullMarked;
