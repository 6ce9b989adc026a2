package dev.slipway.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.Items;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The base of the tests that run the CLI against a gateway with canned responses. */
abstract class CannedGateway {
    record Answer(int status, String body) {}

    final Map<String, Answer> answers = new ConcurrentHashMap<>();
    final List<String> requests = new CopyOnWriteArrayList<>();
    final List<String> bodies = new CopyOnWriteArrayList<>();
    HttpServer gateway;
    Map<String, String> environment;

    @BeforeEach
    void start() throws IOException {
        gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gateway.createContext("/api/v1/", this::handle);
        gateway.start();
        environment = Map.of(
                "SLIPWAY_URL",
                "http://127.0.0.1:" + gateway.getAddress().getPort() + "/",
                "SLIPWAY_API_TOKEN",
                "token");
    }

    @AfterEach
    void stop() {
        gateway.stop(0);
    }

    CliRun run(String line) {
        return CliRun.of(environment, line.split(" ", -1));
    }

    void answer(String route, int status, Object body) {
        answers.put(route, new Answer(status, Json.MAPPER.writeValueAsString(body)));
    }

    <T> T lastBody(Class<T> type) {
        return Json.MAPPER.readValue(bodies.getLast(), type);
    }

    void list(String route, Object... items) {
        answer("GET " + route, 200, new Items<>(List.of(items)));
    }

    void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            bodies.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            Answer answer = answers.get(exchange.getRequestMethod() + " "
                    + exchange.getRequestURI().getPath().substring("/api/v1/".length()));
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(StandardCharsets.UTF_8));
        }
    }
}
