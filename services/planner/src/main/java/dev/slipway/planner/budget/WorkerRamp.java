package dev.slipway.planner.budget;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Taint;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Raises a concurrency of {@code auto} as nodes finish. A pod moves only once if it lands on a node that is not due, and
 * at first there are few of those.
 *
 * @param due the names of the workers that have yet to finish
 */
public record WorkerRamp(ClusterWithNodes view, Set<String> due) {
    /** One worker in this many may go although its pods will move twice. */
    private static final int WORKERS_PER_UNSTEERED = 10;
    /** More would crowd the first nodes to finish, whose new pods stay there. */
    private static final int WORKERS_PER_DESTINATION = 2;

    /** Returns how many workers may hold a token once this one does. It goes by zone, because spread constraints and volumes keep pods in theirs. */
    public int limitFor(Node worker) {
        Predicate<Node> inZone = node -> Objects.equals(node.zone(), worker.zone());
        return Math.max(unsteered(inZone), steered(inZone.and(node -> node.isHealthy() && !node.isCordonedByOthers())));
    }

    /** Whether pods can be steered off the due workers without crowding the other nodes. */
    public boolean hasEnoughDestinations() {
        return steered(any -> true) >= unsteered(any -> true);
    }

    private int unsteered(Predicate<Node> among) {
        return Math.max(1, view.nodes(among.and(node -> !node.isServer())).size() / WORKERS_PER_UNSTEERED);
    }

    private int steered(Predicate<Node> among) {
        return WORKERS_PER_DESTINATION
                * view.nodes(among.and(this::isDestination)).size();
    }

    /** A tainted worker still takes the pods of its own pool. */
    private boolean isDestination(Node node) {
        return node.isServer() ? node.taints().stream().noneMatch(Taint::keepsPodsOff) : !due.contains(node.name());
    }
}
