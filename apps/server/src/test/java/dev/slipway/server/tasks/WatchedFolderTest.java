package dev.slipway.server.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.RuleChange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchedFolderTest {
    @Test
    void rulesGoBeforeWorkAndEveryRequestHasAReason(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("all.yaml"), """
        {apiVersion: slipway.dev/v1, kind: Campaign, metadata: {name: c}, spec: {rollout: {action: {type: restart-service}}}}
        ---
        {apiVersion: slipway.dev/v1, kind: FleetSettings, spec: {requireReason: true}}
        """);
        List<URI> requests = new CopyOnWriteArrayList<>();
        HttpServer gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gateway.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestURI());
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(Json.MAPPER.writeValueAsBytes(new RuleChange("done", null)));
            }
        });
        gateway.start();
        try {
            URI url = URI.create("http://127.0.0.1:" + gateway.getAddress().getPort());
            var runner = new ServeTaskRunner(
                    List.of(new WatchedFolder(folder, Map.of(), null)), new GatewayClient(url, "token", null, null));
            List<String> told = new ArrayList<>();
            runner.runOnce(message -> told.add(message.text()));
            runner.runOnce(message -> told.add(message.text()));

            assertThat(told).startsWith("FleetSettings: done");
            assertThat(requests)
                    .extracting(URI::getPath)
                    .containsExactly("/api/v1/fleet-settings", "/api/v1/campaigns");
            assertThat(requests)
                    .allSatisfy(request -> assertThat(request.getQuery()).startsWith("reason="));
        } finally {
            gateway.stop(0);
        }
    }
}
