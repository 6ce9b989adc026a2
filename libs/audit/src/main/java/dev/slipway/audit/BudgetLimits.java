package dev.slipway.audit;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.event.BudgetSnapshot.NodeConditions;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.NodeGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The node budget that applies under one rollout, or when none is running, and the nodes that are exempt from it. */
final class BudgetLimits {

    /** This is empty when no rollout is running. */
    private List<Concurrency> concurrencies;

    /** Maps each node to the number of the budget snapshot from which it is exempt. */
    private final Map<String, Long> oldCordons = new HashMap<>();

    private final Map<String, Long> exemptNodes = new HashMap<>();
    private final boolean verified;

    /**
     * Derives the exemptions from the budget snapshot at the rollout's start. The planner's own list is trusted only if
     * there is no snapshot.
     */
    BudgetLimits(Event.RolloutStarted started, @Nullable ObservedNodes atStart) {

        List<NodeGroup> groups = started.spec().groups();
        Concurrency general = started.spec().workerConcurrency();
        concurrencies = groups.isEmpty()
                ? List.of(general)
                : groups.stream()
                        .map(group -> requireNonNullElse(group.concurrency(), general))
                        .toList();
        verified = atStart != null;
        if (atStart == null) {
            started.baseline().cordoned().forEach(name -> oldCordons.put(name, 0L));
            started.baseline().excused().forEach(name -> exemptNodes.put(name, 0L));
            return;
        }
        atStart.names(NodeConditions::cordoned).forEach(name -> oldCordons.put(name, atStart.number()));
        if (started.spec().skipUnready()) {
            atStart.names(ObservedNodes::isDown).forEach(name -> exemptNodes.put(name, atStart.number()));
        }
    }

    private BudgetLimits() {

        concurrencies = List.of();
        verified = true;
    }

    /**
     * Returns the limits for a hold outside any rollout. The worker limit is the policy's, or else 1, and cordoned
     * nodes do not count.
     */
    static BudgetLimits withNoRollout() {
        return new BudgetLimits();
    }

    void amend(Amendment amendment) {
        if (amendment.workerConcurrency() != null) {
            concurrencies = List.of(amendment.workerConcurrency());
        }
    }

    /** A budget snapshot does not show a worker's group, so this returns the highest limit of any group. */
    int workerLimit(ObservedNodes snapshot) {
        return concurrencies.stream()
                .mapToInt(snapshot::workers)
                .max()
                .orElseGet(() -> snapshot.workers(
                        requireNonNullElse(snapshot.budgetSnapshot().policy().maxWorkersOut(), Concurrency.ONE)));
    }

    boolean isVerified() {
        return verified;
    }

    void exempt(String name, long latestSnapshot) {
        exemptNodes.put(name, latestSnapshot);
    }

    /**
     * Ends the exemption of each node that the planner has seen back in service. A snapshot older than the exemption
     * does not end it.
     */
    void endExemptions(ObservedNodes snapshot) {
        Set<String> cordoned = snapshot.names(NodeConditions::cordoned);
        Set<String> outOfService = snapshot.names(node -> node.cordoned() || ObservedNodes.isDown(node));
        oldCordons.entrySet().removeIf(old -> old.getValue() <= snapshot.number() && !cordoned.contains(old.getKey()));
        exemptNodes
                .entrySet()
                .removeIf(old -> old.getValue() <= snapshot.number() && !outOfService.contains(old.getKey()));
    }

    /** Returns why a node without a token counts as out of service, worded to follow the node's name. */
    Optional<String> whyOut(NodeConditions node) {
        if (node.roles().isEmpty() && exemptNodes.containsKey(node.name())) {
            return Optional.empty();
        }
        if (ObservedNodes.isDown(node)) {
            return Optional.of("was unhealthy");
        }
        return node.cordoned() && !concurrencies.isEmpty() && !oldCordons.containsKey(node.name())
                ? Optional.of("was cordoned")
                : Optional.empty();
    }
}
