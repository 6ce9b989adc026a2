package dev.slipway.acceptance.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.WebhookStatus;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.gateway.GatewayApplication;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.KafkaSettings;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/**
 * Tests gateways on a real broker, with receivers on loopback. The test writes the events in place of the other
 * services.
 */
class WebhooksIT {

    private static final ConditionFactory SOON =
            await().atMost(Duration.ofSeconds(50)).pollInterval(Duration.ofMillis(20));
    private static final String SECRET = "whsec_" + Cipher.newKey();
    private static final int PARTITIONS = 2;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final List<DeadLetter> deadLetters = new CopyOnWriteArrayList<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private EmbeddedBroker broker;
    private KafkaConnection kafka;
    private KafkaProducer<String, byte[]> producer;
    private HttpClient client;
    private TestReceiver cmdb;
    private TestReceiver chat;
    private TestReceiver hanging;
    private Path settings;
    private Cluster prod;
    private Cluster lab;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        broker = open(EmbeddedBroker.start(folder.resolve("kafka"), 0));
        kafka = open(KafkaConnection.connect(
                new KafkaSettings(broker.bootstrapServers(), "slipway", PARTITIONS, (short) 1, broker.login()),
                "test"));
        producer = open(new KafkaProducer<>(kafka.configs().transactionalProducer("test")));
        producer.initTransactions();
        kafka.follow(
                Set.of(Topic.DEAD_LETTERS),
                entries -> entries.forEach(entry -> {
                    if (entry instanceof DecodedRecord.Value(DeadLetter letter)
                            && letter.problem().startsWith("webhook")) {
                        deadLetters.add(letter);
                    }
                }));
        client = open(HttpClient.newHttpClient());
        cmdb = open(new TestReceiver());
        chat = open(new TestReceiver());
        hanging = open(new TestReceiver());
        hanging.answer(message -> TestReceiver.HANG);
        // The hanging receiver's timeout is longer than any wait in this test.
        settings = Files.writeString(
                folder.resolve("webhooks.yaml"), """
                receivers:
                  a-hanging: {url: "%s", format: slack, timeout: 1m}
                  chat: {url: "%s", format: slack, clusters: env=prod}
                  cmdb: {url: "%s", secret: "%s", events: [rollout, node], retry-delay: 20ms}
                """.formatted(hanging.url(), chat.url(), cmdb.url(), SECRET));
        prod = cluster("prod", 0);
        lab = cluster("lab", 1);
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : opened.reversed()) {
            each.close();
        }
    }

    @Test
    void eachEventArrivesOnceAndInOrderThroughOutagesRestartsAndReplicas() throws Exception {
        publish(paused(prod, "history"));
        ConfigurableApplicationContext first = gateway();
        recordTheLog();

        sendsEachReceiverItsSelectedNewEvents();
        givesUpOnARefusedEvent(first);
        retainsEventsThroughAnOutage(first);
        assertThat(log)
                .anyMatch(line -> line.contains("Webhook cmdb"))
                .noneMatch(line -> line.contains(TestReceiver.PATH) || line.contains(SECRET));

        first.close();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("webhook-"));
        // The lab cluster's partition has had no event yet, so only the first start can have committed the receivers'
        // offsets for it.
        publish(paused(lab, "while no gateway ran"));
        cmdb.answer(message -> 200);
        hanging.answer(message -> 200);
        ConfigurableApplicationContext second = gateway();
        SOON.untilAsserted(() -> assertThat(cmdb.accepted()).contains("while no gateway ran", "outage 2"));
        SOON.untilAsserted(() -> assertThat(hanging.accepted()).contains("while no gateway ran", "first", "outage 2"));

        replicasShareTheWork(second, gateway());

        assertThat(cmdb.accepted())
                .doesNotHaveDuplicates()
                .doesNotContain("history", "aborted")
                .containsSubsequence(
                        "first", "done", "from a later release", "after the refusal", "outage 1", "outage 2", "prod 0");
        assertThat(chat.accepted())
                .doesNotHaveDuplicates()
                .noneMatch(message -> message.startsWith("lab"))
                .startsWith("first", "refused", "after the refusal", "outage 1", "outage 2", "prod 0");
        assertThat(deadLetters).hasSize(1);
    }

    @Test
    void aChangedFileIsReloadedWithoutLosingOrRepeatingAnEvent() throws Exception {
        Path url = Files.writeString(settings.resolveSibling("url"), cmdb.url());
        String ops = "receivers:\n  ops: {url-file: '%s', secret: '%s', retry-delay: 20ms}\n".formatted(url, SECRET);
        Files.writeString(settings, ops);
        ConfigurableApplicationContext gateway = gateway();
        recordTheLog();
        publish(paused(prod, "first"));
        SOON.until(() -> cmdb.accepted().contains("first"));

        Files.writeString(settings, ops.replace(SECRET, "hush"));
        SOON.untilAsserted(() ->
                assertThat(status(gateway, "ops").refusedChange()).contains("webhook ops: secret: it must be whsec_"));
        publish(paused(prod, "despite the mistake"));
        SOON.until(() -> cmdb.accepted().contains("despite the mistake"));

        Files.writeString(
                settings, ops + "  late: {url: '%s', format: slack, clusters: env=lab}".formatted(hanging.url()));
        SOON.until(() -> get(gateway, "/api/v1/webhooks").path("items").size() == 2
                && status(gateway, "ops").refusedChange() == null);
        assertThat(status(gateway, "ops").delivered())
                .as("an unchanged receiver is not restarted")
                .isEqualTo(2);

        cmdb.answer(message -> 503);
        publish(paused(prod, "backlog 1"), paused(prod, "backlog 2"));
        SOON.until(() -> status(gateway, "ops").waitingSince() != null);
        Files.writeString(url, chat.url());
        SOON.untilAsserted(() -> assertThat(chat.accepted()).containsExactly("backlog 1", "backlog 2"));

        Files.writeString(settings, "receivers: {}");
        SOON.until(() -> get(gateway, "/api/v1/webhooks").path("items").isEmpty());
        assertThat(gateway.getBean(Telemetry.class)
                        .meters()
                        .find("slipway.webhook.events")
                        .meters())
                .isEmpty();
        publish(paused(prod, "while removed"));
        Files.writeString(settings, ops);
        SOON.untilAsserted(
                () -> assertThat(chat.accepted()).containsExactly("backlog 1", "backlog 2", "while removed"));
        assertThat(cmdb.accepted()).containsExactly("first", "despite the mistake");
        assertThat(log)
                .noneMatch(line -> line.contains("hush"))
                .filteredOn(line -> line.contains("are refused"))
                .hasSize(1);
    }

    @Test
    void aRemovedClustersLastEventsAreSelectedByItsLabelsAfterTheOffsetsExpire() {
        ConfigurableApplicationContext first = gateway();
        write(List.of(kafka.serde().encode(prod), kafka.serde().encode(paused(prod, "first"))));
        SOON.untilAsserted(() -> assertThat(chat.accepted()).contains("first"));
        first.close();

        write(List.of(
                kafka.serde().encode(paused(prod, "last")), kafka.serde().encode(DecodedRecord.Tombstone.of(prod))));
        Map<String, Object> login = new HashMap<>(broker.login());
        login.put("bootstrap.servers", broker.bootstrapServers());
        try (Admin admin = Admin.create(login)) {
            // Deleting the group has the same effect as the expiry of its offsets.
            SOON.ignoreExceptions().until(() -> {
                admin.deleteConsumerGroups(List.of("slipway.webhook.chat"))
                        .all()
                        .get();
                return true;
            });
        }
        gateway();

        SOON.untilAsserted(() -> assertThat(chat.accepted()).containsExactly("first", "last"));
    }

    @Test
    void noEventIsSentUntilARestoreIsConfirmedAndNoneIsLost() {
        ConfigurableApplicationContext restored = gateway("--slipway.restore.unconfirmed=true");
        Event older = paused(lab, "older");
        Event newer = new Event.NodeDone(
                EventContext.cluster(older.about().at().plusSeconds(1), prod.id(), prod.name(), Requester.SLIPWAY),
                "newer",
                "v1");

        // The relay queues the second event in a later poll, so by then it has had the chance to send the first.
        for (Event event : List.of(newer, older)) {
            publish(event);
            SOON.until(() -> !cmdb.calls().isEmpty()
                    || event.about().at().equals(status(restored, "cmdb").waitingSince()));
        }
        restored.close();
        assertThat(List.of(cmdb, chat, hanging)).flatMap(TestReceiver::calls).isEmpty();

        gateway();
        SOON.untilAsserted(() -> assertThat(cmdb.accepted()).containsExactlyInAnyOrder("newer", "older"));
    }

    private void sendsEachReceiverItsSelectedNewEvents() {
        producer.beginTransaction();
        assertThat(producer.send(kafka.serde().encode(paused(prod, "aborted")))).succeedsWithin(Duration.ofSeconds(30));
        producer.abortTransaction();
        ProducerRecord<String, byte[]> first = kafka.serde().encode(paused(prod, "first"));
        ProducerRecord<String, byte[]> later = kafka.serde().encode(paused(prod, "from a later release"));
        later.headers().remove("ce_type").add("ce_type", "dev.slipway.node.melted.v1".getBytes(UTF_8));
        write(List.of(
                kafka.serde().encode(prod),
                kafka.serde().encode(lab),
                first,
                new ProducerRecord<>(first.topic(), 0, "key", "not an event".getBytes(UTF_8)),
                kafka.serde().encode(new Event.NodeDone(about(prod), "done", "v1")),
                kafka.serde().encode(new Event.ClusterUpdated(about(prod), "chosen by nobody")),
                later));

        SOON.untilAsserted(() -> assertThat(cmdb.accepted()).containsExactly("first", "done", "from a later release"));
        SOON.untilAsserted(() -> assertThat(chat.accepted()).containsExactly("first"));
        SOON.until(() -> hanging.calls().size() == 1);
        String id = new String(first.headers().lastHeader("ce_id").value(), UTF_8);
        assertThat(cmdb.calls().getFirst().id()).isEqualTo(id);
        assertThat(cmdb.calls().getFirst().body().path("id").stringValue()).isEqualTo(id);
        assertThat(cmdb.calls().getFirst().body().path("data")).isEqualTo(Json.MAPPER.readTree(first.value()));
    }

    private void givesUpOnARefusedEvent(ConfigurableApplicationContext gateway) throws Exception {
        cmdb.answer(message -> message.equals("refused") ? 422 : 200);
        publish(paused(prod, "refused"), paused(prod, "after the refusal"));

        SOON.untilAsserted(() -> assertThat(cmdb.accepted()).contains("after the refusal"));
        SOON.untilAsserted(() -> assertThat(deadLetters)
                .extracting(DeadLetter::problem)
                .containsExactly("webhook cmdb did not get this rollout.paused: it answered 422"));
        assertThat(status(gateway, "cmdb").givenUp()).isEqualTo(1);
    }

    private void retainsEventsThroughAnOutage(ConfigurableApplicationContext gateway) throws Exception {
        cmdb.answer(message -> 503);
        publish(paused(prod, "outage 1"), paused(prod, "outage 2"));

        SOON.until(() -> status(gateway, "cmdb").state() == WebhookStatus.State.CIRCUIT_OPEN);
        SOON.until(() -> status(gateway, "chat").delivered() == 5);
        assertThat(cmdb.calls())
                .filteredOn(call -> call.status() == 503)
                .hasSizeGreaterThanOrEqualTo(5)
                .allMatch(call -> call.message().equals("outage 1"));
        assertThat(get(gateway, "/actuator/health").path("status").stringValue())
                .isEqualTo("UP");
        assertThat(get(gateway, "/api/v1/webhooks").toString()).doesNotContain(TestReceiver.PATH, SECRET);
    }

    private void replicasShareTheWork(ConfigurableApplicationContext one, ConfigurableApplicationContext other) {
        SOON.until(() ->
                status(one, "cmdb").partitions() == 1 && status(other, "cmdb").partitions() == 1);
        publish(IntStream.range(0, 20)
                .boxed()
                .flatMap(number -> Stream.of(paused(prod, "prod " + number), paused(lab, "lab " + number)))
                .toArray(Event[]::new));

        SOON.untilAsserted(() -> assertThat(cmdb.accepted()).contains("prod 19", "lab 19"));
        SOON.untilAsserted(() -> assertThat(chat.accepted()).contains("prod 19"));
        for (String name : List.of("prod ", "lab ")) {
            assertThat(cmdb.accepted())
                    .filteredOn(message -> message.startsWith(name))
                    .isEqualTo(IntStream.range(0, 20)
                            .mapToObj(number -> name + number)
                            .toList());
        }
        SOON.until(() -> status(other, "cmdb").delivered() == 20);
    }

    private ConfigurableApplicationContext gateway(String... extraArguments) {
        Stream<String> arguments = Stream.of(
                "--server.port=0",
                "--slipway.api-token=token-of-the-test-0123456789abcdef",
                "--slipway.encryption-key=" + Cipher.newKey(),
                "--slipway.kafka.bootstrap-servers=" + broker.bootstrapServers(),
                "--slipway.webhooks.file=" + settings);
        return open(GatewayApplication.builder()
                .registerShutdownHook(false)
                .properties(TestBroker.settings(broker.login()))
                .run(Stream.concat(arguments, Stream.of(extraArguments)).toArray(String[]::new)));
    }

    private void recordTheLog() {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent line) {
                log.add(line.getFormattedMessage());
            }
        };
        appender.start();
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(appender);
        opened.add(() -> root.detachAppender(appender));
    }

    private WebhookStatus status(ConfigurableApplicationContext gateway, String name) throws Exception {
        return get(gateway, "/api/v1/webhooks")
                .path("items")
                .valueStream()
                .map(item -> Json.MAPPER.treeToValue(item, WebhookStatus.class))
                .filter(status -> status.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private JsonNode get(ConfigurableApplicationContext gateway, String path) throws Exception {
        URI url = URI.create("http://127.0.0.1:" + gateway.getEnvironment().getProperty("local.server.port") + path);
        HttpRequest request = HttpRequest.newBuilder(url)
                .header("Authorization", "Bearer token-of-the-test-0123456789abcdef")
                .build();
        return Json.MAPPER.readTree(
                client.send(request, HttpResponse.BodyHandlers.ofString()).body());
    }

    private Cluster cluster(String name, int partition) {
        String id = Stream.generate(() -> UUID.randomUUID().toString())
                .filter(each -> kafka.topics().partitionFor(each) == partition)
                .findFirst()
                .orElseThrow();
        return new Cluster(
                id,
                name,
                "https://127.0.0.1:6443",
                Map.of("env", name),
                Policy.NONE,
                NodeSummary.of(List.of()),
                null,
                Instant.now(),
                1,
                null);
    }

    private static Event paused(Cluster cluster, String message) {
        return new Event.RolloutPaused(
                about(cluster), message, Reason.of(ReasonCode.OPERATOR_REQUEST, message), List.of());
    }

    private static EventContext about(Cluster cluster) {
        return EventContext.cluster(Instant.now(), cluster.id(), cluster.name(), Requester.SLIPWAY);
    }

    private void publish(Event... events) {
        write(Stream.of(events).map(kafka.serde()::encode).toList());
    }

    /** Writes in a transaction, as the services do. */
    private void write(List<ProducerRecord<String, byte[]>> records) {
        producer.beginTransaction();
        records.forEach(record -> assertThat(producer.send(record)).succeedsWithin(Duration.ofSeconds(30)));
        producer.commitTransaction();
    }

    private <T extends AutoCloseable> T open(T resource) {
        opened.add(resource);
        return resource;
    }
}
