package dev.slipway.acceptance.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.DeadLetter.Cause;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.TopicTailer;
import dev.slipway.server.broker.EmbeddedBroker;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.groups.Tuple;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the reconciler runtime on a real broker. There is one partition, so all clusters share it. */
class ReconcilerRuntimeIT {

    private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(60));
    private static EmbeddedBroker broker;

    private final TestTopics topics = new TestTopics(broker, 1);
    private final List<TestServiceReplica> replicas = new ArrayList<>();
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
        replicas.forEach(TestServiceReplica::close);
        topics.close();
    }

    @Test
    void stateSurvivesARestartAndEachCommandIsHandledOnce() {
        sendCommand("east", "before-any-replica");
        TestServiceReplica first = start("first");
        sendCommand("east", "second");
        expectAnswers(tuple("before-any-replica", "first", 1L), tuple("second", "first", 2L));

        first.close();
        sendCommand("east", "while-down");
        start("next");

        expectAnswers(
                tuple("before-any-replica", "first", 1L),
                tuple("second", "first", 2L),
                tuple("while-down", "next", 3L));
    }

    @Test
    void aReconcilerSeesFollowedRecordsComeAndGoAndStopsWithTheLast() {
        Node stored = Samples.node("east", "stored");
        Node live = Samples.node("east", "live");
        topics.publish(stored);
        TestServiceReplica replica = start("only");
        SOON.until(() -> replica.nodesSeenIn("east") == 1);

        topics.publish(live);
        SOON.until(() -> replica.nodesSeenIn("east") == 2);
        topics.delete(stored);
        topics.delete(live);
        SOON.until(() -> !replica.runs("east"));
    }

    @Test
    void aBlockedClusterDelaysNoOtherAndOnlyItsCommandIsRedelivered() {
        TestServiceReplica first = start("first", Map.of(), id -> {
            if (id.equals("blocked")) {
                new CountDownLatch(1).await();
            }
        });
        sendCommand("east", "blocked");
        sendCommand("west", "free");
        SOON.until(() -> begun.contains("blocked"));
        expectAnswers(tuple("free", "first", 1L));

        first.close();
        start("next");
        expectAnswers(tuple("free", "first", 1L), tuple("blocked", "next", 1L));
        sendCommand("west", "later");

        expectAnswers(tuple("free", "first", 1L), tuple("blocked", "next", 1L), tuple("later", "next", 2L));
    }

    @Test
    void aDeferredCommandIsRedeliveredToEachNewOwnerUntilItIsAnswered() {
        TestServiceReplica first = start("first");
        sendCommand("east", TestServiceReplica.DEFERRED);
        sendCommand("east", "one");
        expectAnswers(tuple("one", "first", 1L));

        first.close();
        TestServiceReplica next = start("next");
        sendCommand("east", "two");
        expectAnswers(tuple("one", "first", 1L), tuple("two", "next", 2L));
        next.fireTimer("east");
        SOON.until(() -> topics.all(Event.Answer.class).size() == 3);

        next.close();
        TestServiceReplica last = start("last");
        sendCommand("east", "three");
        SOON.until(() -> topics.all(Event.Answer.class).size() == 4);
        last.fireTimer("east");
        expectAnswers(
                tuple("one", "first", 1L),
                tuple("two", "next", 2L),
                tuple(TestServiceReplica.DEFERRED, "next", 3L),
                tuple("three", "last", 4L),
                tuple(TestServiceReplica.TIMER, "last", 5L));
    }

    @Test
    void aReplicaThatJoinsTakesThePartitionWithItsState() {
        // The assignor sorts members by client id.
        TestServiceReplica first = start("first", Map.of("client.id", "z"), id -> {});
        sendCommand("east", "one");
        expectAnswers(tuple("one", "first", 1L));

        TestServiceReplica second = start("second", Map.of("client.id", "a"), id -> {});
        SOON.until(() -> second.runs("east") && !first.runs("east"));
        sendCommand("east", "two");

        expectAnswers(tuple("one", "first", 1L), tuple("two", "second", 2L));
    }

    @Test
    void aZombieReplicaIsFencedEvenWhenItWritesFromATimer() {
        // A static member is replaced with no rebalance, and learns of it only at its next heartbeat.
        Map<String, String> slowHeartbeat =
                Map.of("group.instance.id", "same", "heartbeat.interval.ms", "200000", "session.timeout.ms", "600000");
        TestServiceReplica zombie = start("zombie", slowHeartbeat, id -> {});
        sendCommand("east", "one");
        expectAnswers(tuple("one", "zombie", 1L));
        TestServiceReplica successor = start("successor", slowHeartbeat, id -> {});
        SOON.until(() -> successor.runs("east"));

        zombie.fireTimer("east");
        SOON.until(() -> begun.contains(TestServiceReplica.TIMER) && !zombie.runs("east"));
        sendCommand("east", "two");

        expectAnswers(tuple("one", "zombie", 1L), tuple("two", "successor", 2L));
        SOON.until(() -> successor.isHealthy() && !zombie.isHealthy());
    }

    @Test
    void anOwnerFencedByAStaleReplicaReloadsAndContinues() {
        start("owner");
        sendCommand("east", "one");
        expectAnswers(tuple("one", "owner", 1L));

        String transactionalId = topics.settings().topicPrefix() + "." + TestServiceReplica.SERVICE + "-0";
        try (var stale =
                new KafkaProducer<String, byte[]>(topics.kafka().configs().transactionalProducer(transactionalId))) {
            stale.initTransactions();
        }
        sendCommand("east", "two");

        expectAnswers(tuple("one", "owner", 1L), tuple("two", "owner", 2L));
    }

    @Test
    void anUnreadableRecordGoesToDeadLettersOnceAndStopsNothing() {
        String commandTopic = topics.kafka().topics().nameOf(Topic.INVENTORY_COMMANDS);
        topics.write(new ProducerRecord<>(commandTopic, "east", "not an event".getBytes(StandardCharsets.UTF_8)));
        sendCommand("east", "one");
        TestServiceReplica first = start("first");
        expectAnswers(tuple("one", "first", 1L));

        first.close();
        start("next");
        sendCommand("east", "two");

        expectAnswers(tuple("one", "first", 1L), tuple("two", "next", 2L));
        assertThat(topics.all(DeadLetter.class))
                .containsExactly(new DeadLetter(
                        TestServiceReplica.SERVICE,
                        commandTopic,
                        0,
                        0,
                        Cause.DAMAGED,
                        "it is not a CloudEvent in binary mode"));
    }

    @Test
    void damagedStateRecordsAreReportedAtLoadAndLaterWithoutQuotingThem() {
        for (Topic topic : List.of(Topic.CLUSTERS, Topic.NODES)) {
            topics.write(new ProducerRecord<>(
                    topics.kafka().topics().nameOf(topic), "hunter2", "hunter2".getBytes(StandardCharsets.UTF_8)));
        }
        sendCommand("east", "one");
        start("only");
        expectAnswers(tuple("one", "only", 1L));

        topics.publishAs("hunter2", Samples.node("east", "hunter2"));
        sendCommand("east", "two");

        expectAnswers(tuple("one", "only", 1L), tuple("two", "only", 2L));
        SOON.untilAsserted(() -> assertThat(topics.all(DeadLetter.class))
                .extracting(DeadLetter::cause)
                .containsExactly(Cause.DAMAGED, Cause.DAMAGED, Cause.DAMAGED));
        assertThat(topics.records())
                .filteredOn(record -> record.topic().endsWith("dead-letters"))
                .noneMatch(record -> (record + new String(record.value(), StandardCharsets.UTF_8)).contains("hunter2"));
    }

    @Test
    void aClusterWithALaterReleasesStateIsLeftAloneAndDelaysNoOther() {
        topics.publish(Samples.cluster("east", "east", 7));
        topics.publishAs("dev.slipway.cluster.v2", Samples.cluster("east", "east", 8));
        topics.publishAs("dev.slipway.rack.v1", Samples.cluster("west/rack", "rack", 1));
        TestServiceReplica replica = start("old");

        sendCommand("east", "refused");
        sendCommand("west", "served");

        expectAnswers(tuple("served", "old", 1L));
        assertThat(refusal().reason().message()).contains("dev.slipway.cluster.v2 is a later version");
        assertThat(replica.runs("east")).isFalse();
        assertThat(topics.keysOn(Topic.CLUSTERS)).containsExactly("east", "east", "west/rack", "west");
        SOON.untilAsserted(() -> assertThat(topics.all(DeadLetter.class))
                .extracting(DeadLetter::cause)
                .containsExactly(Cause.LATER_FORMAT, Cause.UNKNOWN_TYPE));
    }

    @Test
    void aReconcilerIsSuspendedOnlyWhileAFollowedRecordIsFromALaterRelease() {
        Node node = Samples.node("east", "w1");
        topics.publish(node);
        TestServiceReplica replica = start("old");
        SOON.until(() -> replica.runs("east"));

        topics.publishAs("dev.slipway.node.v2", node);
        SOON.until(() -> !replica.runs("east"));
        topics.publish(node);

        SOON.until(() -> replica.nodesSeenIn("east") == 1);
        // The wait ends after a successful reconcile, which is after the reconciler has seen the node.
        SOON.untilAsserted(() -> assertThat(topics.all(Event.class))
                .hasExactlyElementsOfTypes(Event.WaitStarted.class, Event.WaitEnded.class));
    }

    @Test
    void aCommandThatCrashesItsReconcilerIsRefusedAndTheReconcilerRestarts() {
        start("only", Map.of(), id -> {
            if (id.equals("poison")) {
                throw new StackOverflowError("a fault that this test causes, quoting hunter2");
            }
        });

        sendCommand("east", "poison");
        sendCommand("east", "sound");
        sendCommand("west", "other");

        SOON.untilAsserted(() -> assertThat(topics.all(Event.CommandAccepted.class))
                .extracting(Event.CommandAccepted::commandId)
                .containsExactlyInAnyOrder("sound", "other"));
        assertThat(refusal().reason().code()).isEqualTo(ReasonCode.INTERNAL_ERROR);
        SOON.untilAsserted(() -> assertThat(topics.all(DeadLetter.class))
                .extracting(DeadLetter::offset, DeadLetter::cause, DeadLetter::problem)
                .containsExactly(tuple(0L, Cause.FAULT, "the counter failed on the command with StackOverflowError")));
        assertThat(topics.all(Event.class)).asString().doesNotContain("hunter2");
    }

    @Test
    void aFailingReconcilerReportsAWaitUntilItRecovers() {
        TestServiceReplica replica = start("only", Map.of(), id -> {
            if (id.equals(TestServiceReplica.TIMER)) {
                throw new IllegalStateException("a fault that this test causes");
            }
        });
        sendCommand("east", "one");
        expectAnswers(tuple("one", "only", 1L));

        replica.fireTimer("east");

        SOON.until(() -> topics.all(Event.WaitEnded.class).size() == 1);
        assertThat(topics.all(Event.WaitStarted.class))
                .extracting(Event::message)
                .containsExactly("the counter failed on this cluster with IllegalStateException");
    }

    @Test
    void aStateRecordShadowedByADamagedOneIsRewrittenBeforeCompaction() {
        topics.publish(Samples.cluster("east", "east", 7));
        topics.write(new ProducerRecord<>(topics.kafka().topics().nameOf(Topic.CLUSTERS), "east", new byte[] {1}));

        start("only");

        SOON.untilAsserted(() -> assertThat(topics.all(Cluster.class))
                .extracting(Cluster::revision)
                .containsExactly(7L, 7L));
        assertThat(topics.keysOn(Topic.CLUSTERS)).hasSize(3);
    }

    @Test
    void aLoadDeliversOnlyTheLatestVersionOfAKeyUnlessThatIsDamaged() {
        for (int revision = 1; revision <= 3; revision++) {
            topics.publish(Samples.cluster("east", "east", revision));
            topics.publish(Samples.cluster("west", "west", revision));
        }
        KafkaConnection kafka = topics.kafka();
        topics.write(new ProducerRecord<>(kafka.topics().nameOf(Topic.CLUSTERS), "west", new byte[] {1}));
        TopicPartition partition = kafka.topics().partition(Topic.CLUSTERS, 0);
        List<String> loaded = new ArrayList<>();

        Map<TopicPartition, Long> next = kafka.replay(
                List.of(partition), records -> records.forEach(record -> loaded.add(record.key() + record.offset())));

        assertThat(loaded).containsExactly("west1", "west3", "east4", "west5", "west6");
        assertThat(next).isEqualTo(Map.of(partition, 7L));
    }

    @Test
    void theLagOfALoadExcludesTheTopicsThatItSkips() {
        Cluster east = Samples.cluster("east", "east", 1);
        topics.publish(east, new Event.ClusterUpdated(Samples.about(east), "labelled"));
        CompletableFuture<Void> release = new CompletableFuture<>();

        TopicTailer tailer = topics.kafka().tail(Set.of(Topic.CLUSTERS, Topic.EVENTS), entries -> release.join());
        try {
            SOON.untilAsserted(() -> assertThat(tailer.lag()).isEqualTo(Map.of(Topic.CLUSTERS, 1L, Topic.EVENTS, 0L)));
        } finally {
            release.complete(null);
        }

        SOON.until(tailer::isLoaded);
        assertThat(tailer.lag().values()).containsOnly(0L);
    }

    private Event.CommandRefused refusal() {
        return SOON.until(() -> topics.all(Event.CommandRefused.class), refusals -> refusals.size() == 1)
                .getFirst();
    }

    private TestServiceReplica start(String name) {
        return start(name, Map.of(), id -> {});
    }

    private TestServiceReplica start(String name, Map<String, String> clientProperties, TestServiceReplica.Hook hook) {
        replicas.add(new TestServiceReplica(name, topics.settings(), clientProperties, id -> {
            begun.add(id);
            hook.before(id);
        }));
        return replicas.getLast();
    }

    private void sendCommand(String clusterId, String commandId) {
        Command.Header header =
                new Command.Header(commandId, Requester.SLIPWAY, Instant.now().plusSeconds(600));
        topics.publish(new InventoryCommand.RemoveCluster(header, clusterId));
    }

    /** Each tuple holds a command's id, the replica that answered it, and the resulting revision. */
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
