package dev.slipway.planner.tasks;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.JobTemplate;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.preflight.HostChecks;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Pulls images onto nodes in advance, so that no node is cordoned for an image that it cannot get. The same Job checks
 * that an upgrade or a restart can work there. A user's prepare container also runs from here, but only once its node
 * is next.
 */
public final class ImagePullTasks {
    /** The id of a pull that is made ahead of a window begins with this. */
    static final String STAGING_PREFIX = "stage-";

    private static final int SMALLEST_WINDOW = 5;
    private static final String PULL = "p-";
    private static final String PREPARE = "q-";

    /**
     * No task has an id with this prefix. Among the succeeded ids, it marks a node that already has the target binary.
     */
    private static final String INSTALLED = "i-";

    private ImagePullTasks() {}

    public static void applyReports(MutablePlannerState state) {
        state.rollouts().current().ifPresent(rollout -> {
            for (String kind : List.of(PULL, PREPARE)) {
                owners(rollout, kind, state.tasks().ids())
                        .forEach(member -> applyReports(state, rollout, member, idOf(kind, member)));
            }
        });

        removeUnneeded(state);
    }

    /**
     * One node pulls first, so that a wrong image fails only once. After that, a sliding window limits the load on the
     * image registry.
     */
    public static void request(MutablePlannerState state, ClusterWithNodes view) {
        MutableRollout rollout = state.rollouts().running().orElse(null);
        if (rollout == null) {
            return;
        }
        boolean proven = !state.tasks().succeededIds().isEmpty()
                || rollout.members().all().stream().anyMatch(member -> member.startedAt() != null);
        long window = proven
                ? Math.max(
                        SMALLEST_WINDOW,
                        2L
                                * rollout.spec().effectiveGroups().stream()
                                        .mapToInt(view::workerLimit)
                                        .max()
                                        .orElseThrow())
                : 1;
        pending(rollout).stream()
                .sorted(Comparator.comparing(RolloutNode::stage).thenComparing(member -> rollout.needsApproval(member)))
                .filter(member -> !state.tokens().isHeld(member))
                .filter(member -> view.node(member.name(), member.uid())
                        .filter(node ->
                                node.isHealthy() && !node.hasOpenMark() && !isLockedOut(state, view, member, node))
                        .isPresent())
                .limit(window)
                .filter(member -> !isDone(state, member))
                .forEach(member -> state.tasks()
                        .computeIfAbsent(
                                idOf(PULL, member),
                                id -> taskFor(
                                        id,
                                        view,
                                        rollout.groupSpecOf(member),
                                        member.name(),
                                        rollout.groupSpecOf(member).nodeTimeout())));
    }

    /** Returns the pending nodes that have their images. */
    public static List<RolloutNode> pulledNodes(MutablePlannerState state, MutableRollout rollout) {
        return owners(rollout, PULL, state.tasks().succeededIds());
    }

    public static boolean isDone(MutablePlannerState state, RolloutNode member) {
        return state.tasks().hasSucceeded(idOf(PULL, member));
    }

    /** Returns the Job template for the node's token, adjusted to what its pull found. */
    public static JobTemplate jobTemplateFor(
            MutablePlannerState state, ClusterWithNodes view, EffectiveGroupSpec groupSpec, RolloutNode member) {
        JobTemplate template = view.jobTemplateFor(groupSpec);
        return state.tasks().hasSucceeded(idOf(INSTALLED, member)) ? template.asInstalled() : template;
    }

    public static Reason waitReason(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout, RolloutNode member) {
        Action action = rollout.spec().action();
        return waitReason(
                state,
                PULL,
                member,
                action instanceof Action.Restart
                        ? Reason.of(
                                ReasonCode.CHECKING_NODE,
                                member.name() + " is being checked for the service to restart")
                        : Reason.of(
                                ReasonCode.PULLING_IMAGE,
                                member.name() + " is pulling "
                                        + view.jobTemplateFor(rollout.groupSpecOf(member))
                                                .image(action)
                                                .orElseThrow()));
    }

    /** Starts the prepare container of a node that is next, and returns a wait reason until it has finished. */
    public static Optional<Reason> prepare(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout, RolloutNode member) {
        EffectiveGroupSpec groupSpec = rollout.groupSpecOf(member);
        String id = idOf(PREPARE, member);
        if (groupSpec.pod().prepare() == null || state.tasks().hasSucceeded(id)) {
            return Optional.empty();
        }
        state.tasks()
                .putIfAbsent(new Task.Prepare(
                        member.clusterId(),
                        id,
                        rollout.id(),
                        member.name(),
                        rollout.spec().action(),
                        view.jobTemplateFor(groupSpec),
                        groupSpec.nodeTimeout()));
        return Optional.of(waitReason(
                state,
                PREPARE,
                member,
                Reason.of(ReasonCode.PREPARING, member.name() + " is running its prepare container")));
    }

    public static void removeUnneeded(MutablePlannerState state) {
        Set<String> known = new HashSet<>(state.tasks().succeededIds());
        known.addAll(state.tasks().ids());
        Set<String> wanted = state.rollouts().current().stream()
                .filter(MutableRollout::isWanted)
                .flatMap(rollout -> Stream.of(PULL, PREPARE, INSTALLED)
                        .flatMap(kind -> owners(rollout, kind, known).stream()
                                // A holder may keep a node down for longer than the pull's timeout, or wipe its disk.
                                .filter(member -> !state.tokens().isHeld(member))
                                .map(member -> idOf(kind, member))))
                .collect(Collectors.toSet());

        state.tasks().retainSucceeded(wanted);
        state.tasks()
                .removeIf(task -> isOurs(task)
                        && (!wanted.contains(task.id()) || state.tasks().hasSucceeded(task.id())));
    }

    public static void reset(MutablePlannerState state) {
        state.tasks().clearSucceeded();
        state.tasks().removeIf(ImagePullTasks::isOurs);
    }

    static boolean isStaging(Task task) {
        return task.id().startsWith(STAGING_PREFIX);
    }

    private static boolean isOurs(Task task) {
        return (task instanceof Task.PullImage && !isStaging(task))
                || task instanceof Task.CheckRestart
                || task instanceof Task.Prepare;
    }

    private static Reason waitReason(MutablePlannerState state, String kind, RolloutNode member, Reason routine) {
        return state.input()
                .report(Report.JobProgress.class, idOf(kind, member))
                .map(Report.JobProgress::waiting)
                .orElseGet(() -> routine.about(ObjectRef.node(member.name())));
    }

    private static void applyReports(MutablePlannerState state, MutableRollout rollout, RolloutNode member, String id) {
        Task task = state.tasks().get(id);
        if (task == null) {
            return;
        }
        state.input().report(Report.JobProgress.class, id).ifPresent(report -> {
            Optional<Reason> failure = Optional.ofNullable(report.failure())
                    .or(() -> report.pulled() && task instanceof Task.PullImage
                            ? checkHost(state, rollout, member, report)
                            : Optional.empty());
            if (failure.isPresent()) {
                state.rollouts().failNode(rollout, member, failure.get(), List.of());
            } else if (report.pulled()) {
                state.tasks().markSucceeded(id);
                if (report.installed()) {
                    state.tasks().markSucceeded(idOf(INSTALLED, member));
                }
                if (task instanceof Task.PullImage pull) {
                    boolean runtime = pull.upgrade() != null && pull.upgrade().runtimeImage() != null;
                    int count = pull.others().size() + (runtime ? 1 : 0);
                    String others = (count == 0 ? "" : " and " + MessageText.count(count, "other image"))
                            + (report.installed()
                                    ? "; its binary is installed already, so the service is only restarted"
                                    : "");
                    state.events()
                            .add(new Event.ImagePulled(
                                    rollout.about().onNode(member.name()),
                                    member.name() + " has " + pull.image() + others,
                                    pull.image()));
                }
            }
        });
    }

    private static Optional<Reason> checkHost(
            MutablePlannerState state, MutableRollout rollout, RolloutNode member, Report.JobProgress report) {
        ClusterWithNodes view = state.view().orElseThrow();
        return rollout.spec()
                .action()
                .target()
                .flatMap(target -> view.node(member.name(), member.uid())
                        .flatMap(node -> new HostCheckTasks(state, view).afterPull(rollout, node, target, report)));
    }

    /**
     * Returns the pending nodes that own one of these ids. Ids are costly hashes and their nodes are near the front, so
     * the search stops at the last match.
     */
    private static List<RolloutNode> owners(MutableRollout rollout, String kind, Set<String> ids) {
        return pending(rollout).stream()
                .filter(member -> ids.contains(idOf(kind, member)))
                .limit(ids.stream().filter(id -> id.startsWith(kind)).count())
                .toList();
    }

    private static List<RolloutNode> pending(MutableRollout rollout) {
        return rollout.members().in(RolloutNode.State.PENDING);
    }

    /** A locked-out node would otherwise keep its place in the window forever. */
    private static boolean isLockedOut(
            MutablePlannerState state, ClusterWithNodes view, RolloutNode member, Node node) {
        return view.passwords().lockout(node).isPresent() && PasswordCheckTasks.isFinished(state, member);
    }

    static Task taskFor(String id, ClusterWithNodes view, EffectiveGroupSpec groupSpec, String node, Duration timeout) {
        Action action = groupSpec.spec().action();
        JobTemplate template = view.jobTemplateFor(groupSpec);
        Optional<String> image = template.image(action);
        return action instanceof Action.Restart
                ? new Task.CheckRestart(
                        view.cluster().id(),
                        id,
                        node,
                        image.orElse(null),
                        template.otherImages(action),
                        template.jobs(),
                        timeout)
                : new Task.PullImage(
                        view.cluster().id(),
                        id,
                        node,
                        image.orElseThrow(),
                        template.otherImages(action),
                        template.jobs(),
                        timeout,
                        action.target()
                                .filter(target -> target.distribution() != Distribution.OTHER)
                                .map(target -> new Task.Upgrade(
                                        target,
                                        checksFor(groupSpec),
                                        template.runtimeImage(action).orElse(null)))
                                .orElse(null));
    }

    private static Task.Upgrade.Checks checksFor(EffectiveGroupSpec groupSpec) {
        if (HostChecks.runsOwnCommand(groupSpec)) {
            return Task.Upgrade.Checks.NONE;
        }
        return groupSpec.spec().waives(ReasonCode.INSTALL_PATH_UNUSABLE)
                ? Task.Upgrade.Checks.BINARY
                : Task.Upgrade.Checks.ALL;
    }

    private static String idOf(String kind, RolloutNode member) {
        return kind
                + ShortId.of(
                        member.rolloutId(), member.uid(), Integer.toString(member.attempt()), member.fromVersion());
    }
}
