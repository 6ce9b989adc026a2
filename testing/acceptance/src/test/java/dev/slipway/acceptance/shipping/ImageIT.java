package dev.slipway.acceptance.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.testkit.Checkout;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Checks the name and the configuration of the image that Jib builds. {@link DockerIT} and {@link ChartOnNodeIT} run it. */
class ImageIT {
    @Test
    void theImageRunsAsNonRootAndIsTheOneThatComposeAndTheChartName() {
        JsonNode manifest = read("manifest.json").get(0);
        JsonNode config = read(manifest.get("Config").asString()).get("config");
        String name = manifest.at("/RepoTags/0").asString();

        assertThat(config.get("User").asString()).isEqualTo("65532:65532");
        assertThat(config.at("/Labels/org.opencontainers.image.revision").asString())
                .isEqualTo(Build.commit());
        assertThat(name).isEqualTo("slipway:" + Build.version());
        assertThat(new ComposeFile().services().at("/gateway/image").asString()).isEqualTo(name);
        assertThat(Checkout.file("helm/slipway/Chart.yaml"))
                .content()
                .contains("\nversion: " + Build.version() + "\n", "\nappVersion: " + Build.version() + "\n");
    }

    @Test
    void theReleaseWorkflowPassesActionlint() {
        Programs.output(Checkout.program("actionlint"), Checkout.file(".github/workflows/release.yaml"));
    }

    private static JsonNode read(String file) {
        return Json.MAPPER.readTree(
                Programs.output("tar", "-xOf", Checkout.file("apps/cli/target/slipway-image.tar"), file));
    }
}
