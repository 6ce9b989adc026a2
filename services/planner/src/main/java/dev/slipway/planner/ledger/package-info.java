/** The cluster lease and its ledger as values: who may write, and what a difference from Kafka means. */
@NullMarked
package dev.slipway.planner.ledger;

import org.jspecify.annotations.NullMarked;
