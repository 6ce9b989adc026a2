package dev.slipway.acceptance.shipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Checks what the Compose file gives each container, without a Docker engine. {@link DockerIT} runs it. */
class ComposeIT {
    private final ComposeFile compose = new ComposeFile();

    @Test
    void aSettingThatIsNotReadFailsTheStart() throws IOException {
        Container planner = compose.container("planner")
                .with(Map.of(
                        "SLIPWAY_KAFKA_BOOTSTRAP_SERVER",
                        "kafka:9092",
                        "SERVER_ADRESS",
                        "::1",
                        "SLIPWAY_API_TOKEN",
                        "x"));
        Files.writeString(planner.file("/run/secrets/encryption/slipway.encryption-kex"), "x");

        assertThatThrownBy(planner::start)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "No service reads SLIPWAY_KAFKA_BOOTSTRAP_SERVER;",
                        "No service reads slipway.encryption-kex",
                        "SLIPWAY_API_TOKEN is read only by the gateway",
                        "Spring Boot does not read SERVER_ADRESS");
    }

    @Test
    void secretsAreGeneratedOnceAndMountedOnlyWhereNeeded() throws IOException {
        makeSecrets();
        String key = secret("planner", "encryption/slipway.encryption-key");
        makeSecrets();

        assertThat(secret("gateway", "encryption/slipway.encryption-key"))
                .isEqualTo(key)
                .isNotEqualTo(secret("gateway", "api/slipway.api-token"))
                .isNotEqualTo(secret("grafana", "grafana/admin-password"));
        assertThat(GivenSettings.secrets(compose.container("executor")))
                .containsExactlyInAnyOrder(
                        "slipway.encryption-key", "slipway.metrics-token", "slipway.kafka.properties.sasl.jaas.config");
    }

    @Test
    void onlyLoopbackIsPublishedAndOnlyTheServicesReachKafka() {
        assertThat(compose.services().findValuesAsString("host_ip"))
                .containsExactly("127.0.0.1", "127.0.0.1", "127.0.0.1");
        assertThat(compose.services().findValues("published")).hasSize(3);
        assertThat(compose.services().properties())
                .filteredOn(service -> service.getValue().path("networks").has("kafka"))
                .extracting(Map.Entry::getKey)
                .containsExactlyInAnyOrder("kafka", "inventory", "planner", "executor", "registry", "gateway");
    }

    private void makeSecrets() throws IOException {
        compose.container("secrets").startProgram().awaitExit().assertSuccess();
    }

    private String secret(String container, String file) throws IOException {
        return Files.readString(compose.container(container).file("/run/secrets/" + file))
                .strip();
    }
}
