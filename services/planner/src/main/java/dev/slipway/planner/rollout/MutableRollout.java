package dev.slipway.planner.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.RevertGuards;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.contracts.rollout.Disruption;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.Rollout.State;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.Snapshot;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.WorkerRamp;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.preflight.VersionChecks;
import dev.slipway.protocol.command.Command;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A working copy of a rollout for one decision. Each change of state emits its own event. */
public final class MutableRollout {
    private final Rollout stored;
    private final EventBuffer events;
    private final RemedyCommands remedies;
    private final RolloutMembers members;

    private final List<Snapshot> snapshots;
    private final SpecInEffect inEffect;
    private @Nullable Instant pausedAt;
    private State state;
    private @Nullable Reason cause;
    private @Nullable Wait waiting;
    private Rollout.Baseline baseline;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;
    private List<NextAction> nextActions;
    private Plan.@Nullable Estimate timeLeft;
    private @Nullable Disruption disruption;
    private Rollout.@Nullable Approval approval;

    public MutableRollout(
            Rollout stored,
            List<RolloutNode> nodes,
            @Nullable Cluster cluster,
            EventBuffer events,
            RemedyCommands remedies) {
        this.stored = stored;
        this.events = events;
        this.remedies = remedies.forRollout(stored.id());
        this.members = new RolloutMembers(about(stored.requester()), stored.spec(), nodes, events);
        this.snapshots = new ArrayList<>(stored.snapshots());
        this.inEffect = new SpecInEffect(stored, cluster);
        this.approval = stored.approval();
        this.pausedAt = stored.pausedAt();
        this.state = stored.state();
        this.cause = stored.cause();
        this.waiting = stored.waiting();
        this.baseline = stored.baseline();
        this.startedAt = stored.startedAt();
        this.finishedAt = stored.finishedAt();
        this.nextActions = stored.nextActions();
        this.timeLeft = stored.timeLeft();
        this.disruption = stored.disruption();
    }

    /**
     * Creates a queued rollout. Its id is derived from the command's id, so a duplicate command cannot create a second
     * one.
     *
     * @param pause why it is to start paused, if it is
     */
    public static MutableRollout queue(
            Command.Header header,
            Preflight preflight,
            List<Version> route,
            @Nullable Reason pause,
            Rollout.@Nullable Approval approval,
            Instant createdAt,
            EventBuffer events,
            RemedyCommands remedies) {
        Cluster cluster = preflight.view().cluster();
        Rollout created = new Rollout(
                Rollout.idOf(cluster.id(), header.id()),
                cluster.id(),
                cluster.name(),
                preflight.spec(),
                header.requester(),
                State.QUEUED,
                pause,
                null,
                new Rollout.Progress(0, 0, 0, 0, 0),
                Rollout.Baseline.NONE,
                route,
                route.isEmpty() ? null : route.getFirst(),
                List.of(),
                List.of(),
                createdAt,
                null,
                null,
                null,
                1,
                List.of(),
                null,
                null,
                null,
                approval);
        MutableRollout rollout = new MutableRollout(created, List.of(), cluster, events, remedies);
        preflight
                .dueNodes()
                .forEach(node -> Optional.ofNullable(preflight.leftOut().get(node.uid()))
                        .ifPresent(reason -> rollout.members.leaveOut(node, reason)));
        events.add(new Event.RolloutQueued(rollout.about(), rollout.title() + " is accepted", preflight.spec()));
        return rollout;
    }

    public String id() {
        return stored.id();
    }

    public String clusterId() {
        return stored.clusterId();
    }

    /** Returns the spec in effect for the current hop, with its amendments, later waivers and the cluster's settings. */
    public RolloutSpec spec() {
        return inEffect.forCurrentHop();
    }

    /** Returns the spec that the rollout was accepted with. */
    public RolloutSpec acceptedSpec() {
        return stored.spec();
    }

    public RolloutSpec amendedSpec() {
        return inEffect.amended();
    }

    /** Returns the preflight for all remaining hops, with the waivers that were added later. */
    public Preflight preflight(ClusterWithNodes view) {
        return new Preflight(inEffect.forRemainingHops(), view, members.skippedByOperator());
    }

    /**
     * Returns the target versions of the unfinished hops, the current one first. It is empty without an upgrade path.
     */
    public List<Version> remainingHops() {
        return inEffect.remainingHops();
    }

    public List<Snapshot> snapshots() {
        return List.copyOf(snapshots);
    }

    public Requester requester() {
        return stored.requester();
    }

    public Instant createdAt() {
        return stored.createdAt();
    }

    public Optional<Instant> finishedAt() {
        return Optional.ofNullable(finishedAt);
    }

    public Optional<Instant> startedAt() {
        return Optional.ofNullable(startedAt);
    }

    public State state() {
        return state;
    }

    /** Whether it has started and not finished. A cluster has at most one such rollout. */
    public boolean isInProgress() {
        return state != State.QUEUED && !state.isFinished();
    }

    /** Returns why it is paused or aborted. For a queued rollout, this is the pause that it will start with. */
    public Optional<Reason> cause() {
        return Optional.ofNullable(cause);
    }

    public Optional<Wait> waiting() {
        return Optional.ofNullable(waiting);
    }

    public boolean hasCause(ReasonCode code) {
        return cause != null && cause.code() == code;
    }

    /** Whether it is neither finished nor aborting. */
    public boolean isWanted() {
        return !state.isFinished() && state != State.ABORTING;
    }

    public boolean isRevert() {
        return acceptedSpec().action() instanceof Action.Revert;
    }

    /** Whether a revert may start before this rollout has finished. */
    public boolean yieldsToRevert() {
        return state == State.PAUSED && !isRevert();
    }

    /** Whether it may not start until someone other than its requester approves it. */
    public boolean awaitsApproval() {
        return state == State.QUEUED && approval != null && approval.by() == null;
    }

    public EffectiveGroupSpec groupSpecOf(RolloutNode member) {
        return spec().effectiveGroupAt(member.rank());
    }

    public boolean needsApproval(RolloutNode member) {
        return member.state() == RolloutNode.State.PENDING
                && groupSpecOf(member).hooks().approval()
                && member.approvedBy() == null;
    }

    /** Whether any node has started, or has disrupted workloads that are still awaited. */
    public boolean hasTouchedNodes() {
        return members.all().stream()
                .anyMatch(member ->
                        member.startedAt() != null || !member.awaited().isEmpty());
    }

    public RemedyCommands remedies() {
        return remedies;
    }

    public RolloutMembers members() {
        return members;
    }

    public WorkerRamp workerRamp(ClusterWithNodes view) {
        return new WorkerRamp(
                view, members().unfinished().stream().map(RolloutNode::name).collect(Collectors.toSet()));
    }

    public Rollout.Baseline baseline() {
        return baseline;
    }

    public EventContext about() {
        return about(requester());
    }

    /**
     * Returns the context for an action by someone else. The rollout's external reference stays unless they give their
     * own.
     */
    public EventContext about(Requester by) {
        Requester asker = stored.requester();
        Requester requester = by.actingOnWorkOf(asker);
        return new EventContext(
                events.now(),
                stored.clusterId(),
                stored.clusterName(),
                asker.campaignId(),
                stored.id(),
                null,
                requester);
    }

    public void start(ClusterWithNodes view, VersionRules rules) {
        Preflight preflight = new Preflight(spec(), view, members.skippedByOperator());
        enter(State.RUNNING, null, State.QUEUED);
        startedAt = events.now();
        baseline = preflight.baseline();
        events.add(new Event.RolloutStarted(
                about(),
                title() + " has started",
                amendedSpec(),
                baseline,
                ClusterRevision.of(preflight.view().cluster())));
        for (Node node : preflight.dueNodes()) {
            RolloutNode member = members.addPending(node);
            preflight
                    .skipReasonFor(node)
                    .or(() -> VersionChecks.blockerFor(spec(), node, rules))
                    .ifPresent(excuse -> members.skip(member, excuse, about()));
        }
    }

    /** Starts the next hop of the upgrade path. Skipped nodes stay skipped. */
    public void advance(ClusterWithNodes view) {
        String reached = String.valueOf(inEffect.currentHop());
        Version next = inEffect.advance();
        events.add(new Event.RolloutAdvanced(
                about(), stored.clusterName() + " has reached " + reached + ", and goes on to " + next, next));
        new Preflight(spec(), view)
                .dueNodes().stream()
                        .filter(node -> members.named(node.name(), node.uid())
                                        .filter(member -> member.state() == RolloutNode.State.DONE)
                                        .isPresent()
                                || members.named(node.name()).isEmpty())
                        .forEach(members::addPending);
    }

    public void waive(Waiver waiver, Requester by) {
        inEffect.add(waiver);
        events.add(new Event.CheckWaived(
                about(by),
                by.title() + " waived " + waiver.check().wireName() + ": " + MessageText.excerpt(waiver.reason(), 1024),
                waiver));
    }

    public void approve(Requester by, @Nullable String reason) {
        approval = new Rollout.Approval(by.title());
        events.add(new Event.RolloutApproved(
                about(by), title() + " is approved by " + by.title() + MessageText.reasonSuffix(reason)));
    }

    public void amend(Amendment change, String message, Requester by) {
        inEffect.amend(change);
        events.add(new Event.RolloutAmended(about(by), message, change));
    }

    /** Records a snapshot, which replaces any earlier one for the same hop. */
    public void record(Snapshot snapshot) {
        snapshots.removeIf(earlier -> Objects.equals(earlier.before(), snapshot.before()));
        snapshots.add(snapshot);
        events.add(new Event.SnapshotTaken(about().onNode(snapshot.node()), snapshot.eventMessage(), snapshot));
    }

    public void complete(RolloutNode member, Node node) {
        String outcome = switch (spec().action()) {
            case Action.Upgrade upgrade ->
                "runs " + node.kubeletVersion()
                        + RevertGuards.of(node)
                                .filter(guard -> guard.state() == RevertGuard.State.NOT_ARMED
                                        && guard.from().equals(member.fromVersion()))
                                .map(guard -> "; " + guard.whyNotArmed())
                                .orElse("");
            case Action.Revert revert -> "is back on " + node.kubeletVersion();
            case Action.RotateCertificates rotation when node.isServer() -> "has new certificates";
            case Action.Restart restart -> "has restarted";
            case Action.Job job -> "has had its " + job.title();
        };
        members.complete(member, outcome, node.kubeletVersion());
    }

    public void pause(Reason why, Requester by) {
        Reason reason = remedies.complete(
                why.code() == ReasonCode.RESTORE_DETECTED ? why.withRemedy(remedyAfterRestore()) : why);
        enter(State.PAUSED, reason, State.RUNNING, State.PAUSED);
        events.add(new Event.RolloutPaused(about(by), "paused: " + reason.message(), reason, List.of()));
    }

    /** Makes a queued rollout start paused. */
    public void startPaused(Reason reason) {
        cause = requireNonNullElse(cause, reason);
    }

    public void resume(Requester by, @Nullable String reason) {
        enter(State.RUNNING, null, State.PAUSED);
        events.add(new Event.RolloutResumed(about(by), "resumed by " + by.title() + MessageText.reasonSuffix(reason)));
    }

    public void abort(Reason why, Requester by) {
        Reason reason = remedies.complete(why);
        boolean neverStarted = state == State.QUEUED;
        enter(State.ABORTING, reason, State.QUEUED, State.RUNNING, State.PAUSED, State.ABORTING);
        events.add(new Event.RolloutAborting(about(by), "aborting: " + reason.message(), reason));
        if (neverStarted) {
            finishAborting();
        }
    }

    public void finishAborting() {
        enter(State.ABORTED, cause, State.ABORTING);
        events.add(new Event.RolloutAborted(
                about(),
                title()
                        + (hasCause(ReasonCode.SUPERSEDED) ? " was superseded with " : " was aborted with ")
                        + progressText(),
                members.progress()));
    }

    public void succeed() {
        enter(State.SUCCEEDED, null, State.RUNNING, State.PAUSED);
        events.add(new Event.RolloutSucceeded(
                about(), title() + " has finished with " + progressText(), members.progress()));
    }

    public void waitFor(@Nullable Reason why) {
        Reason reason = why == null ? null : remedies.complete(why);
        // Different gates that are closed in succession count as one wait, or the gate timeout would never expire.
        Wait next = waiting != null && reason != null && isAtTheGates(waiting.reason()) && isAtTheGates(reason)
                ? new Wait(reason, waiting.since())
                : Wait.after(waiting, reason, events.now());
        Event.ofWaitChange(about(), waiting, next).forEach(events::add);
        waiting = next;
    }

    public void setBaseline(Rollout.Baseline next) {
        baseline = next;
    }

    public void setNextActions(List<NextAction> actions) {
        nextActions = actions;
    }

    public Optional<Disruption> disruption() {
        return Optional.ofNullable(disruption);
    }

    public void setDisruption(Disruption measured) {
        disruption = measured;
    }

    public void setTimeLeft(Plan.@Nullable Estimate estimate) {
        timeLeft = estimate;
    }

    /** The record as it is now, with a new revision if it differs from the stored one. */
    public Rollout toRecord() {
        return atRevision(stored.revision()).equals(stored) ? stored : atRevision(stored.revision() + 1);
    }

    private Rollout atRevision(long revision) {
        return new Rollout(
                stored.id(),
                stored.clusterId(),
                stored.clusterName(),
                acceptedSpec(),
                requester(),
                state,
                cause,
                waiting,
                members.progress(),
                baseline,
                stored.route(),
                inEffect.currentHop(),
                snapshots,
                inEffect.addedWaivers(),
                stored.createdAt(),
                startedAt,
                pausedAt,
                finishedAt,
                revision,
                nextActions,
                isWanted() ? timeLeft : null,
                disruption,
                inEffect.amendment(),
                approval);
    }

    private void enter(State next, @Nullable Reason why, State... from) {
        if (!List.of(from).contains(state)) {
            throw new IllegalStateException(id() + " cannot go from " + state + " to " + next);
        }
        waitFor(null);
        state = next;
        cause = why;
        pausedAt = next == State.PAUSED ? events.now() : null;
        finishedAt = next.isFinished() ? events.now() : null;
    }

    private static boolean isAtTheGates(Reason reason) {
        return Gates.CODES.contains(reason.code()) || reason.code() == ReasonCode.READING_GATES;
    }

    private String title() {
        return acceptedSpec().action().titleFor(stored.clusterName());
    }

    /** One restore pauses every rollout in the queue, and each says what its own resume would do. */
    private String remedyAfterRestore() {
        return "check that this rollout is still wanted, then resume or abort it: `slipway rollout resume` would "
                + acceptedSpec()
                        .action()
                        .target()
                        .map(version -> "install " + version)
                        .orElseGet(() -> "continue " + title())
                + ", and `slipway rollout abort` ends it";
    }

    private String progressText() {
        if (startedAt == null) {
            return "no node started";
        }
        Rollout.Progress progress = members.progress();
        return progress.done() + " of " + MessageText.count(progress.total(), "node") + " done"
                + (progress.skipped() == 0 ? "" : " and " + progress.skipped() + " skipped");
    }

    /**
     * Whether a pause also applies to a new revision. A pause for a node's failure does not, because the revision may
     * fix it.
     */
    public static boolean appliesToNewRevision(Reason pause) {
        return Set.of(ReasonCode.OPERATOR_REQUEST, ReasonCode.RESTORE_DETECTED, ReasonCode.TOKEN_OVERRIDDEN)
                .contains(pause.code());
    }
}
