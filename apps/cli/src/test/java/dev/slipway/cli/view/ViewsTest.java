package dev.slipway.cli.view;

import static dev.slipway.cli.Samples.detail;
import static dev.slipway.cli.Samples.rollout;
import static dev.slipway.cli.Samples.text;
import static dev.slipway.cli.Samples.token;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Samples;
import dev.slipway.cli.connection.ClusterLease;
import dev.slipway.cli.progress.EventLines;
import dev.slipway.cli.progress.ProgressBoard;
import dev.slipway.cli.rollout.PlanView;
import dev.slipway.cli.rollout.PodListView;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout.State;
import dev.slipway.contracts.rollout.RolloutNode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewsTest {
    private static final Instant NOW = Samples.START.plusSeconds(42);
    private static final Reason BUDGET = Reason.of(ReasonCode.DISRUPTION_BUDGET, "the budget shop holds shop-1")
            .withRemedy("scale shop up");

    @Test
    void thePlanShowsOrderSettingsAndFindings() {
        Plan plan = new Plan(
                Samples.SPEC,
                "rancher/rke2-upgrade:v1.33.7-rke2r3",
                2,
                List.of(entry("server-1", NodeRole.ETCD, NodeRole.CONTROL_PLANE), entry("worker-1"), entry("worker-2")),
                List.of(new Plan.LeftOut("worker-3", Reason.of(ReasonCode.NODE_UNHEALTHY, "it is not Ready"))),
                List.of("worker-4"),
                List.of("gpu-1"),
                List.of(),
                List.of(),
                List.of(),
                true,
                new Plan.Estimate(Duration.ofSeconds(450), 5),
                null,
                List.of(Finding.warning(Reason.of(ReasonCode.API_OUTAGE_EXPECTED, "the API will be away"))),
                null,
                List.of(),
                List.of());

        assertThat(text(PlanView.of("edge", plan, Instant.EPOCH, PodListView.HIDDEN)))
                .isEqualTo("""
                Upgrade edge to v1.33.7+rke2r3

                  BATCH  NODE      ROLES               VERSION NOW     DRAIN
                  1      server-1  etcd,control-plane  v1.33.5+rke2r1  3 pods
                  2      worker-1  worker              v1.33.5+rke2r1  3 pods
                  2      worker-2  worker              v1.33.5+rke2r1  3 pods

                  Order         1 server, then 2 workers up to 2 at a time
                  Snapshot      of etcd, before the first server
                  Drain         up to 10m a node
                  Image         rancher/rke2-upgrade:v1.33.7-rke2r3
                  Likely time   7m30s, going by 5 earlier nodes
                  Up to date    1 node: worker-4
                  Not selected  1 node: gpu-1

                Outages: none expected from the drains
                Left out: worker-3: it is not Ready

                Warning (api-outage-expected): the API will be away
                """);
    }

    @Test
    void theBoardHasABarAndSaysWhatEachNodeWaitsFor() {
        RolloutDetail detail = detail(rollout(State.RUNNING, 2, 1, 0), token("worker-1", TokenStep.DRAIN, BUDGET));

        assertThat(text(ProgressBoard.of(List.of(detail), NOW)))
                .contains("edge  " + "━".repeat(14) + "─".repeat(14) + "  2/4  v1.33.7+rke2r3  42s\n")
                .endsWith(" worker-1  draining   42s  the budget shop holds shop-1\n");
    }

    @Test
    void anInterruptedRunSaysWhoIsOutAndHowToGoOn() {
        RolloutDetail detail = detail(rollout(State.RUNNING, 2, 1, 0), token("worker-1", TokenStep.DRAIN, BUDGET));

        assertThat(farewell(detail, false)).isEqualTo("""
                Still out of service:
                  worker-1  draining  42s  r-1  the budget shop holds shop-1
                                                scale shop up
                To carry on:  slipway rollout resume r-1
                To give up:   slipway rollout abort r-1
                """);
        assertThat(farewell(detail, true)).contains("It goes on. To watch it:  slipway rollout watch r-1");
    }

    @Test
    void aFailureShowsTheJobsLastLogLinesAndTheNextSteps() {
        RolloutNode failed = Samples.node(
                "worker-1",
                RolloutNode.State.FAILED,
                Reason.of(ReasonCode.JOB_FAILED, "its Job failed"),
                "no space left");

        assertThat(farewell(new RolloutDetail(rollout(State.PAUSED, 2, 0, 1), List.of(failed), List.of()), false))
                .isEqualTo("""
                worker-1 failed: its Job failed
                  | no space left
                No node is out of service.
                To try again:         slipway rollout retry r-1
                To go on without it:  slipway rollout skip r-1 --node worker-1
                To give up:           slipway rollout abort r-1
                """);
    }

    @Test
    void theLeaseIsShownWithoutAnyRecords() {
        var lease = new ClusterLease(
                "c-1",
                "https://edge.example",
                "planner-a",
                Samples.START,
                true,
                "i-1",
                List.of(new ClusterLease.OpenToken("t-1", "worker-1", "r-1", TokenStep.DRAIN, true, null)));

        assertThat(text(StatusView.of(List.of(), lease, words -> "slipway " + words, NOW)))
                .isEqualTo("""
                Lease kube-system/slipway on https://edge.example: held by planner-a, renewed 42s ago
                  NODE      STEP      CORDONED  TOKEN  FOR
                  worker-1  draining  yes       t-1    r-1
                """);
    }

    @Test
    void aPipeGetsTheStartOfAWaitButNotItsEnd() {
        EventContext about =
                EventContext.cluster(NOW, "c-1", "edge", Requester.SLIPWAY).onNode("worker-1");
        EventLines narration = new EventLines(true, ZoneOffset.UTC);

        assertThat(narration
                        .logged(new Event.WaitStarted(about, BUDGET.message(), BUDGET, List.of()))
                        .map(StyledLine::text))
                .contains("10:00:42 edge worker-1 waits: the budget shop holds shop-1");
        assertThat(narration.logged(new Event.WaitEnded(about, "over", BUDGET.code(), NOW)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"-5, 0s", "59, 59s", "60, 1m00s", "3660, 1h01m", "273600, 3d4h"})
    void elapsedTimeHasTwoUnitsAtMost(long seconds, String expected) {
        assertThat(CliText.elapsed(NOW, NOW.plusSeconds(seconds))).isEqualTo(expected);
    }

    private static String farewell(RolloutDetail detail, boolean driven) {
        return text(RolloutSummary.unfinished(detail, driven, words -> "slipway " + words, NOW));
    }

    private static Plan.Entry entry(String name, NodeRole... roles) {
        return new Plan.Entry(
                name,
                List.of(roles),
                null,
                null,
                "v1.33.5+rke2r1",
                roles.length == 0 ? 2 : 1,
                new DrainForecast(3, List.of(), null, null, 0, List.of()));
    }
}
