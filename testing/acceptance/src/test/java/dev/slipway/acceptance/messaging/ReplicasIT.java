package dev.slipway.acceptance.messaging;

import static dev.slipway.acceptance.messaging.Samples.SPEC;
import static dev.slipway.acceptance.messaging.TestGateway.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.messaging.TestGateway.Reply;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.GatewayApplication;
import dev.slipway.gateway.http.ReadBarrier;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.runtime.kafka.TopicTailer;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.testkit.Waits;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;

/** Tests several gateway replicas on one broker: consistent reads, idempotency keys, start-up and the loss of Kafka. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicasIT {
    private static final RolloutRequest UPGRADE = new RolloutRequest(SPEC);
    private static final String START = "/clusters/played/rollouts?externalRef=";

    private static EmbeddedBroker broker;
    private static TestTopics topics;
    private static FakeServices fakeServices;
    private static TestGateway one;
    private static TestGateway shortTimeout;

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = EmbeddedBroker.start(folder, 0);
        topics = new TestTopics(broker, 3);
        fakeServices = new FakeServices(topics);
        one = new TestGateway(topics.settings(), TOKEN, "60s");
        shortTimeout = new TestGateway(topics.settings(), TOKEN, "3s");
    }

    @AfterAll
    static void stop() {
        one.close();
        shortTimeout.close();
        broker.close();
    }

    @Test
    void aReadSeesWhatWasCommittedAndDoesNotWaitForAnOpenTransaction() throws Exception {
        try (var producer =
                new KafkaProducer<String, byte[]>(topics.kafka().configs().transactionalProducer("open"))) {
            for (int revision = 1; revision <= 40; revision++) {
                topics.publish(Samples.cluster("id-of-busy", "busy", revision));
                assertThat((revision % 2 == 0 ? one : shortTimeout)
                                .get("/clusters/busy")
                                .as(200, Cluster.class)
                                .revision())
                        .isEqualTo(revision);
            }
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(topics.kafka().serde().encode(Samples.cluster("id-of-busy", "busy", 41)))
                    .get();
            Reply during = one.get("/clusters/busy");
            producer.abortTransaction();

            assertThat(during.as(200, Cluster.class).revision()).isEqualTo(40);
            assertThat(staleSince(during)).isEmpty();
            Waits.eventually("a read past the abort's marker")
                    .until(() -> staleSince(one.get("/clusters/busy")).isEmpty());
        }
    }

    @Test
    void requestsThatRaceUnderOneKeyMakeOneCommandAndGetItsAnswer() {
        var replies = Stream.of(one, shortTimeout, one, shortTimeout)
                .map(gateway -> gateway.postIdempotent(TOKEN, "race", START + "race", UPGRADE))
                .toList();

        assertThat(replies.stream()
                        .map(reply -> reply.join().as(202, StartResult.class))
                        .distinct())
                .hasSize(1);
        assertThat(fakeServices.commands("race")).hasSize(1);
    }

    @Test
    void aKeyIsForOneRequestOfOneCaller() {
        String hold = "/clusters/played/nodes/w1/hold?externalRef=own";
        one.postIdempotent(TOKEN, "own", hold, "{\"reason\": \"a disk\", \"holder\": \"me\"}")
                .join()
                .as(202, Hold.class);

        one.postIdempotent(TOKEN, "own", hold, "{\"holder\":\"me\",\"reason\":\"a disk\"}")
                .join()
                .as(202, Hold.class);
        one.postIdempotent(TOKEN, "own", hold, Map.of("reason", "a fan"))
                .join()
                .problem(409, ReasonCode.IDEMPOTENCY_KEY_REUSED);
        shortTimeout
                .postIdempotent(TOKEN, "own", START + "own", UPGRADE)
                .join()
                .problem(409, ReasonCode.IDEMPOTENCY_KEY_REUSED);
        one.postIdempotent(TOKEN, "k".repeat(256), START + "own", UPGRADE)
                .join()
                .problem(400, ReasonCode.INVALID_REQUEST);
        assertThat(fakeServices.commands("own")).hasSize(1);

        one.postIdempotent(one.tokenFor("ci", ApiRole.OPERATOR, ""), "own", START + "own", UPGRADE)
                .join()
                .as(202, StartResult.class);
        assertThat(fakeServices.commands("own")).hasSize(2);
    }

    @Test
    void aRepeatedRemovalLeavesAClusterThatWasAddedAgain() {
        Supplier<Integer> remove = () -> one.send(
                        "DELETE",
                        "/api/v1/clusters/back",
                        "",
                        "Authorization",
                        "Bearer " + TOKEN,
                        "Idempotency-Key",
                        "back")
                .join()
                .response()
                .statusCode();
        topics.publish(Samples.cluster("id-of-back", "back", 1));
        assertThat(remove.get()).isEqualTo(204);

        topics.publish(new Cluster(
                "id-of-back",
                "back",
                "",
                Map.of(),
                Policy.NONE,
                NodeSummary.of(List.of()),
                null,
                Instant.now(),
                1,
                null));

        assertThat(remove.get()).isEqualTo(204);
        one.get("/clusters/back").as(200, Cluster.class);
    }

    @Test
    void afterATimeoutAKeyFindsALateAnswerAndIsTriedAgainOnlyOnceTheFirstCannotTakeEffect() {
        fakeServices.setSilent(true);
        Stream.of("late", "lost", "slow")
                .map(key -> shortTimeout.postIdempotent(TOKEN, key, START + key, UPGRADE))
                .toList()
                .forEach(reply -> reply.join().problem(504, ReasonCode.COMMAND_EXPIRED));
        // The first command's commit lands only after the retry has begun.
        var retry = one.postIdempotent(TOKEN, "slow", START + "slow", UPGRADE);
        Waits.eventually("the retry's command")
                .until(() -> fakeServices.commands("slow").size() == 2);
        assertThat(fakeServices.commands("slow").getLast().header().expiresAt()).isBefore(Instant.now());
        fakeServices.accept(fakeServices.commands("slow").getFirst());
        retry.join().as(202, StartResult.class);
        assertThat(fakeServices.commands("slow").stream()
                        .map(command -> command.header().id())
                        .distinct())
                .hasSize(1);

        fakeServices.setSilent(false);
        fakeServices.accept(fakeServices.commands("late").getFirst());

        one.postIdempotent(TOKEN, "late", START + "late", UPGRADE).join().as(202, StartResult.class);
        one.postIdempotent(TOKEN, "lost", START + "lost", UPGRADE).join().as(202, StartResult.class);
        one.postIdempotent(TOKEN, "lost", START + "lost", UPGRADE).join().as(202, StartResult.class);

        assertThat(fakeServices.commands("late")).hasSize(1);
        assertThat(fakeServices.commands("lost").stream()
                        .map(command -> command.header().id())
                        .distinct())
                .hasSize(2);
    }

    @Test
    void aNewReplicaIsAliveButNotReadyWhileItLoadsAndThenKnowsTheKeysOfFinishedWork() throws Exception {
        StartResult first =
                one.postIdempotent(TOKEN, "old", START + "old", UPGRADE).join().as(202, StartResult.class);
        Rollout finished = Samples.rollout(fakeServices.cluster, Rollout.State.SUCCEEDED, 2);
        topics.publish(finished);
        var port = new CompletableFuture<Integer>();
        var mayLoad = new CompletableFuture<Boolean>();
        var builder = GatewayApplication.builder()
                .initializers(
                        context -> context.getBeanFactory().addBeanPostProcessor(blockingTheReadModelUntil(mayLoad)))
                .listeners(event -> {
                    if (event instanceof WebServerInitializedEvent opened) {
                        port.complete(opened.getWebServer().getPort());
                    }
                });
        var starting = CompletableFuture.supplyAsync(
                () -> new TestGateway(builder, topics.settings(), TOKEN, "60s"), Thread.ofPlatform()::start);

        try {
            String address = "http://127.0.0.1:" + port.get(2, TimeUnit.MINUTES);
            Waits.eventually("liveness").until(() -> statusOf(address + "/actuator/health/liveness") == 200);
            assertThat(statusOf(address + "/api/v1/clusters")).isEqualTo(503);
            assertThat(statusOf(address + "/actuator/health/readiness")).isEqualTo(503);
        } finally {
            mayLoad.complete(true);
        }

        try (TestGateway fresh = starting.join()) {
            assertThat(statusOf(fresh.address() + "/actuator/health/readiness")).isEqualTo(200);
            assertThat(fresh.postIdempotent(TOKEN, "old", START + "old", UPGRADE)
                            .join()
                            .as(202, StartResult.class))
                    .isEqualTo(new StartResult(first.message(), first.plan(), finished));
            assertThat(fakeServices.commands("old")).hasSize(1);

            fresh.bean(TopicTailer.class).close();
            Waits.eventually("liveness to fail without a tailer")
                    .until(() -> statusOf(fresh.address() + "/actuator/health/liveness") == 503);
            assertThat(statusOf(fresh.address() + "/actuator/health/readiness")).isEqualTo(503);
        }
    }

    /** It runs last because it stops the broker that the other tests share. */
    @Test
    @Order(Integer.MAX_VALUE)
    void withoutKafkaReadsGoOnAndSaySinceWhenTheyAreStale() throws Exception {
        topics.close();
        broker.close();
        Instant gone = Instant.now();

        Reply reply = one.get("/clusters/played");

        assertThat(reply.as(200, Cluster.class)).isEqualTo(fakeServices.cluster);
        assertThat(Instant.parse(staleSince(reply).orElseThrow())).isBetween(gone.minusSeconds(60), gone);
        assertThat(statusOf(one.address() + "/actuator/health/readiness")).isEqualTo(200);
    }

    /** Holds the read model's read lock, which stops the tailer from applying records. */
    private static BeanPostProcessor blockingTheReadModelUntil(CompletableFuture<Boolean> released) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof FleetReadModel readModel) {
                    var holding = new CompletableFuture<Boolean>();
                    Thread.ofVirtual().start(() -> readModel.read(fleet -> holding.complete(true) && released.join()));
                    holding.join();
                }
                return bean;
            }
        };
    }

    private static Optional<String> staleSince(Reply reply) {
        return reply.response().headers().firstValue(ReadBarrier.STALE_SINCE);
    }

    private static int statusOf(String url) throws IOException, InterruptedException {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(
                            HttpRequest.newBuilder(URI.create(url))
                                    .header("Authorization", "Bearer " + TOKEN)
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        }
    }
}
