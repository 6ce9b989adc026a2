package dev.slipway.audit;

import dev.slipway.contracts.event.BudgetSnapshot;
import dev.slipway.contracts.event.BudgetSnapshot.NodeConditions;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.NodeRole;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One budget snapshot, with the queries that the audit makes on it.
 *
 * @param number its position among the cluster's snapshots
 */
record ObservedNodes(long number, ClusterRevision revision, BudgetSnapshot budgetSnapshot) {

    /** Returns empty for a worker that is in service, and for a node that does not exist. */
    Optional<NodeConditions> node(String name) {
        return budgetSnapshot.nodes().stream()
                .filter(node -> node.name().equals(name))
                .findFirst();
    }

    List<NodeRole> rolesOf(String name) {
        return node(name).map(NodeConditions::roles).orElse(List.of());
    }

    Set<String> names(Predicate<NodeConditions> which) {
        return budgetSnapshot.nodes().stream()
                .filter(which)
                .map(NodeConditions::name)
                .collect(Collectors.toSet());
    }

    /**
     * Converts a concurrency to a number of workers. A percentage rounds down unless it says otherwise, but never to
     * zero. The limit of {@code auto} is the policy's, if there is one.
     */
    int workers(@Nullable Concurrency concurrency) {
        if (concurrency == null) {
            return Integer.MAX_VALUE;
        }
        Concurrency cap = budgetSnapshot.policy().maxWorkersOut();
        if (concurrency.auto() && cap != null) {
            return workers(cap);
        }
        int hundredths = budgetSnapshot.workers() * concurrency.amount();
        int share = concurrency.roundsUp() ? Math.ceilDiv(hundredths, 100) : Math.floorDiv(hundredths, 100);
        return concurrency.percent() ? Math.max(1, share) : concurrency.amount();
    }

    static boolean isDown(NodeConditions node) {
        boolean badVoter =
                node.roles().contains(NodeRole.ETCD) && node.voter() != null && node.voter() != EtcdVoterStatus.HEALTHY;
        return !node.ready() || badVoter;
    }
}
