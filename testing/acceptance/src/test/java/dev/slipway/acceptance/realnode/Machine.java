package dev.slipway.acceptance.realnode;

import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A machine that machine.sh makes out of namespaces. Its network is isolated, apart from the ports that a test forwards. */
final class Machine implements AutoCloseable {

    /** The host uid that the machine's root maps to. It is above the ranges that are assigned to users and containers. */
    static final int ROOT_UID = 1_900_000_000;

    private static final String PATH = "/opt/bin:/opt/debian/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private final String name;
    private final Path folder;
    private final List<RunningProgram> relays = new ArrayList<>();
    private final RunningProgram namespaces;

    /**
     * @param folder holds etc/, with the machine's layout and its process 1
     * @param outsidePorts the ports on the test's loopback that the machine reaches through sockets in /run/sockets
     */
    Machine(String name, Path folder, int... outsidePorts) throws IOException {
        this.name = name;
        this.folder = folder;
        Files.setPosixFilePermissions(
                Files.createDirectory(folder.resolve("sockets")), PosixFilePermissions.fromString("rwxr-xr-x"));
        for (int port : outsidePorts) {
            String socket = "sockets/" + port;
            relay("UNIX-LISTEN:" + socket + ",mode=666,fork", "TCP:127.0.0.1:" + port + ",nodelay");
        }
        namespaces = start(
                folder,
                "unshare",
                "--mount",
                "sh",
                RealHost.resource("machine.sh"),
                name,
                ROOT_UID,
                Checkout.tool("node").getParent());
    }

    static RunningProgram start(Path folder, Object... command) {
        return new RunningProgram(Stream.of(command).map(String::valueOf).toList(), folder, Map.of());
    }

    String name() {
        return name;
    }

    /** Waits for the condition, and fails with the machine's log. */
    void await(String what, BooleanSupplier condition) {
        namespaces.awaitWhileAlive(what + " on " + name, condition);
    }

    void awaitLog(String text) {
        namespaces.awaitOutput(text);
    }

    /** Runs a shell command on the machine, as its root. */
    CommandResult run(String command) {
        return start(
                        folder,
                        "nsenter",
                        "--all",
                        "--target",
                        initPid(),
                        "sh",
                        "-c",
                        "export HOME=/tmp PATH=" + PATH + "; " + command)
                .awaitExit();
    }

    /** Returns a URL on the test's loopback that leads to an address inside the machine. */
    String forward(String host, int port) {
        int outside = Ports.free();
        Path connect = Scratch.write(
                folder.resolve("connect-" + outside),
                "exec nsenter --net --target %d '%s' STDIO TCP:%s:%d,nodelay"
                        .formatted(initPid(), Checkout.tool("node/bin/socat"), host, port));
        relay(
                "TCP-LISTEN:" + outside + ",bind=127.0.0.1,reuseaddr,nodelay,fork",
                "EXEC:sh " + connect.getFileName() + ",nofork");
        return "http://127.0.0.1:" + outside;
    }

    /** Returns the id that the machine's process 1 has outside. */
    long initPid() {
        return ProcessHandle.of(namespaces.pid())
                .orElseThrow()
                .children()
                .filter(child -> child.children().findAny().isPresent())
                .findFirst()
                .orElseThrow()
                .pid();
    }

    /** Saves the machine's log in the module's target folder. */
    @Override
    public void close() {
        String log = namespaces.kill().stderr();
        relays.forEach(RunningProgram::close);
        Scratch.write(Checkout.file("testing/acceptance/target").resolve(name + ".log"), log);
    }

    private void relay(String from, String to) {
        relays.add(start(folder, Checkout.tool("node/bin/socat"), "-d", "-d", from, to)
                .awaitOutput("listening on"));
    }
}
