package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.BudgetSnapshot;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Tests history and audit against a gateway that serves one event on each page. */
class HistoryCommandTest {

    private static final EventContext EDGE = EventContext.cluster(
                    Samples.START, "c-1", "edge", new Requester("admin", "=CHG-7"))
            .inRollout("r-1");
    private static final ClusterRevision FIRST = new ClusterRevision(Samples.START, 1);

    private final List<HistoryPage.Item> items = new CopyOnWriteArrayList<>();
    private final List<String> queries = new CopyOnWriteArrayList<>();
    private volatile Instant expiredBefore;
    private HttpServer gateway;

    @BeforeEach
    void start() throws IOException {
        add(
                new Event.ClusterObserved(
                        EDGE, "all is well", FIRST, new BudgetSnapshot(true, Policy.NONE, 3, List.of(), 0), List.of()),
                new Event.RolloutStarted(
                        EDGE, "started", RolloutSpec.of(Samples.SPEC.action()), Rollout.Baseline.NONE, FIRST),
                grant("w1"),
                new Event.RolloutPaused(
                        EDGE, "paused", Reason.of(ReasonCode.OPERATOR_REQUEST, "lunch,\n\"soon\""), List.of()));
        gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gateway.createContext("/api/v1/history", exchange -> {
            try (exchange) {
                String query = exchange.getRequestURI().getQuery();
                queries.add(query);
                int at = query.contains("after=") ? Integer.parseInt(query.replaceFirst(".*after=", "")) : 0;
                boolean more = at < items.size();
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody()
                        .write(Json.MAPPER.writeValueAsBytes(new HistoryPage(
                                more ? List.of(items.get(at)) : List.of(),
                                more ? String.valueOf(at + 1) : null,
                                0,
                                at == 0 ? expiredBefore : null)));
            }
        });
        Cluster edge = new Cluster(
                "c-1",
                "edge",
                "https://edge.example",
                Map.of(),
                Policy.NONE,
                NodeSummary.of(List.of()),
                null,
                Samples.START,
                1,
                null);
        gateway.createContext("/api/v1/clusters", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(Json.MAPPER.writeValueAsBytes(new Items<>(List.of(edge))));
            }
        });
        gateway.start();
    }

    @AfterEach
    void stop() {
        gateway.stop(0);
    }

    @Test
    void theTableSaysWhoAskedWhatHappenedAndWhy() {
        CliRun run =
                run("history --cluster edge --node w1 --rollout r-1 --type token --since 2026-03-01T00:00Z --last 2");

        assertThat(run.out().replaceAll("\\d{4}-[-\\d :]{14}", "YYYY-MM-DD HH:MM:SS"))
                .isEqualTo("""
                TIME                 CLUSTER  ROLLOUT  NODE  ASKED BY        EVENT           MESSAGE
                YYYY-MM-DD HH:MM:SS  edge     r-1      w1    admin (=CHG-7)  token.granted   w1 may go
                YYYY-MM-DD HH:MM:SS  edge     r-1      -     admin (=CHG-7)  rollout.paused  paused: lunch, "soon"
                """);
        assertThat(queries)
                .allMatch(query ->
                        query.contains("&cluster=edge&node=w1&rollout=r-1&type=token&since=2026-03-01T00:00:00Z"));
    }

    @Test
    void rulesAndAmendmentsAreDecisionsUnlessSlipwayMadeThem() {
        add(
                new Event.PolicyRemoved(EDGE, "a rule", "prod"),
                new Event.RolloutAmended(EDGE, "an amendment", Amendment.NONE),
                new Event.ClusterPinned(
                        EDGE.by(Requester.SLIPWAY), "a pin", Reason.of(ReasonCode.CLUSTER_PINNED, "aborted")));
        assertThat(run("history --decisions").out())
                .contains("a rule", "an amendment")
                .doesNotContain("a pin");
    }

    @Test
    void decisionsLeaveOutWhatFollowedFromThem() {
        Reason asked = Reason.of(ReasonCode.OPERATOR_REQUEST, "asked");
        EventContext byCampaign = EDGE.by(EDGE.requester().withCampaign("c-9"));
        add(
                new Event.RolloutPaused(EDGE, "by a failure", Reason.of(ReasonCode.JOB_FAILED, "failed"), List.of()),
                new Event.CampaignPaused(byCampaign, "the campaign", asked),
                new Event.RolloutPaused(byCampaign, "passed on", asked, List.of()),
                new Event.RolloutResumed(EDGE.by(Requester.SLIPWAY), "by itself"),
                new Event.MemberChanged(EDGE, "late", CampaignMember.State.STRAGGLING, null),
                new Event.MemberChanged(EDGE, "back", CampaignMember.State.PENDING, null),
                new Event.MemberChanged(EDGE, "failed", CampaignMember.State.FAILED, null),
                new Event.MemberChanged(EDGE, "retried", CampaignMember.State.PENDING, null),
                new Event.NodeSkipped(EDGE, "skipped", asked));

        assertThat(Json.MAPPER
                        .readTree(run("history --decisions -o json").out())
                        .path("items")
                        .valueStream()
                        .map(item -> item.path("type").asString())
                        .map(HistoryQuery::shortType))
                .containsExactly("rollout.paused", "campaign.paused", "member.changed", "node.skipped");
        assertThat(run("history --decisions --last 2").out())
                .contains("retried", "skipped")
                .hasLineCount(3);
    }

    @Test
    void csvHasOneRowAnEventAndNoFormula() {
        assertThat(run("history -o csv").out().split("\r\n"))
                .hasSize(5)
                .endsWith(
                        "\"" + Samples.START
                                + "\",\"edge\",\"c-1\",\"r-1\",\"\",\"admin\",\"'=CHG-7\",\"rollout.paused\",\"paused\",\"operator-request\",\"lunch, \"\"soon\"\"\",\"\"");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4})
    void jsonAndYamlAreOneDocumentHoweverManyPagesCame(int count) {
        items.subList(count, items.size()).clear();
        JsonNode expected = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(new Items<>(items)));

        assertThat(Json.MAPPER.readTree(run("history -o json").out())).isEqualTo(expected);
        assertThat(YAMLMapper.shared().readTree(run("history -o yaml").out())).isEqualTo(expected);
    }

    @Test
    void anOperatorsReasonTextIsShown() {
        add(new Event.TokenOverridden(EDGE.onNode("w1"), "freed", "t-w1", "dead disk"));

        assertThat(run("history").out()).endsWith("freed: dead disk\n");
        assertThat(run("history -o csv").out()).endsWith("\"freed\",\"\",\"dead disk\",\"\"\r\n");
    }

    @Test
    void aPlantedViolationFailsTheAudit() {
        assertThat(run("audit --strict")).isEqualTo(new CliRun(0, "No violation in 1 grant on 1 cluster.\n", ""));

        add(grant("w2"));

        CliRun run = run("audit");
        assertThat(run.out())
                .contains("budget-exceeded  w2 made 2 workers out, with a limit of 1: w1 held a token")
                .endsWith("1 violation in 2 grants on 1 cluster.\n");
        assertThat(run.exitCode()).isOne();
    }

    @Test
    void bothSayWhatIsMissingAndOnlyAStrictAuditFailsForIt() {
        expiredBefore = Samples.START;
        items.add(new HistoryPage.Item(
                "dev.slipway.rack.moved.v1", items.getLast().data()));

        assertThat(run("history").out()).contains("rack.moved");
        assertThat(run("history").err()).contains("Warning: events from before");
        assertThat(run("audit").out()).contains("events-expired", "1 event could not be read", "The record has 2 gaps");
        assertThat(List.of(run("audit").exitCode(), run("audit --strict").exitCode()))
                .containsExactly(0, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "audit --cluster typo, no events to audit",
        "audit -o csv, readiness and report write csv",
        "history --since soon, is not a time",
        "history --since 1h --until 2h, earlier than until",
        "history --last 0, from 1 to 10000"
    })
    void refuses(String line, String words) {
        items.clear();

        run(line).assertRefused(2, words);
    }

    private static Event grant(String node) {
        return new Event.TokenGranted(EDGE.onNode(node), node + " may go", "t-" + node, 1, 9, List.of(node), FIRST);
    }

    private void add(Event... events) {
        Stream.of(events).map(HistoryPage.Item::of).forEach(items::add);
    }

    private CliRun run(String line) {
        return CliRun.of(
                Map.of(
                        "SLIPWAY_URL",
                        "http://127.0.0.1:" + gateway.getAddress().getPort(),
                        "SLIPWAY_API_TOKEN",
                        "token"),
                line.split(" "));
    }
}
