package dev.slipway.acceptance.realnode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real image registry on loopback. The nodes start with no image, and pull every one from here. */
public final class ImageRegistry implements AutoCloseable {

    private static final String OCI = "application/vnd.oci.image.";

    private final int port = Ports.free();
    private final HttpClient http = HttpClient.newHttpClient();
    private final RunningProgram server;

    ImageRegistry() {
        Path folder = Scratch.folder("registry");
        Scratch.write(folder.resolve("config.yaml"), """
                version: 0.1
                storage: {filesystem: {rootdirectory: images}}
                http: {addr: "%s"}
                """.formatted(address()));
        String program = Checkout.tool("debian/usr/bin/docker-registry").toString();
        server = new RunningProgram(List.of(program, "serve", "config.yaml"), folder, Map.of())
                .awaitOutput("listening on");
    }

    int port() {
        return port;
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    /** Returns the image's digest. */
    String push(String repository, String tag, TestImage image) throws IOException, InterruptedException {
        var layers = new ArrayList<Descriptor>();
        for (Path layer : image.layers()) {
            layers.add(pushBlob(repository, "layer.v1.tar", Files.readAllBytes(layer)));
        }
        byte[] config = JsonMapper.shared()
                .writeValueAsBytes(Map.of(
                        "os", "linux",
                        "architecture", System.getProperty("os.arch").replace("aarch64", "arm64"),
                        "config", Map.of("Entrypoint", image.entryPoint(), "Env", List.of("PATH=/bin")),
                        "rootfs",
                                Map.of(
                                        "type",
                                        "layers",
                                        "diff_ids",
                                        layers.stream().map(Descriptor::digest).toList())));
        return pushManifest(repository, tag, config, layers);
    }

    /** Pushes the image in a tar file that Jib wrote. */
    public void pushArchive(String repository, String tag, Path archive) throws IOException, InterruptedException {
        Path folder = Scratch.folder("image");
        RealHost.run("tar", "-xf", archive, "-C", folder);
        JsonNode image =
                JsonMapper.shared().readTree(folder.resolve("manifest.json")).get(0);
        var layers = new ArrayList<Descriptor>();
        for (JsonNode layer : image.get("Layers")) {
            layers.add(pushBlob(repository, "layer.v1.tar+gzip", Files.readAllBytes(folder.resolve(layer.asString()))));
        }
        pushManifest(
                repository,
                tag,
                Files.readAllBytes(folder.resolve(image.get("Config").asString())),
                layers);
    }

    private String pushManifest(String repository, String tag, byte[] config, List<Descriptor> layers)
            throws IOException, InterruptedException {
        byte[] manifest = JsonMapper.shared()
                .writeValueAsBytes(Map.of(
                        "schemaVersion",
                        2,
                        "mediaType",
                        OCI + "manifest.v1+json",
                        "config",
                        pushBlob(repository, "config.v1+json", config),
                        "layers",
                        layers));
        put(uri(repository, "manifests/" + tag), OCI + "manifest.v1+json", manifest);
        return digest(manifest);
    }

    @Override
    public void close() {
        http.close();
        server.close();
    }

    private Descriptor pushBlob(String repository, String type, byte[] blob) throws IOException, InterruptedException {
        var descriptor = new Descriptor(OCI + type, digest(blob), blob.length);
        String upload = send(HttpRequest.newBuilder(uri(repository, "blobs/uploads/"))
                        .POST(BodyPublishers.noBody()))
                .headers()
                .firstValue("Location")
                .orElseThrow();
        put(URI.create(upload + "&digest=" + descriptor.digest()), "application/octet-stream", blob);
        return descriptor;
    }

    private void put(URI uri, String type, byte[] body) throws IOException, InterruptedException {
        send(HttpRequest.newBuilder(uri).header("Content-Type", type).PUT(BodyPublishers.ofByteArray(body)));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString(StandardCharsets.UTF_8));
        assertThat(response.statusCode())
                .as("%s: %s", response, response.body())
                .isBetween(200, 299);
        return response;
    }

    private URI uri(String repository, String path) {
        return URI.create("http://" + address() + "/v2/" + repository + "/" + path);
    }

    private static String digest(byte[] content) {
        try {
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private record Descriptor(String mediaType, String digest, int size) {}
}
