/** The planner as a service: it feeds the pure decisions from Kafka and the cluster lease, and carries out what they say. */
@NullMarked
package dev.slipway.planner;

import org.jspecify.annotations.NullMarked;
