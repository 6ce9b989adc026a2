package dev.slipway.acceptance.realnode;

import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Debian's Docker engine on a {@link Machine} of its own, which can reach no registry. It has a copy of the files that
 * Compose needs in {@code /checkout}, the image that Jib built, and local substitutes for the other images.
 */
public final class DockerEngine implements AutoCloseable {
    /** Points docker-compose.yml at the local images. */
    private static final String IMAGES = """
            SLIPWAY_IMAGE=local/slipway:test
            BUSYBOX_IMAGE=local/base:test
            KAFKA_IMAGE=local/kafka:test
            PROMETHEUS_IMAGE=local/prometheus:test
            GRAFANA_IMAGE=local/grafana:test
            """;

    private final Machine machine;

    public DockerEngine() throws IOException {
        Path folder = Scratch.folder("engine");
        Path files = folder.resolve("files");
        Path resources = Checkout.file("testing/acceptance/src/test/resources/engine");
        copy(resources.resolve("etc"), folder.resolve("etc"));
        copy(resources.resolve("images"), files.resolve("images"));
        copy(Checkout.program("prometheus"), files.resolve("images/prometheus/prometheus"));
        copy(Checkout.file("apps/cli/target/slipway-image.tar"), files.resolve("images/slipway.tar"));
        copy(Checkout.program("docker-compose"), files.resolve("tmp/.docker/cli-plugins/docker-compose"));
        for (String shipped : List.of("docker-compose.yml", "apps/packaging", "helm", "monitoring", "scripts")) {
            copy(Checkout.file(shipped), files.resolve("checkout").resolve(shipped));
        }
        Scratch.write(files.resolve("checkout/.env"), IMAGES);
        machine = new Machine("docker", folder);
    }

    /** Waits for the engine, and gives it the images. */
    public void loadImages() {
        machine.awaitLog("API listen on");
        shell("""
                docker load --input /images/base/image.tar
                docker tag "$(docker load --input /images/slipway.tar | sed 's/.* //')" local/slipway:test
                for image in kafka prometheus grafana; do
                  DOCKER_BUILDKIT=0 docker build --network none --tag local/$image:test /images/$image
                done
                """);
    }

    /** Runs shell commands in the checkout, until one fails. */
    public CommandResult run(String commands) {
        return machine.run("set -e; cd /checkout; " + commands);
    }

    /** Like {@link #run}, and returns the output of commands that must succeed. */
    public String shell(String commands) {
        return run(commands).assertSuccess().stdout().strip();
    }

    /** Returns a URL on the test's loopback that leads to a published port. */
    public String forward(int port) {
        return machine.forward("127.0.0.1", port);
    }

    /**
     * Starts a main class of the tests in the engine's network. It has its own home and /run, so the only Docker socket
     * that it can find is this engine's.
     */
    public RunningProgram startClient(Class<?> main, Map<String, String> environment) {
        Path home = Scratch.folder("home");
        String pid = Long.toString(machine.initPid());
        return new RunningProgram(
                List.of(
                        "nsenter",
                        "--net",
                        "--target",
                        pid,
                        "unshare",
                        "--mount",
                        "sh",
                        "-euc",
                        "mount -t tmpfs run /run; ln -s /proc/$0/root/run/docker.sock /run/docker.sock; exec \"$@\"",
                        pid,
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "@" + Checkout.file("scripts/lib/java.options"),
                        "-Duser.home=" + home,
                        "-Dbuild.checkout=" + Checkout.file(""),
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName()),
                home,
                environment);
    }

    @Override
    public void close() {
        machine.close();
    }

    private static void copy(Path from, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        RealHost.run("cp", "-RL", from, to);
    }
}
