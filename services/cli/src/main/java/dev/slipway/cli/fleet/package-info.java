/** Importing many clusters at once: finding them, naming them, and adding each. */
@NullMarked
package dev.slipway.cli.fleet;

import org.jspecify.annotations.NullMarked;
