package dev.slipway.gateway.readmodel;

import static java.util.Comparator.comparing;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.RestoreReview;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.report.ClusterVersions;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Queries the public state records on behalf of one caller. A cluster that the caller's selector excludes appears not
 * to exist, and neither does anything that belongs to it.
 */
public final class FleetQueries {
    private final FleetStore store;
    private final Selector clusterSelector;

    FleetQueries(FleetStore store, Selector clusterSelector) {
        this.store = store;
        this.clusterSelector = clusterSelector;
    }

    /** Returns why a record is unreadable, if any is. Such a record is missing from every list here. */
    public Optional<Reason> unreadable() {
        return store.anyOutdated();
    }

    boolean isLimited() {
        return !clusterSelector.requirements().isEmpty();
    }

    /** Whether the selector has every term of the caller's, as that of a campaign which the caller started does. */
    boolean reachesAllOf(Selector selector) {
        return selector.requirements().containsAll(clusterSelector.requirements());
    }

    /** A removed cluster has no labels, so only callers without a selector may see its remaining records. */
    boolean isClusterVisible(String clusterId) {
        return !isLimited() || clusterWithId(clusterId).isPresent();
    }

    /**
     * Returns a test for the events that the caller may see, by the clusters' current labels. It may be used without
     * the read model's lock.
     */
    public Predicate<Event> visibleEvents() {
        return new VisibilityFilter(store, this)::isVisible;
    }

    public RuleQueries rules() {
        return new RuleQueries(store, this);
    }

    public PolicyQueries policies() {
        return new PolicyQueries(store, this);
    }

    /** Returns the cluster's line in the version report. */
    public ClusterVersions versionsOf(Cluster cluster, Instant now) {
        return new ClusterFindings(store, this, cluster, now).versions();
    }

    public CampaignQueries campaigns() {
        return new CampaignQueries(store, this);
    }

    /** Returns the clusters, sorted by name. */
    public List<Cluster> clusters() {
        return clustersAfter("").toList();
    }

    /** Returns the clusters after a sort key of {@link SortOrder#CLUSTERS}. */
    public Stream<Cluster> clustersAfter(String sortKey) {
        return store.clustersInOrder.after(sortKey).filter(this::isVisible);
    }

    public Optional<Cluster> clusterWithId(String id) {
        return store.clusters.get(id).filter(this::isVisible);
    }

    /**
     * Two clusters that were added at the same moment can share a name, because names are checked against the read
     * model.
     */
    public List<Cluster> clustersNamed(String name) {
        return store.clustersInOrder.at(name).filter(this::isVisible).toList();
    }

    public Cluster cluster(String nameOrId) {
        List<Cluster> found = clusterWithId(nameOrId).map(List::of).orElseGet(() -> clustersNamed(nameOrId));
        if (found.isEmpty()) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.CLUSTER_NOT_FOUND,
                            "no cluster has the name or id '" + MessageText.excerpt(nameOrId, 70) + "'")
                    .withRemedy("see the known ones with: slipway cluster list"));
        }
        if (found.size() > 1) {
            List<String> ids = found.stream().map(Cluster::id).toList();
            throw new ApiRefusal(Reason.of(
                            ReasonCode.NAME_TAKEN,
                            "the clusters " + MessageText.list(ids) + " share the name " + nameOrId)
                    .withRemedy("give one of them another name, addressing it by its id"));
        }
        return found.getFirst();
    }

    /** Returns the cluster once it has reached the revision and its node records match its node summary. */
    public Optional<Cluster> clusterAt(String id, long revision) {
        return clusterWithId(id)
                .filter(cluster -> cluster.revision() >= revision)
                .filter(cluster ->
                        store.nodes.under(id).mapToLong(Node::revision).sum()
                                == cluster.nodes().revisionSum());
    }

    public List<Node> nodesOf(Cluster cluster) {
        return store.nodes.under(cluster.id()).toList();
    }

    /** Returns the nodes after a sort key of {@link SortOrder#NODES}, omitting those whose cluster is not visible. */
    public Stream<Node> nodesAfter(String sortKey) {
        return store.nodesInOrder
                .after(sortKey)
                .filter(node -> clusterWithId(node.clusterId()).isPresent());
    }

    /** Leaves out the check of an earlier Node with the same name. */
    public List<HostCheck> hostsOf(Cluster cluster) {
        return store.hosts
                .under(cluster.id())
                .filter(check -> nodeNamed(cluster.id(), check.node())
                        .filter(node -> node.uid().equals(check.nodeUid()))
                        .isPresent())
                .toList();
    }

    public Identities identitiesOf(Cluster cluster) {
        return new Identities(
                store.rosters.get(cluster.id()).orElse(null),
                store.identities.under(cluster.id()).toList());
    }

    public Optional<Identities> identitiesAt(Cluster cluster, long revision) {
        return store.rosters
                .get(cluster.id())
                .filter(roster -> roster.revision() >= revision)
                .map(roster -> identitiesOf(cluster));
    }

    /** Returns the rollouts, newest first, including those of removed clusters. */
    public List<Rollout> rollouts() {
        return rolloutsAfter("").toList();
    }

    /** Returns the rollouts after a sort key of {@link SortOrder#ROLLOUTS}. */
    public Stream<Rollout> rolloutsAfter(String sortKey) {
        return store.rolloutsInOrder.after(sortKey).filter(rollout -> isClusterVisible(rollout.clusterId()));
    }

    public List<Rollout> rolloutsOf(Cluster cluster) {
        return SortOrder.ROLLOUTS.after("", store.rollouts.under(cluster.id())).toList();
    }

    /** Returns the cluster's unfinished rollouts, oldest first. */
    public List<Rollout> unfinishedIn(Cluster cluster) {
        return store.unfinishedRollouts
                .under(cluster.id())
                .sorted(comparing(Rollout::createdAt))
                .toList();
    }

    public Rollout rollout(String id) {
        return rolloutWithId(id)
                .orElseThrow(() -> new ApiRefusal(Reason.of(
                                ReasonCode.ROLLOUT_NOT_FOUND,
                                "no rollout has the id '" + MessageText.excerpt(id, 70) + "'")
                        .withRemedy("see the known ones with: slipway rollout list")));
    }

    public Optional<Rollout> rolloutAt(String clusterId, String id, long revision) {
        return store.rollouts
                .get(clusterId + "/" + id)
                .filter(rollout -> rollout.revision() >= revision && isClusterVisible(clusterId));
    }

    public RolloutDetail detailOf(Rollout rollout) {
        return new RolloutDetail(
                rollout,
                store.rolloutNodes
                        .under(rollout.key())
                        .sorted(RolloutNode.ORDER)
                        .toList(),
                tokensIn(rollout.clusterId())
                        .filter(token -> token.holder().equals(rollout.id()))
                        .toList());
    }

    /** Returns the holds, oldest first, which is the order in which they are granted. */
    public List<Hold> holds() {
        return holdsAfter("").toList();
    }

    /** Returns the holds after a sort key of {@link SortOrder#HOLDS}. */
    public Stream<Hold> holdsAfter(String sortKey) {
        return store.holdsInOrder.after(sortKey).filter(hold -> isClusterVisible(hold.clusterId()));
    }

    public List<Hold> holdsOf(Cluster cluster) {
        return store.holds.under(cluster.id()).sorted(Hold.QUEUE_ORDER).toList();
    }

    public Optional<Node> nodeNamed(String clusterId, String name) {
        return store.nodes.get(clusterId + "/" + name).filter(node -> isClusterVisible(clusterId));
    }

    public Optional<Hold> holdWithId(String clusterId, String id) {
        return store.holds.get(clusterId + "/" + id).filter(hold -> isClusterVisible(clusterId));
    }

    public Hold hold(String id) {
        return store.holdsById
                .at(id)
                .filter(hold -> isClusterVisible(hold.clusterId()))
                .findFirst()
                .orElseThrow(() -> new ApiRefusal(
                        Reason.of(ReasonCode.HOLD_NOT_FOUND, "no hold has the id '" + MessageText.excerpt(id, 70) + "'")
                                .withRemedy("see the known ones with: slipway node holds")));
    }

    public List<Token> tokensOn(String clusterId, String node) {
        return tokensIn(clusterId)
                .filter(token -> token.node().equals(node) && isClusterVisible(clusterId))
                .toList();
    }

    /**
     * Returns the cluster id for a history search. An unknown cluster gives empty instead of an error, because it may
     * have been removed.
     */
    public Optional<String> knownClusterId(@Nullable String nameOrId, @Nullable String rolloutId) {
        if (nameOrId == null) {
            return Optional.ofNullable(rolloutId).flatMap(this::rolloutWithId).map(Rollout::clusterId);
        }
        boolean known =
                clusterWithId(nameOrId).isPresent() || !clustersNamed(nameOrId).isEmpty();
        return known ? Optional.of(cluster(nameOrId).id()) : Optional.empty();
    }

    /** Returns the scope for a cluster, a rollout, both or neither. */
    public SubscriptionScope scopeOf(@Nullable String nameOrId, @Nullable String rolloutId) {
        String clusterId = nameOrId == null ? null : cluster(nameOrId).id();
        if (rolloutId == null) {
            return new SubscriptionScope(clusterId, null);
        }
        Rollout rollout = rollout(rolloutId);
        if (clusterId != null && !clusterId.equals(rollout.clusterId())) {
            throw new ApiRefusal(Reason.of(
                    ReasonCode.ROLLOUT_NOT_FOUND,
                    "rollout " + rolloutId + " belongs to " + rollout.clusterName() + ", not " + nameOrId));
        }
        return new SubscriptionScope(rollout.clusterId(), rolloutId);
    }

    public ClusterStatus statusOf(Cluster cluster, Instant now) {
        List<Rollout> unfinished = unfinishedIn(cluster);
        List<Token> open = tokensIn(cluster.id()).toList();
        List<Hold> held = holdsOf(cluster);
        Set<String> accountedFor = Stream.concat(
                        open.stream().map(Token::node),
                        held.stream()
                                .filter(hold -> hold.state() == Hold.State.HELD)
                                .map(Hold::node))
                .collect(Collectors.toSet());
        List<RolloutNode> failed = unfinished.stream()
                .flatMap(rollout -> store.failedNodes.under(rollout.key()))
                .toList();
        List<Node> unavailable = store.unavailableNodes
                .under(cluster.id())
                .filter(node -> !accountedFor.contains(node.name()))
                .toList();
        HeldLease lease = store.leases
                .get(cluster.id())
                .filter(taken -> now.isBefore(taken.expiresAt()))
                .orElse(null);
        Reason outdated = store.outdated(cluster.id()).orElse(null);
        PlanWatch plans = store.planWatches.get(cluster.id()).orElse(null);
        Blockers blockers = new Blockers(cluster, unfinished, failed, held, open, plans, outdated);
        List<Blocker> stuck = new ArrayList<>(blockers.at(now));
        if (store.restoreUnconfirmed.getAsBoolean()) {
            // The remedy for a standby wait is to resume, which is refused until the restore is confirmed.
            stuck.removeIf(blocker -> blocker.reason().code() == ReasonCode.STANDBY);
            stuck.addFirst(new Blocker(null, null, null, null, RestoreReview.UNCONFIRMED, null));
        }
        store.stalls
                .apply(cluster.id())
                .forEach(stall -> stuck.addFirst(new Blocker(null, null, null, stall.since(), stall.reason(), null)));
        return new ClusterStatus(
                cluster,
                stuck,
                unfinished,
                failed,
                held.stream().filter(hold -> !hold.state().isFinished()).toList(),
                open,
                unavailable,
                lease,
                plans,
                outdated,
                blockers.blockedDrainsAt(now),
                new ClusterFindings(store, this, cluster, now).forStatus());
    }

    public NodeBudgetUsage budgetUsageOf(Cluster cluster) {
        return store.budgets.under(cluster.id()).findFirst().orElseGet(() -> NodeBudgetUsage.unused(cluster));
    }

    private Stream<Token> tokensIn(String clusterId) {
        return store.tokens
                .under(clusterId)
                .sorted(Comparator.comparingLong(Token::sequence).thenComparing(Token::node));
    }

    private Optional<Rollout> rolloutWithId(String id) {
        return store.rolloutsById
                .at(id)
                .filter(rollout -> isClusterVisible(rollout.clusterId()))
                .findFirst();
    }

    private boolean isVisible(Cluster cluster) {
        return clusterSelector.matches(cluster.labels());
    }
}
