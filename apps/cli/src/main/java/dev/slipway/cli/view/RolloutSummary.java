package dev.slipway.cli.view;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Renders the last lines of a command that followed a rollout. */
public final class RolloutSummary {
    /** The controls that a summary suggests, in order, each with its label. */
    private static final List<Map.Entry<String, String>> PURPOSES = List.of(
            Map.entry("resume", "To carry on:"),
            Map.entry("retry", "To try again:"),
            Map.entry("skip", "To go on without it:"),
            Map.entry("evict", "To remove the pod:"),
            Map.entry("release", "To free its token:"),
            Map.entry("abort", "To give up:"));

    private RolloutSummary() {}

    /** Describes the rollout's progress, and what it did to the workloads, in one line. */
    public static StyledLine result(Rollout rollout) {
        return progress(rollout).plus(DisruptionView.suffix(rollout.disruption()));
    }

    private static StyledLine progress(Rollout rollout) {
        String tally = rollout.startedAt() == null ? "no node has started" : CliText.tally(rollout.progress());
        Instant started = rollout.startedAt();
        Instant finished = rollout.finishedAt();
        if (rollout.state() == Rollout.State.SUCCEEDED
                && rollout.progress().skipped() == 0
                && started != null
                && finished != null) {
            return StyledLine.of(CliText.completedAction(rollout.spec(), rollout.clusterName()), Style.GOOD)
                    .plus(" in " + CliText.elapsed(started, finished) + ": " + tally + ".");
        }
        String state = switch (rollout.state()) {
            case QUEUED, PAUSED, ABORTING -> "is " + rollout.state().wireName();
            case RUNNING -> "is unfinished";
            case ABORTED ->
                rollout.cause() != null && rollout.cause().code() == ReasonCode.SUPERSEDED
                        ? "was superseded"
                        : "was aborted";
            case SUCCEEDED -> "has finished";
        };
        return StyledLine.of(
                        "T"
                                + rollout.spec()
                                        .action()
                                        .titleFor(rollout.clusterName())
                                        .substring(1) + " " + state,
                        Style.WARNING)
                .plus(" (" + rollout.id() + "): " + tally + ".");
    }

    /**
     * Explains why the rollout has not succeeded, which nodes are still out of service, and how to continue.
     *
     * @param driven whether another process keeps running the rollout after this command
     * @param command turns the words after {@code slipway} into a complete command line
     */
    public static List<StyledLine> unfinished(
            RolloutDetail detail, boolean driven, UnaryOperator<String> command, Instant now) {
        List<StyledLine> lines = new ArrayList<>(RolloutView.causes(detail.rollout(), detail.nodes()));
        if (detail.tokens().isEmpty()) {
            lines.add(StyledLine.of("No node is out of service."));
        } else {
            lines.add(StyledLine.of("Still out of service:", Style.WARNING));
            lines.addAll(RolloutView.tokens(detail.tokens(), now));
        }
        lines.addAll(nextSteps(detail, driven, command));
        return lines;
    }

    private static boolean isKeptOut(Token token) {
        return token.step() == TokenStep.CLOSING
                && token.waiting() != null
                && token.waiting().reason().remedy() != null;
    }

    private static List<StyledLine> nextSteps(RolloutDetail detail, boolean driven, UnaryOperator<String> command) {
        Rollout rollout = detail.rollout();
        if (rollout.state().isFinished()) {
            return List.of();
        }
        Map<String, String> steps = new LinkedHashMap<>();
        if (rollout.state() != Rollout.State.PAUSED) {
            // Only this command knows whether a process is running the rollout. If none is, the suggested control
            // starts one.
            if (driven) {
                steps.put("It goes on. To watch it:", "rollout watch " + rollout.id());
            } else if (rollout.state() == Rollout.State.ABORTING) {
                steps.put("To bring them back:", "rollout abort " + rollout.id());
            } else {
                steps.put("To carry on:", "rollout resume " + rollout.id());
            }
        }
        List<NextAction> actions = new ArrayList<>(NextAction.resolving(null, rollout.nextActions()));
        detail.nodes().stream()
                .filter(node -> node.state() == RolloutNode.State.FAILED)
                .limit(1)
                .forEach(node -> actions.addAll(node.nextActions()));
        detail.tokens().stream()
                .filter(RolloutSummary::isKeptOut)
                .limit(1)
                .forEach(token -> actions.addAll(token.nextActions()));
        PURPOSES.forEach(purpose -> actions.stream()
                .filter(action -> action.verb().equals(purpose.getKey()))
                .findFirst()
                .ifPresent(action ->
                        steps.put(purpose.getValue(), CliText.inCluster(action.commandLine(), rollout.clusterName()))));
        Table table = new Table();
        steps.forEach((purpose, words) -> table.row(purpose, StyledLine.of(command.apply(words), Style.BOLD)));
        return table.lines();
    }
}
