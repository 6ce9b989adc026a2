package dev.slipway.planner.decision;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.planner.budget.ClusterView;
import dev.slipway.planner.rollout.Run;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Gets the image onto nodes ahead of their turn, so that none is cordoned for an image that it cannot have. For a restart,
 * the same Job shows that the node has a service to restart.
 */
final class Pulls {
    private static final int SMALLEST_WINDOW = 5;

    private Pulls() {}

    static void plan(Draft draft, ClusterView view) {
        draft.current().ifPresent(run -> pending(run).forEach(member -> hear(draft, run, member)));
        draft.running().ifPresent(run -> request(draft, run, view));
        withdrawUnwanted(draft);
    }

    static boolean isDone(Draft draft, RolloutNode member) {
        return draft.pulled().contains(idOf(member));
    }

    static Reason waitFor(Draft draft, Run run, RolloutNode member) {
        return draft.facts()
                .report(Report.Pulling.class, idOf(member))
                .map(Report.Pulling::waiting)
                .orElseGet(() -> (switch (run.spec().action()) {
                            case Action.Upgrade upgrade ->
                                Reason.of(
                                        ReasonCode.PULLING_IMAGE,
                                        member.name() + " is pulling "
                                                + upgrade.imageReference().orElseThrow());
                            case Action.Restart restart ->
                                Reason.of(
                                        ReasonCode.CHECKING_NODE, member.name() + " is being searched for its service");
                        })
                        .about(ObjectRef.node(member.name())));
    }

    static void withdrawUnwanted(Draft draft) {
        Set<String> wanted = draft.current().stream()
                .filter(run -> run.state() != Rollout.State.ABORTING)
                .flatMap(run -> pending(run).stream())
                .map(Pulls::idOf)
                .collect(Collectors.toSet());
        draft.pulled().retainAll(wanted);
        draft.tasks()
                .values()
                .removeIf(task -> (task instanceof Task.Pull || task instanceof Task.Probe)
                        && (!wanted.contains(task.id()) || draft.pulled().contains(task.id())));
    }

    private static void hear(Draft draft, Run run, RolloutNode member) {
        String id = idOf(member);
        if (!draft.tasks().containsKey(id)) {
            return;
        }
        draft.facts().report(Report.Pulling.class, id).ifPresent(report -> {
            if (report.failure() != null) {
                draft.fail(run, member, report.failure(), List.of());
            } else if (report.pulled()) {
                draft.pulled().add(id);
                run.spec()
                        .action()
                        .imageReference()
                        .ifPresent(image -> draft.journal()
                                .add(new Event.ImagePulled(
                                        run.about().onNode(member.name()), member.name() + " has " + image, image)));
            }
        });
    }

    /** One node goes first, so that a wrong image fails once. After that the window spares the registry a stampede. */
    private static void request(Draft draft, Run run, ClusterView view) {
        boolean proven = !draft.pulled().isEmpty()
                || run.members().all().stream().anyMatch(member -> member.startedAt() != null);
        long window = proven
                ? Math.max(SMALLEST_WINDOW, 2L * view.workerLimit(run.spec().workerConcurrency()))
                : 1;
        pending(run).stream()
                .filter(member -> view.node(member.name(), member.uid())
                        .filter(node ->
                                node.isHealthy() && !node.hasOpenMark() && !isPassedOver(draft, view, member, node))
                        .isPresent())
                .limit(window)
                .filter(member -> !isDone(draft, member))
                .map(member -> taskFor(run.spec(), member))
                .forEach(task -> draft.tasks().putIfAbsent(task.id(), task));
    }

    private static List<RolloutNode> pending(Run run) {
        return run.members().in(RolloutNode.State.PENDING);
    }

    /** Such a node would otherwise keep its place in the window for good. */
    private static boolean isPassedOver(Draft draft, ClusterView view, RolloutNode member, Node node) {
        return view.passwords().lockout(node).isPresent() && PasswordChecks.isOver(draft, member);
    }

    private static Task taskFor(RolloutSpec spec, RolloutNode member) {
        return switch (spec.action()) {
            case Action.Upgrade upgrade ->
                new Task.Pull(
                        member.clusterId(),
                        idOf(member),
                        member.name(),
                        upgrade.imageReference().orElseThrow(),
                        spec.nodeTimeout());
            case Action.Restart restart ->
                new Task.Probe(member.clusterId(), idOf(member), member.name(), restart.image(), spec.nodeTimeout());
        };
    }

    private static String idOf(RolloutNode member) {
        return "p-" + ShortId.of(member.rolloutId(), member.uid(), Integer.toString(member.attempt()));
    }
}
