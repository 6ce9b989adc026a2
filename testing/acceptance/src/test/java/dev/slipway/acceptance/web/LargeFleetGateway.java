package dev.slipway.acceptance.web;

import dev.slipway.acceptance.messaging.LargeFleet;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.gateway.GatewayApplication;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.KafkaSettings;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.TestBroker;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs only a gateway, on its own broker that holds a {@link LargeFleet}. */
public final class LargeFleetGateway implements AutoCloseable {

    public static final String TOKEN = "token-of-the-test-0123456789abcdef";

    private final Path folder = Scratch.folder("kafka");
    private final int brokerPort = Ports.free();
    private final KafkaSettings settings =
            new KafkaSettings("127.0.0.1:" + brokerPort, "slipway", 3, (short) 1, TestBroker.LOGIN);
    private final ConfigurableApplicationContext gateway;
    private final KafkaConnection kafka;

    private EmbeddedBroker broker = TestBroker.start(folder, brokerPort);

    public LargeFleetGateway(int clusters, int nodesEach) {
        LargeFleet.fill(settings, clusters, nodesEach);
        kafka = KafkaConnection.connect(settings, "test");
        gateway = GatewayApplication.builder()
                .registerShutdownHook(false)
                .properties(TestBroker.settings(settings.properties()))
                .run(
                        "--server.port=0",
                        "--server.shutdown=immediate",
                        "--slipway.api-token=" + TOKEN,
                        "--slipway.encryption-key=" + Cipher.newKey(),
                        "--slipway.kafka.bootstrap-servers=" + settings.bootstrapServers());
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + gateway.getEnvironment().getProperty("local.server.port"));
    }

    /** Publishes one more cluster as the inventory would, unreachable for this reason. */
    public void report(String problem) {
        Wait unreachable = new Wait(Reason.of(ReasonCode.CLUSTER_UNREACHABLE, problem), Instant.now());
        kafka.send(new Cluster(
                "lost",
                "lost",
                "",
                Map.of(),
                Policy.NONE,
                NodeSummary.of(List.of()),
                unreachable,
                Instant.EPOCH,
                1,
                null));
    }

    void withoutKafka(Runnable meanwhile) {
        broker.close();
        try {
            meanwhile.run();
        } finally {
            broker = TestBroker.start(folder, brokerPort);
        }
    }

    @Override
    public void close() {
        gateway.close();
        kafka.close();
        broker.close();
    }
}
