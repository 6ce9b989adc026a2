package dev.slipway.benchmarks;

import static dev.slipway.benchmarks.Measurement.seconds;
import static dev.slipway.benchmarks.Measurement.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.GatewayClient;
import dev.slipway.client.ReportClient;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.schedule.Day;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.testkit.ChannelServer;
import dev.slipway.testkit.Waits;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Measures the version report, readiness and a freeze over 1,000 clusters in one {@code serve}. It runs only by name, and asserts no timing. */
class FleetRulesBenchmark {
    private static final int CLUSTERS = Integer.getInteger("benchmark.clusters", 1000);
    private static final int NODES_IN_EACH = 3;
    private static final int ROUNDS = 3;

    @Test
    void runsAFleet() {
        try (BenchmarkFleet fleet = new BenchmarkFleet()) {
            fleet.add(CLUSTERS, NODES_IN_EACH, true);
            ChannelServer.CHANNELS.putAll(Map.of("/rke2/v1.33", "v1.33.1+rke2r1", "/k3s/v1.33", "v1.33.1+k3s1"));
            GatewayClient api = fleet.server.api();
            for (int round = 0; round < ROUNDS; round++) {
                Measurement.under(
                        1,
                        "s",
                        "the version report, from the API",
                        seconds(timed(() -> assertThat(new ReportClient(api).versions(Selector.EVERYTHING))
                                .hasSize(CLUSTERS))));
                Measurement.under(
                        1,
                        "s",
                        "slipway report versions",
                        seconds(timed(() -> fleet.server
                                .user()
                                .spawn("report", "versions")
                                .awaitExit()
                                .assertSuccess())));
            }
            for (int round = 0; round < 2; round++) {
                Measurement.under(
                        60,
                        "s",
                        "slipway readiness",
                        seconds(timed(() -> assertThat(fleet.server
                                        .user()
                                        .spawn("readiness", "--to", "latest-patch")
                                        .awaitExit()
                                        .assertSuccess()
                                        .stdout())
                                .contains(CLUSTERS + " ready"))));
            }
            startRolloutsThatWait(api);
            for (int round = 0; round < ROUNDS; round++) {
                freezeAndLift(api);
            }
        }
    }

    /** A freeze wakes only the clusters that have work, so the worst case is work in all of them. */
    private static void startRolloutsThatWait(GatewayClient api) {
        Window closed = new Window(
                List.of(Day.of(LocalDate.now(ZoneOffset.UTC).plusDays(3))),
                LocalTime.of(1, 0),
                LocalTime.of(2, 0),
                ZoneOffset.UTC);
        RolloutSpec spec = RolloutSpec.builder(new Action.RestartService(null))
                .schedule(new Schedule(List.of(closed), List.of(), null))
                .build();
        try (ExecutorService starters = Executors.newFixedThreadPool(8)) {
            api.clusters(Selector.EVERYTHING).stream()
                    .map(cluster -> CompletableFuture.runAsync(
                            () -> api.start(cluster.id(), new RolloutRequest(spec)), starters))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        waitsOf(api, ReasonCode.WINDOW_CLOSED);
    }

    private static void freezeAndLift(GatewayClient api) {
        RuleClient rules = new RuleClient(api);
        Instant asked = Instant.now();
        FleetFreeze freeze = rules.freeze(FreezeSpec.withDefaults(null, null, null, "a benchmark"), false)
                .freeze();
        Duration accepted = Duration.between(asked, Instant.now());
        Instant last = waitsOf(api, ReasonCode.FROZEN).stream()
                .map(Wait::since)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Measurement.print(
                "a freeze",
                "answered after %.2f s, and shown by every rollout after %.2f s at most",
                seconds(accepted),
                seconds(Duration.between(asked, Instant.now())));
        Measurement.under(
                2,
                "s",
                "from the request until the last cluster's planner acts on the freeze",
                seconds(Duration.between(asked, last)));
        rules.lift(freeze.id(), null);
        waitsOf(api, ReasonCode.WINDOW_CLOSED);
    }

    /** Waits until every rollout waits with this code. */
    private static List<Wait> waitsOf(GatewayClient api, ReasonCode code) {
        return Waits.eventually("every rollout to wait with " + code)
                .pollInterval(Duration.ofMillis(500))
                .until(
                        () -> api.rollouts(null).stream()
                                .flatMap(rollout -> Stream.ofNullable(rollout.waiting()))
                                .filter(wait -> wait.reason().code() == code)
                                .toList(),
                        waits -> waits.size() == CLUSTERS);
    }
}
