package dev.slipway.gateway.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.metrics.ScrapeConfiguration;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FleetGaugesTest {
    private static final Instant THEN = Instant.EPOCH;
    private static final Instant NOW = THEN.plusSeconds(600);
    private static final Wait DRAINING =
            new Wait(Reason.of(ReasonCode.DISRUPTION_BUDGET, "a budget holds a pod"), THEN.plusSeconds(60));

    private final PrometheusMeterRegistry registry = ScrapeConfiguration.newRegistry();
    private final FleetGauges gauges = new FleetGauges(registry);

    @Test
    void aThousandClustersHaveNoMoreSeriesThanThirty() {
        List<String> few = scrape(busyClusters(30));
        List<String> many = scrape(busyClusters(1000));

        assertThat(many)
                .hasSameSizeAs(few)
                .contains(
                        "slipway_tokens_open{step=\"drain\"} 1000.0",
                        "slipway_token_oldest_age_seconds{kind=\"rollout\"} 600.0",
                        "slipway_waits{reason=\"disruption-budget\"} 1000.0",
                        "slipway_wait_oldest_age_seconds{reason=\"disruption-budget\"} 540.0",
                        "slipway_rollout_nodes{state=\"pending\"} 2000.0",
                        "slipway_nodes_unready 1000.0",
                        "slipway_nodes{version=\"other\"} " + (3000.0 - FleetTotals.MAX_VERSIONS));
    }

    @Test
    void onlyTheClustersThatHaveBeenInTroubleLongestAreNamed() {
        List<StateRecord> fleet = new ArrayList<>(List.of(cluster("fine", Map.of(), null)));
        for (int number = 0; number < 1000; number++) {
            fleet.add(cluster(
                    "c" + number,
                    Map.of(),
                    new Wait(Reason.of(ReasonCode.CLUSTER_UNREACHABLE, ""), THEN.minusSeconds(number))));
        }

        assertThat(scrape(fleet))
                .filteredOn(line -> line.startsWith("slipway_cluster_unreachable"))
                .hasSize(FleetTotals.MAX_NAMED_CLUSTERS + 1)
                .contains(
                        "slipway_cluster_unreachable{cluster_name=\"c999\"} 1.0",
                        "slipway_cluster_unreachable{cluster_name=\"c980\"} 1.0",
                        "slipway_cluster_unreachable{cluster_name=\"(others)\"} 980.0");
        assertThat(scrape(fleet.subList(0, 1)))
                .filteredOn(line -> line.contains("cluster_name"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("{cluster_name=\"(others)\"} 0.0"));
    }

    @Test
    void commonVersionsHaveTheirOwnSeriesUntilNoNodeRunsThem() {
        List<StateRecord> fleet = busyClusters(10);
        fleet.add(cluster("big", Map.of("v1.20.0+k3s1", 5, "anything \"at\" all", 50), null));

        assertThat(scrape(fleet))
                .contains("slipway_nodes{version=\"v1.20.0+k3s1\"} 5.0")
                .noneMatch(line -> line.contains("anything"));
        assertThat(scrape(List.of()))
                .noneMatch(line -> line.startsWith("slipway_nodes{"))
                .contains("slipway_clusters{state=\"idle\"} 0.0");
    }

    @Test
    void anOperatorsPauseIsNotStuckAndAFailureIs() {
        List<String> series = scrape(List.of(
                cluster("quiet", Map.of(), null),
                cluster("away", Map.of(), new Wait(Reason.of(ReasonCode.CLUSTER_UNREACHABLE, ""), THEN)),
                cluster("paused", Map.of(), null),
                rollout("paused", Rollout.State.PAUSED, Reason.of(ReasonCode.OPERATOR_REQUEST, "")),
                cluster("failed", Map.of(), null),
                rollout("failed", Rollout.State.PAUSED, Reason.of(ReasonCode.JOB_FAILED, ""))));

        assertThat(series)
                .contains(
                        "slipway_rollouts{state=\"paused\"} 2.0",
                        "slipway_rollouts_stuck 1.0",
                        "slipway_cluster_rollouts_stuck{cluster_name=\"failed\"} 1.0",
                        "slipway_holdups{reason=\"job-failed\"} 1.0");
        assertThat(series)
                .filteredOn(line -> line.startsWith("slipway_clusters"))
                .hasSize(4)
                .allMatch(line -> line.endsWith(" 1.0"));
    }

    @Test
    void aHoldIsOverdueByTheGatewaysOwnClock() {
        assertThat(scrape(List.of(cluster("c", Map.of(), null), hold("h-1", 599), hold("h-2", 601))))
                .contains(
                        "slipway_holds{state=\"held\"} 2.0",
                        "slipway_holds_overdue 1.0",
                        "slipway_cluster_holds_overdue{cluster_name=\"c\"} 1.0");
    }

    @Test
    void clearedGaugesAreAbsentAndNotZero() {
        scrape(busyClusters(1));
        gauges.clear();

        assertThat(registry.scrape()).isEmpty();
    }

    private List<String> scrape(List<StateRecord> records) {
        try (var readModel = new FleetReadModel(() -> false)) {
            readModel.apply(records.stream()
                    .<DecodedRecord>map(DecodedRecord.Value::new)
                    .toList());
            gauges.publish(readModel.read(fleet -> new FleetTotals(
                    fleet.clusters().stream()
                            .map(cluster -> fleet.statusOf(cluster, NOW))
                            .toList(),
                    List.of(),
                    NOW)));
        }
        return registry.scrape().lines().filter(line -> !line.startsWith("#")).toList();
    }

    /** Each cluster has one node out, and three versions that no other cluster has. */
    private static List<StateRecord> busyClusters(int count) {
        List<StateRecord> records = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            String id = "c" + number;
            records.add(cluster(id, Map.of("v1.31." + number, 1, "v1.32." + number, 1, "v1.33." + number, 1), null));
            records.add(rollout(id, Rollout.State.RUNNING, null));
            records.add(new Token(
                    "t-" + id,
                    id,
                    id,
                    "home",
                    1,
                    "node-" + id,
                    "uid",
                    Token.Kind.ROLLOUT,
                    "r-" + id,
                    null,
                    Requester.SLIPWAY,
                    THEN,
                    Duration.ZERO,
                    null,
                    null,
                    null,
                    TokenStep.DRAIN,
                    DRAINING,
                    List.of(),
                    null));
        }
        return records;
    }

    private static Cluster cluster(String id, Map<String, Integer> versions, Wait problem) {
        return new Cluster(
                id, id, "", Map.of(), Policy.NONE, new NodeSummary(3, 1, 2, versions, 0), problem, THEN, 1, null);
    }

    private static Rollout rollout(String cluster, Rollout.State state, Reason cause) {
        return new Rollout(
                "r-" + cluster,
                cluster,
                cluster,
                RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null)),
                Requester.SLIPWAY,
                state,
                cause,
                null,
                new Rollout.Progress(3, 0, 1, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                THEN,
                null,
                null,
                null,
                1,
                List.of(),
                null,
                null,
                null,
                null);
    }

    private static Hold hold(String id, int expectedSeconds) {
        return new Hold(
                id,
                "c",
                "c",
                id,
                id,
                "ann",
                "disk",
                Requester.SLIPWAY,
                THEN,
                Duration.ofSeconds(expectedSeconds),
                DrainOptions.DEFAULT,
                null,
                null,
                Hold.State.HELD,
                "t-" + id,
                1,
                THEN,
                false,
                null,
                null,
                null,
                1,
                List.of());
    }
}
