package dev.slipway.executor.token;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.DrainProgress;
import dev.slipway.executor.node.NodeAction;
import dev.slipway.executor.node.NodeReader;
import dev.slipway.executor.node.PodVersion;
import java.util.List;
import java.util.Optional;

/**
 * Carries out each kind of {@link NodeAction} for one token, in a real cluster or in the seeded simulation. A write is
 * conditional on what the same instance last read.
 */
public interface NodeWriter extends NodeReader {
    void writeMark(NodeAction.WriteMark write);

    DrainProgress evict(DrainOptions options);

    /** Skips a pod that has changed. Returns the reason if the cluster refuses a write. */
    Optional<Reason> detachPods(List<PodVersion> pods);

    /** Returns the reason if the cluster refuses a write. */
    Optional<Reason> reattachPods();

    /** Stops the drain's informers. */
    void stopEvicting();

    /** Returns the reason if the policy or the cluster refuses the Job. */
    Optional<Reason> createJob(Token.Work work);

    void resumeJob();

    void deleteJob();

    void deletePods();

    /** Returns the reason if the policy or the cluster refuses the Job. */
    Optional<Reason> createDisarmJob(boolean runsNewVersion);

    void deleteDisarmJob();
}
