package dev.slipway.acceptance.messaging;

import static dev.slipway.acceptance.messaging.SharedGateway.gateway;
import static dev.slipway.acceptance.messaging.SharedGateway.topics;
import static dev.slipway.acceptance.messaging.TestGateway.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.testkit.Waits;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests pagination, filters and streams on a fleet of 60 clusters. */
@ExtendWith(SharedGateway.class)
class ListsIT {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /clusters?q=EDGE-00                                  | 60
            /clusters?selector=region%3Deu,tier%3Dcanary         | 2
            /clusters?q=edge-001+tier%3Dcanary                   | 1
            /clusters?version=v1.33.5+rke2r1                     | 4
            /clusters?version=1.3                                | 0
            /status?q=edge-00&attention=true                     | 2
            /status?q=edge-00&busy=true&attention=false          | 2
            /nodes?selector=kubernetes.io/os                     | 600
            /nodes?version=1.33.5                                | 20
            /nodes?ready=false&role=worker                       | 2
            /clusters/edge-0007/nodes?role=etcd&zone=zone-a      | 1
            /clusters/edge-0007/nodes?q=worker&cordoned=false    | 7
            /rollouts?selector=region&state=paused,running       | 4
            /rollouts?q=v1.33.7+edge-000                         | 10
            /rollouts?cluster=edge-0002&state=succeeded          | 0
            /holds?cluster=played&state=queued&q=disk            | 1
            /holds?node=w2                                       | 0
            /campaigns?q=played&state=running                    | 1
            /campaigns?state=halted                              | 0
            /clusters/played/identities?state=active&q=w         | 1
            /clusters/played/identities?attention=true           | 0
            """)
    void aFilterReturnsTheSameItemsWithAndWithoutPagination(String list, int count) {
        List<JsonNode> whole = gateway.get(list + "&limit=5000").items(JsonNode.class);
        List<JsonNode> paged = new ArrayList<>();
        String after = "";
        do {
            JsonNode page =
                    gateway.get(list + "&limit=" + (count / 3 + 1) + after).as(200, JsonNode.class);
            page.get("items").forEach(paged::add);
            after = page.has("next") ? "&after=" + page.get("next").asString() : "";
        } while (!after.isEmpty());

        assertThat(whole).hasSize(count).isEqualTo(paged);
    }

    @Test
    void aCursorStaysValidWhileTheListChanges() {
        List<Cluster> clusters = Stream.of("b", "b-1", "c", "d")
                .map(name -> Samples.cluster("moving-" + name, "moving-" + name, 1))
                .toList();
        clusters.forEach(topics::publish);
        String next = gateway.get("/clusters?q=moving-&limit=2")
                .as(200, JsonNode.class)
                .get("next")
                .asString();

        topics.delete(clusters.get(1));
        topics.publish(Samples.cluster("moving-a", "moving-a", 1), Samples.cluster("moving-a2", "moving-a2", 1));

        assertThat(gateway.get("/clusters?q=moving-&after=" + next).items(Cluster.class))
                .isEqualTo(clusters.subList(2, 4));
    }

    @Test
    void theCliClientFollowsPages() {
        Node[] nodes = IntStream.range(0, 501)
                .mapToObj(number -> Samples.node("id-of-wide", "w" + number))
                .toArray(Node[]::new);
        topics.publish(nodes);
        topics.publish(Samples.cluster("id-of-wide", "wide", 1, nodes));

        assertThat(gateway.get("/clusters/wide/nodes").items(Node.class)).hasSize(500);
        assertThat(new GatewayClient(gateway.address(), TOKEN, null, null).nodes("wide"))
                .containsExactlyInAnyOrder(nodes);
    }

    @Test
    void theHistoryGoesBackThroughManyWindowsAndLosesNothing() {
        Cluster cluster = Samples.cluster("id-of-long", "long", 1);
        List<Event> events = IntStream.range(0, 900)
                .<Event>mapToObj(number -> new Event.ClusterUpdated(Samples.about(cluster), "change " + number))
                .toList();
        topics.publish(events.toArray(Event[]::new));

        HistoryPage first = gateway.get("/history?cluster=long&order=newest").as(200, HistoryPage.class);
        HistoryPage second = gateway.get("/history?cluster=long&order=newest&after=" + first.next())
                .as(200, HistoryPage.class);

        assertThat(Stream.concat(first.items().stream(), second.items().stream())
                        .map(item -> item.event().orElseThrow()))
                .isEqualTo(events.reversed());
    }

    @Test
    void aStalledStreamClientDoesNotBlockOthers() throws IOException {
        Cluster cluster = Samples.cluster("id-of-loud", "loud", 1);
        topics.publish(cluster);
        try (Socket stalled = new Socket()) {
            stalled.setReceiveBufferSize(1024);
            stalled.connect(new InetSocketAddress(
                    gateway.address().getHost(), gateway.address().getPort()));
            stalled.getOutputStream()
                    .write(("GET /api/v1/changes?cluster=loud HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                                    + TOKEN + "\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(stalled.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
            ChangeCollector quick = gateway.changes("?cluster=loud");

            // This is far more than the socket buffers hold.
            IntStream.range(0, 20)
                    .forEach(number ->
                            topics.publish(new Event.ClusterUpdated(Samples.about(cluster), "x".repeat(800_000))));
            Cluster last = Samples.cluster(cluster.id(), "loud", 2);
            topics.publish(last);

            assertThat(gateway.get("/clusters/loud").as(200, Cluster.class)).isEqualTo(last);
            Waits.eventually("every change").until(() -> quick.changes().size() == 23);
        }
    }
}
