/** Carries out the procedure's moves on a real cluster. */
@NullMarked
package dev.slipway.executor.token;

import org.jspecify.annotations.NullMarked;
