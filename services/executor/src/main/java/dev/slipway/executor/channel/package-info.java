/** Turns a release channel into a version. */
@NullMarked
package dev.slipway.executor.channel;

import org.jspecify.annotations.NullMarked;
