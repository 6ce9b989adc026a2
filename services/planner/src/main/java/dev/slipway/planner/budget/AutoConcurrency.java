package dev.slipway.planner.budget;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.protocol.task.CompatibleDrains;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The part of the node budget that applies with a concurrency of {@code auto}: a worker joins others only if that is harmless.
 *
 * @param rampLimit how many workers may hold a token so far; see {@link WorkerRamp}
 */
record AutoConcurrency(CompatibleDrains compatible, int rampLimit) {
    /** Returns why the worker may not go beside the others. With no other worker out it may always go, so the rollout cannot stall. */
    Optional<Reason> refusal(Node worker, boolean isAlone, List<Node> others) {
        if (isAlone) {
            return Optional.empty();
        }
        List<Node> elsewhere = others.stream()
                .filter(other -> !Objects.equals(other.zone(), worker.zone()))
                .toList();
        if (!elsewhere.isEmpty()) {
            return Optional.of(CompatibleDrains.conflict(
                    worker.name(), NodeNames.names(elsewhere), "they are in different zones", List.of()));
        }
        return compatible.nodes().contains(worker.name())
                ? Optional.empty()
                : Optional.of(compatible
                        .conflicts()
                        .getOrDefault(
                                worker.name(),
                                Reason.of(
                                        ReasonCode.READING_GATES,
                                        worker.name() + " has yet to be checked for conflicts")));
    }

    /** The report says nothing about going beside a worker that it did not clear. */
    AutoConcurrency after(Node granted) {
        return compatible.nodes().contains(granted.name())
                ? this
                : new AutoConcurrency(CompatibleDrains.UNKNOWN, rampLimit);
    }
}
