package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.TestNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanPreviewTest {
    private final PlannerHarness harness = PlannerHarness.ofWorkers(2);

    @Test
    void theEstimateHasTheNewSettleTimeInPlaceOfTheEarlierOne() {
        harness.start(upgrade("'settle': 'PT1M'"));
        harness.after(Duration.ofSeconds(100))
                .upgrade("w1")
                .after(Duration.ofSeconds(100))
                .upgrade("w2");
        harness.node("w1").on(TestNode.OLD);
        harness.node("w2").on(TestNode.OLD);

        assertThat(secondsWith("'settle': 'PT0S'")).isBetween(80L, 81L);
        assertThat(secondsWith("'settle': 'PT30M'")).isBetween(3680L, 3681L);
        assertThat(secondsWith()).as("a worker's default is 10s").isBetween(100L, 101L);
    }

    @Test
    void aPlanWarnsThatItsRolloutWouldQueueBehindAnother() {
        harness.start(upgrade());

        assertThat(queueFindings(upgrade()))
                .as("it would continue the same rollout")
                .isEmpty();
        assertThat(queueFindings(upgrade("'workerConcurrency': 2")))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.severity()).isEqualTo(Finding.Severity.WARNING);
                    assertThat(finding.reason().objects())
                            .containsExactly(ObjectRef.rollout(harness.rollout().id()));
                });
    }

    @Test
    void aCheckIsListedAsPassedOnlyIfItRanAndFoundNothing() {
        assertThat(passed(upgrade()))
                .as("the harness forecasts no drains, and a patch removes no API")
                .contains("node-health", "permissions", "gates")
                .doesNotContain("disruption-budgets", "evicted-pods", "removed-apis");
        assertThat(passed(upgrade("'waivers': [{'check': 'workloads-unready', 'reason': 'known'}]")))
                .contains("node-health")
                .doesNotContain("gates");

        harness.node("w2").ready(false);
        assertThat(passed(upgrade())).contains("gates").doesNotContain("node-health");
        assertThat(passed(upgrade("'skipUnready': true"))).doesNotContain("node-health");

        harness.node("w1").on(TestNode.NEW);
        harness.node("w2").on(TestNode.NEW);
        assertThat(passed(upgrade()))
                .as("a cluster without work is not checked")
                .isEmpty();
    }

    private List<String> passed(RolloutSpec spec) {
        return harness.preview(spec).passed().stream()
                .map(Plan.PassedCheck::name)
                .toList();
    }

    private long secondsWith(String... fields) {
        return harness.preview(upgrade(fields)).estimate().duration().toSeconds();
    }

    private List<Finding> queueFindings(RolloutSpec spec) {
        return harness.preview(spec).findings().stream()
                .filter(finding -> finding.reason().code() == ReasonCode.QUEUED)
                .toList();
    }
}
