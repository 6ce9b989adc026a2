package dev.slipway.acceptance.realnode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** An RKE2 agent under QEMU, with a real kernel, systemd, containerd and kubelet, and a stand-in for RKE2 itself. */
final class VirtualMachine implements AutoCloseable {
    static final String NAME = "vm";

    private static final String SUCCESS = "\nexit 0\n";

    private final Path folder = Scratch.folder("vm");
    private final Path tools = Checkout.tool("guest").getParent();
    private final int shellPort = Ports.free();
    private final int apiPort;
    private final int registryPort;
    private RunningProgram qemu;

    VirtualMachine(String version, String kubeconfig, int apiPort, int registryPort) throws IOException {
        this.apiPort = apiPort;
        this.registryPort = registryPort;
        Path etc = folder.resolve("etc");
        FileSystemUtils.copyRecursively(resource("etc"), etc);
        for (String shared :
                List.of("cni/net.d/pods.conflist", "passwd", "rancher/rke2/config.yaml", "stand-ins/crictl")) {
            Files.createDirectories(etc.resolve(shared).getParent());
            Files.copy(RealHost.resource("etc/" + shared), etc.resolve(shared));
        }
        Files.writeString(etc.resolve("hostname"), NAME + "\n");
        Files.writeString(etc.resolve("hosts"), "127.0.0.1 localhost " + NAME + "\n");
        Files.writeString(
                etc.resolve("kubernetes/kubeconfig.yaml"),
                kubeconfig.replaceFirst(
                        "( +)server: .*", "$1server: https://10.0.2.100:6443\n$1tls-server-name: kubernetes"));
        Files.copy(AgentBinary.HEALTHY.compile(version), folder.resolve("rke2"), StandardCopyOption.COPY_ATTRIBUTES);
        start("disk.sh", tools, version.replace('+', '-')).awaitExit().assertSuccess();
        qemu = startQemu();
    }

    static Path resource(String name) {
        return Checkout.file("testing/acceptance/src/test/resources/vm/" + name);
    }

    /** Ends the machine at once, so that it loses whatever it has not written to its disk. */
    void cutPower() {
        qemu.close();
    }

    void powerOn() {
        qemu = startQemu();
    }

    /** Waits for the condition, and fails with the console's output if the machine stops. */
    void await(String what, BooleanSupplier condition) {
        qemu.awaitWhileAlive(what, condition);
    }

    /** Tries the script for some seconds. The machine repeats it by itself, as each connection costs it much time. */
    boolean soonSucceeds(String script) {
        return send("for try in 1 2 3 4 5 6 7 8 9 10; do (" + script + ") && exit; sleep 2; done; exit 1")
                .endsWith(SUCCESS);
    }

    /** Runs a script as root, and returns its output. */
    String shell(String script) {
        String output = send(script);
        assertThat(output).as(script).endsWith(SUCCESS);
        return output.substring(0, output.length() - SUCCESS.length()).strip();
    }

    /** Saves the console and the journal of every boot in the module's target folder. */
    @Override
    public void close() {
        String journal = send("journalctl --no-pager --no-hostname");
        CommandResult console = qemu.kill();
        Scratch.write(Checkout.file("testing/acceptance/target").resolve("vm.log"), console + journal);
    }

    /** Returns the script's output and exit code, or the reason why the machine did not answer. */
    private String send(String script) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), shellPort)) {
            socket.setSoTimeout(120_000);
            socket.getOutputStream()
                    .write(("(" + script + "\n) </dev/null 2>&1; printf '\\nexit %s\\n' $?; exit\n")
                            .getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return e.toString();
        }
    }

    private RunningProgram startQemu() {
        return start("qemu.sh", tools, shellPort, apiPort, registryPort);
    }

    private RunningProgram start(String script, Object... arguments) {
        return new RunningProgram(
                Stream.concat(Stream.of("sh", resource(script)), Stream.of(arguments))
                        .map(String::valueOf)
                        .toList(),
                folder,
                Map.of());
    }
}
