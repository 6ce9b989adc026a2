package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import java.util.Map;

/**
 * What a drain needs to know of a pod.
 *
 * @param finished whether it has succeeded or failed, and so has nothing to lose
 */
public record PodFacts(
        ObjectRef ref,
        String uid,
        Map<String, String> labels,
        Owner owner,
        boolean hasEmptyDir,
        boolean finished,
        boolean terminating,
        boolean ready) {

    public enum Owner {
        /** The kubelet, whose static pod this one mirrors. */
        KUBELET,
        SLIPWAY,
        DAEMON_SET,
        OTHER_CONTROLLER,
        /** Also a DaemonSet that no longer exists. */
        NOBODY
    }

    /** The same pods that {@code kubectl drain --ignore-daemonsets} would remove, given leave to remove any. */
    public boolean hasToGo() {
        return switch (owner) {
            case KUBELET, SLIPWAY -> false;
            case DAEMON_SET -> finished;
            case OTHER_CONTROLLER, NOBODY -> true;
        };
    }

    public boolean isUnmanaged() {
        return owner == Owner.NOBODY && !finished;
    }

    public boolean losesData() {
        return hasToGo() && hasEmptyDir && !finished;
    }
}
