package dev.slipway.acceptance.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.testbed.Running;
import dev.slipway.acceptance.testbed.Scratch;
import dev.slipway.acceptance.testbed.Slipway;
import dev.slipway.contracts.Json;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/** A running {@link FleetProcess}. */
final class Simulator implements AutoCloseable {
    final Path kubeconfigs = Scratch.folder("kubeconfigs");

    private final Slipway home = new Slipway();
    private final Running process;

    /** Returns once every node is Ready. */
    Simulator(int first, int clusters, int nodesInEach, boolean withPods) {
        // A fleet without pods is only watched, and several such simulators must fit in one machine's memory.
        String[] heap = withPods ? new String[] {"-Xmn1g", "-Xmx8g"} : new String[] {"-Xmn200m", "-Xmx2g"};
        process = home.options("-XX:TieredStopAtLevel=4", "-Xms1500m")
                .options(heap)
                .startMain(FleetProcess.class, kubeconfigs, first, clusters, nodesInEach, withPods);
        Fleet.await("the simulated fleet", () -> !process.stdout().isEmpty() || !process.isAlive());
        assertThat(process.stdout()).as(process.stderr()).contains("/tally");
    }

    FleetProcess.Tally tally() {
        return Scratch.io(() -> {
            try (InputStream answer =
                    URI.create(process.stdout().strip()).toURL().openStream()) {
                return Json.MAPPER.readValue(answer, FleetProcess.Tally.class);
            }
        });
    }

    Duration cpu() {
        return new Usage(process).cpu();
    }

    @Override
    public void close() {
        home.close();
    }
}
