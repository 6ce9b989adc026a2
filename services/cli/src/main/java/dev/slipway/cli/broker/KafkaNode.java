package dev.slipway.cli.broker;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * A controller and a broker, of which the broker starts only once its last life is on record as over.
 *
 * <p>{@link KafkaRaftServer} starts them together. After a crash, the broker then leads its partitions under its old
 * registration until that expires, and takes up the commits that the crash cut short. At the expiry every partition
 * loses its leader, which the transaction coordinator takes for a deletion: it leaves out the markers and may still call
 * the transaction complete. Readers of committed records then wait at it for ever.
 */
final class KafkaNode {
    private static final Duration FENCING_PATIENCE = Duration.ofMinutes(1);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(5);

    private final int id;
    private final ControllerServer controller;
    private final BrokerServer broker;

    KafkaNode(KafkaConfig config) {
        var stored = KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
        SharedServer shared = new SharedServer(
                config,
                stored._1(),
                Time.SYSTEM,
                new Metrics(),
                CompletableFuture.completedFuture(
                        QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
                List.of(),
                new StandardFaultHandlerFactory(),
                ServerSocketFactory.INSTANCE);
        id = config.nodeId();
        broker = new BrokerServer(shared);
        controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    }

    void start() {
        controller.startup();
        awaitFencing();
        broker.startup();
    }

    /** The broker goes first, as it asks the controller's leave. */
    void stop() {
        broker.shutdown();
        controller.shutdown();
        broker.awaitShutdown();
        controller.awaitShutdown();
    }

    private void awaitFencing() {
        KRaftMetadataCache metadata = controller.metadataCache();
        Instant giveUp = Instant.now().plus(FENCING_PATIENCE);
        while (metadata.currentImage().isEmpty() || metadata.hasAliveBroker(id)) {
            if (Instant.now().isAfter(giveUp)) {
                throw new KafkaException("the broker's earlier registration has not expired");
            }
            LockSupport.parkNanos(LOOK_AGAIN.toNanos());
        }
    }
}
