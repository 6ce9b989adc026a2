package dev.slipway.acceptance.realnode;

import dev.slipway.acceptance.scripts.FakeBinary;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.springframework.util.FileSystemUtils;

/**
 * A real kubelet and containerd in their own namespaces, which machine.sh creates. The network is isolated, and two
 * Unix sockets forward connections to the API server and the registry.
 */
public final class RealHost implements AutoCloseable {

    private final Machine machine;

    RealHost(String name, String kubeconfig, int apiPort, ImageRegistry registry) throws IOException {
        Path folder = Scratch.folder("node");
        Path etc = folder.resolve("etc");
        FileSystemUtils.copyRecursively(resource("etc"), etc);
        Files.copy(resource("../host/systemd-run"), etc.resolve("stand-ins/systemd-run"));
        FakeBinary.write(etc.resolve("stand-ins/rke2"), RealCluster.OLD, "");
        Files.writeString(etc.resolve("kubernetes/kubeconfig.yaml"), kubeconfig);
        // The testbed's workloads name no registry. With a server given, containerd tries no other.
        for (String host : List.of("docker.io", registry.address())) {
            Files.writeString(
                    Files.createDirectories(etc.resolve("containerd/hosts/" + host))
                            .resolve("hosts.toml"),
                    "server = \"http://%1$s\"%n[host.\"http://%1$s\"]%n".formatted(registry.address()));
        }
        Files.writeString(etc.resolve("kubernetes/api-port"), Integer.toString(apiPort));
        machine = new Machine(name, folder, apiPort, registry.port());
    }

    static Path resource(String name) {
        return Checkout.file("testing/acceptance/src/test/resources/realnode/" + name);
    }

    /** Runs a program on the test machine, outside any node, and returns its output. */
    static String run(Object... command) {
        return Machine.start(Path.of("/"), command).awaitExit().assertSuccess().stdout();
    }

    String name() {
        return machine.name();
    }

    /** Waits for the condition, and fails with the logs of the kubelet and containerd. */
    void await(String what, BooleanSupplier condition) {
        machine.await(what, condition);
    }

    /** Runs a command on the node, as its root. */
    public String shell(String command) {
        return machine.run(command).assertSuccess().stdout().strip();
    }

    /** Returns a URL on the test's loopback that leads to a pod's port. */
    public String forward(String podIp, int port) {
        return machine.forward(podIp, port);
    }

    /** Returns the path at which the test can read one of the node's files. */
    public Path file(String path) {
        return Path.of("/proc/" + machine.initPid() + "/root" + path);
    }

    /** Returns the version of the running kubelet process, even if its binary has been replaced. */
    public String runningKubeletVersion() {
        return shell("/proc/$(busybox pidof kubelet)/exe --version");
    }

    String pidOf(String program) {
        return shell("busybox pidof " + program);
    }

    /** Returns containerd's image list, with digests. */
    String images() {
        return shell("ctr --namespace k8s.io images list");
    }

    /** The IDs of the containers that have a running process. */
    List<String> runningContainers() {
        return shell("ctr --namespace k8s.io tasks list")
                .lines()
                .filter(line -> line.contains("RUNNING"))
                .map(line -> line.split(" ", 2)[0])
                .toList();
    }

    /** Saves the log of the kubelet and containerd in the module's target folder. */
    @Override
    public void close() {
        machine.close();
    }
}
