package dev.slipway.executor.eviction;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a drain needs to know about a pod.
 *
 * @param node empty until the pod is scheduled
 * @param workload its controller, or the Deployment behind its ReplicaSet
 * @param annotation the value of its {@link DrainRule#ANNOTATION}
 * @param heldBy the finalizers that still block its removal after it was deleted and has stopped
 */
public record PodFacts(
        ObjectRef ref,
        String uid,
        String node,
        Map<String, String> labels,
        Owner owner,
        @Nullable ObjectRef workload,
        @Nullable String annotation,
        EmptyDir emptyDir,
        Phase phase,
        boolean terminating,
        boolean ready,
        List<String> heldBy) {
    public enum Owner {
        /** The pod mirrors a static pod. */
        KUBELET,
        SLIPWAY,
        DAEMON_SET,
        OTHER_CONTROLLER,
        /** The pod has no controller, or its DaemonSet no longer exists. */
        NOBODY
    }

    public enum EmptyDir {
        NONE,
        /** A drain may delete all of the pod's emptyDir volumes without asking. */
        EXEMPT,
        DATA
    }

    public enum Phase {
        PENDING,
        RUNNING,
        /** The pod has succeeded or failed, so it has nothing to lose. */
        FINISHED
    }

    /** What a drain does with a pod, provided that no pod blocks the drain. */
    public enum DrainAction {
        STAYS,
        AWAITED,
        EVICTED,
        DELETED;

        public boolean isRemoval() {
            return this == EVICTED || this == DELETED;
        }
    }

    /** Without a drain rule, this removes the same pods as {@code kubectl drain --ignore-daemonsets}. */
    public DrainAction drainAction(DrainOptions options) {
        boolean isNodeBound = switch (owner) {
            case KUBELET, SLIPWAY -> true;
            case DAEMON_SET -> !isFinished();
            case OTHER_CONTROLLER, NOBODY -> false;
        };
        if (isNodeBound || !options.covers(labels)) {
            return DrainAction.STAYS;
        }
        return switch (rule(options).orElse(DrainRule.Treatment.EVICT)) {
            case LEAVE -> DrainAction.STAYS;
            // A finished pod stays, because it may be the only record of its Job's result.
            case WAIT -> isFinished() ? DrainAction.STAYS : DrainAction.AWAITED;
            case EVICT -> options.disableEviction() ? DrainAction.DELETED : DrainAction.EVICTED;
            // A pod that only finalizers hold has stopped, and deleting it again would change nothing.
            case DELETE -> heldBy.isEmpty() ? DrainAction.DELETED : DrainAction.STAYS;
        };
    }

    public boolean isFinished() {
        return phase == Phase.FINISHED;
    }

    /** Whether the pod would be removed by default, and no controller would recreate it. */
    public boolean isUnmanaged(DrainOptions options) {
        return owner == Owner.NOBODY && hasNoDrainRule(options);
    }

    /** Whether removing the pod would lose emptyDir data that no exemption or drain rule covers. */
    public boolean losesData(DrainOptions options) {
        // No pod can exempt itself from protectEmptyDir, except Slipway's own, which would otherwise block every such
        // drain of their nodes.
        boolean isSlipwayPod = "slipway".equals(labels.get("app.kubernetes.io/name"));
        boolean counts = options.protectEmptyDir()
                ? emptyDir != EmptyDir.NONE && (isSlipwayPod ? rule(options) : options.ruleFor(ref, labels)).isEmpty()
                : emptyDir == EmptyDir.DATA && !terminating && rule(options).isEmpty();
        return counts && !isFinished() && drainAction(options).isRemoval();
    }

    public boolean isProtectedDaemon(DrainOptions options) {
        return owner == Owner.DAEMON_SET && options.protectDaemonSets() && hasNoDrainRule(options);
    }

    /** Returns a reason if a drain would wait for the pod only because of its finalizers. */
    public Optional<Reason> finalizerWait(DrainOptions options) {
        if (heldBy.isEmpty() || !drainAction(options).isRemoval()) {
            return Optional.empty();
        }
        return Optional.of(
                Reason.of(
                                ReasonCode.POD_FINALIZER,
                                "pod " + ref.path() + " is terminating, and is held by the "
                                        + (heldBy.size() == 1 ? "finalizer " : "finalizers ")
                                        + MessageText.list(heldBy))
                        .about(ref)
                        .withRemedy(
                                "have the finalizer's controller finish, or remove it with `kubectl -n "
                                        + ref.namespace() + " patch pod " + ref.name()
                                        + " --type=merge -p '{\"metadata\":{\"finalizers\":null}}'`; --skip-wait-after (drain.skipWaitAfter) lets a drain skip such pods"));
    }

    public boolean hasUnknownAnnotation() {
        return annotation != null && annotated().isEmpty() && !SurgeFacts.isSurgeChoice(annotation);
    }

    private boolean hasNoDrainRule(DrainOptions options) {
        return !isFinished() && options.covers(labels) && rule(options).isEmpty();
    }

    private Optional<DrainRule.Treatment> rule(DrainOptions options) {
        return options.ruleFor(ref, labels).or(this::annotated);
    }

    /** The annotation cannot ask for deletion, because permission to annotate a pod must not bypass its PDB. */
    private Optional<DrainRule.Treatment> annotated() {
        return annotation == null
                ? Optional.empty()
                : Stream.of(DrainRule.Treatment.values())
                        .filter(each -> each != DrainRule.Treatment.DELETE
                                && each.wireName().equals(annotation))
                        .findFirst();
    }
}
