package dev.slipway.gateway.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LivePageStreamTest {

    private final FleetReadModel readModel = new FleetReadModel(() -> false);
    private final LivePageStream live =
            new LivePageStream(readModel, () -> new LivePageStream.Heartbeat(Instant.EPOCH, Instant.EPOCH, true));

    @AfterEach
    void endStreams() {
        readModel.close();
    }

    @Test
    void aStalledBrowserBlocksNoOtherAndThenGetsOnlyTheLatestPage() throws InterruptedException {
        Semaphore stalled = new Semaphore(0);
        ByteArrayOutputStream slow = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                stalled.acquireUninterruptibly();
            }
        };
        ByteArrayOutputStream quick = new ByteArrayOutputStream();
        Supplier<String> model = () -> readModel.read(fleet -> fleet.clusters().size()) + " clusters";
        Thread slowStream = follow(model, slow);
        await().until(stalled::hasQueuedThreads);
        follow(model, quick);

        for (int count = 1; count <= 3; count++) {
            readModel.apply(List.of(new DecodedRecord.Value(new Cluster(
                    "c" + count,
                    "c" + count,
                    "",
                    Map.of(),
                    Policy.NONE,
                    NodeSummary.of(List.of()),
                    null,
                    Instant.EPOCH,
                    1,
                    null))));
            String shown = count + " clusters";
            await().until(() -> quick.toString().contains(shown));
        }
        stalled.release(1000);

        await().until(() -> slow.toString().contains("3 clusters"));
        assertThat(slow.toString()).doesNotContain("1 clusters", "2 clusters");
        readModel.close();
        assertThat(slowStream.join(Duration.ofSeconds(30))).isTrue();
    }

    @Test
    void noLineBreakInAPageEndsItsEventAndAnUnchangedPageIsNotSentAgain() {
        ByteArrayOutputStream browser = new ByteArrayOutputStream();
        follow(() -> "a\n\nevent: pulse\r\rb", browser);
        readModel.apply(List.of());

        await().until(() -> browser.toString().split("currentAt", -1).length > 2);
        assertThat(browser.toString())
                .startsWith("event: sheet\ndata: a\ndata: \ndata: event: pulse\ndata: \ndata: b\n\nevent: pulse\n")
                .containsOnlyOnce("event: sheet");
    }

    private Thread follow(Supplier<String> model, OutputStream browser) {
        return Thread.ofPlatform().daemon().start(() -> {
            try {
                live.writeEvents(model, browser);
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }
}
