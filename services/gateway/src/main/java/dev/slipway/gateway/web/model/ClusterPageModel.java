package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.schedule.Schedule;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The page of one cluster: its blockers, its node budget and its nodes.
 *
 * @param closure why the cluster's policy allows no node to start now
 * @param rollouts the most recent rollouts
 */
public record ClusterPageModel(
        ClusterRow row,
        ClusterStatus status,
        List<Callout> callouts,
        List<BudgetUsage> budget,
        @Nullable Reason closure,
        Pagination<Tile> nodes,
        List<Callout> identityFindings,
        @Nullable Roster roster,
        List<Rollout> rollouts)
        implements PageModel {

    private static final int ROLLOUTS_SHOWN = 5;

    /** A node, under the heading of its role and zone. */
    public record Tile(Node node, String group, Badge badge) {}

    public static ClusterPageModel of(
            ClusterStatus status,
            List<Node> nodes,
            Identities identities,
            NodeBudgetUsage budget,
            List<Rollout> rollouts,
            int page,
            Instant now) {
        List<Node> ordered = nodes.stream()
                .sorted(Comparator.comparing((Node node) -> !node.isServer())
                        .thenComparing(ClusterPageModel::groupOf)
                        .thenComparing(Node::name))
                .toList();
        Roster roster = identities.roster();
        return new ClusterPageModel(
                ClusterRow.of(status, identities),
                status,
                Stream.of(
                                status.stuck().stream().map(blocker -> calloutOf(Callout.STUCK, blocker)),
                                status.blockedDrains().stream().map(drain -> calloutOf(Callout.WAITING, drain)),
                                status.findings().stream().map(finding -> calloutOf(finding, status.cluster())))
                        .flatMap(Function.identity())
                        .toList(),
                BudgetUsage.of(status.cluster(), budget),
                status.cluster()
                        .policy()
                        .closureAt(now)
                        .map(Schedule.Closure::reason)
                        .orElse(null),
                Pagination.of(ordered, page, Link.cluster(status.cluster().id()))
                        .map(node -> new Tile(node, groupOf(node), badgeOf(node, status))),
                Stream.concat(
                                Optional.ofNullable(roster).stream().flatMap(whole -> whole.findings().stream()),
                                identities.items().stream().flatMap(identity -> identity.findings().stream()))
                        .limit(Pagination.SIZE)
                        .map(finding -> Callout.of(
                                Badge.of(finding),
                                finding,
                                null,
                                ActionButton.of(
                                        SuggestedCommand.actionsIn(finding).toList())))
                        .toList(),
                roster,
                rollouts.stream().limit(ROLLOUTS_SHOWN).toList());
    }

    @Override
    public String title() {
        return row.cluster().name();
    }

    @Override
    public MenuSection section() {
        return MenuSection.FLEET;
    }

    public Map<String, List<Tile>> groups() {
        return nodes.items().stream()
                .collect(Collectors.groupingBy(Tile::group, LinkedHashMap::new, Collectors.toList()));
    }

    /** Has a button for each command that {@code slipway status} shows for the blocker. */
    private static Callout calloutOf(Badge badge, Blocker blocker) {
        Stream<NextAction> best =
                Optional.ofNullable(blocker.command())
                        .flatMap(words -> SuggestedCommand.parse(words).asAction(null))
                        .stream();
        // The rest of a rollout's actions are on its own page.
        Stream<NextAction> advised = blocker.rolloutId() == null
                ? SuggestedCommand.actionsIn(blocker.reason())
                        .filter(action -> action.control().isEmpty())
                : Stream.empty();
        return new Callout(
                badge,
                blocker.node(),
                blocker.reason(),
                blocker.since(),
                List.of(),
                ActionButton.of(Stream.concat(best, advised).toList()),
                blocker.rolloutId());
    }

    private static Callout calloutOf(Reason finding, Cluster cluster) {
        return Callout.of(
                Badge.of(finding),
                finding,
                null,
                finding.code() == ReasonCode.CLUSTER_PINNED
                        ? List.of(
                                RuleDialogs.unpin(cluster.id(), cluster.name()).opener())
                        : List.of());
    }

    private static String groupOf(Node node) {
        return (node.isServer() ? "Servers" : "Workers") + (node.zone() == null ? "" : " in " + node.zone());
    }

    private static Badge badgeOf(Node node, ClusterStatus status) {
        Badge ready = status.cluster().problem() == null
                ? new Badge("Ready", Badge.Tone.GOOD)
                : new Badge("Was Ready", Badge.Tone.QUIET);
        return status.tokens().stream()
                .filter(token -> token.node().equals(node.name()))
                .findFirst()
                .map(Badge::of)
                .or(() -> node.healthProblem()
                        .map(problem -> new Badge(node.ready() ? "No etcd vote" : "Not Ready", Badge.Tone.BAD)))
                .orElse(node.cordoned() ? new Badge("Cordoned", Badge.Tone.WARNING) : ready);
    }
}
