package dev.slipway.acceptance.scripts;

import dev.slipway.executor.jobs.HostScript;
import dev.slipway.testkit.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A {@link ScratchHost} with an RKE2 agent, on which a test plays systemd's timer, the clock and the upgrade image. */
final class GuardedHost implements AutoCloseable {

    static final String OLD = ScratchHost.OLD + "+rke2r1";
    static final String BINARY = "usr/local/bin/rke2";
    static final String SAVED = "var/lib/slipway-revert/saved/";
    static final String RUNTIME = "var/lib/rancher/rke2/data/v1.33.5-rke2r1-0123";
    static final int TIMEOUT = 600;

    final ScratchHost files = new ScratchHost();
    private final String oldBinary;
    private int uptime = 1000;
    private int boots;

    GuardedHost() throws IOException {
        for (String program : List.of("flock", "stat", "chmod", "readlink", "ln", "tee", "timeout", "setsid")) {
            files.install(program);
        }
        Files.delete(files.file("usr/local/bin/systemctl"));
        files.link("usr/local/bin/systemctl", "systemctl-with-timer");
        files.program("bin/sync", ":");
        files.program("bin/journalctl", "cat \"$SLIPWAY_ROOT/run/journal\"");
        files.program("bin/ss", "echo '0 0 192.0.2.7:41000 192.0.2.1:9345'");
        // The script connects through bash. This one opens no socket, and answers for the addresses in run/open.
        files.program("bin/bash", "grep -qx \"$3:$4\" \"$SLIPWAY_ROOT/run/open\"");
        accepting("127.0.0.1:10248", "192.0.2.1:9345");
        Files.createDirectories(files.file("etc/systemd/system"));
        files.write(RUNTIME + "/bin/kubelet", "old kubelet");
        Files.createSymbolicLink(files.file("var/lib/rancher/rke2/bin"), files.file(RUNTIME + "/bin"));
        files.write("run/service", "rke2-agent");
        files.write("run/pid", "100");
        files.write("run/active", "");
        files.write("run/journal", "level=fatal msg=\"flag provided but not defined: -x\"\n");
        files.write("proc/sys/kernel/random/boot_id", "boot-0\n");
        pass(0);
        oldBinary = read(BINARY);
    }

    CommandResult run(String... arguments) throws IOException {
        return files.start("revert.sh", arguments).awaitExit();
    }

    CommandResult arm(String token) throws IOException {
        return run("arm", token, OLD, Integer.toString(TIMEOUT), "60", "");
    }

    /** Replaces the binary and restarts the service, which deletes the old runtime as RKE2 does. */
    void upgrade(String behaviour) throws IOException {
        files.program(BINARY, "echo rke2 version v1.33.7+rke2r1 '(0123)' # " + behaviour);
        FileSystemUtils.deleteRecursively(files.file(RUNTIME));
        restart();
    }

    void restart() throws IOException {
        files.write("run/pid", Integer.toString(Integer.parseInt(read("run/pid").strip()) + 1));
        Files.deleteIfExists(files.file("run/active"));
        if (!read(BINARY).contains("crashes")) {
            files.write("run/active", "");
        }
    }

    /** Cuts the power. Only an enabled timer starts again. */
    void reboot() throws IOException {
        files.write("proc/sys/kernel/random/boot_id", "boot-" + ++boots + "\n");
        Files.deleteIfExists(files.file("run/slipway-revert.progress"));
        Files.deleteIfExists(files.file("run/timer"));
        if (has("etc/systemd/system/timers.target.wants/slipway-revert.timer")) {
            files.write("run/timer", "");
        }
        uptime = 0;
        restart();
    }

    void pass(int seconds) throws IOException {
        uptime += seconds;
        files.write("proc/uptime", uptime + ".42 1.00\n");
    }

    /** Lets time pass, and then runs the installed script if the timer is on. Returns what that printed as errors. */
    String tick(int seconds) throws IOException {
        pass(seconds);
        return has("run/timer")
                ? files.start(
                                List.of(
                                        "/bin/sh",
                                        files.file("var/lib/slipway-revert/revert.sh")
                                                .toString(),
                                        "check"),
                                "")
                        .awaitExit()
                        .stderr()
                : "";
    }

    /** Runs the script in its own process group, which is killed before its nth change. Returns whether it was. */
    boolean runKilledAt(int step, String... arguments) throws IOException {
        Path systemctl = Files.readSymbolicLink(files.file("usr/local/bin/systemctl"));
        List<String> changing = List.of("cp", "mv", "rm", "sync", "systemctl");
        for (String program : changing) {
            files.program("usr/local/bin/" + program, """
                    run=$SLIPWAY_ROOT/run
                    case $1 in is-active | show) ;; *) read -r left <"$run/left" && echo $((left - 1)) >"$run/left" ;; esac
                    [ "${left:-}" != 0 ] || { read -r group <"$run/group" && kill -9 "-$group"; }
                    exec '%s' "$@"
                    """.formatted(
                            program.equals("systemctl") ? systemctl : files.file("bin/" + program)));
        }
        files.write("run/left", step + "\n");
        String text = HostScript.read("revert.sh");
        List<String> command = new ArrayList<>(List.of(
                files.file("bin/setsid").toString(), "-w", "/bin/sh", "-c", "echo $$ >run/group\n" + text, "slipway"));
        command.addAll(List.of(arguments));
        files.start(command, text).awaitExit();
        for (String program : changing) {
            Files.delete(files.file("usr/local/bin/" + program));
        }
        files.link("usr/local/bin/systemctl", "systemctl-with-timer");
        return read("run/left").startsWith("-");
    }

    void accepting(String... addresses) throws IOException {
        files.write("run/open", String.join("\n", addresses) + "\n");
    }

    boolean hasOldBinary() throws IOException {
        return read(BINARY).equals(oldBinary) && Files.isExecutable(files.file(BINARY));
    }

    boolean isBackOnOldVersion() throws IOException {
        return hasOldBinary() && has("run/active") && has(RUNTIME + "/bin/kubelet");
    }

    boolean has(String path) {
        return Files.exists(files.file(path));
    }

    String read(String path) throws IOException {
        return Files.readString(files.file(path));
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
