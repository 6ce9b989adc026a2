package dev.slipway.acceptance.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.util.FileSystemUtils;

/** The folders and processes of one test run. When the JVM exits, none of them is left. */
final class Scratch {

    private static final Path ROOT = io(() -> Files.createTempDirectory("slipway-test-"));
    private static final Set<Process> PROCESSES = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::clear));
    }

    private Scratch() {}

    static Path folder(String name) {
        return io(() -> Files.createTempDirectory(ROOT, name + "-"));
    }

    static Path write(Path file, String text) {
        return io(() -> Files.writeString(file, text));
    }

    /** Tolerates a file that ends in the middle of a character, because its writer is still running. */
    static String read(Path file) {
        return new String(io(() -> Files.readAllBytes(file)), StandardCharsets.UTF_8);
    }

    static Process start(ProcessBuilder builder) {
        Process process = io(builder::start);
        PROCESSES.add(process);
        return process;
    }

    /** With SIGKILL: after SIGTERM, an API server with an open watch takes a minute to exit. */
    static void kill(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        descendants.forEach(ProcessHandle::destroyForcibly);
        PROCESSES.remove(process);
    }

    static <T> T io(Io<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void clear() {
        PROCESSES.stream().filter(Process::isAlive).forEach(Scratch::kill);
        io(() -> FileSystemUtils.deleteRecursively(ROOT));
    }

    interface Io<T> {
        T run() throws IOException;
    }
}
