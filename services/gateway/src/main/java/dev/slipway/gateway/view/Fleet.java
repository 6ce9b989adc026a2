package dev.slipway.gateway.view;

import static java.util.Comparator.comparing;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.platform.kafka.Entry;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest of every public document, and the questions that the API asks of them. {@link Views} guards it. */
public final class Fleet {

    private final Shelf<Cluster> clusters = new Shelf<>();
    private final Shelf<Node> nodes = new Shelf<>();
    private final Shelf<Identity> identities = new Shelf<>();
    private final Shelf<Roster> rosters = new Shelf<>();
    private final Shelf<Rollout> rollouts = new Shelf<>();
    private final Shelf<RolloutNode> rolloutNodes = new Shelf<>();
    private final Shelf<PlanWatch> planWatches = new Shelf<>();
    private final Shelf<Token> tokens = new Shelf<>();
    private final Shelf<Hold> holds = new Shelf<>();
    private final Shelf<HeldLease> leases = new Shelf<>();
    private final Campaigns campaigns = new Campaigns();

    /** By the tombstone that would remove each. What is shown in their place is older. */
    private final Map<Entry.Tombstone, Entry.Later> unreadable = new LinkedHashMap<>();

    void put(Entry.Later record) {
        if (record.isOfKnownKind()) {
            unreadable.put(new Entry.Tombstone(record.topic(), record.key()), record);
        }
    }

    void put(Message message) {
        if (message instanceof Document document) {
            unreadable.remove(Entry.Tombstone.of(document));
        }
        switch (message) {
            case Cluster cluster -> clusters.put(cluster);
            case Node node -> nodes.put(node);
            case Identity identity -> identities.put(identity);
            case Roster roster -> rosters.put(roster);
            case Rollout rollout -> rollouts.put(rollout);
            case RolloutNode node -> rolloutNodes.put(node);
            case PlanWatch watch -> planWatches.put(watch);
            case Token token -> tokens.put(token);
            case Hold hold -> holds.put(hold);
            case HeldLease lease -> leases.put(lease);
            case Campaign campaign -> campaigns.put(campaign);
            case CampaignMember member -> campaigns.put(member);
            default -> {}
        }
    }

    /** Returns the document that was there. */
    Optional<Document> remove(Entry.Tombstone tombstone) {
        unreadable.remove(tombstone);
        String key = tombstone.key();
        return switch (tombstone.topic()) {
            case CLUSTERS -> clusters.remove(key);
            case NODES -> nodes.remove(key);
            case IDENTITIES -> identities.remove(key).or(() -> rosters.remove(key));
            case ROLLOUTS ->
                rollouts.remove(key).or(() -> rolloutNodes.remove(key)).or(() -> planWatches.remove(key));
            case TOKENS -> tokens.remove(key).or(() -> holds.remove(key));
            case LEASES -> leases.remove(key);
            case CAMPAIGNS -> campaigns.remove(key);
            default -> Optional.empty();
        };
    }

    /** A rollout comes after its parts, as it does on its topic. */
    Stream<Document> documents() {
        return Stream.concat(
                Stream.of(
                                clusters,
                                nodes,
                                identities,
                                rosters,
                                leases,
                                planWatches,
                                rolloutNodes,
                                tokens,
                                holds,
                                rollouts)
                        .<Document>flatMap(Shelf::all),
                campaigns.documents());
    }

    public Campaigns campaigns() {
        return campaigns;
    }

    public List<Cluster> clusters() {
        return clusters.all().sorted(comparing(Cluster::name)).toList();
    }

    public Optional<Cluster> clusterWithId(String id) {
        return clusters.get(id);
    }

    /** Names are checked against a view, so two clusters that were added at the same moment can share one. */
    public List<Cluster> clustersNamed(String name) {
        return clusters.all().filter(cluster -> cluster.name().equals(name)).toList();
    }

    public Cluster cluster(String nameOrId) {
        List<Cluster> found = clusters.get(nameOrId).map(List::of).orElseGet(() -> clustersNamed(nameOrId));
        if (found.isEmpty()) {
            throw new Refusal(Reason.of(
                            ReasonCode.CLUSTER_NOT_FOUND,
                            "no cluster has the name or id '" + Words.excerpt(nameOrId, 70) + "'")
                    .withRemedy("see the known ones with: slipway cluster list"));
        }
        if (found.size() > 1) {
            List<String> ids = found.stream().map(Cluster::id).toList();
            throw new Refusal(
                    Reason.of(ReasonCode.NAME_TAKEN, "the clusters " + Words.list(ids) + " share the name " + nameOrId)
                            .withRemedy("give one of them another name, addressing it by its id"));
        }
        return found.getFirst();
    }

    /** The cluster, once it has reached the revision and its nodes are those that it counts. */
    public Optional<Cluster> clusterAt(String id, long revision) {
        return clusters.get(id)
                .filter(cluster -> cluster.revision() >= revision)
                .filter(cluster -> nodes.under(id).mapToLong(Node::revision).sum()
                        == cluster.nodes().revisionSum());
    }

    public List<Node> nodesOf(Cluster cluster) {
        return nodes.under(cluster.id()).toList();
    }

    public Identities identitiesOf(Cluster cluster) {
        return new Identities(
                rosters.get(cluster.id()).orElse(null),
                identities.under(cluster.id()).toList());
    }

    public Optional<Identities> identitiesAt(Cluster cluster, long revision) {
        return rosters.get(cluster.id())
                .filter(roster -> roster.revision() >= revision)
                .map(roster -> identitiesOf(cluster));
    }

    /** Newest first. Those of a removed cluster stay. */
    public List<Rollout> rollouts() {
        return newestFirst(rollouts.all());
    }

    public List<Rollout> rolloutsOf(Cluster cluster) {
        return newestFirst(rollouts.under(cluster.id()));
    }

    /** Oldest first. */
    public List<Rollout> unfinishedIn(Cluster cluster) {
        return rolloutsOf(cluster).reversed().stream()
                .filter(rollout -> !rollout.state().isFinished())
                .toList();
    }

    public Rollout rollout(String id) {
        return rollouts.all()
                .filter(rollout -> rollout.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Reason.of(ReasonCode.ROLLOUT_NOT_FOUND, "no rollout has the id '" + Words.excerpt(id, 70) + "'")
                                .withRemedy("see the known ones with: slipway rollout list")));
    }

    public Optional<Rollout> rolloutAt(String clusterId, String id, long revision) {
        return rollouts.get(clusterId + "/" + id).filter(rollout -> rollout.revision() >= revision);
    }

    public RolloutDetail detailOf(Rollout rollout) {
        return new RolloutDetail(
                rollout,
                rolloutNodes.under(rollout.key()).sorted(RolloutNode.ORDER).toList(),
                tokensIn(rollout.clusterId())
                        .filter(token -> token.holder().equals(rollout.id()))
                        .toList());
    }

    /** Oldest first, which is the order in which they are served. */
    public List<Hold> holds() {
        return holds.all().sorted(Hold.IN_TURN).toList();
    }

    public List<Hold> holdsOf(Cluster cluster) {
        return holds.under(cluster.id()).sorted(Hold.IN_TURN).toList();
    }

    public Optional<Node> nodeNamed(String clusterId, String name) {
        return nodes.get(clusterId + "/" + name);
    }

    public Optional<Hold> holdWithId(String clusterId, String id) {
        return holds.get(clusterId + "/" + id);
    }

    public Hold hold(String id) {
        return holds.all()
                .filter(hold -> hold.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Reason.of(ReasonCode.HOLD_NOT_FOUND, "no hold has the id '" + Words.excerpt(id, 70) + "'")
                                .withRemedy("see the known ones with: slipway node holds")));
    }

    public List<Token> tokensOn(String clusterId, String node) {
        return tokensIn(clusterId).filter(token -> token.node().equals(node)).toList();
    }

    /** The cluster to look for in the history. Empty for one that is not in the inventory: it may have been. */
    public Optional<String> knownClusterId(@Nullable String nameOrId, @Nullable String rolloutId) {
        if (nameOrId == null) {
            return rollouts.all()
                    .filter(rollout -> rollout.id().equals(rolloutId))
                    .map(Rollout::clusterId)
                    .findFirst();
        }
        boolean known =
                clusters.get(nameOrId).isPresent() || !clustersNamed(nameOrId).isEmpty();
        return known ? Optional.of(cluster(nameOrId).id()) : Optional.empty();
    }

    /** Either may be left out. */
    public Scope scopeOf(@Nullable String nameOrId, @Nullable String rolloutId) {
        String clusterId = nameOrId == null ? null : cluster(nameOrId).id();
        if (rolloutId == null) {
            return new Scope(clusterId, null);
        }
        Rollout rollout = rollout(rolloutId);
        if (clusterId != null && !clusterId.equals(rollout.clusterId())) {
            throw new Refusal(Reason.of(
                    ReasonCode.ROLLOUT_NOT_FOUND,
                    "rollout " + rolloutId + " belongs to " + rollout.clusterName() + ", not " + nameOrId));
        }
        return new Scope(rollout.clusterId(), rolloutId);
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
                .flatMap(rollout -> rolloutNodes.under(rollout.key()))
                .filter(node -> node.state() == RolloutNode.State.FAILED)
                .toList();
        List<Node> unavailable = nodes.under(cluster.id())
                .filter(node -> (node.cordoned() || !node.isHealthy()) && !accountedFor.contains(node.name()))
                .toList();
        HeldLease lease = leases.get(cluster.id())
                .filter(taken -> now.isBefore(taken.expiresAt()))
                .orElse(null);
        Reason outdated = unreadable.values().stream()
                .filter(record -> record.clusterId().equals(cluster.id()))
                .findFirst()
                .map(Entry.Later::reason)
                .orElse(null);
        PlanWatch plans = planWatches.get(cluster.id()).orElse(null);
        return new ClusterStatus(
                cluster,
                new Holdups(cluster, unfinished, failed, held, open, plans, outdated).at(now),
                unfinished,
                failed,
                held.stream().filter(hold -> !hold.state().isFinished()).toList(),
                open,
                unavailable,
                lease,
                plans,
                outdated);
    }

    private Stream<Token> tokensIn(String clusterId) {
        return tokens.under(clusterId)
                .sorted(Comparator.comparingLong(Token::sequence).thenComparing(Token::node));
    }

    private static List<Rollout> newestFirst(Stream<Rollout> some) {
        return some.sorted(comparing(Rollout::createdAt).reversed()).toList();
    }
}
