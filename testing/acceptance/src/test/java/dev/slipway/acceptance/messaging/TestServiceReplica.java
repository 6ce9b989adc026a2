package dev.slipway.acceptance.messaging;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.protocol.command.Command;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.KafkaSettings;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import dev.slipway.runtime.reconciler.ReconcilerRuntime;
import dev.slipway.runtime.reconciler.RuntimeSpec;
import dev.slipway.runtime.reconciler.Standby;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.boot.health.contributor.Status;

/** A replica of a minimal service. Each command increments its cluster's revision, and is answered with the new one. */
final class TestServiceReplica implements AutoCloseable {

    /** Runs before a reconcile publishes anything. */
    interface Hook {
        void before(String commandId) throws InterruptedException;
    }

    static final String SERVICE = "counter";
    /** Replaces the command id in a reconcile that has no command. */
    static final String TIMER = "timer";

    /** The id of a command that is answered only when the timer fires. */
    static final String DEFERRED = "deferred";

    private final String name;
    private final Hook hook;
    private final KafkaConnection kafka;
    private final ReconcilerRuntime runtime;
    private final Map<String, Counter> reconcilers = new ConcurrentHashMap<>();

    TestServiceReplica(String name, KafkaSettings shared, Map<String, String> clientProperties, Hook hook) {
        this.name = name;
        this.hook = hook;
        Map<String, String> properties = new HashMap<>(shared.properties());
        properties.putAll(clientProperties);
        kafka = KafkaConnection.connect(
                new KafkaSettings(
                        shared.bootstrapServers(),
                        shared.topicPrefix(),
                        shared.partitions(),
                        shared.replicationFactor(),
                        properties),
                SERVICE);
        runtime = new ReconcilerRuntime(
                kafka,
                new Standby(false),
                Telemetry.none(),
                new RuntimeSpec(Set.of(Topic.CLUSTERS), Set.of(Topic.NODES), Topic.INVENTORY_COMMANDS, Counter::new));
        runtime.start();
    }

    boolean runs(String clusterId) {
        return reconcilers.containsKey(clusterId);
    }

    boolean isHealthy() {
        return runtime.health().getStatus().equals(Status.UP);
    }

    int nodesSeenIn(String clusterId) {
        return runs(clusterId) ? reconcilers.get(clusterId).nodes : -1;
    }

    /** Makes the reconciler publish without an incoming record. */
    void fireTimer(String clusterId) {
        Counter counter = reconcilers.get(clusterId);
        counter.timerDue.set(true);
        counter.actor.wake();
    }

    @Override
    public void close() {
        runtime.stop();
        kafka.close();
    }

    private final class Counter implements Reconciler {
        private final KeyedActor actor;
        private final AtomicBoolean timerDue = new AtomicBoolean();
        private volatile int nodes;
        private String timerAnswers = TIMER;

        Counter(KeyedActor actor) {
            this.actor = actor;
            reconcilers.put(actor.key(), this);
        }

        @Override
        public Optional<Instant> reconcile(Command command) {
            nodes = actor.store().all(Node.class).size();
            if (command != null && command.header().id().equals(DEFERRED)) {
                actor.defer();
                timerAnswers = DEFERRED;
            } else if (command != null) {
                count(command.header().id());
            } else if (timerDue.getAndSet(false)) {
                count(timerAnswers);
            } else {
                actor.publish(actor.store().all(Cluster.class), List.of());
            }
            return Optional.empty();
        }

        private void count(String commandId) {
            try {
                hook.before(commandId);
            } catch (InterruptedException e) {
                // A call to a cluster would fail the same way.
                throw new IllegalStateException("the call was cut short", e);
            }
            long revision =
                    actor.store().one(Cluster.class).map(Cluster::revision).orElse(0L) + 1;
            Cluster cluster = Samples.cluster(actor.key(), actor.key(), revision);
            actor.publish(
                    List.of(cluster),
                    List.of(new Event.CommandAccepted(Samples.about(cluster), name, commandId, revision, null)));
        }

        @Override
        public void close() {
            reconcilers.remove(actor.key(), this);
        }
    }
}
