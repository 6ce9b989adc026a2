package dev.slipway.executor.drain;

import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.readers.ConversionCache;
import dev.slipway.kubernetes.mapping.NodeMapper;
import io.fabric8.kubernetes.api.model.Node;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What the drains of one cluster share. They all run in one executor, because a cluster has one partition. */
public final class ClusterDrains {

    private static final Set<TokenStep> BEFORE_ACTION = Set.of(TokenStep.CORDON, TokenStep.PRE_HOOKS, TokenStep.DRAIN);
    private static final Set<TokenStep> RETURNING =
            Set.of(TokenStep.ACT, TokenStep.VERIFY, TokenStep.POST_HOOKS, TokenStep.CLOSING);

    private final Lock lock = new ReentrantLock(true);
    private final Supplier<List<Node>> nodes;
    private final ConversionCache<Node, NodeCapacity> capacities;

    public ClusterDrains(Supplier<List<Node>> nodes, ConversionCache<Node, NodeCapacity> capacities) {
        this.nodes = nodes;
        this.capacities = capacities;
    }

    /** Runs one drain's reads and evictions at a time. Otherwise two drains could each count on the other's pod. */
    <T> T exclusively(Supplier<T> evictions) {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the worker was stopped");
        }
        try {
            return evictions.get();
        } finally {
            lock.unlock();
        }
    }

    /** The Node informer may not have finished its first list. */
    boolean knows(String node) {
        return nodes.get().stream()
                .anyMatch(each -> each.getMetadata().getName().equals(node));
    }

    /**
     * Returns the nodes as a drain may count on them: one that Slipway is about to return to service is schedulable. A
     * node that is still being drained may be waiting for this one in turn, so it counts only if asked for.
     */
    List<NodeCapacity> nodesBeside(String drained, boolean countsDraining) {
        List<Node> all = nodes.get();
        Set<String> comingBack = all.stream()
                .filter(node -> {
                    Mark mark = Boolean.TRUE.equals(node.getSpec().getUnschedulable()) ? NodeMapper.mark(node) : null;
                    return mark != null
                            && mark.ownsCordon()
                            && (RETURNING.contains(mark.step())
                                    || (countsDraining && BEFORE_ACTION.contains(mark.step())));
                })
                .map(node -> node.getMetadata().getName())
                .collect(Collectors.toSet());
        return capacities.of(all).stream()
                .map(node -> new NodeCapacity(
                        node.name(),
                        node.labels(),
                        node.taints(),
                        !node.name().equals(drained) && (node.schedulable() || comingBack.contains(node.name())),
                        node.allocatable()))
                .toList();
    }

    Set<String> cordoned() {
        return nodes.get().stream()
                .filter(node -> Boolean.TRUE.equals(node.getSpec().getUnschedulable()))
                .map(node -> node.getMetadata().getName())
                .collect(Collectors.toSet());
    }
}
