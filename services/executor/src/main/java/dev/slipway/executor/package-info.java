/** The executor as a service: a worker for each token and task, and their reports back to the planner. */
@NullMarked
package dev.slipway.executor;

import org.jspecify.annotations.NullMarked;
