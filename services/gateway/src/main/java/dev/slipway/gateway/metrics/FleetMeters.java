package dev.slipway.gateway.metrics;

import dev.slipway.gateway.view.Views;
import dev.slipway.platform.kafka.Follower;
import dev.slipway.platform.metrics.Sampler;
import dev.slipway.platform.metrics.Telemetry;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Publishes a {@link Tally} of the views at each scrape. It keeps no count of its own, so a replay changes nothing. */
public final class FleetMeters implements Sampler {
    /** Past this a replica says nothing of the fleet, as its old figures would outvote the others' in a {@code max}. */
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

    private final Views views;
    private final Follower follower;
    private final FleetGauges gauges;
    private final Instant startedAt = Instant.now();

    public FleetMeters(Views views, Follower follower, Telemetry telemetry) {
        this.follower = follower;
        Gauge.builder("slipway.views.age.seconds", () -> age().toSeconds())
                .description("How long ago Kafka last confirmed that this replica's views lack nothing")
                .register(telemetry.meters());
        this.views = views;
        this.gauges = new FleetGauges(telemetry.meters());
    }

    @Override
    public void sample() {
        if (follower.isLoaded() && age().compareTo(TRUSTED_FOR) < 0) {
            gauges.show(tally(Instant.now()));
        } else {
            gauges.withdraw();
        }
    }

    /** Before the first confirmation, it counts from the start. */
    private Duration age() {
        return Duration.between(Collections.max(List.of(follower.confirmedAt(), startedAt)), Instant.now());
    }

    private Tally tally(Instant now) {
        return new Tally(
                views.read(fleet -> fleet.clusters().stream()
                        .map(cluster -> fleet.statusOf(cluster, now))
                        .toList()),
                views.read(fleet -> fleet.campaigns().all()),
                now);
    }
}
