package dev.slipway.acceptance.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.runtime.boot.ServiceLauncher;
import dev.slipway.runtime.boot.SlipwayService;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.ReconcilerRuntime;
import dev.slipway.runtime.reconciler.RuntimeSpec;
import dev.slipway.runtime.reconciler.Standby;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.TestBroker;
import dev.slipway.testkit.Waits;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Tests a worker service's liveness and readiness probes, using a test service whose reconciler crashes its thread. */
class ProbesIT {
    @SlipwayService
    static class CrashingService {
        /** The liveness and readiness groups include this bean by its name. */
        @Bean
        ReconcilerRuntime runner(KafkaConnection kafka, Standby standby, Telemetry telemetry) {
            return new ReconcilerRuntime(
                    kafka, standby, telemetry, new RuntimeSpec(Set.of(), Set.of(Topic.CLUSTERS), null, actor -> {
                        throw new AssertionError("no machine survives this");
                    }));
        }
    }

    private final int first = Ports.free();
    private final int second = Ports.free();

    @Test
    void aSpareIsReadyAndAReplicaWhoseThreadHasDiedIsNotLive() {
        try (EmbeddedBroker broker = EmbeddedBroker.start(Scratch.folder("kafka"), 0);
                var one = start(broker, first);
                var other = start(broker, second)) {
            Waits.eventually("one replica to have the partition, and both to be ready")
                    .until(() -> owned(first) + owned(second) == 1
                            && probe(first, "readiness") == 200
                            && probe(second, "readiness") == 200);
            assertThat(List.of(probe(first, "liveness"), probe(second, "liveness")))
                    .containsOnly(200);
            int owner = owned(first) == 1 ? first : second;
            int spare = first + second - owner;

            one.getBean(KafkaConnection.class)
                    .send(new Cluster(
                            "c",
                            "edge",
                            "",
                            Map.of(),
                            Policy.NONE,
                            NodeSummary.of(List.of()),
                            null,
                            Instant.now(),
                            1,
                            null));

            Waits.eventually("the owner's liveness to fail").until(() -> probe(owner, "liveness") == 503);
            assertThat(probe(owner, "readiness")).isEqualTo(503);
            assertThat(probe(spare, "liveness")).isEqualTo(200);

            (spare == first ? one : other).getBean(ReconcilerRuntime.class).stop();
            assertThat(List.of(probe(spare, "liveness"), probe(spare, "readiness")))
                    .containsOnly(503);
        }
    }

    private ConfigurableApplicationContext start(EmbeddedBroker broker, int port) {
        return ServiceLauncher.worker(CrashingService.class, "mortal")
                .registerShutdownHook(false)
                .properties(TestBroker.settings(broker.login()))
                .run(
                        "--server.port=" + port,
                        "--server.shutdown=immediate",
                        "--slipway.encryption-key=" + Cipher.newKey(),
                        "--slipway.kafka.bootstrap-servers=" + broker.bootstrapServers(),
                        "--slipway.kafka.partitions=1");
    }

    private static int probe(int port, String kind) {
        return Http.get(port, "/actuator/health/" + kind).statusCode();
    }

    /** With no token set, a caller on the same machine needs none. */
    private static double owned(int port) {
        return Http.get(port, "/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith("slipway_partitions_owned"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }
}
