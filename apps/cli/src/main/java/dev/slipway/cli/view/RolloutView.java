package dev.slipway.cli.view;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders rollouts, and the details that explain their state. */
public final class RolloutView {
    private static final int MAX_NODES_WITH_ACTIONS = 5;

    private RolloutView() {}

    public static List<StyledLine> list(List<Rollout> rollouts, Instant now) {
        if (rollouts.isEmpty()) {
            return List.of(StyledLine.of("No rollouts."));
        }
        Table table = new Table("ID", "CLUSTER", "TARGET", "STATE", "DONE", "AGE");
        for (Rollout rollout : rollouts) {
            table.row(
                    rollout.id(),
                    rollout.clusterName(),
                    CliText.target(rollout),
                    CliText.state(rollout),
                    CliText.fraction(rollout),
                    CliText.elapsed(rollout.createdAt(), now));
        }
        return table.lines();
    }

    public static List<StyledLine> show(
            RolloutDetail detail, List<Node> cluster, UnaryOperator<String> command, Instant now) {
        Rollout rollout = detail.rollout();
        String reference = rollout.requester().externalRef();
        List<StyledLine> lines = new ArrayList<>();
        lines.add(headline(rollout));
        lines.add(StyledLine.of(
                "Asked for by " + rollout.requester().title()
                        + (rollout.requester().campaignId() == null
                                ? ""
                                : " through the campaign " + rollout.requester().campaignId())
                        + (reference == null ? "" : " (" + reference + ")") + " "
                        + CliText.ago(rollout.createdAt(), now),
                Style.DIM));
        lines.addAll(CliText.reasonOf(rollout.requester()));
        Rollout.Approval approval = rollout.approval();
        if (approval != null && approval.by() != null) {
            lines.add(StyledLine.of("Approved by " + approval.by(), Style.DIM));
        } else if (approval != null && !rollout.state().isFinished()) {
            lines.add(StyledLine.of("Awaits the approval of a second person", Style.WARNING));
        }
        lines.addAll(CliText.amendment(rollout));
        if (!rollout.route().isEmpty()) {
            lines.add(StyledLine.of("Upgrade path: " + CliText.upgradePath(rollout.route()), Style.DIM));
        }
        Stream.concat(rollout.spec().waivers().stream(), rollout.waivers().stream())
                .forEach(waiver -> lines.add(
                        StyledLine.of("Waived " + waiver.check().wireName() + ": " + waiver.reason(), Style.DIM)));
        if (!detail.nodes().isEmpty()) {
            lines.add(StyledLine.EMPTY);
            lines.addAll(nodes(detail, now));
        }
        lines.addAll(DisruptionView.show(rollout.disruption()));
        List<StyledLine> causes = causes(rollout, detail.nodes());
        if (!causes.isEmpty()) {
            lines.add(StyledLine.EMPTY);
            lines.addAll(causes);
        }
        lines.addAll(waysOut(detail, command, now));
        lines.addAll(RestoreInstructions.of(detail, cluster, command));
        return lines;
    }

    /** Renders the actions that answer each failure, pause or wait, with how long it has lasted. */
    private static List<StyledLine> waysOut(RolloutDetail detail, UnaryOperator<String> command, Instant now) {
        Rollout rollout = detail.rollout();
        Table table = new Table();
        BiConsumer<String, List<NextAction>> rows = (subject, actions) -> {
            List<String> distinct =
                    actions.stream().map(NextAction::commandLine).distinct().toList();
            for (int index = 0; index < distinct.size(); index++) {
                String words = CliText.inCluster(distinct.get(index), rollout.clusterName());
                table.row(index == 0 ? subject + ":" : "", StyledLine.of(command.apply(words), Style.BOLD));
            }
        };
        detail.nodes().stream()
                .filter(node -> !node.nextActions().isEmpty())
                .limit(MAX_NODES_WITH_ACTIONS)
                .forEach(node -> rows.accept(node.name() + ", failed", node.nextActions()));
        for (Token token : detail.tokens()) {
            Optional.ofNullable(token.waiting())
                    .ifPresent(wait -> rows.accept(
                            token.node() + ", waiting for " + CliText.elapsed(wait.since(), now), token.nextActions()));
        }
        boolean paused = rollout.state() == Rollout.State.PAUSED;
        rows.accept(
                paused ? "Paused" : "Waiting",
                rollout.nextActions().stream()
                        .filter(action -> paused || action.resolves() != null)
                        .toList());
        List<StyledLine> lines = new ArrayList<>(table.lines());
        if (!lines.isEmpty()) {
            lines.addFirst(StyledLine.EMPTY);
        }
        return lines;
    }

    /** Renders a line such as {@code r-1a2b  edge to v1.33.7+rke2r3  running  3 of 8 nodes done}. */
    public static StyledLine headline(Rollout rollout) {
        return StyledLine.of(rollout.id(), Style.BOLD)
                .plus("  " + rollout.clusterName() + " " + CliText.purpose(rollout.spec()) + "  ")
                .plus(CliText.state(rollout))
                .plus(
                        rollout.startedAt() == null
                                ? ""
                                : "  " + CliText.tally(rollout.progress())
                                        + (rollout.stop() == null ? "" : " on " + rollout.stop()));
    }

    /** Renders the headline, the current wait, and the nodes that are out of service. */
    public static List<StyledLine> underWay(RolloutDetail detail, Instant now) {
        List<StyledLine> lines = new ArrayList<>(List.of(headline(detail.rollout())));
        currentWait(detail.rollout())
                .ifPresent(wait -> lines.add(StyledLine.of("waiting: "
                                + CliText.withLocalTime(wait.reason().message()))
                        .indented()));
        lines.addAll(tokens(detail.tokens(), now));
        return lines;
    }

    /**
     * Returns the wait of a rollout that is being followed. Standby is left out, because the embedded services have
     * left it by now.
     */
    public static Optional<Wait> currentWait(Rollout rollout) {
        return Optional.ofNullable(rollout.waiting())
                .filter(wait -> wait.reason().code() != ReasonCode.STANDBY);
    }

    /**
     * Explains why the rollout makes no progress: its failed nodes with their last log lines, its pause or abort, and
     * its wait.
     */
    static List<StyledLine> causes(Rollout rollout, List<RolloutNode> nodes) {
        List<StyledLine> lines = new ArrayList<>();
        List<Reason> printed = new ArrayList<>();
        for (RolloutNode node : nodes) {
            Reason cause = node.cause();
            if (node.state() == RolloutNode.State.FAILED && cause != null) {
                lines.addAll(CliText.explained(StyledLine.of(node.name() + " failed:", Style.BAD), cause));
                node.log()
                        .forEach(line ->
                                lines.add(StyledLine.of("  | ", Style.DIM).plus(line)));
                printed.add(cause);
            }
        }
        Reason cause = rollout.cause();
        if (cause != null && !printed.contains(cause)) {
            lines.addAll(CliText.explained(StyledLine.of("Cause:", Style.WARNING), cause));
        }
        Wait waiting = rollout.waiting();
        if (waiting != null) {
            lines.addAll(CliText.explained(StyledLine.of("Waiting:", Style.WARNING), waiting.reason()));
        }
        return lines;
    }

    /** Renders a row for each node that is out of service, followed by the remedy for its wait. */
    static List<StyledLine> tokens(List<Token> tokens, Instant now) {
        Table table = new Table();
        for (Token token : tokens) {
            Wait waiting = token.waiting();
            table.row(
                    token.node(),
                    StyledLine.of(token.currentActivity(), Style.BUSY),
                    CliText.elapsed(token.grantedAt(), now),
                    StyledLine.of(token.holder(), Style.DIM),
                    CliText.message(waiting));
            if (waiting != null && waiting.reason().remedy() != null) {
                table.row("", "", "", "", StyledLine.of(waiting.reason().remedy(), Style.REMEDY));
            }
        }
        return table.indentedLines();
    }

    private static List<StyledLine> nodes(RolloutDetail detail, Instant now) {
        Map<String, Token> tokens = new HashMap<>();
        detail.tokens().forEach(token -> tokens.put(token.node(), token));
        Table table = new Table("NODE", "ROLES", "FROM", "STATE", "TIME", "");
        for (RolloutNode node : detail.nodes()) {
            Token token = tokens.get(node.name());
            Instant started = node.startedAt();
            table.row(
                    node.name(),
                    CliText.roles(node.roles()),
                    node.fromVersion(),
                    state(node, token),
                    started == null
                            ? CliText.NONE
                            : CliText.elapsed(started, Objects.requireNonNullElse(node.finishedAt(), now)),
                    note(node, token));
        }
        return table.indentedLines();
    }

    private static StyledLine state(RolloutNode node, @Nullable Token token) {
        String name = node.state().wireName();
        return switch (node.state()) {
            case PENDING, GONE -> StyledLine.of(name, Style.DIM);
            case ACTIVE -> StyledLine.of(token == null ? name : token.currentActivity(), Style.BUSY);
            case DONE -> StyledLine.of(name, Style.GOOD);
            case FAILED -> StyledLine.of(token == null ? name : name + ", still out", Style.BAD);
            case SKIPPED -> StyledLine.of(token == null ? name : name + ", still out", Style.WARNING);
        };
    }

    private static String note(RolloutNode node, @Nullable Token token) {
        if (token != null) {
            return CliText.message(token.waiting());
        }
        Reason deferral = node.deferral();
        if (deferral != null) {
            return (node.goesLast() ? "goes after the others: " : "held back: ") + deferral.message();
        }
        Reason cause = node.cause();
        return node.state() == RolloutNode.State.SKIPPED && cause != null ? cause.message() : "";
    }
}
