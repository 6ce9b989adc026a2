package dev.slipway.cli.view;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Renders the whole fleet on one screen. Stuck clusters are shown in full, those in progress get a line each, and the
 * rest are counted.
 */
public final class FleetView {
    private static final int MAX_STUCK = 8;
    private static final int MAX_IN_PROGRESS = 10;

    private FleetView() {}

    /** {@code command} turns the words after {@code slipway} into a complete command line. */
    public static List<StyledLine> of(FleetStatus fleet, UnaryOperator<String> command, Instant now) {
        List<ClusterStatus> statuses = fleet.clusters();
        List<ClusterStatus> stuck = statuses.stream()
                .filter(status -> !status.stuck().isEmpty())
                .sorted(Comparator.comparing(
                        status -> requireNonNullElse(status.stuck().getFirst().since(), now)))
                .toList();
        List<ClusterStatus> inProgress = statuses.stream()
                .filter(status -> status.stuck().isEmpty()
                        && !(status.rollouts().isEmpty()
                                && status.tokens().isEmpty()
                                && status.holds().isEmpty()))
                .toList();
        List<String> withUnavailableNodes = statuses.stream()
                .filter(status -> !status.unavailable().isEmpty())
                .map(status -> status.cluster().name())
                .toList();
        List<StyledLine> lines = new ArrayList<>();
        long halted = fleet.haltedCampaigns();
        lines.add(StyledLine.of(
                        MessageText.count(statuses.size(), "cluster")
                                + (halted == 0 ? "" : " and " + MessageText.count(halted, "halted campaign")) + ": ",
                        Style.BOLD)
                .plus(fleet.stuck() + " stuck", fleet.stuck() == 0 ? Style.GOOD : Style.BAD)
                .plus(", " + inProgress.size() + " in progress, " + (statuses.size() - stuck.size() - inProgress.size())
                        + " idle"));
        lines.addAll(FleetFindingsView.freezes(statuses));
        if (!stuck.isEmpty()) {
            lines.add(StyledLine.EMPTY);
            lines.addAll(blockers("STUCK", stuck, ClusterStatus::stuck, command, now));
        }
        if (!inProgress.isEmpty()) {
            lines.add(StyledLine.EMPTY);
            lines.addAll(inProgress(inProgress));
        }
        lines.addAll(blockedDrains(statuses, command, now));
        lines.addAll(serversOut(fleet.serversOut()));
        if (!withUnavailableNodes.isEmpty()) {
            lines.add(StyledLine.EMPTY);
            lines.add(StyledLine.of(
                    "Nodes are down or cordoned, with no drain token, in " + MessageText.list(withUnavailableNodes),
                    Style.WARNING));
        }
        List<StyledLine> findings = FleetFindingsView.others(statuses);
        lines.addAll(findings);
        if (!stuck.isEmpty() || !inProgress.isEmpty() || !findings.isEmpty() || !withUnavailableNodes.isEmpty()) {
            lines.add(StyledLine.of(
                    "For the details of one cluster: " + command.apply("status --cluster NAME"), Style.DIM));
        }
        return lines;
    }

    /** This list is never shortened, because a server that stays out puts its whole cluster at risk. */
    private static List<StyledLine> serversOut(List<NodeRow> servers) {
        return servers.isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of(
                                        StyledLine.EMPTY,
                                        StyledLine.of("Servers that are out of service:", Style.WARNING)),
                                NodeRow.table(servers).stream().map(StyledLine::indented))
                        .toList();
    }

    private static List<StyledLine> blockedDrains(
            List<ClusterStatus> statuses, UnaryOperator<String> command, Instant now) {
        List<ClusterStatus> blocked = statuses.stream()
                .filter(status -> !status.blockedDrains().isEmpty())
                .toList();
        return blocked.isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of(StyledLine.EMPTY),
                                blockers("BLOCKED", blocked, ClusterStatus::blockedDrains, command, now).stream())
                        .toList();
    }

    /** Renders the first blocker of each cluster, with its cause and the command that helps. */
    private static List<StyledLine> blockers(
            String heading,
            List<ClusterStatus> statuses,
            Function<ClusterStatus, List<Blocker>> blockersOf,
            UnaryOperator<String> command,
            Instant now) {
        List<ClusterStatus> shown = statuses.subList(0, Math.min(MAX_STUCK, statuses.size()));
        Table table = new Table(heading, "NODE", "STEP", "FOR", "BECAUSE OF");
        for (ClusterStatus status : shown) {
            Blocker blocker = blockersOf.apply(status).getFirst();
            TokenStep step = blocker.step();
            Instant since = blocker.since();
            table.row(
                    StyledLine.of(status.cluster().name(), Style.BOLD),
                    CliText.orNone(blocker.node()),
                    step == null ? CliText.NONE : step.activity(),
                    since == null ? CliText.NONE : CliText.elapsed(since, now),
                    StyledLine.of(blocker.reason().objects().stream()
                                    .findFirst()
                                    .map(ObjectRef::title)
                                    .orElse(blocker.reason().code().wireName()))
                            .plus(
                                    blockersOf.apply(status).size() == 1
                                            ? ""
                                            : "  and "
                                                    + (blockersOf.apply(status).size() - 1) + " more",
                                    Style.DIM));
        }
        List<StyledLine> rows = table.lines();
        List<StyledLine> lines = new ArrayList<>(List.of(rows.getFirst()));
        for (int index = 0; index < shown.size(); index++) {
            Blocker blocker = blockersOf.apply(shown.get(index)).getFirst();
            String words = blocker.command();
            String cluster = shown.get(index).cluster().name();
            lines.add(rows.get(index + 1));
            lines.add(StyledLine.of(CliText.withLocalTime(blocker.reason().message()))
                    .indented());
            if (blocker.reason().remedy() != null) {
                lines.add(StyledLine.of(blocker.reason().remedy(), Style.REMEDY)
                        .mapCommands(suggested -> suggested.inCluster(cluster))
                        .indented());
            }
            if (words != null) {

                lines.add(StyledLine.of(command.apply(CliText.inCluster(words, cluster)), Style.BUSY)
                        .indented());
            }
        }
        more(statuses, shown.size()).ifPresent(lines::add);
        return lines;
    }

    private static List<StyledLine> inProgress(List<ClusterStatus> statuses) {
        Table table = new Table("IN PROGRESS", "ROLLOUT", "TARGET", "DONE", "NOW");
        for (ClusterStatus status : statuses.subList(0, Math.min(MAX_IN_PROGRESS, statuses.size()))) {
            Optional<Rollout> rollout = status.rollouts().stream().findFirst();
            table.row(
                    StyledLine.of(status.cluster().name(), Style.BOLD),
                    rollout.map(Rollout::id).orElse(CliText.NONE),
                    rollout.map(CliText::target).orElse(CliText.NONE),
                    rollout.map(CliText::fraction).orElse(CliText.NONE),
                    status.tokens().isEmpty()
                            ? rollout.map(Rollout::waiting)
                                    .map(CliText::message)
                                    .orElseGet(() -> MessageText.list(status.holds().stream()
                                            .map(hold -> hold.node() + " "
                                                    + hold.state().wireName())
                                            .toList()))
                            : MessageText.list(status.tokens().stream()
                                    .map(token -> token.node() + " " + token.currentActivity())
                                    .toList()));
        }
        return Stream.concat(table.lines().stream(), more(statuses, MAX_IN_PROGRESS).stream())
                .toList();
    }

    private static Optional<StyledLine> more(List<ClusterStatus> statuses, int shown) {
        return Optional.of(statuses.stream()
                        .skip(shown)
                        .map(status -> status.cluster().name())
                        .toList())
                .filter(rest -> !rest.isEmpty())
                .map(rest -> StyledLine.of("Also " + MessageText.list(rest) + "; -o json lists them all", Style.DIM));
    }
}
