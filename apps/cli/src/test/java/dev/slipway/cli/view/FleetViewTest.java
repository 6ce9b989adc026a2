package dev.slipway.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.mark.TokenStep;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetViewTest {
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

    @Test
    void aThousandClustersFitOnAScreenWithTheLongestStuckFirst() {
        List<ClusterStatus> fleet = IntStream.range(0, 1000)
                .mapToObj(index -> status("edge-" + index, index < 30 ? List.of(held(index)) : List.of()))
                .toList();

        List<String> lines =
                FleetView.of(new FleetStatus(fleet, List.of(), List.of()), words -> "slipway " + words, NOW).stream()
                        .map(StyledLine::text)
                        .toList();

        assertThat(lines)
                .hasSizeLessThan(40)
                .startsWith(
                        "1000 clusters: 30 stuck, 0 in progress, 970 idle",
                        "",
                        "STUCK    NODE  STEP      FOR     BECAUSE OF",
                        "edge-29  w1    draining  29m00s  PodDisruptionBudget shop/db",
                        "  it is held",
                        "  slipway rollout evict r-29 --pod shop/db-0 --reason TEXT")
                .contains("Also edge-21, edge-20, edge-19 and 19 more; -o json lists them all");
    }

    private static Blocker held(int minutes) {
        return new Blocker(
                "r-" + minutes,
                "w1",
                TokenStep.DRAIN,
                NOW.minus(Duration.ofMinutes(minutes)),
                Reason.of(ReasonCode.DISRUPTION_BUDGET, "it is held")
                        .about(new ObjectRef("PodDisruptionBudget", "shop", "db")),
                "rollout evict r-" + minutes + " --pod shop/db-0 --reason TEXT");
    }

    private static ClusterStatus status(String name, List<Blocker> stuck) {
        return new ClusterStatus(
                new Cluster(
                        name,
                        name,
                        "https://example",
                        Map.of(),
                        Policy.NONE,
                        NodeSummary.of(List.of()),
                        null,
                        Instant.EPOCH,
                        1,
                        null),
                stuck,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                null,
                null,
                List.of(),
                List.of());
    }
}
