package dev.slipway.executor.jobs;

import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.JobOptionsBuilder;
import dev.slipway.contracts.token.RevertOrder;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.RevertGuardStep;
import dev.slipway.kubernetes.mapping.NodeMapper;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;

/** Builds the containers and the Job that run {@code revert.sh}. */
public final class RevertJobs {

    /** The script waits while the guard is undecided, which a cut link can prolong. A Job that ends is created again. */
    private static final Duration DISARM_DEADLINE = Duration.ofHours(1);

    private RevertJobs() {}

    /** Adds the init container that arms the guard to the token's Job. */
    static Job arming(RevertOrder order, Token token, Job job, Node node) {
        HostScript script = HostScript.revertGuard(
                node,
                order.image(),
                order.jobs(),
                "arm",
                token.id(),
                order.from().toString(),
                Long.toString(order.after().toSeconds()),
                Long.toString(RevertGuardStep.stableTimeOf(token).toSeconds()),
                NodeMapper.dataDir(node).orElse(""));
        job.getSpec()
                .getTemplate()
                .getSpec()
                .setInitContainers(
                        PodSpecs.running(token.node(), JobNames.ARM, script).getContainers());
        return job;
    }

    /** An inherited token has no order, and its Job then runs from an image that is already on the node. */
    public static Job disarmJob(Token token, boolean runsNewVersion, Node node) {
        RevertOrder order = token.revert();
        JobOptions jobs = order != null
                ? order.jobs()
                : JobOptionsBuilder.builder(JobOptions.NONE)
                        .namespace(token.namespace())
                        .build();
        HostScript script = HostScript.revertGuard(
                node,
                order == null ? null : order.image(),
                jobs,
                "disarm",
                token.id(),
                runsNewVersion ? "verified" : "");
        return JobManifests.oneOffJob(
                        token.disarmJobId(),
                        PodSpecs.running(token.node(), JobNames.DISARM, script),
                        jobs,
                        DISARM_DEADLINE)
                .build();
    }
}
