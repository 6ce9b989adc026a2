package dev.slipway.planner.status;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.contracts.remedy.TokenActions;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.commands.PodDeletionReviews;
import dev.slipway.planner.commands.RolloutControlRules;
import dev.slipway.planner.hold.MutableHold;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.Report;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out what an operator can do about each wait, pause and failure in a cluster. It lists the controls that would
 * help, the most helpful first, and keeps those that {@link RolloutControlRules} accepts.
 */
public record NextActions(MutablePlannerState state) {
    private static final int MAX_SKIPS = 3;

    /** Runs last in a decision, and replaces the actions of every record. */
    public void publish() {
        for (MutableRollout rollout : state.rollouts().all()) {
            rollout.setNextActions(ofRollout(rollout));
            rollout.members().setNextActions(member -> ofNode(rollout, member));
        }
        state.tokens().all().forEach(token -> state.tokens().put(token.withNextActions(ofToken(token))));
        state.holds().unfinished().forEach(hold -> hold.setNextActions(ofHold(hold)));
        state.events().replaceAll(this::withActions);
    }

    private List<NextAction> ofRollout(MutableRollout rollout) {
        Stream<RolloutControl> general = switch (rollout.state()) {
            case QUEUED -> Stream.of(new RolloutControl.Abort());
            case RUNNING -> Stream.of(new RolloutControl.Pause(), new RolloutControl.Abort());
            case PAUSED ->
                Stream.of(new RolloutControl.Retry(null), new RolloutControl.Resume(), new RolloutControl.Abort());
            case ABORTING, ABORTED, SUCCEEDED -> Stream.empty();
        };
        Stream<NextAction> specific = Stream.concat(
                        rollout.cause().stream(), rollout.waiting().map(Wait::reason).stream())
                .flatMap(reason -> answering(rollout, reason, controlsFor(rollout, reason)).stream());
        return Stream.concat(
                        specific,
                        general.map(control -> NextAction.of(rollout.id(), control, null))
                                .filter(action -> isAccepted(rollout, action)))
                .distinct()
                .toList();
    }

    private Stream<RolloutControl> controlsFor(MutableRollout rollout, Reason reason) {
        Stream<String> node = objectsOf(reason, "Node").map(ObjectRef::name).limit(1);
        return switch (reason.code()) {
            case APPROVAL_NEEDED ->
                rollout.awaitsApproval()
                        ? Stream.of(new RolloutControl.Approve(null))
                        : node.flatMap(
                                name -> Stream.of(new RolloutControl.Approve(name), new RolloutControl.Skip(name)));
            case NODE_UNHEALTHY, NODE_HELD -> node.map(RolloutControl.Skip::new);
            case BUDGET_FULL ->
                objectsOf(reason, "Node")
                        .map(ObjectRef::name)
                        .filter(name -> skipMakesRoom(rollout, name))
                        .limit(MAX_SKIPS)
                        .map(RolloutControl.Skip::new);
            // Restoring etcd is how an upgrade is rolled back, and a resume would repeat that upgrade.
            case RESTORE_DETECTED -> Stream.of(new RolloutControl.Abort(), new RolloutControl.Resume());
            // An API server that has a Node is upgraded by a retry, and only one without needs a waiver.
            case NODES_LEFT_BEHIND, API_SERVER_BEHIND ->
                objectsOf(reason, "Node").findAny().isPresent()
                        ? node.map(RolloutControl.Retry::new)
                        : TokenActions.waiverOf(reason);
            case STANDBY -> Stream.of(new RolloutControl.Resume());
            default -> TokenActions.waiverOf(reason);
        };
    }

    /** A node that has a drain token, or that another upgrader has taken, counts as out even after a skip. */
    private boolean skipMakesRoom(MutableRollout rollout, String name) {
        return new RolloutControlRules(state, rollout).isExcusable(name)
                && state.tokens().all().stream().noneMatch(token -> token.node().equals(name))
                && state.input().reports().stream()
                        .noneMatch(report -> report instanceof Report.GateResult gates
                                && gates.taken().containsKey(name));
    }

    private List<NextAction> ofNode(MutableRollout rollout, RolloutNode member) {
        Reason cause = member.cause();
        if (member.state() != RolloutNode.State.FAILED || cause == null || !rollout.isWanted()) {
            return List.of();
        }
        Stream<RolloutControl> controls = Stream.concat(
                objectsOf(cause, "Pod").limit(1).map(pod -> new RolloutControl.Evict(null, pod.path())),
                Stream.of(new RolloutControl.Retry(member.name()), new RolloutControl.Skip(member.name())));
        Stream<NextAction> repair = cause.code() == ReasonCode.PASSWORD_MISMATCH
                ? Stream.of(state.remedies().complete(NextAction.readmit(member.name())))
                : Stream.empty();
        return NextAction.distinct(Stream.concat(repair, answering(rollout, cause, controls).stream()));
    }

    private List<NextAction> ofToken(Token token) {
        Wait wait = token.waiting();
        if (wait == null) {
            return List.of();
        }
        Optional<MutableRollout> owner =
                state.rollouts().current().filter(rollout -> rollout.id().equals(token.holder()));
        return TokenActions.of(token, token.step(), wait.reason(), state.remedies()).stream()
                .filter(action -> action.control().isEmpty()
                        || owner.filter(rollout -> isAccepted(rollout, action)).isPresent())
                .toList();
    }

    private List<NextAction> ofHold(MutableHold hold) {
        String node = hold.request().node();
        if (hold.state().isWanted()) {
            return List.of(state.remedies()
                    .complete(NextAction.release(node, hold.request().holder())));
        }
        return state.tokens().of(hold).map(this::ofToken).orElse(List.of());
    }

    /** An event repeats the actions of the record that it is about, for readers that see only events. */
    private Event withActions(Event event) {
        Optional<MutableRollout> rollout = state.rollouts()
                .current()
                .filter(current -> current.id().equals(event.about().rolloutId()));
        return switch (event) {
            case Event.RolloutPaused paused
            when rollout.isPresent() ->
                new Event.RolloutPaused(paused.about(), paused.message(), paused.reason(), ofRollout(rollout.get()));
            case Event.WaitStarted wait
            when rollout.isPresent() ->
                new Event.WaitStarted(
                        wait.about(),
                        wait.message(),
                        wait.reason(),
                        NextAction.resolving(wait.reason(), ofRollout(rollout.get())));
            default -> event;
        };
    }

    /** Lists these controls and then whatever else the remedy advises, so that a new remedy needs no case here. */
    private List<NextAction> answering(MutableRollout rollout, Reason reason, Stream<RolloutControl> controls) {
        return NextAction.distinct(Stream.concat(
                        controls.map(control -> NextAction.of(rollout.id(), control, reason.code())),
                        SuggestedCommand.actionsIn(reason))
                .filter(action -> isAccepted(rollout, action)));
    }

    private boolean isAccepted(MutableRollout rollout, NextAction action) {
        return !(action.control().orElse(null) instanceof RolloutControl control)
                || (new RolloutControlRules(state, rollout).refusalOf(control).isEmpty()
                        && !(control instanceof RolloutControl.Evict evict
                                && PodDeletionReviews.isKnownToBeDenied(state, rollout, evict)));
    }

    private static Stream<ObjectRef> objectsOf(Reason reason, String kind) {
        return reason.objects().stream().filter(object -> object.kind().equals(kind));
    }
}
