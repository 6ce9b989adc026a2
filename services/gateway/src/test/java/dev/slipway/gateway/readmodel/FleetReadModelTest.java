package dev.slipway.gateway.readmodel;

import static dev.slipway.contracts.rollout.RolloutNode.State.ACTIVE;
import static dev.slipway.gateway.readmodel.Samples.cluster;
import static dev.slipway.gateway.readmodel.Samples.node;
import static dev.slipway.gateway.readmodel.Samples.rollout;
import static dev.slipway.gateway.readmodel.Samples.rolloutNode;
import static dev.slipway.gateway.readmodel.Samples.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetReadModelTest {

    private static final SubscriptionScope EVERYTHING = new SubscriptionScope(null, null);

    private static final Caller ADMIN = new Caller("admin", ApiRole.ADMIN, Selector.EVERYTHING);

    private final FleetReadModel readModel = new FleetReadModel(() -> false);

    @Test
    void aRolloutsSubscriberGetsItsPartsAndItsClusterAndNothingElse() throws InterruptedException {
        publish(
                cluster("c", "edge", 1),
                cluster("d", "core", 1),
                node("c", "a", true),
                rollout("r", 1, null),
                rollout("other", 2, null));
        publish(rolloutNode("r", "a", ACTIVE), rolloutNode("other", "a", ACTIVE), token("r", "a"), token("other", "b"));
        Subscription subscription = readModel.subscribe(ADMIN, new SubscriptionScope("c", "r"));

        readModel.apply(List.of(
                DecodedRecord.Tombstone.of(token("other", "b")),
                new DecodedRecord.Unreadable("t", 0, 0, DeadLetter.Cause.DAMAGED, "damaged"),
                DecodedRecord.Tombstone.of(token("r", "a"))));

        assertThat(subscription.take(Duration.ZERO))
                .containsExactly(
                        new Change.Published(cluster("c", "edge", 1)),
                        new Change.Published(rolloutNode("r", "a", ACTIVE)),
                        new Change.Published(token("r", "a")),
                        new Change.Published(rollout("r", 1, null)),
                        new Change.Synced(),
                        new Change.Deleted("dev.slipway.token.v1", "c/t-a"));
    }

    @Test
    void noChangeFallsBetweenASnapshotAndItsStream() throws InterruptedException {
        int last = 2000;
        Thread writer = Thread.ofPlatform()
                .start(() ->
                        IntStream.rangeClosed(1, last).forEach(revision -> publish(cluster("c", "edge", revision))));
        List<Subscription> subscriptions = Stream.generate(() -> readModel.subscribe(ADMIN, EVERYTHING))
                .limit(50)
                .toList();
        writer.join();

        for (Subscription subscription : subscriptions) {
            List<Long> revisions = drain(subscription).stream()
                    .flatMap(change -> change instanceof Change.Published(Cluster cluster)
                            ? Stream.of(cluster.revision())
                            : Stream.empty())
                    .toList();
            assertThat(revisions)
                    .isSorted()
                    .endsWith((long) last)
                    .hasSize(last - revisions.getFirst().intValue() + 1);
        }
    }

    @Test
    void aSubscriberThatFallsTooFarBehindIsDroppedAndNoOther() throws InterruptedException {
        Subscription slow = readModel.subscribe(ADMIN, EVERYTHING);
        Subscription quick = readModel.subscribe(ADMIN, EVERYTHING);
        IntStream.range(0, Subscription.MAX_BACKLOG).forEach(revision -> publish(cluster("c", "edge", revision)));
        assertThat(slow.isOpen()).isTrue();
        drain(quick);

        publish(cluster("d", "core", 1));

        assertThat(slow.isOpen()).isFalse();
        assertThat(drain(slow)).isEmpty();
        assertThat(drain(quick)).containsExactly(new Change.Published(cluster("d", "core", 1)));
    }

    @Test
    void streamsAreLimitedAndAClosedOneFreesItsPlace() {
        List<Subscription> all = Stream.generate(() -> readModel.subscribe(ADMIN, EVERYTHING))
                .limit(250)
                .toList();
        assertThatThrownBy(() -> readModel.subscribe(ADMIN, EVERYTHING)).hasMessageContaining("limit of 250 streams");

        all.getFirst().close();
        all.getFirst().close();

        assertThat(readModel.subscribe(ADMIN, EVERYTHING).isOpen()).isTrue();
        assertThatThrownBy(() -> readModel.subscribe(ADMIN, EVERYTHING)).hasMessageContaining("limit of 250 streams");
    }

    @Test
    void aWaitEndsWhenItsChangeArrivesOrTheReadModelCloses() throws Exception {
        try (ExecutorService requests = Executors.newCachedThreadPool()) {
            var served =
                    requests.submit(() -> readModel.await(fleet -> fleet.clusterAt("c", 2), Duration.ofMinutes(1)));
            var unserved =
                    requests.submit(() -> readModel.await(fleet -> fleet.clusterAt("c", 3), Duration.ofMinutes(1)));

            publish(cluster("c", "edge", 1));
            publish(cluster("c", "edge", 2));
            assertThat(served.get(30, TimeUnit.SECONDS)).contains(cluster("c", "edge", 2));
            readModel.close();
            assertThat(unserved.get(30, TimeUnit.SECONDS)).isEmpty();
        }
    }

    private void publish(Message... messages) {
        readModel.apply(Arrays.stream(messages)
                .<DecodedRecord>map(DecodedRecord.Value::new)
                .toList());
    }

    private static List<Change> drain(Subscription subscription) throws InterruptedException {
        List<Change> changes = new ArrayList<>();
        for (var batch = subscription.take(Duration.ZERO); !batch.isEmpty(); batch = subscription.take(Duration.ZERO)) {
            changes.addAll(batch);
        }
        return changes;
    }
}
