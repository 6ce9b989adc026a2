package dev.slipway.gateway.readmodel;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.policy.ChannelHistory;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds the latest version of every public state record, with indexes so that queries need no scans. The lock of {@link
 * FleetReadModel} guards it.
 */
final class FleetStore {
    final RecordIndex<Cluster> clusters = new RecordIndex<>();
    final RecordIndex<Node> nodes = new RecordIndex<>();
    final RecordIndex<Identity> identities = new RecordIndex<>();
    final RecordIndex<Roster> rosters = new RecordIndex<>();
    final RecordIndex<Rollout> rollouts = new RecordIndex<>();
    final RecordIndex<RolloutNode> rolloutNodes = new RecordIndex<>();
    final RecordIndex<HostCheck> hosts = new RecordIndex<>();
    final RecordIndex<PlanWatch> planWatches = new RecordIndex<>();
    final RecordIndex<NodeBudgetUsage> budgets = new RecordIndex<>();
    final RecordIndex<Token> tokens = new RecordIndex<>();
    final RecordIndex<Hold> holds = new RecordIndex<>();
    final RecordIndex<HeldLease> leases = new RecordIndex<>();
    final RecordIndex<Campaign> campaigns = new RecordIndex<>();
    final RecordIndex<CampaignMember> members = new RecordIndex<>();
    final RecordIndex<FleetFreeze> freezes = new RecordIndex<>();
    final RecordIndex<DeniedVersion> deniedVersions = new RecordIndex<>();
    final RecordIndex<FleetSettings> settings = new RecordIndex<>();
    final RecordIndex<Slot> slots = new RecordIndex<>();
    final RecordIndex<SlotClaim> claims = new RecordIndex<>();
    final RecordIndex<UpgradePolicy> policies = new RecordIndex<>();
    final RecordIndex<PolicyCluster> policyClusters = new RecordIndex<>();
    final RecordIndex<ChannelHistory> channels = new RecordIndex<>();

    final SortedIndex<Cluster> clustersInOrder = clusters.sortedBy(SortOrder.CLUSTERS);
    final SortedIndex<Node> nodesInOrder = nodes.sortedBy(SortOrder.NODES);
    final SortedIndex<Rollout> rolloutsInOrder = rollouts.sortedBy(SortOrder.ROLLOUTS);
    final SortedIndex<Hold> holdsInOrder = holds.sortedBy(SortOrder.HOLDS);
    final SortedIndex<Campaign> campaignsInOrder = campaigns.sortedBy(SortOrder.CAMPAIGNS);

    final SortedIndex<Rollout> rolloutsById = rollouts.sortedBy(SortOrder.by("ids", Rollout::id));
    final SortedIndex<Hold> holdsById = holds.sortedBy(SortOrder.by("ids", Hold::id));
    final SortedIndex<FleetFreeze> freezesById = freezes.sortedBy(SortOrder.by("ids", FleetFreeze::id));
    final SortedIndex<UpgradePolicy> policiesByName = policies.sortedBy(SortOrder.by("names", UpgradePolicy::name));
    final SortedIndex<PolicyCluster> policyClustersById =
            policyClusters.sortedBy(SortOrder.by("ids", PolicyCluster::clusterId));
    final SortedIndex<PolicyCluster> policyClustersByPolicy =
            policyClusters.sortedBy(SortOrder.by("policies", each -> requireNonNullElse(each.policy(), "")));

    // The subsets that a cluster's status is built from. They are empty in an idle, healthy fleet.
    final RecordIndex<Rollout> unfinishedRollouts =
            rollouts.subset(rollout -> !rollout.state().isFinished());
    final RecordIndex<RolloutNode> failedNodes = rolloutNodes.subset(node -> node.state() == RolloutNode.State.FAILED);
    final RecordIndex<Node> unavailableNodes = nodes.subset(node -> node.cordoned() || !node.isHealthy());
    final RecordIndex<FleetFreeze> unliftedFreezes = freezes.subset(freeze -> freeze.lifted() == null);
    final RecordIndex<Identity> identitiesWithFindings =
            identities.subset(identity -> !identity.findings().isEmpty());

    /** Returns, for a cluster id, the faults in Slipway itself that stop work on the cluster. */
    Function<String, List<Wait>> stalls = clusterId -> List.of();

    BooleanSupplier restoreUnconfirmed = () -> false;

    /**
     * The unreadable records, by cluster or campaign id and then by the tombstone that would remove each. Queries
     * return an older version in their place.
     */
    private final Map<String, Map<DecodedRecord.Tombstone, DecodedRecord.Blocking>> unreadable = new HashMap<>();

    void put(DecodedRecord.Blocking record) {
        if (record.isOfKnownKind()) {
            unreadable
                    .computeIfAbsent(record.clusterId(), owner -> new LinkedHashMap<>())
                    .put(new DecodedRecord.Tombstone(record.topic(), record.key()), record);
        }
    }

    void put(Message message) {
        if (message instanceof StateRecord record) {
            forgetUnreadable(DecodedRecord.Tombstone.of(record));
        }
        switch (message) {
            case Cluster cluster -> clusters.put(cluster);
            case Node node -> nodes.put(node);
            case Identity identity -> identities.put(identity);
            case Roster roster -> rosters.put(roster);
            case Rollout rollout -> rollouts.put(rollout);
            case RolloutNode node -> rolloutNodes.put(node);
            case HostCheck check -> hosts.put(check);
            case PlanWatch watch -> planWatches.put(watch);
            case NodeBudgetUsage usage -> budgets.put(usage);
            case Token token -> tokens.put(token);
            case Hold hold -> holds.put(hold);
            case HeldLease lease -> leases.put(lease);
            case Campaign campaign -> campaigns.put(campaign);
            case CampaignMember member -> members.put(member);
            case FleetFreeze freeze -> freezes.put(freeze);
            case DeniedVersion denied -> deniedVersions.put(denied);
            case FleetSettings given -> settings.put(given);
            case Slot slot -> slots.put(slot);
            case SlotClaim claim -> claims.put(claim);
            case UpgradePolicy policy -> policies.put(policy);
            case PolicyCluster standing -> policyClusters.put(standing);
            case ChannelHistory channel -> channels.put(channel);
            default -> {}
        }
    }

    /** Returns the state record that was removed. */
    Optional<StateRecord> remove(DecodedRecord.Tombstone tombstone) {
        forgetUnreadable(tombstone);
        String key = tombstone.key();
        return switch (tombstone.topic()) {
            case CLUSTERS -> clusters.remove(key);
            case NODES -> nodes.remove(key);
            case IDENTITIES -> identities.remove(key).or(() -> rosters.remove(key));
            case ROLLOUTS ->
                rollouts.remove(key)
                        .or(() -> rolloutNodes.remove(key))
                        .or(() -> hosts.remove(key))
                        .or(() -> planWatches.remove(key))
                        .or(() -> budgets.remove(key));
            case TOKENS -> tokens.remove(key).or(() -> holds.remove(key));
            case LEASES -> leases.remove(key);
            case CAMPAIGNS -> campaigns.remove(key).or(() -> members.remove(key));
            case FLEET ->
                Stream.concat(Stream.of(claims), sharedIndexes())
                        .flatMap(index -> index.remove(key).stream())
                        .findFirst();
            default -> Optional.empty();
        };
    }

    /** Returns why a record of any cluster or campaign is unreadable. */
    Optional<Reason> anyOutdated() {
        return unreadable.keySet().stream().findFirst().flatMap(this::outdated);
    }

    Optional<Reason> outdated(String clusterId) {
        return unreadable.getOrDefault(clusterId, Map.of()).values().stream()
                .findFirst()
                .map(DecodedRecord.Blocking::reason);
    }

    Stream<StateRecord> records() {
        return Stream.concat(childrenFirst(), sharedIndexes()).flatMap(RecordIndex::all);
    }

    /** Returns the records of the rules and the policies, which no single cluster or campaign owns. */
    Stream<StateRecord> sharedRecords() {
        return sharedIndexes().flatMap(RecordIndex::all);
    }

    private Stream<RecordIndex<?>> sharedIndexes() {
        return Stream.of(settings, freezes, deniedVersions, slots, channels, policyClusters, policies);
    }

    /** Returns the records of one cluster or campaign. */
    Stream<StateRecord> recordsOf(String owner) {
        return childrenFirst().flatMap(index -> Stream.concat(index.get(owner).stream(), index.under(owner)));
    }

    /** A rollout or a campaign comes after its child records, as it does on its topic. */
    private Stream<RecordIndex<?>> childrenFirst() {
        return Stream.of(
                clusters,
                nodes,
                identities,
                rosters,
                hosts,
                leases,
                claims,
                planWatches,
                budgets,
                rolloutNodes,
                tokens,
                holds,
                rollouts,
                members,
                campaigns);
    }

    private void forgetUnreadable(DecodedRecord.Tombstone tombstone) {
        unreadable.computeIfPresent(tombstone.clusterId(), (owner, records) -> {
            records.remove(tombstone);
            return records.isEmpty() ? null : records;
        });
    }
}
