package dev.slipway.cli.view;

import dev.slipway.cli.connection.ClusterLease;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders what is in progress or stuck in each cluster, and why. */
public final class StatusView {
    private StatusView() {}

    /** Renders the campaigns, and then a summary of the fleet or the details of its only cluster. */
    public static List<StyledLine> of(
            FleetStatus fleet, @Nullable ClusterLease lease, UnaryOperator<String> command, Instant now) {
        boolean summarized = lease == null && (fleet.clusters().size() > 1 || fleet.haltedCampaigns() > 0);
        return Stream.of(
                        CampaignView.underWay(fleet.campaigns(), command),
                        summarized ? FleetView.of(fleet, command, now) : of(fleet.clusters(), lease, command, now))
                .flatMap(List::stream)
                .toList();
    }

    public static List<StyledLine> of(
            List<ClusterStatus> statuses, @Nullable ClusterLease lease, UnaryOperator<String> command, Instant now) {

        List<StyledLine> lines = new ArrayList<>();
        statuses.forEach(status -> lines.addAll(cluster(status, lease == null, command, now)));
        if (lease != null) {
            lines.addAll(lease(lease, now));
        }
        return lines.isEmpty() ? List.of(StyledLine.of("No clusters.")) : lines;
    }

    /** The stored Lease is left out if the Lease was read from the cluster itself, as that one is never stale. */
    private static List<StyledLine> cluster(
            ClusterStatus status, boolean withRecordedLease, UnaryOperator<String> command, Instant now) {
        List<StyledLine> details = new ArrayList<>(problems(status, now));
        for (Rollout rollout : status.rollouts()) {
            details.add(RolloutView.headline(rollout));
            List<RolloutNode> failed = status.failed().stream()
                    .filter(node -> node.rolloutId().equals(rollout.id()))
                    .toList();
            RolloutView.causes(rollout, failed).forEach(line -> details.add(line.indented()));
        }
        Set<String> ofHolds = status.holds().stream()
                .flatMap(hold -> Stream.ofNullable(hold.tokenId()))
                .collect(Collectors.toSet());
        List<Token> tokens = status.tokens().stream()
                .filter(token -> !ofHolds.contains(token.id()))
                .toList();
        if (!tokens.isEmpty()) {
            details.add(StyledLine.of("Out of service:"));
            details.addAll(RolloutView.tokens(tokens, now));
        }
        if (!status.holds().isEmpty()) {
            details.add(StyledLine.of("Holds:"));
            details.addAll(HoldView.inStatus(
                    status.holds(),
                    command.apply("node holds --cluster " + status.cluster().name()),
                    now));
        }
        if (!status.unavailable().isEmpty()) {
            Table table = new Table();
            status.unavailable()
                    .forEach(node -> table.row(
                            node.name(),
                            ClusterView.state(node).plus(ClusterView.lastKnown(status.cluster()), Style.WARNING)));
            details.add(StyledLine.of("Unavailable, with no drain token:"));
            details.addAll(table.indentedLines());
        }
        details.addAll(commands(status, command, now));
        HeldLease lease = status.lease();
        if (withRecordedLease && lease != null) {
            details.add(StyledLine.of(
                    "Lease held by " + lease.holder() + ", renewed " + CliText.ago(lease.renewedAt(), now), Style.DIM));
        }
        StyledLine title = StyledLine.of(status.cluster().name(), Style.BOLD)
                .plus("  " + ClusterView.summary(status.cluster()))
                .plus(details.isEmpty() ? "  nothing is in progress or stuck" : "", Style.DIM);
        return Stream.concat(
                        Stream.of(title),
                        details.stream()
                                .map(line -> line.mapCommands(suggested -> suggested.inCluster(
                                                status.cluster().name()))
                                        .indented()))
                .toList();
    }

    /** Renders the problems that belong to no rollout or hold. */
    private static List<StyledLine> problems(ClusterStatus status, Instant now) {
        List<StyledLine> lines = new ArrayList<>();
        status.stuck().stream()
                .filter(blocker -> blocker.reason().code() == ReasonCode.SERVICE_UNAVAILABLE
                        && blocker.rolloutId() == null
                        && blocker.node() == null)
                .forEach(stall -> lines.addAll(
                        CliText.explained(StyledLine.of("Slipway stands still:", Style.BAD), stall.reason())));
        Wait problem = status.cluster().problem();
        if (problem != null) {
            lines.addAll(CliText.explained(
                    StyledLine.of("Disconnected for " + CliText.elapsed(problem.since(), now) + ":", Style.BAD),
                    problem.reason()));
        }
        Reason outdated = status.outdated();
        if (outdated != null) {
            lines.addAll(CliText.explained(StyledLine.of("Out of date:", Style.BAD), outdated));
        }
        status.findings()
                .forEach(finding -> lines.addAll(CliText.explained(
                        StyledLine.of("Finding (" + finding.code().wireName() + "):", Style.WARNING), finding)));
        PlanWatch plans = status.plans();
        if (plans != null) {
            Stream.concat(Stream.ofNullable(plans.problem()), plans.refused().stream())
                    .forEach(reason -> lines.addAll(CliText.explained(
                            StyledLine.of("Plans in " + plans.namespace() + ":", Style.WARNING), reason)));
        }
        return lines;
    }

    private static List<StyledLine> commands(ClusterStatus status, UnaryOperator<String> command, Instant now) {
        Table table = new Table();
        for (Blocker blocker : status.stuck()) {
            if (blocker.command() == null && blocker.rolloutId() == null && blocker.step() == TokenStep.DRAIN) {
                table.row(
                        blocker.node() + ", not drained for its update:",
                        CliText.withLocalTime(blocker.reason().message()));
            } else if (blocker.command() != null) {
                table.row(
                        (blocker.node() == null ? "Stuck" : blocker.node() + ", stuck")
                                + (blocker.since() == null ? "" : " for " + CliText.elapsed(blocker.since(), now))
                                + ":",
                        StyledLine.of(
                                command.apply(CliText.inCluster(
                                        blocker.command(), status.cluster().name())),
                                Style.BOLD));
            }
        }
        for (Blocker drain : status.blockedDrains()) {
            Optional.ofNullable(drain.command())
                    .ifPresent(words -> table.row(
                            drain.node() + ", blocked for "
                                    + CliText.elapsed(Objects.requireNonNullElse(drain.since(), now), now) + ":",
                            StyledLine.of(
                                    command.apply(CliText.inCluster(
                                            words, status.cluster().name())),
                                    Style.BOLD)));
        }
        return table.lines();
    }

    private static List<StyledLine> lease(ClusterLease lease, Instant now) {
        Instant renewed = lease.renewedAt();
        String holder = lease.holder() == null
                ? "not held"
                : "held by " + lease.holder() + (renewed == null ? "" : ", renewed " + CliText.ago(renewed, now));
        StyledLine title =
                StyledLine.of("Lease " + Ledger.LEASE.path(), Style.BOLD).plus(" on " + lease.server() + ": " + holder);
        if (!lease.readable()) {
            return List.of(
                    title,
                    StyledLine.of("Its ledger is damaged, or was written by a later release", Style.BAD)
                            .indented());
        }
        if (lease.tokens().isEmpty()) {
            return List.of(title, StyledLine.of("No drain tokens are open").indented());
        }
        Table table = new Table("NODE", "STEP", "CORDONED", "TOKEN", "FOR");
        for (ClusterLease.OpenToken token : lease.tokens()) {
            TokenStep step = token.step();
            table.row(
                    token.node(),
                    step == null ? "not begun" : step.activity(),
                    token.cordoned() ? "yes" : "no",
                    token.id(),
                    token.claim() == null
                            ? token.holder()
                            : token.claim().holder() + ": " + token.claim().reason());
        }
        return Stream.concat(Stream.of(title), table.indentedLines().stream()).toList();
    }
}
