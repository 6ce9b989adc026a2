package dev.slipway.cli.view;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders the clusters of the inventory. */
public final class ClusterView {

    private ClusterView() {}

    public static List<StyledLine> list(List<Cluster> clusters) {
        if (clusters.isEmpty()) {
            return List.of(StyledLine.of("No clusters."));
        }
        Table table = new Table("NAME", "READY", "VERSIONS", "LABELS", "CONNECTION");
        for (Cluster cluster : clusters) {
            NodeSummary nodes = cluster.nodes();
            table.row(
                    cluster.name(),
                    StyledLine.of(
                            nodes.ready() + "/" + nodes.total() + lastKnown(cluster),
                            nodes.ready() < nodes.total() || cluster.problem() != null ? Style.WARNING : Style.PLAIN),
                    versions(nodes) + lastKnown(cluster),
                    labels(cluster),
                    connection(cluster));
        }
        return table.lines();
    }

    public static List<StyledLine> show(Cluster cluster, List<Node> nodes, Instant now) {
        Table facts = new Table();
        facts.row(StyledLine.of("Cluster", Style.DIM), StyledLine.of(cluster.name(), Style.BOLD));
        facts.row(StyledLine.of("Id", Style.DIM), cluster.id());
        facts.row(StyledLine.of("Server", Style.DIM), cluster.server());
        facts.row(StyledLine.of("Connection", Style.DIM), connection(cluster));
        facts.row(StyledLine.of("Labels", Style.DIM), labels(cluster));
        policy(facts, cluster.policy(), now);
        Table table = new Table("NODE", "ROLES", "ZONE", "VERSION", "STATE");
        for (Node node : nodes) {
            table.row(
                    node.name(),
                    CliText.roles(node.roles()),
                    CliText.orNone(node.zone()),
                    node.kubeletVersion(),
                    state(node).plus(lastKnown(cluster), Style.WARNING));
        }
        return Stream.of(facts.lines(), List.of(StyledLine.EMPTY), table.lines())
                .flatMap(List::stream)
                .toList();
    }

    private static void policy(Table facts, Policy policy, Instant now) {
        Concurrency limit = policy.maxWorkersOut();
        facts.row(StyledLine.of("Max workers out", Style.DIM), limit == null ? "as each rollout asks" : limit);
        Optional.ofNullable(policy.runPlansIn())
                .ifPresent(namespace -> facts.row(StyledLine.of("Runs Plans in", Style.DIM), namespace));
        Optional.ofNullable(policy.timeZone())
                .ifPresent(zone -> facts.row(StyledLine.of("Time zone", Style.DIM), zone));
        Optional.ofNullable(policy.registry()).ifPresent(host -> facts.row(StyledLine.of("Registry", Style.DIM), host));
        policy.pullSecrets().forEach(secret -> facts.row(StyledLine.of("Pull secret", Style.DIM), secret));
        policy.drainRules().forEach(rule -> facts.row(StyledLine.of("Drain rule", Style.DIM), rule.summary()));
        policy.waivers()
                .forEach(waiver -> facts.row(
                        StyledLine.of("Waiver", Style.DIM), waiver.check().wireName() + " (" + waiver.reason() + ")"));
        Optional.ofNullable(policy.alerts()).ifPresent(gate -> facts.row(StyledLine.of("Alert gate", Style.DIM), gate));
        policy.windows().forEach(window -> facts.row(StyledLine.of("Window", Style.DIM), window));
        policy.freezes()
                .forEach(freeze -> facts.row(
                        StyledLine.of("Freeze", Style.DIM),
                        freeze + (freeze.reason() == null ? "" : " (" + freeze.reason() + ")")));
        policy.closureAt(now)
                .ifPresent(closure -> facts.row(
                        StyledLine.of("Closed", Style.DIM),
                        StyledLine.of(CliText.withLocalTime(closure.reason().message()), Style.WARNING)));
    }

    /** Returns a phrase such as {@code 8 nodes on v1.33.5+rke2r1}. */
    public static String summary(Cluster cluster) {
        return MessageText.count(cluster.nodes().total(), "node") + " on " + versions(cluster.nodes())
                + lastKnown(cluster);
    }

    static String lastKnown(Cluster cluster) {
        return cluster.problem() == null ? "" : CliText.LAST_KNOWN;
    }

    static StyledLine state(Node node) {
        String health = node.healthProblem()
                .map(problem -> problem.replaceFirst("^is ", ""))
                .orElse("Ready");
        return StyledLine.of(
                health + (node.cordoned() ? ", cordoned" : ""),
                node.isHealthy() && !node.cordoned() ? Style.PLAIN : Style.WARNING);
    }

    private static String versions(NodeSummary nodes) {
        if (nodes.versions().size() < 2) {
            return nodes.versions().keySet().stream().findFirst().orElse(CliText.NONE);
        }
        return MessageText.list(nodes.versions().entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Version.TEXT_ORDER))
                .map(version -> version.getKey() + " (" + version.getValue() + ")")
                .toList());
    }

    private static String labels(Cluster cluster) {
        return cluster.labels().isEmpty()
                ? CliText.NONE
                : new TreeMap<>(cluster.labels())
                        .entrySet().stream()
                                .map(label -> label.getKey() + "=" + label.getValue())
                                .collect(Collectors.joining(","));
    }

    private static StyledLine connection(Cluster cluster) {
        return cluster.problem() == null
                ? StyledLine.of("ok", Style.GOOD)
                : StyledLine.of(CliText.message(cluster.problem()), Style.BAD);
    }
}
