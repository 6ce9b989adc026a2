package dev.slipway.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tracks the folders and processes of a test run, and removes them all when the JVM exits or is killed. */
public final class Scratch {

    private static final Path ROOT = io(() -> Files.createTempDirectory("slipway-test-"));
    private static final Set<Process> PROCESSES = ConcurrentHashMap.newKeySet();

    /** Holds a file for each running process, named by its ID. */
    private static final Path PIDS = folder("pids");

    /**
     * Cleans up when its standard input closes, which also happens when the JVM is killed and runs no shutdown hook. It
     * tries twice, because a dying process may still add a file.
     */
    private static final Process CLEANUP_PROCESS = io(() -> new ProcessBuilder(
                    "sh",
                    "-c",
                    "read -r line; kill -s KILL $(ls \"$0\"); rm -rf \"$1\" || { sleep 1; rm -rf \"$1\"; }",
                    PIDS.toString(),
                    ROOT.toString())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start());

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::clear));
    }

    private Scratch() {}

    public static Path folder(String name) {
        return io(() -> Files.createTempDirectory(ROOT, name + "-"));
    }

    public static Path write(Path file, String text) {
        return io(() -> Files.writeString(file, text));
    }

    /** Tolerates a file that ends in the middle of a character, because its writer is still running. */
    public static String read(Path file) {
        return new String(io(() -> Files.readAllBytes(file)), StandardCharsets.UTF_8);
    }

    static Process start(ProcessBuilder builder) {
        Process process = io(builder::start);
        PROCESSES.add(process);
        Path pid = write(PIDS.resolve(Long.toString(process.pid())), "");
        process.onExit().thenRun(() -> io(() -> Files.deleteIfExists(pid)));
        return process;
    }

    /** Uses SIGKILL, because an API server with an open watch takes a minute to exit after SIGTERM. */
    static void kill(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        try {
            // onExit() completes on the common pool, whose only thread another test may have left blocked.
            process.destroyForcibly().waitFor();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        descendants.forEach(ProcessHandle::destroyForcibly);
        PROCESSES.remove(process);
    }

    public static <T> T io(Io<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void clear() {
        PROCESSES.stream().filter(Process::isAlive).forEach(Scratch::kill);
        io(() -> {
            CLEANUP_PROCESS.getOutputStream().close();
            return CLEANUP_PROCESS.onExit().join();
        });
    }

    public interface Io<T> {
        T run() throws IOException;
    }
}
