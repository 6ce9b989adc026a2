/** Decides for one campaign: plain Java, with no Spring, Kafka or clock. */
@NullMarked
package dev.slipway.planner.campaign;

import org.jspecify.annotations.NullMarked;
