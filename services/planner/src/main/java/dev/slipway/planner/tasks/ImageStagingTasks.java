package dev.slipway.planner.tasks;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.event.EventContextBuilder;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.rollout.ClusterSettings;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.state.PlannerCheckpoint.Staging;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pulls a spec's images onto the nodes while the cluster waits for its maintenance window. One node pulls at a time, because the link may be thin. A failure is only reported: the pull before each cordon still runs, and decides.
 */
public final class ImageStagingTasks {

    private static final Duration PULL_TIMEOUT = Duration.ofHours(6);

    private ImageStagingTasks() {}

    public static void accept(MutablePlannerState state, PlannerCommand.StageImages command) {
        Cluster cluster = state.input().cluster();
        if (cluster == null) {
            state.answers()
                    .refuse(
                            command,
                            Reason.of(ReasonCode.CLUSTER_NOT_FOUND, "the cluster is not in the inventory"),
                            null);
            return;
        }
        RolloutSpec spec = ClusterSettings.appliedTo(command.spec(), cluster);
        Optional<Reason> refusal = state.input().jobPolicy().refusal(spec);
        if (refusal.isPresent()) {
            state.answers().refuse(command, refusal.get(), null);
        } else {
            state.setStaging(new Staging(
                    spec,
                    EventContext.cluster(
                            state.input().now(),
                            cluster.id(),
                            cluster.name(),
                            command.header().requester()),
                    command.until(),
                    List.of()));
            state.answers().accept(command, "the images are being staged", null);
        }
    }

    /** Keeps at most one pull going. {@code wait} is why the running rollout's next node may not start. */
    public static void request(MutablePlannerState state, Optional<Reason> wait) {
        state.setStaging(wanted(state, wait).orElse(null));
        if (state.staging().isPresent()
                && state.view().isEmpty()
                && state.input().cluster() != null) {
            return;
        }
        Optional<Task> next = state.staging()
                .filter(staging -> mayPull(state, staging))
                .flatMap(staging -> state.view().flatMap(view -> nextPull(state, view, staging)));
        state.tasks()
                .removeIf(task -> ImagePullTasks.isStaging(task)
                        && next.filter(pull -> pull.id().equals(task.id())).isEmpty());
        next.ifPresent(state.tasks()::putIfAbsent);
    }

    private static Optional<Staging> wanted(MutablePlannerState state, Optional<Reason> wait) {
        Optional<Staging> ofCampaign = state.staging()
                .filter(staging -> staging.until() != null
                        && staging.until().isAfter(state.input().now()));
        ofCampaign.map(Staging::until).ifPresent(state::requeueAt);
        return state.rollouts()
                .running()
                .filter(rollout -> rollout.spec().stagesImages()
                        && wait.filter(reason -> reason.code() == ReasonCode.WINDOW_CLOSED)
                                .isPresent())
                .map(rollout -> state.staging()
                        .filter(staging -> rollout.id().equals(staging.about().rolloutId())
                                && staging.spec().equals(rollout.spec()))
                        .orElseGet(() -> new Staging(rollout.spec(), rollout.about(), null, List.of())))
                .or(() -> ofCampaign);
    }

    /** A pull runs a Job on the node, so a freeze or a denial stops it as well. It also leaves the link to a rollout that is at work. */
    private static boolean mayPull(MutablePlannerState state, Staging staging) {
        PlannerInput input = state.input();
        Optional<FleetFreeze> freeze = Optional.ofNullable(input.cluster())
                .flatMap(cluster ->
                        input.fleet().freezeOn(cluster, staging.about().rolloutId(), input.now()));
        freeze.flatMap(FleetFreeze::end).ifPresent(state::requeueAt);
        return freeze.isEmpty()
                && !(staging.spec().action() instanceof Action.Restart)
                && input.fleet()
                        .refusalOf(staging.spec().action().target().stream())
                        .isEmpty()
                && (state.rollouts().running().isEmpty() || state.isRolloutIdle());
    }

    private static Optional<Task> nextPull(MutablePlannerState state, ClusterWithNodes view, Staging staging) {
        Set<String> finished = new LinkedHashSet<>(staging.finished());
        Optional<Task> next = Optional.empty();
        for (Node node : new Preflight(staging.spec(), view).dueNodes()) {
            if (next.isPresent() || finished.contains(node.uid()) || !node.isHealthy() || node.hasOpenMark()) {
                continue;
            }
            String id =
                    ImagePullTasks.STAGING_PREFIX + ShortId.of(staging.about().toString(), node.uid());
            Task pull = ImagePullTasks.taskFor(
                    id, view, staging.spec().effectiveGroupFor(node).orElseThrow(), node.name(), PULL_TIMEOUT);
            Optional<Report.JobProgress> result =
                    state.input().report(Report.JobProgress.class, id).filter(Report::isFinal);
            if (result.isPresent()) {
                finished.add(node.uid());
                EventContext about = EventContextBuilder.builder(staging.about())
                        .at(state.input().now())
                        .node(node.name())
                        .build();
                state.events()
                        .add(eventOf(
                                about,
                                ((Task.PullImage) pull).image(),
                                result.get().failure()));
            } else {
                next = Optional.of(pull);
            }
        }
        state.setStaging(new Staging(staging.spec(), staging.about(), staging.until(), List.copyOf(finished)));
        return next;
    }

    private static Event eventOf(EventContext about, String image, @Nullable Reason failure) {
        return failure == null
                ? new Event.ImagePulled(about, about.node() + " has staged " + image + " ahead of its window", image)
                : new Event.HostWarning(
                        about, about.node() + " could not stage " + image + ": " + failure.message(), failure);
    }
}
