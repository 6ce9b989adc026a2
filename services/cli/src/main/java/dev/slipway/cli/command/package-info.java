/** The verbs and their flags. Loading these classes must load no service, so that the help is quick. */
@NullMarked
package dev.slipway.cli.command;

import org.jspecify.annotations.NullMarked;
