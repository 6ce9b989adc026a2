package dev.slipway.acceptance.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.testbed.Ports;
import dev.slipway.acceptance.testbed.Running;
import dev.slipway.acceptance.testbed.Slipway;
import dev.slipway.cli.broker.EmbeddedBroker;
import dev.slipway.executor.ExecutorApplication;
import dev.slipway.gateway.GatewayApplication;
import dev.slipway.inventory.InventoryApplication;
import dev.slipway.planner.PlannerApplication;
import dev.slipway.platform.secrets.Cipher;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/** An installation as it runs in production: each service in its own process, sharing nothing but Kafka. */
final class Deployment implements AutoCloseable {
    private final Slipway processes = new Slipway();
    private final Map<Class<?>, Running> services = new HashMap<>();
    private final int port = Ports.free();
    private final String token = UUID.randomUUID().toString();
    private final Runnable stopKafka;

    Deployment() {
        if (DockerClientFactory.instance().isDockerAvailable()) {
            KafkaContainer container = new KafkaContainer("apache/kafka:4.1.0");
            container.start();
            stopKafka = container::stop;
            processes.set("SLIPWAY_KAFKA_BOOTSTRAP_SERVERS", container.getBootstrapServers());
        } else {
            EmbeddedBroker broker = EmbeddedBroker.start(processes.home().resolve("kafka"), 0);
            stopKafka = broker::close;
            processes.set("SLIPWAY_KAFKA_BOOTSTRAP_SERVERS", broker.bootstrapServers());
        }
        processes
                .set("SLIPWAY_KAFKA_PARTITIONS", "3")
                .set("SLIPWAY_ENCRYPTION_KEY", Cipher.newKey())
                .set("SLIPWAY_API_TOKEN", token)
                .set("SLIPWAY_URL", "http://127.0.0.1:" + port);

        Stream.of(
                        InventoryApplication.class,
                        PlannerApplication.class,
                        ExecutorApplication.class,
                        GatewayApplication.class)
                .forEach(this::start);
        services.forEach((service, process) -> process.awaitOutput(
                service == GatewayApplication.class ? "Started GatewayApplication" : "owns partitions"));
    }

    /** The command, pointed at this installation. */
    Slipway slipway() {
        return processes;
    }

    void crashAndRestart(Class<?> service) {
        assertQuiet(services.get(service).kill().stdout());
        start(service);
    }

    /** No service has logged an error or a secret. */
    void assertQuietLogs(String... secrets) {
        services.values().forEach(service -> assertQuiet(service.stdout(), secrets));
    }

    @Override
    public void close() {
        processes.close();
        stopKafka.run();
    }

    private void assertQuiet(String log, String... secrets) {
        assertThat(log).doesNotContain(" ERROR ", token);
        Stream.of(secrets).forEach(secret -> assertThat(log).doesNotContain(secret));
    }

    private void start(Class<?> service) {
        services.put(
                service,
                processes.startService(service, "--server.port=" + (service == GatewayApplication.class ? port : 0)));
    }
}
