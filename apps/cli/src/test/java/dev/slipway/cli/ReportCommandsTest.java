package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ClusterVersions;
import dev.slipway.contracts.report.ReadinessPage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportCommandsTest extends CannedGateway {
    private static final Reason BUDGET = Reason.of(ReasonCode.BUDGET_NEVER_ALLOWS, "=never allows")
            .about(new ObjectRef("PodDisruptionBudget", "shop", "web"));
    private static final ClusterReadiness READY =
            new ClusterReadiness("a", ClusterReadiness.State.READY, null, List.of(), 0);

    @Override
    void handle(HttpExchange exchange) throws IOException {
        if ("after=a".equals(exchange.getRequestURI().getQuery())) {
            answers.put("POST readiness", answers.get("second page"));
        }
        super.handle(exchange);
    }

    @ParameterizedTest
    @CsvSource({"REFUSED, 3, 3", "UNCHECKED, 4, 0", "UP_TO_DATE, 0, 0"})
    void readinessFollowsEveryPageAndOnlyARefusalFailsACampaignsDryRun(
            ClusterReadiness.State state, int ofReadiness, int ofCampaign) {
        pages(state);
        CliRun readiness = run("readiness --to stable");
        assertThat(readiness.exitCode()).isEqualTo(ofReadiness);
        assertThat(readiness.err()).contains("Checked 1 of 2 clusters");
        pages(state);
        list("campaigns");
        answer(
                "POST campaign-plans",
                200,
                new CampaignPlan(
                        List.of(new CampaignPlan.PlannedWave(
                                "canary",
                                true,
                                Duration.ZERO,
                                false,
                                List.of(new CampaignPlan.Entry("a", null, null, null)))),
                        List.of(),
                        List.of(),
                        List.of(),
                        "f"));
        CliRun dryRun = run("campaign start --to stable --dry-run -o json");
        assertThat(dryRun.exitCode()).isEqualTo(ofCampaign);
        assertThat(Json.MAPPER.readTree(dryRun.out()).at("/readiness/clusters")).hasSize(2);
    }

    @Test
    void readinessGroupsByCauseAndItsCsvHasNoFormula() {
        pages(ClusterReadiness.State.REFUSED);
        assertThat(run("readiness --to stable").out())
                .containsSubsequence("budget-never-allows in 1 cluster", "b", "shop", "1 ready");
        pages(ClusterReadiness.State.REFUSED);
        assertThat(run("readiness --to stable -o csv").out())
                .hasLineCount(3)
                .contains("\"shop\",\"PodDisruptionBudget shop/web\",\"'=never allows\"");
    }

    @Test
    void theVersionReportsCheckFailsOnAFindingAndOnASelectorThatMatchesNothing() {
        list(
                "reports/versions",
                new ClusterVersions("a", Map.of("v1.33.5+k3s1", 3), true, null, null, null, null, List.of(BUDGET)));
        assertThat(run("report versions").exitCode()).isZero();
        assertThat(run("report versions --check").exitCode()).isEqualTo(1);
        assertThat(run("report versions -o csv").out()).contains("\"a\",\"v1.33.5+k3s1\",\"true\"");
        list("reports/versions");
        run("report versions --check --clusters env=prd").assertRefused(2, "no cluster matches env=prd");
    }

    @Test
    void nodeVersionsComeFromTheHistory() {
        EventContext about = new EventContext(Instant.EPOCH, "id", "edge", null, null, "w1", Requester.SLIPWAY);
        answer(
                "GET history",
                200,
                new HistoryPage(
                        List.of(HistoryPage.Item.of(new Event.NodeVersionChanged(about, "changed", "v1", "v2", true))),
                        null,
                        0,
                        null));
        assertThat(run("report node-versions --node w1 -o csv").out())
                .contains("\"edge\",\"w1\",\"v1\",\"v2\",\"true\"");
        assertThat(requests.getLast()).contains("node=w1", "type=node.version-changed");
    }

    @Test
    void theFleetSummaryGroupsFindingsWithFreezesFirst() {
        List<Reason> findings = List.of(
                Reason.of(ReasonCode.MIXED_VERSIONS, "mixed"), Reason.of(ReasonCode.FROZEN, "ada froze all clusters"));
        list("campaigns");
        list(
                "status",
                Stream.of("a", "b")
                        .map(name -> new ClusterStatus(
                                Samples.cluster(name, Map.of(), null),
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                null,
                                null,
                                null,
                                List.of(),
                                findings))
                        .toArray());
        CliRun status = run("status --check");
        assertThat(status.out())
                .containsSubsequence("2 clusters frozen: ada froze all clusters", "Finding (mixed-versions): a and b");
        assertThat(status.exitCode()).isZero();
    }

    private void pages(ClusterReadiness.State second) {
        answer("POST readiness", 200, new ReadinessPage(List.of(READY), 2, "a"));
        answer(
                "second page",
                200,
                new ReadinessPage(
                        List.of(new ClusterReadiness(
                                "b",
                                second,
                                null,
                                second == ClusterReadiness.State.UP_TO_DATE ? List.of() : List.of(BUDGET),
                                0)),
                        2,
                        null));
    }
}
