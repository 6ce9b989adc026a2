/** How a command ends. */
@NullMarked
package dev.slipway.cli.exit;

import org.jspecify.annotations.NullMarked;
