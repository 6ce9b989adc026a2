/** The threads on which tokens and tasks are carried out, and what wakes them. */
@NullMarked
package dev.slipway.executor.worker;

import org.jspecify.annotations.NullMarked;
