package dev.slipway.cli.flags;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.progress.FollowResult;
import dev.slipway.cli.progress.Polling;
import dev.slipway.cli.progress.RolloutFollower;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.RolloutSummary;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --timeout} flag, and following a rollout until it ends or that timeout expires. */
public final class WaitFlags {
    private static final Duration TAINT_REMOVAL_TIMEOUT = Duration.ofSeconds(15);

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Stop waiting after this long, and exit 1. Default: no limit.")
    private @Nullable Duration timeout;

    private @Nullable Instant since;

    /** The rollout's state when following ended, with the lines to print after the result. */
    public record Outcome(RolloutDetail detail, ExitCode exitCode, List<StyledLine> closingLines) {
        public ExitCode report(Shell shell) {
            shell.err().print(closingLines);
            return exitCode;
        }
    }

    public @Nullable Duration timeout() {
        return timeout;
    }

    public static Failure noWaitNeedsServer() {
        return Failure.badInput(
                        "--no-wait needs a Slipway server, because in standalone mode this command does the work itself")
                .withRemedy("leave it out, or use --timeout");
    }

    /** Follows the rollout. If the services are embedded in this command, this also starts and stops their work. */
    public Outcome follow(
            Shell shell, GatewayConnection connection, RolloutFollower follower, Rollout rollout, Rollout.State goal) {
        return follow(shell, connection, follower, rollout, goal, true);
    }

    /** Unless this is the last rollout, the services keep working for the next one, and the timeout keeps running. */
    public Outcome follow(
            Shell shell,
            GatewayConnection connection,
            RolloutFollower follower,
            Rollout rollout,
            Rollout.State goal,
            boolean last) {
        shell.interruption().defer();
        connection.startWork(rollout.clusterId());
        since = Objects.requireNonNullElseGet(since, Instant::now);
        Duration left = timeout == null ? null : timeout.minus(Duration.between(since, Instant.now()));
        List<String> tainted = new ArrayList<>();
        FollowResult followed = follower.follow(List.of(rollout), left, () -> {
            if (last) {
                tainted.addAll(nodesLeftTainted(connection, rollout));
                connection.stopWork();
            }
        });
        RolloutDetail detail = followed.details().getFirst();
        if (followed.allReached(goal)) {
            return new Outcome(detail, ExitCode.DONE, List.of());
        }
        boolean disconnected = followed.ending() == FollowResult.Ending.DISCONNECTED;
        boolean driven = !connection.isEmbedded() && !(disconnected && connection.isStandalone());
        List<StyledLine> closingLines = new ArrayList<>();
        why(followed.ending(), connection).ifPresent(why -> closingLines.add(StyledLine.of(why, Style.WARNING)));
        if (!tainted.isEmpty()) {
            closingLines.add(StyledLine.of(
                    "The taint " + Taint.DUE + " stays on " + MessageText.list(tainted)
                            + " until the rollout is resumed or aborted.",
                    Style.WARNING));
        }
        closingLines.addAll(RolloutSummary.unfinished(detail, driven, connection::command, Instant.now()));
        return new Outcome(
                detail,
                disconnected && !connection.isStandalone() ? ExitCode.UNAVAILABLE : ExitCode.UNFINISHED,
                closingLines);
    }

    /** Nothing runs after a standalone command, so it gives a paused rollout the time to remove its taints. */
    private static List<String> nodesLeftTainted(GatewayConnection connection, Rollout rollout) {
        if (!connection.isEmbedded()) {
            return List.of();
        }
        GatewayClient gateway = connection.gateway();
        return Polling.poll(
                () -> gateway.nodes(rollout.clusterId()).stream()
                        .filter(node -> node.taints().stream()
                                .anyMatch(taint -> taint.key().equals(Taint.DUE)))
                        .map(Node::name)
                        .toList(),
                names -> names.isEmpty()
                        || gateway.rollout(rollout.id()).rollout().state() != Rollout.State.PAUSED,
                TAINT_REMOVAL_TIMEOUT);
    }

    private Optional<String> why(FollowResult.Ending ending, GatewayConnection connection) {
        return switch (ending) {
            case IDLE -> Optional.empty();
            case INTERRUPTED -> Optional.of("Interrupted.");
            case TIMED_OUT ->
                Optional.of("Timed out after " + MessageText.duration(Objects.requireNonNull(timeout)) + ".");
            case DISCONNECTED ->
                Optional.of(
                        connection.driver() instanceof GatewayConnection.Driver.OtherCommand(long pid)
                                ? "The command that was running it, process " + pid + ", has ended."
                                : "The Slipway server cannot be reached. This is the last known state.");
        };
    }
}
