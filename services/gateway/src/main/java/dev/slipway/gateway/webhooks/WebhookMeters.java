package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.api.WebhookStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Exports each receiver's {@link WebhookStatus} to Prometheus. Receivers come from the settings, so the label's
 * cardinality is bounded.
 */
final class WebhookMeters {
    private WebhookMeters() {}

    /** Returns the meters, to be removed with the relay. */
    static List<Meter> register(MeterRegistry meters, WebhookRelay relay) {
        List<Meter> registered = new ArrayList<>();
        Tags receiver = Tags.of("receiver", relay.status().name());
        registered.add(Gauge.builder(
                        "slipway.webhook.breaker.open",
                        () -> relay.status().state() == WebhookStatus.State.CIRCUIT_OPEN ? 1 : 0)
                .description("1 while this replica's circuit breaker for the receiver is open or half-open")
                .tags(receiver)
                .register(meters));
        registered.add(Gauge.builder(
                        "slipway.webhook.backlog.age.seconds",
                        () -> backlogAge(relay.status()).toSeconds())
                .description("The age of the oldest event that this replica has yet to send")
                .tags(receiver)
                .register(meters));
        Map.<String, ToLongFunction<WebhookStatus>>of(
                        "delivered", WebhookStatus::delivered, "given-up", WebhookStatus::givenUp)
                .forEach((outcome, count) -> registered.add(FunctionCounter.builder(
                                "slipway.webhook.events", relay, source -> (double) count.applyAsLong(source.status()))
                        .description("Events that this replica has delivered or given up on")
                        .tags(receiver.and("outcome", outcome))
                        .register(meters)));
        return registered;
    }

    private static Duration backlogAge(WebhookStatus status) {
        Instant since = status.waitingSince();
        return since == null ? Duration.ZERO : Duration.between(since, Instant.now());
    }
}
