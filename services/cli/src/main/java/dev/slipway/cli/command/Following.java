package dev.slipway.cli.command;

import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.progress.Followed;
import dev.slipway.cli.progress.Follower;
import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.view.Farewell;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long to wait. For a rollout, also the waiting and the taking leave of it. */
final class Following {
    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Stop waiting after this long, and exit 1. Default: no limit.")
    private @Nullable Duration timeout;

    private @Nullable Instant since;

    /** How it was left, and the lines that are to follow the result. */
    record Leave(RolloutDetail detail, ExitCode exitCode, List<Line> lastWords) {
        ExitCode take(Shell shell) {
            shell.err().print(lastWords);
            return exitCode;
        }
    }

    @Nullable
    Duration timeout() {
        return timeout;
    }

    static Failure cannotLeaveAtOnce() {
        return Failure.badInput(
                        "--no-wait needs an installation: in a one-shot run, this command is what does the work")
                .withRemedy("leave it out, or use --timeout");
    }

    /** Drives the rollout too, if the services are this command's own. */
    Leave follow(Shell shell, Connection connection, Follower follower, Rollout rollout, Rollout.State goal) {
        return follow(shell, connection, follower, rollout, goal, true);
    }

    /** Unless it is the last, the services go on for the next, and the timeout with them. */
    Leave follow(
            Shell shell, Connection connection, Follower follower, Rollout rollout, Rollout.State goal, boolean last) {
        shell.interruption().defer();
        connection.startWork(rollout.clusterId());
        since = Objects.requireNonNullElseGet(since, Instant::now);
        Duration left = timeout == null ? null : timeout.minus(Duration.between(since, Instant.now()));
        Followed followed = follower.follow(List.of(rollout), left, last ? connection::stopWork : () -> {});
        RolloutDetail detail = followed.details().getFirst();
        if (followed.allReached(goal)) {
            return new Leave(detail, ExitCode.DONE, List.of());
        }
        boolean disconnected = followed.ending() == Followed.Ending.DISCONNECTED;
        boolean driven = !connection.isHosted() && !(disconnected && connection.isOneShot());
        List<Line> lastWords = new ArrayList<>();
        why(followed.ending(), connection).ifPresent(why -> lastWords.add(Line.of(why, Style.WARNING)));
        lastWords.addAll(Farewell.unfinished(detail, driven, connection::command, Instant.now()));
        return new Leave(
                detail,
                disconnected && !connection.isOneShot() ? ExitCode.UNAVAILABLE : ExitCode.UNFINISHED,
                lastWords);
    }

    private Optional<String> why(Followed.Ending ending, Connection connection) {
        return switch (ending) {
            case AT_REST -> Optional.empty();
            case INTERRUPTED -> Optional.of("Interrupted.");
            case TIMED_OUT -> Optional.of("Timed out after " + Words.duration(Objects.requireNonNull(timeout)) + ".");
            case DISCONNECTED ->
                Optional.of(
                        connection.driver() instanceof Connection.Driver.OtherCommand(long pid)
                                ? "The command that drove it, process " + pid + ", has ended."
                                : "The installation cannot be reached; this is how things stood when it last could.");
        };
    }
}
