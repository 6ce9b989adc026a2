package dev.slipway.executor.drain;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.executor.readers.AccessReviews;
import dev.slipway.executor.worker.Worker;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.rbac.Permission;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import org.jspecify.annotations.Nullable;

/** Asks whether Slipway may delete pods in a namespace. A request may wait for the result, so a failure is not retried. */
public final class PodDeletionReviewWorker extends Worker {
    static final String GRANT =
            "allow it with `slipway cluster manifest --delete-pods | kubectl apply -f -`, along with the flags that you gave it before, or delete the pod yourself with kubectl";

    private final ClusterApi api;
    private final Task.ReviewPodDeletion task;

    public PodDeletionReviewWorker(ClusterApi api, Task.ReviewPodDeletion task, Runnable onReport) {
        super(onReport);
        this.api = api;
        this.task = task;
    }

    @Override
    protected boolean advance() {
        report(new Report.PodDeletionReview(task.clusterId(), task.id(), problem()));
        return false;
    }

    private @Nullable Reason problem() {
        try {
            return AccessReviews.isGranted(api, new Permission("delete", "", "pods", task.namespace(), ""))
                    ? null
                    : Reason.of(
                                    ReasonCode.PERMISSION_MISSING,
                                    "Slipway may not delete pods in the namespace " + task.namespace()
                                            + ", which it needs to get past a PodDisruptionBudget")
                            .withRemedy(GRANT);
        } catch (ClusterException e) {
            return e.reason();
        }
    }
}
