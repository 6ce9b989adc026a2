package dev.slipway.executor.node;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.executor.gates.rules.HelmPod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the cluster for one token. Except for the two cached reads, each call is a request that is made at that moment:
 * the token protocol depends on the order of some reads, and most reconciles need only a few.
 */
public interface NodeReader {
    /** Empty if the Node was deleted, even when another has its name. A {@link NodeAction.WriteMark} is conditional on this read. */
    Optional<Node> node();

    /**
     * Like {@link #node}, but from an informer or an earlier response, so it may be stale. Empty if the cache cannot be
     * used.
     */
    Optional<Node> cachedNode();

    /** Whether Kubernetes records the cordon of the Node, as last read, as another client's write. */
    boolean isCordonedByAnotherClient();

    /** Returns the annotations of the Node as last read. */
    Map<String, String> annotations();

    /** Returns the ledger's open tokens, or none if the ledger is missing or unreadable. */
    List<Ledger.Entry> ledger();

    List<Node> otherServers();

    /** Whether a pod on the node is detached from its ReplicaSet, or annotated to be. */
    boolean hasSurgedPods();

    JobFacts job();

    /** Like {@link #job}, but it may be stale. */
    JobFacts cachedJob();

    /** Returns the Job that disarms the revert guard. It may be stale, because its outcome never changes. */
    DisarmFacts disarmJob();

    /** Returns when the kubelet last renewed its Lease, by the node's clock. Empty if it has no Lease. */
    Optional<Instant> heartbeat();

    /** The node's etcd and control-plane mirror pods. K3s has none. */
    List<StaticPod> staticPods();

    /** The pods of helm-controller's Jobs that have not ended, on any node. */
    List<HelmPod> helmPods();
}
