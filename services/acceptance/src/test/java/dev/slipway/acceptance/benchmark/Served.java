package dev.slipway.acceptance.benchmark;

import dev.slipway.acceptance.testbed.Checkout;
import dev.slipway.acceptance.testbed.Running;
import dev.slipway.acceptance.testbed.Scratch;
import dev.slipway.acceptance.testbed.Slipway;
import dev.slipway.cli.client.Gateway;
import dev.slipway.contracts.Json;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code slipway serve}: every service and the embedded broker in a process of their own. */
final class Served implements AutoCloseable {
    private static final String TOKEN = "the-benchmarks-own-token-0123456789";

    private final Slipway slipway;
    private Running process;
    private JsonNode serving;

    Served(String... javaOptions) {
        slipway = new Slipway()
                .options("@" + Checkout.file("scripts/lib/serve.options"))
                .options(javaOptions)
                .options(ownOptions())
                .set("SLIPWAY_API_TOKEN", TOKEN);
        start();
    }

    private static String[] ownOptions() {
        return Stream.of(System.getenv().getOrDefault("SLIPWAY_JAVA_OPTS", "").split(" "))
                .filter(option -> !option.isEmpty())
                .toArray(String[]::new);
    }

    /** Returns once it says that it serves. */
    void start() {
        process = slipway.spawn("serve", "--port", 0, "--data-dir", "~/data", "-o", "json")
                .awaitOutput("}");
        serving = Json.MAPPER.readTree(process.stdout());
        slipway.set("SLIPWAY_URL", serving.get("url").asString());
    }

    void stop() {
        process.signal("TERM").awaitExit().assertSuccess();
    }

    /** Its commands work through this installation. */
    Slipway user() {
        return slipway;
    }

    Gateway api() {
        return new Gateway(URI.create(serving.get("url").asString()), TOKEN, null);
    }

    Usage usage() {
        return new Usage(process);
    }

    /** Of every log on the broker, its own among them. A few minutes' records have not been compacted yet. */
    long bytesOnKafka() {
        return bytesByTopic().values().stream().mapToLong(Long::longValue).sum();
    }

    SortedMap<String, Long> bytesByTopic() {
        return Scratch.io(() -> {
            try (Stream<Path> files = Files.walk(Path.of(serving.get("dataDir").asString()))) {
                return files.filter(file -> file.toString().matches(".*/\\d+\\.log"))
                        .collect(Collectors.toMap(
                                file -> file.getParent()
                                        .getFileName()
                                        .toString()
                                        .replaceFirst("-\\d+$", ""),
                                file -> file.toFile().length(),
                                Long::sum,
                                TreeMap::new));
            }
        });
    }

    /** The lines of its log that tell of trouble. */
    List<String> troubles() {
        return Scratch.read(Path.of(serving.get("logFile").asString()))
                .lines()
                .filter(line -> line.contains(" WARN ") || line.contains(" ERROR "))
                .filter(line -> !line.contains("controller activation"))
                .toList();
    }

    @Override
    public void close() {
        slipway.close();
    }
}
