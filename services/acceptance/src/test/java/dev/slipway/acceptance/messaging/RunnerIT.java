package dev.slipway.acceptance.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.slipway.cli.broker.EmbeddedBroker;
import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.Command;
import dev.slipway.contracts.internal.InventoryCommand;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.assertj.core.groups.Tuple;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The platform's runner on a real broker. There is one partition, so all clusters share it. */
class RunnerIT {

    private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(60));
    private static EmbeddedBroker broker;

    private final TestTopics topics = new TestTopics(broker, 1);
    private final List<Replica> replicas = new ArrayList<>();
    private final Set<String> begun = ConcurrentHashMap.newKeySet();

    @BeforeAll
    static void startBroker(@TempDir Path folder) {
        broker = EmbeddedBroker.start(folder, 0);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @AfterEach
    void stopReplicas() {
        replicas.forEach(Replica::close);
        topics.close();
    }

    @Test
    void stateSurvivesARestartAndEachCommandIsHandledOnce() {
        ask("east", "before-any-replica");
        Replica first = start("first");
        ask("east", "second");
        expectAnswers(tuple("before-any-replica", "first", 1L), tuple("second", "first", 2L));

        first.close();
        ask("east", "while-down");
        start("next");

        expectAnswers(
                tuple("before-any-replica", "first", 1L),
                tuple("second", "first", 2L),
                tuple("while-down", "next", 3L));
    }

    @Test
    void aMachineSeesFollowedDocumentsComeAndGoAndEndsWithTheLast() {
        Node stored = Samples.node("east", "stored");
        Node live = Samples.node("east", "live");
        topics.publish(stored);
        Replica replica = start("only");
        SOON.until(() -> replica.nodesSeenIn("east") == 1);

        topics.publish(live);
        SOON.until(() -> replica.nodesSeenIn("east") == 2);
        topics.delete(stored);
        topics.delete(live);
        SOON.until(() -> !replica.runs("east"));
    }

    @Test
    void aBlockedClusterHoldsUpNoOtherAndItsCommandAloneGoesToTheNextOwner() {
        Replica first = start("first", Map.of(), id -> {
            if (id.equals("blocked")) {
                new CountDownLatch(1).await();
            }
        });
        ask("east", "blocked");
        ask("west", "free");
        SOON.until(() -> begun.contains("blocked"));
        expectAnswers(tuple("free", "first", 1L));

        first.close();
        start("next");
        expectAnswers(tuple("free", "first", 1L), tuple("blocked", "next", 1L));
        ask("west", "later");

        expectAnswers(tuple("free", "first", 1L), tuple("blocked", "next", 1L), tuple("later", "next", 2L));
    }

    @Test
    void aReplicaThatJoinsTakesThePartitionWithItsState() {
        // The assignor sorts members by client id.
        Replica first = start("first", Map.of("client.id", "z"), id -> {});
        ask("east", "one");
        expectAnswers(tuple("one", "first", 1L));

        Replica second = start("second", Map.of("client.id", "a"), id -> {});
        SOON.until(() -> second.runs("east") && !first.runs("east"));
        ask("east", "two");

        expectAnswers(tuple("one", "first", 1L), tuple("two", "second", 2L));
    }

    @Test
    void aReplicaThatHasNotNoticedItsSuccessorCannotWriteEvenFromATimer() {
        // A static member is replaced with no rebalance, and learns of it only at its next heartbeat.
        Map<String, String> oblivious =
                Map.of("group.instance.id", "same", "heartbeat.interval.ms", "200000", "session.timeout.ms", "600000");
        Replica zombie = start("zombie", oblivious, id -> {});
        ask("east", "one");
        expectAnswers(tuple("one", "zombie", 1L));
        Replica successor = start("successor", oblivious, id -> {});
        SOON.until(() -> successor.runs("east"));

        zombie.fireTimer("east");
        SOON.until(() -> begun.contains(Replica.TIMER) && !zombie.runs("east"));
        ask("east", "two");

        expectAnswers(tuple("one", "zombie", 1L), tuple("two", "successor", 2L));
        SOON.until(() -> successor.isHealthy() && !zombie.isHealthy());
    }

    @Test
    void anOwnerWhoseEpochWasTakenByAStaleReplicaLoadsAgainAndGoesOn() {
        start("owner");
        ask("east", "one");
        expectAnswers(tuple("one", "owner", 1L));

        String transactionalId = topics.settings().topicPrefix() + "." + Replica.SERVICE + "-0";
        try (var stale =
                new KafkaProducer<String, byte[]>(topics.kafka().configs().transactionalProducer(transactionalId))) {
            stale.initTransactions();
        }
        ask("east", "two");

        expectAnswers(tuple("one", "owner", 1L), tuple("two", "owner", 2L));
    }

    @Test
    void anUnreadableRecordGoesToDeadLettersOnceAndStopsNothing() {
        String inbox = topics.kafka().topics().nameOf(Topic.INVENTORY_COMMANDS);
        topics.write(new ProducerRecord<>(inbox, "east", "not an event".getBytes(StandardCharsets.UTF_8)));
        ask("east", "one");
        Replica first = start("first");
        expectAnswers(tuple("one", "first", 1L));

        first.close();
        start("next");
        ask("east", "two");

        expectAnswers(tuple("one", "first", 1L), tuple("two", "next", 2L));
        assertThat(topics.all(DeadLetter.class))
                .containsExactly(new DeadLetter(Replica.SERVICE, inbox, 0, 0, "it is not a CloudEvent in binary mode"));
    }

    @Test
    void aCommandThatBreaksItsMachineIsDroppedAndTheMachineStartsAgain() {
        start("only", Map.of(), id -> {
            if (id.equals("poison")) {
                throw new IllegalStateException("a fault that this test causes");
            }
        });

        ask("east", "poison");
        ask("east", "sound");

        expectAnswers(tuple("sound", "only", 1L));
    }

    private Replica start(String name) {
        return start(name, Map.of(), id -> {});
    }

    private Replica start(String name, Map<String, String> clientProperties, Replica.Hook hook) {
        replicas.add(new Replica(name, topics.settings(), clientProperties, id -> {
            begun.add(id);
            hook.before(id);
        }));
        return replicas.getLast();
    }

    private void ask(String clusterId, String commandId) {
        Command.Header header =
                new Command.Header(commandId, Requester.SLIPWAY, Instant.now().plusSeconds(600));
        topics.publish(new InventoryCommand.RemoveCluster(header, clusterId));
    }

    /** Each is a command's id, the replica that answered it, and the revision that it led to. */
    private void expectAnswers(Tuple... answers) {
        SOON.until(() -> topics.all(Event.CommandAccepted.class).size() >= answers.length);
        assertThat(topics.all(Event.CommandAccepted.class))
                .extracting(
                        Event.CommandAccepted::commandId,
                        Event.CommandAccepted::message,
                        Event.CommandAccepted::revision)
                .containsExactly(answers);
    }
}
