package dev.slipway.acceptance.scripts;

import dev.slipway.executor.jobs.HostScript;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A folder that acts as a node's root file system, with fakes of systemd and of the distribution's binary. */
final class ScratchHost implements AutoCloseable {
    static final String OLD = "v1.33.5";

    private static final List<String> BASIC_PROGRAMS = List.of(
            "sh",
            "cat",
            "sed",
            "wc",
            "od",
            "tr",
            "mkdir",
            "find",
            "rm",
            "tail",
            "sleep",
            "grep",
            "sha256sum",
            "touch",
            "df",
            "sort",
            "mv",
            "cp",
            "ls",
            "cksum",
            "gzip");

    private final Path root = Scratch.folder("a host");

    /** Links only basic programs into the host, so that a script cannot reach a real systemctl. */
    ScratchHost() throws IOException {
        Files.createDirectories(root.resolve("run/systemd/system"));
        Files.createDirectories(root.resolve("usr/local/bin"));
        Files.createDirectories(root.resolve("bin"));
        for (String program : BASIC_PROGRAMS) {
            install(program);
        }
        for (String fake : List.of("systemctl", "systemd-run")) {
            link("usr/local/bin/" + fake, fake);
        }
        FakeBinary.write(file("usr/local/bin/rke2"), OLD + "+rke2r1", "");
        FakeBinary.write(file("usr/local/bin/k3s"), OLD + "+k3s1", "2026-03-20T10:00:00Z");
        program("bin/chroot", "shift; exec \"$@\"");
        write("run/unit", "");
        write("run/service", "none");
        write("run/calls", "");
    }

    static Path script(String name) {
        return Checkout.file("services/executor/src/main/resources/dev/slipway/executor/jobs/" + name);
    }

    void install(String program) throws IOException {
        Path file = Checkout.program(program);
        if (program.equals("python3")) {
            // A version manager's shim would need the rest of the machine.
            file = Path.of(new RunningProgram(
                            List.of(file.toString(), "-c", "import sys; print(sys.executable)"),
                            Path.of(System.getProperty("user.home")),
                            Map.of())
                    .awaitExit()
                    .assertSuccess()
                    .stdout()
                    .strip());
        }
        Files.createSymbolicLink(root.resolve("bin/" + program), file);
    }

    ScratchHost running(String service) throws IOException {
        write("run/service", service);
        start(List.of(file("usr/local/bin/systemctl").toString(), "start", service), "")
                .awaitExit()
                .assertSuccess();
        write("run/calls", "");
        return this;
    }

    void link(String path, String fake) throws IOException {
        Files.createDirectories(file(path).getParent());
        Files.createSymbolicLink(file(path), Checkout.file("testing/acceptance/src/test/resources/host/" + fake));
    }

    /** Writes a shell script, and replaces any file at that path. */
    void program(String path, String commands) throws IOException {
        Files.deleteIfExists(file(path));
        write(path, "#!/bin/sh\n" + commands + "\n").toFile().setExecutable(true);
    }

    /** Adds a process to the fake {@code /proc}. A zero byte ends each word of the command line. */
    void showProcess(long pid, String commandLine, boolean inAContainer) throws IOException {
        Path namespace = write("proc/1/ns/pid", "");
        Path own = write("proc/" + pid + "/cmdline", commandLine).resolveSibling("ns/pid");
        Files.createDirectories(own.getParent());
        Files.createSymbolicLink(own, inAContainer ? write("run/another-namespace", "") : namespace);
    }

    /** Starts the script the way its Job does, with its text as an argument of the shell. */
    RunningProgram start(String script, String... arguments) throws IOException {
        String text = HostScript.read(script);
        return start(
                Stream.concat(Stream.of("/bin/sh", "-c", text, "slipway"), Stream.of(arguments))
                        .toList(),
                script.equals("check-upgrade.sh") ? HostScript.read("prepare-host.sh") : text);
    }

    /**
     * Starts the entry point of the upgrade image that the real nodes use. The image's files are in the folder {@code
     * image}.
     */
    RunningProgram startUpgradeImage() {
        return start(
                List.of(
                        "/bin/sh",
                        Checkout.file("testing/acceptance/src/test/resources/realnode/upgrade.sh")
                                .toString()),
                "");
    }

    Path file(String path) {
        return root.resolve(path);
    }

    Path write(String path, String text) throws IOException {
        Files.createDirectories(file(path).getParent());
        return Files.writeString(file(path), text);
    }

    /** Returns the calls that the fakes have recorded. */
    List<String> calls() throws IOException {
        return Files.readAllLines(file("run/calls"));
    }

    Optional<ProcessHandle> process(String pidFile) throws IOException {
        return ProcessHandle.of(Long.parseLong(Files.readString(file(pidFile)).strip()));
    }

    /** The fakes exit when their folder is deleted. */
    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(file("run"));
    }

    RunningProgram start(List<String> command, String text) {
        return new RunningProgram(
                command,
                root,
                Map.of(
                        "SLIPWAY_ROOT",
                        root.toString(),
                        "SLIPWAY_IMAGE",
                        file("image").toString(),
                        "SYSTEM_UPGRADE_NODE_NAME",
                        "node",
                        "SYSTEM_UPGRADE_PLAN_LATEST_VERSION",
                        "tag",
                        "SLIPWAY_SCRIPT",
                        text,
                        "PATH",
                        file("usr/local/bin") + ":" + file("bin")));
    }
}
