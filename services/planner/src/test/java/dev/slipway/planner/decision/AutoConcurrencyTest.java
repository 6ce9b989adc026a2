package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoConcurrencyTest {
    private static final RolloutSpec AUTO = upgrade("'workerConcurrency': 'auto'");

    @ParameterizedTest
    @CsvSource({"7, , 1", "8, , 2", "9, , 2", "9, 5, 5", "9, 1, 1", "9, 50%, 4"})
    void takesAQuarterOfTheWorkersOrWhatThePolicyAllows(int workers, String policy, int out) {
        PlannerHarness harness = PlannerHarness.of(3, workers);
        List.of("s1", "s2", "s3").forEach(server -> harness.node(server).on(TestNode.NEW));
        harness.policy = new Policy(policy == null ? null : Concurrency.parse(policy));

        harness.start(AUTO);

        assertThat(harness.out()).hasSize(out);
        assertThat(harness.events(Event.TokenGranted.class))
                .extracting(Event.TokenGranted::limit)
                .containsOnly(out);
    }

    @Test
    void aWorkerWithAConflictSaysWhyAndLetsACompatibleOneGo() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.databases.putAll(Map.of("w1", "orders", "w2", "orders"));
        harness.start(AUTO);

        assertThat(harness.out()).containsExactly("w1", "w3");
        assertThat(harness.member("w2").deferral().message()).isEqualTo("w2 conflicts with w1: they share a database");
        assertThat(harness.upgrade("w3").out()).containsExactly("w1", "w4");
        assertThat(harness.upgrade("w1").out()).containsExactly("w2", "w4");
        assertThat(harness.member("w2").deferral()).isNull();
        assertThat(harness.events(Event.NodeDeferred.class)).isEmpty();
    }

    @Test
    void workersThatAllConflictGoOneByOneUntilTheConflictEnds() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.nodes.keySet().forEach(node -> harness.databases.put(node, "orders"));
        harness.start(AUTO);

        assertThat(harness.upgrade("w1").out()).containsExactly("w2");
        assertThat(harness.after(Duration.ofMinutes(3)).waiting().message()).startsWith("w3 conflicts with w2");
        int waits = harness.events(Event.WaitStarted.class).size();
        assertThat(harness.after(Duration.ofMinutes(3)).events(Event.WaitStarted.class))
                .as("a new evaluation does not interrupt the wait")
                .hasSize(waits);

        harness.databases.remove("w2");

        assertThat(harness.settle().out()).containsExactly("w2", "w3");
    }

    @Test
    void noWorkerJoinsAnotherOnAnOldOrMissingResult() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.start(AUTO);
        harness.answersGateEvaluations = false;

        assertThat(harness.upgrade("w1").after(Duration.ofMinutes(3)).out()).containsExactly("w2");
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.READING_GATES);
    }

    @Test
    void aWorkerDoesNotJoinOneThatIsDownInAnotherZone() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.node("w8").in("b");
        harness.start(AUTO);
        harness.node("w8").ready(false);

        assertThat(harness.upgrade("w1", "w2").out()).isEmpty();
        assertThat(harness.waiting().message()).endsWith("conflicts with w8: they are in different zones");
    }

    @Test
    void aHoldIsNotCheckedForConflictsAndSoGoesAlone() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.start(AUTO);
        harness.hold("w8", "alice");

        assertThat(harness.upgrade("w1").out()).containsExactly("w2");
        assertThat(harness.upgrade("w2").out()).contains("w8");
    }

    @Test
    void aWorkerThatIsApprovedLaterJoinsTheOthers() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.start(upgrade("'workerConcurrency': 'auto'", "'hooks': {'approval': true}"));

        harness.control(new RolloutControl.Approve("w7"));
        harness.control(new RolloutControl.Approve("w8"));

        assertThat(harness.out()).containsExactly("w7", "w8");
    }

    @Test
    void theConcurrencyRisesWithTheNodesThatCanTakePodsForGood() {
        PlannerHarness harness = PlannerHarness.ofWorkers(16);
        harness.node("s1").tainted("CriticalAddonsOnly", "true", "NoExecute");
        harness.start(AUTO);
        assertThat(harness.out()).hasSize(1);

        assertThat(harness.upgrade(harness.out().getFirst()).out()).hasSize(2);
        assertThat(harness.upgrade(harness.out().getFirst()).out()).hasSize(4);
    }

    @Test
    void dueWorkersAreTaintedOnlyWhileTheRolloutRuns() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.start(AUTO);
        harness.upgrade("w1", "w2");
        assertThat(tainted(harness)).contains("w5", "w6", "w7", "w8").doesNotContain("s1", "w1", "w2");

        harness.control(new RolloutControl.Pause());
        assertThat(tainted(harness)).isEmpty();
        harness.control(new RolloutControl.Resume());
        assertThat(tainted(harness)).contains("w8");

        harness.control(new RolloutControl.Abort());
        assertThat(tainted(harness)).isEmpty();
    }

    @Test
    void aFixedConcurrencyTaintsNothingAndRemovesWhatWasLeftBehind() {
        PlannerHarness harness = PlannerHarness.ofWorkers(8);
        harness.node("w8").tainted(Taint.DUE, "another", Taint.PREFER_NO_SCHEDULE);
        harness.start(upgrade("'workerConcurrency': 2"));

        assertThat(tainted(harness)).isEmpty();
    }

    private static List<String> tainted(PlannerHarness harness) {
        return harness.nodes.keySet().stream()
                .filter(name -> !harness.node(name).fact().taints().isEmpty())
                .toList();
    }
}
