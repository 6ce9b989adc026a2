/** The data folder: everything that the command keeps between runs. */
@NullMarked
package dev.slipway.cli.folder;

import org.jspecify.annotations.NullMarked;
