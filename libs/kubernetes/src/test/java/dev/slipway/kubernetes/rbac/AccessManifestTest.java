package dev.slipway.kubernetes.rbac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class AccessManifestTest {
    @ParameterizedTest
    @CsvSource({
        "slipway,slipway",
        "admin,slipway-admin",
        "cluster-admin,slipway-cluster-admin",
        "slipway-admin,slipway-slipway-admin"
    })
    void rolesAreNamedApartFromTheClustersAndFromOtherAccounts(String account, String role) {
        JsonNode objects = Json.MAPPER.valueToTree(new AccessManifest(
                        account,
                        AccessManifest.Passwords.CHECKED,
                        true,
                        false,
                        List.of("jobs"),
                        List.of(),
                        List.of(),
                        null)
                .objects());

        assertThat(objects.valueStream()
                        .filter(object -> object.get("kind").asString().contains("Role")))
                .hasSize(12)
                .allSatisfy(object ->
                        assertThat(object.at("/metadata/name").asString()).isEqualTo(role));
        assertThat(objects.valueStream().filter(object -> object.has("roleRef")))
                .hasSize(6)
                .allSatisfy(binding -> {
                    assertThat(binding.at("/roleRef/name").asString()).isEqualTo(role);
                    assertThat(binding.at("/subjects/0/name").asString()).isEqualTo(account);
                });
    }

    @Test
    void theAccountThatEveryPodGetsIsRefused() {
        assertThatThrownBy(() -> AccessManifest.checkAccount("default")).hasMessageContaining("Kubernetes' own");
    }
}
