/** What other systems may send on the public topic of commands. */
@NullMarked
package dev.slipway.contracts.command;

import org.jspecify.annotations.NullMarked;
