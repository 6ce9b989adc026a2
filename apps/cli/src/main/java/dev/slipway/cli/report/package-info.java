/** The commands that report on many clusters and change nothing. */
@NullMarked
package dev.slipway.cli.report;

import org.jspecify.annotations.NullMarked;
