package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a drain needs to know about the controller of some pods.
 *
 * @param maxSurge how many extra pods its strategy allows; 0 for anything but a Deployment with {@code RollingUpdate}
 * @param maxUnavailable how many pods its strategy can spare; all of them if it has no {@code RollingUpdate}
 * @param minReady how long a pod must be Ready before it counts as available
 * @param annotation the value of its {@link DrainRule#ANNOTATION}
 */
public record WorkloadFacts(
        ObjectRef ref,
        Selector selector,
        int replicas,
        int maxSurge,
        int maxUnavailable,
        Duration minReady,
        @Nullable String annotation) {

    public boolean isDeployment() {
        return ref.kind().equals("Deployment");
    }

    public boolean isStatefulSet() {
        return ref.kind().equals("StatefulSet");
    }

    /** How many pods must stay available: as many as its strategy demands, and at least one. */
    public int minAvailable() {
        return Math.min(replicas, Math.max(1, replicas - maxUnavailable));
    }
}
