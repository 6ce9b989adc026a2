package dev.slipway.acceptance.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.realnode.DockerEngine;
import dev.slipway.contracts.Json;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the image and the shipped Compose file on a real Docker engine. */
@Tag("real-node")
class DockerIT {
    private static final String SERVICES = "inventory planner executor registry gateway";

    private static DockerEngine engine;

    @BeforeAll
    static void startEngine() throws IOException {
        engine = new DockerEngine();
        engine.loadImages();
    }

    @AfterAll
    static void stopEngine() {
        engine.close();
    }

    @AfterEach
    void removeContainers() {
        Scratch.write(
                Checkout.file("testing/acceptance/target").resolve("compose.log"),
                engine.shell("docker compose --profile demo logs"));
        engine.shell("docker ps --all --quiet | busybox xargs -r docker rm --force --volumes");
    }

    @Test
    void oneCommandStartsTheDemoWhichUpgradesAClusterAndStopsCleanly() {
        String exports = engine.shell("scripts/compose --profile demo");
        List<String> variables = engine.shell(exports + "\necho $SLIPWAY_URL; echo $SLIPWAY_API_TOKEN")
                .lines()
                .toList();
        assertThat(variables).hasSize(2).startsWith("http://127.0.0.1:8080");
        assertThat(exports).doesNotContain(variables.getLast());

        try (SlipwayCli user = new SlipwayCli()
                .set("SLIPWAY_URL", engine.forward(8080))
                .set("SLIPWAY_API_TOKEN", variables.getLast())) {
            Waits.eventually("the simulated fleet")
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> engine.shell("docker compose logs fleet").contains("ready to be upgraded"));
            user.run("upgrade", "--cluster", "shed", "--to", "v1.33.7+k3s1", "--settle", "0s", "--yes")
                    .assertSuccess();

            assertPrometheusScrapesEveryServiceAndHasTheAlerts();
            assertKafkaNeedsALogin();
            engine.shell("docker compose stop fleet");
            assertThat(Json.MAPPER
                            .readTree(user.run("cluster", "list", "-o", "json")
                                    .assertSuccess()
                                    .stdout())
                            .required("items"))
                    .as("the fleet takes its clusters along")
                    .isEmpty();
        }
        engine.shell("docker compose stop " + SERVICES);
        assertThat(engine.shell(
                                "docker inspect --format '{{.State.ExitCode}} {{.RestartCount}}' $(docker compose ps --all --quiet fleet "
                                        + SERVICES + ")")
                        .lines())
                .as("the exit codes and restarts")
                .hasSize(6)
                .containsOnly("0 0");
        assertThat(engine.shell("docker compose logs " + SERVICES))
                .contains("Started GatewayApplication")
                .doesNotContain("No service reads", "is read only by", variables.getLast());
    }

    /** This engine ignores memory limits, so MaxRAM stands for what the JVM would take from one. */
    @Test
    void theImageRunsAsAnyUserWithHalfItsMemoryAsHeap() {
        String run = "docker run --rm --read-only --cap-drop ALL --network none --user 4711 ";
        CommandResult version = engine.run(run
                        + "--env '_JAVA_OPTIONS=-XX:MaxRAM=1g -XX:+PrintCommandLineFlags' local/slipway:test --version")
                .assertSuccess();

        assertThat(version.stdout()).contains(Build.version());
        assertThat(version.stderr()).contains("-XX:MaxHeapSize=" + (512 << 20));
        assertThat(engine.run(run + "local/slipway:test health --url http://127.0.0.1:8080")
                        .assertExit(4)
                        .stderr())
                .contains("cannot reach");
    }

    @Test
    void theServicesUpgradeAClusterOnTestcontainersKafka() {
        engine.shell("docker tag local/kafka:test apache/kafka:4.4.0");
        // Both would pull an image.
        Map<String, String> offline =
                Map.of("TESTCONTAINERS_RYUK_DISABLED", "true", "TESTCONTAINERS_CHECKS_DISABLE", "true");

        try (RunningProgram run = engine.startClient(TestcontainersRun.class, offline)) {
            run.awaitOutput(TestcontainersRun.DONE);
            assertThat(
                            engine.shell(
                                    "docker exec $(docker ps --quiet --filter label=org.testcontainers) find /tmp /var/lib/kafka -type d"))
                    .contains("slipway.commands-0");
        }
    }

    private static void assertPrometheusScrapesEveryServiceAndHasTheAlerts() {
        String get = "busybox wget -qO- http://127.0.0.1:9090/api/v1/";
        Waits.eventually("five targets that are up")
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(Json.MAPPER
                                .readTree(engine.shell(get + "targets"))
                                .findValuesAsString("health"))
                        .hasSize(5)
                        .containsOnly("up"));
        assertThat(engine.shell(get + "rules")).contains("\"name\":\"Slipway");
    }

    /** The health check runs the same command with the login. */
    private static void assertKafkaNeedsALogin() {
        assertThat(engine.run(
                                "docker compose exec -T kafka /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server kafka:9092")
                        .assertExit(1)
                        .stderr())
                .contains("METADATA failed");
    }
}
