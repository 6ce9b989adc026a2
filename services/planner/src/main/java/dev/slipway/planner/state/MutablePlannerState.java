package dev.slipway.planner.state;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.PasswordStatus;
import dev.slipway.planner.hold.MutableHolds;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.planner.preflight.KnownHosts;
import dev.slipway.planner.rollout.EventBuffer;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.protocol.state.PlannerCheckpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The working copy of a {@link PlannerState} for one decision. Each part of the state has its own owner, and this class holds only what spans several of them. */
public final class MutablePlannerState {
    private final String clusterId;
    private final @Nullable ClusterWithNodes view;
    private final PlannerInput input;
    private final EventBuffer events;
    private final RemedyCommands remedies;
    private final CommandAnswers answers;
    private final PendingCommands pending;
    private final LedgerState ledger;
    private final RolloutQueue rollouts;
    private final MutableHolds holds;
    private final DisruptedWorkloads disruptedByHolds;
    private final TokenSet tokens;
    private final TaskSet tasks;
    private final KnownHosts hosts;
    private final List<Instant> requeueTimes = new ArrayList<>();
    private final Optional<String> initiallyRunning;
    private boolean rolloutIdle;
    private @Nullable NodeBudgetUsage budgetUsage;
    private @Nullable SlotClaim claim;
    private PlannerCheckpoint.@Nullable Staging staging;

    public MutablePlannerState(PlannerState stored, PlannerInput input) {
        PlannerCheckpoint checkpoint = stored.checkpoint();
        Cluster cluster = input.cluster();
        this.clusterId = checkpoint.clusterId();
        this.view = cluster == null
                ? null
                : ClusterWithNodes.of(cluster, input.nodes(), new PasswordStatus(input.identities(), input.reports()))
                        .orElse(null);
        this.input = input;
        this.events = new EventBuffer(input.now());
        this.remedies = RemedyCommands.of(cluster, input.standalone());
        this.answers = new CommandAnswers(checkpoint, cluster, remedies, input.now());
        this.pending = new PendingCommands(checkpoint);
        this.ledger = new LedgerState(checkpoint, input);
        this.rollouts = new RolloutQueue(stored, cluster, ledger, events, remedies);
        this.holds = new MutableHolds(stored.holds(), events, remedies);
        this.disruptedByHolds = new DisruptedWorkloads(checkpoint);
        this.tokens = new TokenSet(stored);
        this.tasks = new TaskSet(stored);
        this.hosts = new KnownHosts(stored.hosts());
        this.budgetUsage = stored.budgetUsage();
        this.claim = stored.claim();
        this.staging = checkpoint.staging();
        this.initiallyRunning = rollouts.running().map(MutableRollout::id);
    }

    /** Returns an independent copy, for a dry run. */
    public MutablePlannerState copy() {
        return new MutablePlannerState(snapshot(), input);
    }

    /** Returns empty while the planner has no consistent view of the cluster. */
    public Optional<ClusterWithNodes> view() {
        return Optional.ofNullable(view);
    }

    /** Returns empty unless this replica holds the Lease. */
    public Optional<LeaseView.Held> lease() {
        return input.lease() instanceof LeaseView.Held held ? Optional.of(held) : Optional.empty();
    }

    public PlannerInput input() {
        return input;
    }

    public EventBuffer events() {
        return events;
    }

    public RemedyCommands remedies() {
        return remedies;
    }

    public CommandAnswers answers() {
        return answers;
    }

    public PendingCommands pending() {
        return pending;
    }

    public LedgerState ledger() {
        return ledger;
    }

    public RolloutQueue rollouts() {
        return rollouts;
    }

    public MutableHolds holds() {
        return holds;
    }

    public DisruptedWorkloads disruptedByHolds() {
        return disruptedByHolds;
    }

    public TokenSet tokens() {
        return tokens;
    }

    public String clusterId() {
        return clusterId;
    }

    public TaskSet tasks() {
        return tasks;
    }

    public KnownHosts hosts() {
        return hosts;
    }

    /** Recalls the token and fails its node. */
    public void failAndRecall(Token token, Reason reason, List<String> log) {
        tokens.recall(other -> other.id().equals(token.id()));
        rollouts.current()
                .ifPresent(rollout -> rollout.members()
                        .named(token.node(), token.nodeUid())
                        .ifPresent(member -> rollouts.failNode(rollout, member, reason, log)));
    }

    /** Requests another decision at this time, even if nothing else happens. */
    public void requeueAt(Instant moment) {
        requeueTimes.add(moment);
    }

    /** Notes that the running rollout has nothing to do for now, and so does not need the Lease. */
    public void markRolloutIdle() {
        rolloutIdle = true;
    }

    public boolean isRolloutIdle() {
        return rolloutIdle;
    }

    public void setBudgetUsage(@Nullable NodeBudgetUsage usage) {
        budgetUsage = usage;
    }

    public Optional<SlotClaim> claim() {
        return Optional.ofNullable(claim);
    }

    public void setClaim(SlotClaim next) {
        claim = next;
    }

    public Optional<PlannerCheckpoint.Staging> staging() {
        return Optional.ofNullable(staging);
    }

    public void setStaging(PlannerCheckpoint.@Nullable Staging next) {
        staging = next;
    }

    /** Whether the last requested write granted this entry. After a restore, the ledger can show an old token where that write was expected. */
    public boolean hasJustGranted(Ledger.Entry entry) {
        return ledger.pendingGrants().contains(entry.id()) && isAwaited(entry);
    }

    /** Returns the cluster revision that the pending grants were decided on. A hold's limit is the running rollout's, so it is null if that has changed since. */
    public @Nullable ClusterRevision grantsDecidedOn() {
        return initiallyRunning.equals(rollouts.running().map(MutableRollout::id)) ? ledger.grantsDecidedOn() : null;
    }

    public PlannerCheckpoint checkpoint() {
        return new PlannerCheckpoint(
                clusterId,
                ledger.sequence(),
                ledger.unwrittenStops(),
                ledger.highestSequence(),
                rollouts.lastHalt(),
                ledger.leaseHolder(),
                ledger.grantsDecidedOn(),
                ledger.pendingGrants(),
                tokens.overrides(),
                List.copyOf(tasks.succeededIds()),
                pending.starts(),
                pending.nodeCommands(),
                pending.hostChecks(),
                answers.answeredIds(),
                disruptedByHolds.byNode(),
                pending.evictions(),
                staging);
    }

    /** Ends the decision, and returns what is to be committed. */
    public PlannerDecision toDecision(@Nullable Ledger write, boolean hasWork) {
        if (!hasWork) {
            ledger.clearLeaseHolder();
        }
        recordPendingGrants(write);
        rollouts.pruneFinished();
        List<Event> emitted = Stream.concat(events.events().stream(), answers.events().stream())
                .toList();
        Instant requeueAt = Stream.concat(
                        requeueTimes.stream(),
                        pending.starts().stream()
                                .map(request -> request.header().expiresAt()))
                .min(Comparator.naturalOrder())
                .orElse(null);
        return new PlannerDecision(
                snapshot(), emitted, hasWork && !input.standby() && input.cluster() != null, write, requeueAt);
    }

    /** The revision is stored because after a crash the grant is announced on a later view, against which an audit would misjudge it. */
    private void recordPendingGrants(@Nullable Ledger write) {
        if (view == null || lease().isEmpty()) {
            ledger.setPendingGrants(ledger.pendingGrants(), grantsDecidedOn());
            return;
        }
        List<String> granted = Optional.ofNullable(write).stream()
                .flatMap(next -> next.tokens().stream())
                .filter(this::isAwaited)
                .map(Ledger.Entry::id)
                .filter(id -> !tokens.contains(id))
                .toList();
        ledger.setPendingGrants(granted, granted.isEmpty() ? null : ClusterRevision.of(view.cluster()));
    }

    private boolean isAwaited(Ledger.Entry entry) {
        return rollouts.running()
                        .filter(rollout -> rollout.id().equals(entry.holder()))
                        .isPresent()
                || holds.withId(entry.holder())
                        .filter(hold -> hold.state() == Hold.State.QUEUED)
                        .isPresent();
    }

    private PlannerState snapshot() {
        return new PlannerState(
                checkpoint(),
                rollouts.all().stream().map(MutableRollout::toRecord).toList(),
                rollouts.all().stream()
                        .flatMap(rollout -> rollout.members().all().stream())
                        .toList(),
                holds.records(),
                tokens.all(),
                tasks.all(),
                rollouts.secrets(),
                hosts.all(),
                budgetUsage,
                claim);
    }
}
