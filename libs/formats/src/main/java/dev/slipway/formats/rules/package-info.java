/** Reads and writes the documents for the fleet's settings, freezes and upgrade policies. */
@NullMarked
package dev.slipway.formats.rules;

import org.jspecify.annotations.NullMarked;
