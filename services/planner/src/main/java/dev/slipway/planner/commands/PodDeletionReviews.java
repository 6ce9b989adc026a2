package dev.slipway.planner.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.command.PlannerCommand.ControlRollout;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Has the executor ask whether Slipway may delete a pod, which the default ServiceAccount may not. A forced eviction is
 * offered by the answer from when its drain was first blocked. A request for one waits for an answer of its own, because
 * the operator may have granted the permission since.
 */
public final class PodDeletionReviews {

    private PodDeletionReviews() {}

    /** Answers the forced evictions whose review has arrived, and those that have expired. */
    public static void handlePending(MutablePlannerState state) {
        for (ControlRollout eviction : state.pending().evictions()) {
            Optional<Report.PodDeletionReview> review =
                    state.input().report(Report.PodDeletionReview.class, idOf(eviction));
            if (eviction.header().hasExpired(state.input().now())) {
                state.answers()
                        .refuse(
                                eviction,
                                Reason.of(
                                                ReasonCode.COMMAND_EXPIRED,
                                                "the executor did not find out in time whether Slipway may delete the pod")
                                        .withRemedy("check that it runs and can reach the cluster"),
                                null);
            } else if (review.isPresent()) {
                Optional.ofNullable(review.get().problem())
                        .ifPresentOrElse(
                                problem -> state.answers().refuse(eviction, problem, null),
                                () -> RolloutControlHandler.apply(state, eviction, true));
            } else {
                state.requeueAt(eviction.header().expiresAt());
                continue;
            }
            state.pending().remove(eviction);
        }
    }

    /** Keeps a task for each pending request, and for each namespace with a pod that blocks a drain. */
    public static void request(MutablePlannerState state) {
        Map<String, String> namespaces = new TreeMap<>();
        for (ControlRollout eviction : state.pending().evictions()) {
            namespaces.put(idOf(eviction), namespaceOf((RolloutControl.Evict) eviction.control()));
        }
        state.rollouts()
                .current()
                .filter(MutableRollout::isWanted)
                .ifPresent(rollout -> new EvictAndWaiveHandler(state, rollout)
                        .blockingPods()
                        .flatMap(pod -> Stream.ofNullable(pod.namespace()))
                        .forEach(namespace -> namespaces.put(idOf(rollout, namespace), namespace)));
        state.tasks().removeIf(task -> task instanceof Task.ReviewPodDeletion && !namespaces.containsKey(task.id()));
        namespaces.forEach((id, namespace) ->
                state.tasks().putIfAbsent(new Task.ReviewPodDeletion(state.clusterId(), id, namespace)));
    }

    public static boolean isKnownToBeDenied(
            MutablePlannerState state, MutableRollout rollout, RolloutControl.Evict evict) {
        return state.input()
                .report(Report.PodDeletionReview.class, idOf(rollout, namespaceOf(evict)))
                .map(Report.PodDeletionReview::problem)
                .filter(problem -> problem.code() == ReasonCode.PERMISSION_MISSING)
                .isPresent();
    }

    private static String namespaceOf(RolloutControl.Evict evict) {
        return requireNonNull(EvictAndWaiveHandler.podOf(evict).namespace());
    }

    private static String idOf(ControlRollout eviction) {
        return "e-" + ShortId.of(eviction.header().id());
    }

    private static String idOf(MutableRollout rollout, String namespace) {
        return "e-" + ShortId.of(rollout.id(), namespace);
    }
}
