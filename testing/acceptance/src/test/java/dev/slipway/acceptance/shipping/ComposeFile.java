package dev.slipway.acceptance.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** docker-compose.yml as Compose itself resolves it, with a folder for each volume and a port for each server. */
final class ComposeFile {
    private final JsonNode services;
    private final Map<String, Path> volumes = new HashMap<>();
    private final Map<String, Integer> ports = new HashMap<>();

    ComposeFile() {
        CommandResult config = Programs.run(
                        Map.of(),
                        Checkout.program("docker-compose"),
                        "--file",
                        Checkout.file("docker-compose.yml"),
                        // Another directory, so that a developer's own .env and slipway.env are not read.
                        "--project-directory",
                        Scratch.folder("project"),
                        "--profile",
                        "demo",
                        "config",
                        "--format",
                        "json")
                .assertSuccess();
        assertThat(config.stderr()).isEmpty();
        services = Json.MAPPER.readTree(config.stdout().replace("$$", "$")).get("services");
    }

    JsonNode services() {
        return services;
    }

    int port(String service) {
        return ports.computeIfAbsent(service, unused -> Ports.free());
    }

    Container container(String name) throws IOException {
        JsonNode service = services.required(name);
        Map<String, String> environment = new HashMap<>();
        service.path("environment").forEachEntry((variable, value) -> environment.put(variable, value.asString()));
        var container = new Container(
                Programs.texts(service.path("command")),
                environment,
                Scratch.folder(name),
                Map.of(
                        "kafka:9092",
                        "127.0.0.1:" + port("kafka"),
                        "127.0.0.1:9093",
                        "127.0.0.1:" + port("controller"),
                        "8080",
                        Integer.toString(port(name)),
                        "0.0.0.0",
                        "127.0.0.1"));
        for (JsonNode mount : service.path("volumes")) {
            Path target = container.file(mount.get("target").asString());
            String source = mount.get("source").asString();
            Files.createDirectories(target.getParent());
            if (mount.get("type").asString().equals("bind")) {
                Files.copy(Checkout.file(source.replaceFirst(".*/project-\\d+/", "")), target);
            } else {
                Files.createSymbolicLink(target, volumes.computeIfAbsent(source, Scratch::folder));
            }
        }
        return container;
    }
}
