package dev.slipway.acceptance.monitoring;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Json;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Deployment.Part;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/**
 * Runs one rollout through the five services and a second gateway while Prometheus scrapes them all. The rollout is
 * started over Kafka, fails to pull an image, and is retried over HTTP. The tests check the resulting metrics, logs and
 * traces.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringIT {
    private static final String START_TRACE = "11111111111111111111111111111111";
    private static final String RETRY_TRACE = "22222222222222222222222222222222";
    private static final String CLIENT_TRACE = "33333333333333333333333333333333";
    private static final Pattern METRIC = Pattern.compile("\\b(?:slipway|http|jvm|process)_\\w+");

    private final Deployment deployment = Deployment.borrow();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>(List.of(deployment));
    private final int secondGateway = Ports.free();
    private final String source = "monitoring-" + UUID.randomUUID();
    private Scraper prometheus;
    private String rollout;

    @BeforeAll
    void upgradeWithAFailureAndARetry() throws IOException {
        Testbed bed = open(Testbed.start(Upgrades.rke2(1, 1)));
        Kubelet server = bed.kubelets().node("server-1").holdUpgrades();
        server.failImagePulls("manifest unknown");
        deployment.add("edge", bed.operator().kubeconfigText());
        prometheus = open(new Scraper(ports()));
        open(deployment.startGateway(
                secondGateway,
                "--slipway.metrics-token=" + Deployment.METRICS_TOKEN,
                "--slipway.gateway.read-commands=false",
                "--slipway.webhooks.receivers.down.format=slack",
                "--slipway.webhooks.receivers.down.events=step",
                "--slipway.webhooks.receivers.down.retry-delay=100ms",
                "--slipway.webhooks.receivers.down.url=" + open(new Sink(503)).url()));
        prometheus.await("count(last_over_time(slipway_partitions[1h])) == 6");

        send(
                "start",
                traceparent(START_TRACE),
                null,
                "{'cluster': 'edge', 'spec': {'action': {'type': 'upgrade', 'version': '" + NEW
                        + "'}, 'settle': 'PT0.3S'}}");
        prometheus.await(
                "ALERTS{alertname='SlipwayNodeFailed', cluster_name='edge'} and on(cluster_name) ALERTS{alertname='SlipwayRolloutStuck'}");
        rollout = deployment.status("edge").rollouts().getFirst().id();

        server.allowImagePulls();
        HttpResponse<String> retried = post("/api/v1/rollouts/" + rollout + "/retry", traceparent(RETRY_TRACE));
        assertThat(retried.statusCode()).as(retried.body()).isEqualTo(200);
        prometheus.await(
                "count(last_over_time(slipway_tokens_open{step='act'}[1h]) == 1) == 2 and count(slipway_waits) > 0");
        server.releaseUpgrades();
        prometheus.await(increase("slipway_events_total{type='rollout.succeeded'}") + " == 1");
        prometheus.await("count(last_over_time(slipway_nodes{version='" + NEW + "'}[1h]) == 2) == 2");
    }

    @AfterAll
    void tearDown() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void everyQueryOfTheDashboardReturnsData() throws IOException {
        String installation = prometheus
                .await("slipway_partitions")
                .at("/0/metric/installation")
                .asString();
        List<String> queries = Json.MAPPER
                .readTree(Files.readString(Checkout.file("monitoring/dashboard.json")))
                .findValuesAsString("expr");

        assertThat(queries)
                .hasSizeGreaterThan(25)
                .allSatisfy(query -> assertThat(prometheus.everHadData(
                                query.replace("$installation", installation).replace("$__rate_interval", "1m")))
                        .as(query)
                        .isTrue());
    }

    @Test
    void everyAlertIsEvaluatedOnMetricsThatExistAndOnlyTheSetbackRaisedAny() {
        assertThat(prometheus.rules()).isNotEmpty().allSatisfy(rule -> {
            assertThat(rule.get("health").asString()).isEqualTo("ok");
            assertThat(METRIC.matcher(rule.get("query").asString()).results())
                    .isNotEmpty()
                    // Only serve has a disk of its own to measure.
                    .filteredOn(name -> !name.group().equals("slipway_disk_free_bytes"))
                    .allSatisfy(name -> assertThat(prometheus.everHadData(name.group()))
                            .as(name.group())
                            .isTrue());
        });
        assertThat(prometheus
                        .now(
                                "last_over_time(ALERTS{alertname=~'.*(Failed|Stuck|Paused|Halted|Overdue|Long|Unreachable)'}[1h])")
                        .findValuesAsString("alertname"))
                .containsOnly("SlipwayNodeFailed", "SlipwayRolloutStuck", "SlipwayRolloutLeftPaused");
        // This checks the counter, because its alert would also fire for what earlier tests did to the shared
        // processes.
        assertThat(increaseOf("slipway_events_total{type='restore.detected'}")).isZero();
    }

    @Test
    void twoGatewaysCountNothingTwice() {
        assertThat(valueOf("max(sum by (instance) (slipway_clusters))")).isEqualTo(1);
        assertThat(valueOf("max_over_time(max(sum by (instance) (slipway_tokens_open))[1h:1s])"))
                .isEqualTo(1);
        assertThat(prometheus.now("slipway_nodes{version='" + OLD + "'}")).isEmpty();
        assertThat(increaseOf("slipway_events_total{type='token.granted'}")).isEqualTo(2);
        assertThat(increaseOf("slipway_events_total{type='node.failed'}")).isEqualTo(1);
        prometheus.await(increase("slipway_step_duration_seconds_count{step='act'}") + " == 2");
        prometheus.await("count(sum by (service) (last_over_time(slipway_partitions_owned[1h])) == 3) == 4");
    }

    @Test
    void aWebhooksBreakerAndADeadLetterShow() {
        try (var producer = producer()) {
            producer.send(new ProducerRecord<>("slipway.commands", "not a command"));
        }
        prometheus.await(increase("slipway_dead_letters_total{cause='damaged'}") + " == 1");
        prometheus.await("slipway_webhook_breaker_open{receiver='down'} == 1");
    }

    @Test
    void noLabelNamesANodeOrARolloutAndEachMetricIsInTheDocs() throws IOException {
        JsonNode all = prometheus.series();

        assertThat(all.toString()).doesNotContain("worker-1", "server-1", rollout);
        assertThat(all.valueStream().filter(series -> series.toString().contains("edge")))
                .as("only its trouble names the cluster")
                .allMatch(series -> series.has("cluster_name"));
        assertThat(Files.readString(Checkout.file("docs/reference/metrics.md")))
                .contains(all.findValuesAsString("__name__").stream()
                        .filter(name -> name.startsWith("slipway_"))
                        .map(name -> name.replaceAll("_(bucket|count|sum|max)$", ""))
                        .collect(Collectors.toSet()));
    }

    @Test
    void theWholeRolloutIsInTheTraceOfItsStartAndTheRetryInItsOwn() {
        List<String> records = deployment
                .topics()
                .lines()
                .filter(line -> line.matches("slipway\\.(events|tokens|rollouts) .*") && line.contains(rollout))
                .filter(line -> line.contains("/slipway/"))
                .toList();

        assertThat(typesIn(records, START_TRACE))
                .contains(
                        "command.accepted",
                        "rollout",
                        "token",
                        "token.granted",
                        "step.started",
                        "node.failed",
                        "rollout.succeeded");
        assertThat(typesIn(records, RETRY_TRACE))
                .contains("command.accepted", "node.retried")
                .doesNotContain("rollout", "token");
        assertThat(records).allMatch(line -> line.contains(START_TRACE) || line.contains(RETRY_TRACE));
    }

    @Test
    void logLinesCarryTheClusterTheRolloutTheTokenAndTheTrace() {
        for (var expectedLine : Map.of(
                        Part.PLANNER, "eventType=token.granted", Part.EXECUTOR, "is cordoned and draining")
                .entrySet()) {
            assertThat(deployment
                            .log(expectedLine.getKey())
                            .lines()
                            .filter(line -> line.contains(expectedLine.getValue())))
                    .hasSizeGreaterThan(1)
                    .allSatisfy(line -> assertThat(line)
                            .contains(
                                    " INFO ",
                                    "cluster=edge",
                                    "rollout=" + rollout,
                                    "token=t",
                                    "traceId=" + START_TRACE));
        }
        assertThat(deployment.log(Part.PLANNER)).contains("traceId=" + RETRY_TRACE);
        deployment.assertNotLogged(Deployment.METRICS_TOKEN, " ERROR ");
    }

    /** It runs last, because it adds an event that is outside the rollout's trace. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aMalformedTraceIsReplacedAndAKafkaClientsOwnIsFollowed() {
        String preview = "{'cluster': 'edge', 'dryRun': true, 'spec': {'action': {'type': 'upgrade', 'version': '" + NEW
                + "'}}}";
        send("malformed", "00-" + "0".repeat(32) + "-1111111111111111-01", null, preview);
        send("instrumented", null, traceparent(CLIENT_TRACE), preview);

        assertThat(answerTo("malformed")).contains("command.accepted").containsPattern(" 00-(?!0{32})[0-9a-f]{32}-");
        assertThat(answerTo("instrumented")).contains(CLIENT_TRACE);

        HttpResponse<String> refused = post("/api/v1/rollouts/" + rollout + "/resume", "rubbish");
        String generatedTrace =
                refused.headers().firstValue("Server-Timing").orElseThrow().split("-", -1)[1];
        assertThat(refused.statusCode()).isEqualTo(409);
        assertThat(typesIn(
                        deployment
                                .topics()
                                .lines()
                                .filter(line -> line.startsWith("slipway.events"))
                                .toList(),
                        generatedTrace))
                .containsExactly("command.refused");
    }

    @Test
    void noServiceShowsItsMetricsWithoutTheToken() {
        for (int port : ports()) {
            assertThat(Http.get(port, "/actuator/prometheus").statusCode()).isEqualTo(401);
            assertThat(Http.get(port, "/actuator/prometheus", "Authorization", "Bearer wrong")
                            .statusCode())
                    .isEqualTo(401);
            assertThat(Http.get(port, "/actuator/health/liveness").statusCode()).isEqualTo(200);
        }
    }

    private List<Integer> ports() {
        Stream<Integer> workers = Stream.of(Part.INVENTORY, Part.PLANNER, Part.EXECUTOR, Part.REGISTRY)
                .map(part -> deployment.portOf(part, "edge"));
        return Stream.concat(workers, Stream.of(deployment.url().getPort(), secondGateway))
                .toList();
    }

    private HttpResponse<String> post(String path, String traceparent) {
        return Http.post(
                secondGateway, path, "{}", "Authorization", "Bearer " + deployment.token(), "traceparent", traceparent);
    }

    /** Starts a rollout, with a trace in the CloudEvent or in the record's own header. */
    private void send(String id, String inEvent, String inHeader, String data) {
        String event =
                "{'specversion': '1.0', 'type': 'dev.slipway.rollout.start.v1', 'source': '%s', 'id': '%s', %s 'data': %s}"
                        .formatted(source, id, inEvent == null ? "" : "'traceparent': '" + inEvent + "',", data);
        var record = new ProducerRecord<String, String>("slipway.commands", event.replace('\'', '"'));
        if (inHeader != null) {
            record.headers().add("traceparent", inHeader.getBytes(StandardCharsets.UTF_8));
        }
        try (var producer = producer()) {
            producer.send(record);
        }
    }

    private KafkaProducer<String, String> producer() {
        return new KafkaProducer<>(deployment.client(Map.of()), new StringSerializer(), new StringSerializer());
    }

    private String answerTo(String id) {
        return Waits.eventually("the answer to " + id)
                .until(
                        () -> deployment
                                .topics()
                                .lines()
                                .filter(line -> line.startsWith("slipway.events") && line.contains(source + "#" + id))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static List<String> typesIn(List<String> records, String trace) {
        return records.stream()
                .filter(line -> line.contains(trace))
                .map(line -> line.replaceFirst(".* dev\\.slipway\\.(\\S+)\\.v1.*", "$1"))
                .toList();
    }

    /**
     * Builds a query for the counter's increase since the first scrape, because earlier tests have used these
     * processes.
     */
    private static String increase(String counter) {
        return "sum(max_over_time(%s[1h]) - min_over_time(%<s[1h]))".formatted(counter);
    }

    private double increaseOf(String counter) {
        return valueOf(increase(counter));
    }

    private double valueOf(String expression) {
        return Double.parseDouble(prometheus.await(expression).at("/0/value/1").asString());
    }

    private static String traceparent(String trace) {
        return "00-" + trace + "-00f067aa0ba902b7-01";
    }

    private <T extends AutoCloseable> T open(T resource) {
        opened.push(resource);
        return resource;
    }
}
