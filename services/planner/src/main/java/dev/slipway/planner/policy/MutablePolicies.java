package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNullElseGet;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.PolicyClusterBuilder;
import dev.slipway.contracts.policy.UpgradePolicy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The working copy of a {@link PolicyState} for one decision. */
final class MutablePolicies {
    private final PolicyInput input;
    private final Map<String, UpgradePolicy> policies = new TreeMap<>();
    private final Map<String, PolicyCluster> clusters = new TreeMap<>();
    private final List<Message> messages = new ArrayList<>();
    private final Map<String, Set<Version>> hops = new HashMap<>();
    private @Nullable Instant requeueAt;

    MutablePolicies(PolicyState stored, PolicyInput input) {
        this.input = input;
        stored.policies().forEach(this::put);
        stored.clusters().forEach(this::put);
    }

    PolicyInput input() {
        return input;
    }

    Instant now() {
        return input.now();
    }

    List<UpgradePolicy> policies() {
        return List.copyOf(policies.values());
    }

    Optional<UpgradePolicy> policy(String name) {
        return Optional.ofNullable(policies.get(name));
    }

    void put(UpgradePolicy policy) {
        policies.put(policy.name(), policy);
    }

    void remove(UpgradePolicy policy) {
        policies.remove(policy.name());
    }

    List<UpgradePolicy> policiesSelecting(Cluster cluster) {
        return policies.values().stream()
                .filter(policy -> policy.spec().campaign().selects(cluster))
                .toList();
    }

    /** Returns the intermediate releases that this decision has chosen for the policy's clusters, to read or to add to. */
    Set<Version> hopsOf(UpgradePolicy policy) {
        return hops.computeIfAbsent(policy.name(), unused -> new LinkedHashSet<>());
    }

    List<PolicyCluster> clusters() {
        return List.copyOf(clusters.values());
    }

    List<PolicyCluster> clustersOf(String policy) {
        return clusters.values().stream()
                .filter(known -> policy.equals(known.policy()))
                .toList();
    }

    /** Returns the cluster's record, which is blank if it has none yet. */
    PolicyCluster recordOf(Cluster cluster) {
        return requireNonNullElseGet(clusters.get(cluster.id()), () -> PolicyCluster.blank(cluster));
    }

    void put(PolicyCluster known) {
        clusters.put(known.clusterId(), known);
    }

    /** A pin outlasts the cluster's policy and its place in the inventory, so that neither can come back and undo a revert. */
    void removeUnlessPinned(PolicyCluster known) {
        if (known.pin() == null) {
            clusters.remove(known.clusterId());
        } else {
            put(PolicyClusterBuilder.builder(known)
                    .policy(null)
                    .state(PolicyCluster.State.PINNED)
                    .target(null)
                    .note(known.pin().reason())
                    .build());
        }
    }

    void pin(Cluster cluster, Reason cause, Requester by) {
        Reason reason = new Reason(
                ReasonCode.CLUSTER_PINNED,
                cause.message(),
                cause.objects(),
                "check the cluster, then run `slipway policy unpin --cluster " + cluster.name() + "`");
        put(PolicyClusterBuilder.builder(recordOf(cluster))
                .pin(new Wait(reason, now()))
                .build());
        emit(new Event.ClusterPinned(
                EventContext.cluster(now(), cluster.id(), cluster.name(), by),
                cluster.name() + " is pinned: " + reason.message(),
                reason));
    }

    /** Returns the policy's campaign once the cache has it. */
    Optional<CampaignDetail> campaignOf(UpgradePolicy policy) {
        return Optional.ofNullable(policy.run())
                .flatMap(run -> input.campaigns().apply(run.campaignId()));
    }

    /** Whether the moment has been reached. If not, this requeues the policies for that moment. */
    boolean hasReached(Instant moment) {
        if (moment.isAfter(now()) && (requeueAt == null || moment.isBefore(requeueAt))) {
            requeueAt = moment;
        }
        return !moment.isAfter(now());
    }

    @Nullable
    Instant requeueAt() {
        return requeueAt;
    }

    void emit(Message message) {
        messages.add(message);
    }

    List<Message> messages() {
        return List.copyOf(messages);
    }
}
