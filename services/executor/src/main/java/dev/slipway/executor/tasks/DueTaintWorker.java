package dev.slipway.executor.tasks;

import dev.slipway.contracts.fleet.Taint;
import dev.slipway.executor.jobs.MergePatches;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.executor.worker.Worker;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.TaintBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets or removes the taint {@link Taint#DUE} on a Node, until the planner has seen the result. It reports only a refusal. */
public final class DueTaintWorker extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(DueTaintWorker.class);
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(5);

    private final ClusterApi api;
    private final SharedInformers informers;
    private final Task.SetDueTaint task;
    private boolean hasFailed;

    public DueTaintWorker(ClusterApi api, SharedInformers informers, Task.SetDueTaint task, Runnable onReport) {
        super(onReport);
        this.api = api;
        this.informers = informers;
        this.task = task;
    }

    @Override
    protected boolean advance() throws InterruptedException {
        BooleanSupplier changed = informers.changesToNode(task.node());
        try {
            informers
                    .node(task.node())
                    .filter(node -> node.getMetadata().getUid().equals(task.nodeUid()))
                    .ifPresent(this::write);
        } catch (ClusterException e) {
            // A report lets the rollout end with the taint, so it is made only when a retry would not help.
            boolean isRefusal =
                    e.kind() == ClusterException.Kind.FORBIDDEN || e.kind() == ClusterException.Kind.REJECTED;
            if (isRefusal && !hasFailed) {
                hasFailed = true;
                LOG.warn(
                        "Cannot change the taint {} of {}: {}",
                        Taint.DUE,
                        task.node(),
                        e.reason().message());
                report(new Report.JobProgress(task.clusterId(), task.id(), false, e.reason(), null));
            }
        }
        awaitChange(RETRY_INTERVAL, changed);
        return true;
    }

    private void write(Node node) {
        var taints = new ArrayList<>(node.getSpec().getTaints());
        taints.removeIf(taint -> Taint.DUE.equals(taint.getKey()));
        if (task.installation() != null) {
            taints.add(new TaintBuilder()
                    .withKey(Taint.DUE)
                    .withValue(task.installation())
                    .withEffect(Taint.PREFER_NO_SCHEDULE)
                    .build());
        }
        if (!taints.equals(node.getSpec().getTaints())) {
            // A merge patch replaces the whole list, so it must not apply to a Node that has changed.
            MergePatches.ifUnchanged(api, "nodes", node, Map.of(), Map.of("taints", taints));
        }
    }
}
