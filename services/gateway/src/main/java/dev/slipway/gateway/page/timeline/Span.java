package dev.slipway.gateway.page.timeline;

import dev.slipway.contracts.Words;
import dev.slipway.contracts.token.Step;
import java.time.Duration;
import java.time.Instant;

/** A stretch of one node's turn. Its step is {@link Step#UNKNOWN} after a failure, and where the events no longer tell. */
public record Span(Step step, Instant from, Instant to) {

    public Span {
        // Different services' clocks give its two ends.
        to = to.isBefore(from) ? from : to;
    }

    public Duration length() {
        return Duration.between(from, to);
    }

    public String description() {
        return (step == Step.UNKNOWN ? "out of service" : step.activity()) + " " + Words.elapsed(length());
    }
}
