package dev.slipway.cli.view;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.RevertGuards;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.Snapshot;
import dev.slipway.contracts.spec.Action;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Renders the steps that roll a cluster back to a rollout's snapshot. Slipway does not run them, because a restore
 * stops every server and loses all later changes.
 */
final class RestoreInstructions {
    private RestoreInstructions() {}

    /** Renders the runbook. The cluster's nodes may be more than the rollout's, which stand in for them if none is known. */
    static List<StyledLine> of(RolloutDetail detail, List<Node> cluster, UnaryOperator<String> command) {
        Rollout rollout = detail.rollout();
        Map<String, List<NodeRole>> hosts = new TreeMap<>();
        cluster.forEach(node -> hosts.put(node.name(), node.roles()));
        if (hosts.isEmpty()) {
            detail.nodes().stream()
                    .filter(node -> node.state() != RolloutNode.State.GONE)
                    .forEach(node -> hosts.put(node.name(), node.roles()));
        }

        List<StyledLine> lines = new ArrayList<>(reverts(rollout, cluster, command));
        if (rollout.snapshots().isEmpty()) {
            versionBefore(detail).ifPresent(version -> {
                lines.add(StyledLine.EMPTY);
                lines.add(
                        StyledLine.of("It took no snapshot, so a restore needs a backup of your own.", Style.WARNING));
                lines.addAll(runbook(rollout, new RestoreSteps(version, null, hosts), command));
            });
        } else {
            Snapshot latest = rollout.snapshots().getLast();
            lines.addAll(snapshots(rollout.snapshots()));
            lines.addAll(runbook(rollout, new RestoreSteps(latest.version(), latest, hosts), command));
        }
        return lines;
    }

    /** A node that still has its old version saved needs no restore. Workers go back before servers. */
    private static List<StyledLine> reverts(Rollout rollout, List<Node> cluster, UnaryOperator<String> command) {
        List<String> nodes = cluster.stream()
                .filter(node -> rollout.spec()
                                .action()
                                .target()
                                .map(Version::asReported)
                                .equals(node.version())
                        && RevertGuards.canRevert(node))
                .sorted(Comparator.comparing(Node::isServer).thenComparing(Node::name))
                .map(Node::name)
                .toList();
        if (nodes.isEmpty()) {
            return List.of();
        }
        String revert = CliText.inCluster("rollout revert --node " + nodes.getFirst(), rollout.clusterName());
        return List.of(
                StyledLine.EMPTY,
                StyledLine.of(MessageText.list(nodes) + " can go back without a restore, one node at a time:"),
                StyledLine.of(command.apply(revert), Style.BOLD).indented());
    }

    /** Returns the oldest version that an upgrade has begun to replace on a server of RKE2 or K3s. */
    private static Optional<Version> versionBefore(RolloutDetail detail) {
        return detail.nodes().stream()
                .filter(node -> detail.rollout().spec().action() instanceof Action.Upgrade
                        && !node.roles().isEmpty()
                        && node.startedAt() != null)
                .flatMap(node -> Version.tryParse(node.fromVersion()).stream())
                .filter(version -> version.distribution() != Distribution.OTHER)
                .min(Comparator.naturalOrder());
    }

    private static List<StyledLine> snapshots(List<Snapshot> snapshots) {
        Table table = new Table("SNAPSHOT OF", "TAKEN", "ON", "AT");
        snapshots.forEach(each -> each.locations()
                .forEach(location -> table.row(
                        each.version(),
                        CliText.moment(each.takenAt(), ZoneId.systemDefault()),
                        each.node(),
                        location)));
        List<StyledLine> lines = new ArrayList<>(List.of(StyledLine.EMPTY));
        lines.addAll(table.indentedLines());
        snapshots.stream()
                .filter(each -> each.warning() != null)
                .forEach(each -> lines.add(
                        StyledLine.of("The snapshot of " + each.version() + ": " + each.warning(), Style.WARNING)
                                .indented()));
        return lines;
    }

    private static List<StyledLine> runbook(Rollout rollout, RestoreSteps restore, UnaryOperator<String> command) {
        String source = restore.snapshot() == null ? "that backup" : "that snapshot";
        List<StyledLine> lines = new ArrayList<>(List.of(
                StyledLine.EMPTY,
                StyledLine.of("The way back to " + restore.version(), Style.BOLD)
                        .plus(", which loses every change to the cluster since " + source + ":")));
        List<RestoreSteps.Step> steps = restore.after(rollout, command);
        for (int index = 0; index < steps.size(); index++) {
            RestoreSteps.Step step = steps.get(index);
            lines.add(StyledLine.of("%2d. %s".formatted(index + 1, step.text())).indented());
            step.commands()
                    .forEach(line ->
                            lines.add(StyledLine.of("      " + line, Style.BOLD).indented()));
        }
        return lines;
    }
}
