package dev.slipway.acceptance.testbed;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.awaitility.core.ConditionTimeoutException;

/** A program in the background, with no terminal and an empty standard input. Closing it kills it. */
public final class Running implements AutoCloseable {

    private final String command;
    private final Supplier<Running> again;
    private final Path stdout;
    private final Path stderr;
    private final Process process;

    /** The program gets the PATH and the given variables, so that no setting of the developer's reaches it. */
    public Running(List<String> command, Path home, Map<String, String> environment) {
        this.command = String.join(" ", command);
        again = () -> new Running(command, home, environment);
        Path output = Scratch.folder("output");
        stdout = output.resolve("stdout");
        stderr = output.resolve("stderr");
        var builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectInput(Scratch.write(output.resolve("stdin"), "").toFile())
                .redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(Map.of("HOME", home.toString(), "LC_ALL", "C.UTF-8"));
        builder.environment().putAll(environment);
        process = Scratch.start(builder);
    }

    /** Starts the same program once more, with new output. */
    Running again() {
        return again.get();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String stdout() {
        return Scratch.read(stdout);
    }

    public String stderr() {
        return Scratch.read(stderr);
    }

    /** Waits for this text on either stream. */
    public Running awaitOutput(String text) {
        return awaitWhileAlive("the output '" + text + "'", () -> stdout().contains(text) || stderr().contains(text));
    }

    /** Waits for something that the program brings about, and fails with its output as soon as it ends instead. */
    public Running awaitWhileAlive(String what, BooleanSupplier condition) {
        var met = new AtomicBoolean();
        awaitOrKill(what, () -> {
            boolean ended = !isAlive();
            met.set(condition.getAsBoolean());
            return met.get() || ended;
        });
        if (!met.get()) {
            throw new AssertionError("Waited for " + what + ", but the program ended: " + result());
        }
        return this;
    }

    public Result awaitExit() {
        awaitOrKill("the program's end", () -> !isAlive());
        return result();
    }

    /** Sends a signal by its name: INT for Ctrl-C, TERM, or STOP and CONT to stall the program. */
    public Running signal(String name) {
        new Running(List.of("sh", "-c", "kill -s " + name + " " + pid()), stdout.getParent(), Map.of())
                .awaitExit()
                .assertSuccess();
        return this;
    }

    /** Ends the program as a crash would. */
    public Result kill() {
        close();
        return result();
    }

    @Override
    public void close() {
        Scratch.kill(process);
    }

    private void awaitOrKill(String what, Callable<Boolean> condition) {
        try {
            Waits.eventually(what).until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Gave up waiting for " + what + ", and killed " + kill(), e);
        }
    }

    private Result result() {
        return new Result(command, process.exitValue(), stdout(), stderr());
    }
}
