package dev.slipway.planner.rollout;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.RolloutNode.State;
import dev.slipway.contracts.rollout.RolloutNodeBuilder;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that take part in a {@link MutableRollout}, by name. */
public final class RolloutMembers {
    private final EventContext about;
    private final EventBuffer events;
    private final RolloutSpec spec;
    private final SortedMap<String, RolloutNode> byName = new TreeMap<>();

    /** A cache, because one decision needs the order many times. Any change clears it. */
    private @Nullable List<RolloutNode> inOrder;

    RolloutMembers(EventContext about, RolloutSpec spec, List<RolloutNode> stored, EventBuffer events) {
        this.about = about;
        this.spec = spec;
        this.events = events;
        stored.forEach(this::put);
    }

    public List<RolloutNode> all() {
        return List.copyOf(byName.values());
    }

    /** Returns the nodes in any of these states, in rollout order. */
    public List<RolloutNode> in(State... states) {
        if (inOrder == null) {
            inOrder = byName.values().stream().sorted(RolloutNode.ORDER).toList();
        }
        Set<State> wanted = EnumSet.copyOf(List.of(states));
        return inOrder.stream()
                .filter(member -> wanted.contains(member.state()))
                .toList();
    }

    /** Returns the nodes that are pending, active or failed. */
    public List<RolloutNode> unfinished() {
        return in(State.PENDING, State.ACTIVE, State.FAILED);
    }

    public Optional<RolloutNode> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<RolloutNode> named(String name, String uid) {
        return named(name).filter(member -> member.uid().equals(uid));
    }

    public void setNextActions(Function<RolloutNode, List<NextAction>> nextActions) {
        for (RolloutNode member : all()) {
            List<NextAction> actions = nextActions.apply(member);
            if (!actions.equals(member.nextActions())) {
                put(member.withNextActions(actions));
            }
        }
    }

    public Rollout.Progress progress() {
        return new Rollout.Progress(
                byName.size() - count(State.GONE),
                count(State.DONE),
                count(State.ACTIVE),
                count(State.FAILED),
                count(State.SKIPPED));
    }

    public void activate(RolloutNode member) {
        put(withState(member, State.ACTIVE, member.attempt(), null, List.of()));
    }

    /** Makes a node pending again, because its token closed before the work was done and without a failure. */
    public void requeue(RolloutNode member) {
        put(withState(member, State.PENDING, member.attempt(), null, List.of()));
    }

    void complete(RolloutNode member, String outcome, String version) {
        put(withState(member, State.DONE, member.attempt(), null, List.of()));
        events.add(new Event.NodeDone(about.onNode(member.name()), member.name() + " " + outcome, version));
    }

    public void fail(RolloutNode member, Reason reason, List<String> log, boolean pausesRollout) {
        put(withState(member, State.FAILED, member.attempt(), reason, log));
        events.add(new Event.NodeFailed(
                about.onNode(member.name()),
                member.name() + " failed: " + reason.message(),
                reason,
                log,
                pausesRollout));
    }

    public void skip(RolloutNode member, Reason reason, EventContext by) {
        put(withState(member, State.SKIPPED, member.attempt(), reason, member.log()));
        events.add(new Event.NodeSkipped(
                by.onNode(member.name()), member.name() + " is left out: " + reason.message(), reason));
    }

    public void retry(RolloutNode member, EventContext by, @Nullable String reason) {
        int attempt = member.attempt() + 1;
        put(withState(member, State.PENDING, attempt, null, List.of()));
        events.add(new Event.NodeRetried(
                by.onNode(member.name()),
                member.name() + " gets attempt " + attempt + MessageText.reasonSuffix(reason),
                attempt));
    }

    /** Moves a node to the end of its stage or, given no reason, back to its own place. */
    public void defer(RolloutNode member, @Nullable Reason reason) {
        put(withDrainDetails(member, reason, member.awaited(), member.removals()));
        if (reason != null && reason.code() != ReasonCode.DRAIN_CONFLICT && !member.goesLast()) {
            events.add(new Event.NodeDeferred(
                    about.onNode(member.name()), member.name() + " lets others go first: " + reason.message(), reason));
        }
    }

    public void await(RolloutNode member, List<Workload> workloads) {
        put(withDrainDetails(member, member.deferral(), workloads, member.removals()));
    }

    /** Allows the pod to be deleted during the current or the upcoming attempt. */
    public void allowRemoval(RolloutNode member, ObjectRef pod) {
        put(withDrainDetails(
                member,
                null,
                member.awaited(),
                Stream.concat(member.removals().stream(), Stream.of(pod))
                        .distinct()
                        .toList()));
    }

    /** Approves a pending node. */
    public void approve(RolloutNode member, Node node, EventContext by, @Nullable String reason) {
        put(carriedOver(member, pending(node, member.attempt(), by.requester().title())));
        events.add(new Event.NodeApproved(
                by.onNode(member.name()),
                member.name() + " is approved by " + by.requester().title() + MessageText.reasonSuffix(reason)));
    }

    /** Returns the nodes that an operator skipped, with the reasons, by Node UID. */
    public Map<String, Reason> skippedByOperator() {
        return in(State.SKIPPED).stream()
                .filter(member -> member.cause() != null && member.cause().code() == ReasonCode.OPERATOR_REQUEST)
                .collect(Collectors.toMap(RolloutNode::uid, member -> requireNonNull(member.cause())));
    }

    /** Skips a node before the rollout starts. The event is emitted at the start. */
    void leaveOut(Node node, Reason reason) {
        put(withState(pending(node, 1, null), State.SKIPPED, 1, reason, List.of()));
    }

    void markGone(RolloutNode member) {
        put(withState(member, State.GONE, member.attempt(), null, member.log()));
        events.add(new Event.NodeGone(about.onNode(member.name()), member.name() + " was deleted from the cluster"));
    }

    RolloutNode join(Node node) {
        events.add(new Event.NodeJoined(about.onNode(node.name()), node.name() + " has joined the rollout"));
        return addPending(node);
    }

    RolloutNode addPending(Node node) {
        return put(pending(node, 1, null));
    }

    /** A server can register before it has its role labels, and would otherwise keep a worker's place in the order. */
    void refresh(RolloutNode member, Node node) {
        put(carriedOver(member, pending(node, member.attempt(), member.approvedBy())));
    }

    private static RolloutNode carriedOver(RolloutNode earlier, RolloutNode member) {
        return withDrainDetails(member, earlier.deferral(), earlier.awaited(), earlier.removals());
    }

    private static RolloutNode withDrainDetails(
            RolloutNode member, @Nullable Reason deferral, List<Workload> awaited, List<ObjectRef> removals) {
        return RolloutNodeBuilder.builder(member)
                .deferral(deferral)
                .awaited(awaited)
                .removals(removals)
                .nextActions(List.of())
                .build();
    }

    private RolloutNode pending(Node node, int attempt, @Nullable String approvedBy) {
        EffectiveGroupSpec groupSpec = spec.effectiveGroupFor(node).orElseThrow();
        return new RolloutNode(
                node.clusterId(),
                Objects.requireNonNull(about.rolloutId()),
                node.name(),
                node.uid(),
                node.roles(),
                node.zone(),
                groupSpec.groupName(),
                groupSpec.rank(),
                node.kubeletVersion(),
                State.PENDING,
                attempt,
                approvedBy,
                null,
                List.of(),
                null,
                List.of(),
                List.of(),
                null,
                null,
                List.of());
    }

    private RolloutNode withState(
            RolloutNode member, State state, int attempt, @Nullable Reason cause, List<String> log) {
        Instant startedAt = switch (state) {
            case PENDING -> null;
            case ACTIVE -> events.now();
            case DONE, FAILED, SKIPPED, GONE -> member.startedAt();
        };
        Instant finishedAt = state == State.PENDING || state == State.ACTIVE ? null : events.now();
        return RolloutNodeBuilder.builder(member)
                .state(state)
                .attempt(attempt)
                .cause(cause)
                .log(log)
                .deferral(null)
                .removals(finishedAt == null ? member.removals() : List.of())
                .startedAt(startedAt)
                .finishedAt(finishedAt)
                .nextActions(List.of())
                .build();
    }

    private RolloutNode put(RolloutNode member) {
        if (!member.equals(byName.put(member.name(), member))) {
            inOrder = null;
        }
        return member;
    }

    private int count(State state) {
        return (int) byName.values().stream()
                .filter(member -> member.state() == state)
                .count();
    }
}
