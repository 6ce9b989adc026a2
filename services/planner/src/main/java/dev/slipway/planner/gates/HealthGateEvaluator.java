package dev.slipway.planner.gates;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.CompatibleDrains;
import dev.slipway.protocol.task.NextStep;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a rollout's health gates. The executor evaluates them again before each grant, and before the rollout ends.
 */
public final class HealthGateEvaluator {
    private static final int MAX_DEFERRED = 20;
    private static final Duration MANIFESTS_APPLIED = Duration.ofMinutes(1);

    private final MutablePlannerState state;
    private final ClusterWithNodes view;
    private final MutableRollout rollout;
    private final Ledger ledger;
    private final List<Ledger.Entry> open;
    private final Set<String> out;
    private final GateEvaluation query;

    /** Checks the gates for the ledger as it will be once only the {@code open} tokens are left. */
    public HealthGateEvaluator(
            MutablePlannerState state,
            ClusterWithNodes view,
            MutableRollout rollout,
            Ledger ledger,
            List<Ledger.Entry> open) {
        this.state = state;
        this.view = view;
        this.rollout = rollout;
        this.ledger = ledger;
        this.open = List.copyOf(open);
        this.out = open.stream().map(Ledger.Entry::node).collect(Collectors.toSet());
        this.query = new GateEvaluation(state, view.cluster().id(), buildQuery());
    }

    /** Returns the nodes that other upgraders are working on. */
    public Map<String, String> takenByOthers() {
        return query.takenByOthers();
    }

    /** Returns which of the next workers can be out together. A result that is too old clears none. */
    public CompatibleDrains compatibleDrains() {
        return query.result()
                .filter(unused -> !query.isOlderThan(GateEvaluation.MAX_RESULT_AGE))
                .map(Report.GateResult::compatible)
                .orElse(CompatibleDrains.UNKNOWN);
    }

    /**
     * Keeps an evaluation running that finds out which of the next workers can join those that are out, and returns
     * what the rollout waits for. The previous reason stays while a new evaluation is in progress.
     */
    public Optional<Reason> checkForConflicts(Optional<Reason> ifOpen) {
        query.keepCovering(
                autoCandidates().stream().map(RolloutNode::name).toList(), () -> requestEvaluation(List.of(), null));
        query.closedGate().ifPresent(this::pauseOnTimeout);
        return query.result().isPresent()
                ? query.closedGate().or(() -> ifOpen)
                : query.overdueReason().or(() -> rollout.waiting().map(Wait::reason));
    }

    /**
     * Moves a node to the end of its stage for as long as the executor reports a reason: it is a worker whose drain
     * would block, or the server that the kubeconfig points to. A worker with a conflict keeps its place, and only shows it.
     */
    public void deferBlockedNodes() {
        query.result().ifPresent(report -> {
            for (String name : query.coveredNodes()) {
                List<RolloutNode> pending = rollout.members().in(RolloutNode.State.PENDING);
                pending.stream()
                        .filter(member ->
                                member.name().equals(name) && member.removals().isEmpty())
                        .findFirst()
                        .ifPresent(member -> {
                            boolean isLast = !member.goesLast()
                                    && pending.stream()
                                            .noneMatch(other -> !other.equals(member)
                                                    && !other.goesLast()
                                                    && other.stage().equals(member.stage()));
                            Reason reason = report.blocked().get(name);
                            boolean applies = reason != null
                                    && (member.roles().isEmpty() || reason.code() == ReasonCode.SINGLE_SERVER_ADDRESS);
                            rollout.members().defer(member, applies && !isLast ? reason : conflictOf(name, report));
                        });
            }
        });
    }

    /**
     * Leaves out the nodes that the gate report had no room for. If that is all of them, {@link #areOpenFor} requests a
     * new evaluation.
     */
    public List<RolloutNode> coveredByReport(List<RolloutNode> next) {
        if (next.stream().noneMatch(member -> query.omits(member.name()))) {
            return next;
        }
        // The report is full, so a new one for further nodes would only omit others, and might do so forever.
        List<RolloutNode> covered = next.stream()
                .filter(member -> query.coveredNodes().contains(member.name()) && !query.omits(member.name()))
                .toList();
        return covered.isEmpty() ? next : covered;
    }

    /**
     * Whether these nodes may start now or, given no nodes, whether the rollout may end. Requests an evaluation if
     * needed, and pauses the rollout at the gate timeout.
     */
    public boolean areOpenFor(List<RolloutNode> next) {
        query.closedGate().ifPresent(this::pauseOnTimeout);
        return query.areOpenFor(next.stream().map(RolloutNode::name).toList(), () -> requestEvaluation(next, null));
    }

    /** Returns why the gates are not open. The previous reason stays while a new evaluation is in progress. */
    public Optional<Reason> waitReason() {
        return query.closedGate()
                .or(query::overdueReason)
                .or(() -> query.task()
                        .flatMap(task -> rollout.waiting())
                        .map(Wait::reason)
                        .filter(last -> Gates.CODES.contains(last.code())));
    }

    /**
     * Records that these nodes passed the gates. Workloads that were seen ready are no longer awaited, and those that
     * these nodes will disrupt are.
     */
    public void recordPassed(List<RolloutNode> going) {
        thisAndSuperseded()
                .forEach(each -> each.members().all().stream()
                        .filter(this::isAwaited)
                        .forEach(member -> each.members().await(member, List.of())));
        for (RolloutNode member : going) {
            rollout.members()
                    .await(rollout.members().named(member.name()).orElseThrow(), query.disruptedBy(member.name()));
        }
    }

    /**
     * While a node is being verified, requests the evaluation that will be needed once it is back. That saves the next
     * grant a round trip.
     */
    public void prefetchNextEvaluation() {
        state.tokens().all().stream()
                .filter(token -> token.work() != null
                        && token.step().compareTo(TokenStep.VERIFY) >= 0
                        && open.contains(token.entry())
                        && view.node(token.node(), token.nodeUid())
                                .filter(Node::isHealthy)
                                .isPresent())
                .min(Comparator.comparingLong(Token::sequence))
                .ifPresent(token -> {
                    HealthGateEvaluator next = new HealthGateEvaluator(
                            state,
                            view,
                            rollout,
                            ledger,
                            open.stream()
                                    .filter(entry -> !entry.equals(token.entry()))
                                    .toList());
                    Duration renewal = GateEvaluation.MAX_RESULT_AGE.dividedBy(2);
                    next.query
                            .task()
                            .filter(task -> !next.query.isOlderThan(renewal))
                            .ifPresentOrElse(
                                    state.tasks()::markUsed,
                                    () -> next.requestEvaluation(
                                            rollout.members().in(RolloutNode.State.PENDING).stream()
                                                    .limit(1)
                                                    .toList(),
                                            token.id()));
                    next.query
                            .task()
                            .ifPresent(task -> state.requeueAt(task.orderedAt().plus(renewal)));
                });
    }

    private Task.GateQuery buildQuery() {
        return new Task.GateQuery(
                GateEvaluation.ledgerId(rollout.id(), ledger, open),
                rollout.spec().gates(),
                Gates.CODES.stream().filter(rollout.spec()::waives).toList(),
                GateEvaluation.awaitedWorkloads(
                        view,
                        out,
                        thisAndSuperseded()
                                .flatMap(each -> each.members().all().stream())
                                .filter(member -> !member.awaited().isEmpty())
                                .map(member -> Map.entry(member.name(), member.awaited()))),
                NodeNames.names(view.nodes(node -> !node.isHealthy() || isOut(node.name()))),
                nextStep());
    }

    /**
     * The result depends only on the nodes that have yet to start, so it is the same before and after a node's return.
     */
    private NextStep nextStep() {
        List<RolloutNode> toGo = rollout.members().in(RolloutNode.State.PENDING, RolloutNode.State.FAILED);
        boolean afterNode = rollout.hasTouchedNodes();
        if (toGo.stream().anyMatch(member -> !member.roles().isEmpty())) {
            return new NextStep(NextStep.Charts.NONE_RUNNING, null, afterNode, null);
        }
        Optional<Version> target = rollout.spec().action().target();
        boolean firstWorker = !toGo.isEmpty()
                && rollout.members().all().stream()
                        .noneMatch(member -> member.roles().isEmpty() && member.startedAt() != null);
        return new NextStep(
                view.apiServersAreOn(target) ? NextStep.Charts.INSTALLED : NextStep.Charts.NOT_AWAITED,
                target.filter(unused -> firstWorker).orElse(null),
                afterNode,
                target.filter(version -> version.distribution() == Distribution.RKE2)
                        .flatMap(unused -> helmJobsExpectedSince())
                        .orElse(null));
    }

    /**
     * RKE2 applies its manifests in the background, and its Node is Ready before that. A release may also change no
     * chart, so the wait for Helm Jobs is limited.
     */
    private Optional<Instant> helmJobsExpectedSince() {
        Optional<RolloutNode> first = rollout.members().in(RolloutNode.State.ACTIVE, RolloutNode.State.DONE).stream()
                .filter(member -> member.roles().contains(NodeRole.CONTROL_PLANE) && member.startedAt() != null)
                .min(Comparator.comparing(member -> requireNonNull(member.startedAt())));
        Optional<Instant> end = first.map(RolloutNode::finishedAt).map(back -> back.plus(MANIFESTS_APPLIED));
        if (end.filter(time -> !state.input().now().isBefore(time)).isPresent()) {
            return Optional.empty();
        }
        end.ifPresent(state::requeueAt);
        return first.map(RolloutNode::startedAt);
    }

    /**
     * Returns this rollout and those that it superseded, because it also waits for the workloads that they disrupted.
     */
    private Stream<MutableRollout> thisAndSuperseded() {
        return state.rollouts().all().stream()
                .filter(each -> each.equals(rollout)
                        || (each.hasCause(ReasonCode.SUPERSEDED)
                                && rollout.spec().isRevisionOf(each.spec())));
    }

    private boolean isAwaited(RolloutNode member) {
        return !member.awaited().isEmpty() && !isOut(member.name());
    }

    /**
     * The new evaluation also covers the nodes of the previous one. Otherwise two results could each call for the
     * other's nodes forever.
     */
    private void requestEvaluation(List<RolloutNode> next, @Nullable String afterToken) {
        Set<String> names = new TreeSet<>(
                query.coveredNodes().size() <= GateEvaluation.MAX_NODES ? query.coveredNodes() : List.of());
        List<RolloutNode> candidates = autoCandidates();
        Stream.concat(next.stream(), candidates.stream()).forEach(member -> names.add(member.name()));
        List<RolloutNode> pending = rollout.members().in(RolloutNode.State.PENDING);
        pending.stream().filter(RolloutNode::goesLast).limit(MAX_DEFERRED).forEach(member -> names.add(member.name()));
        Map<DrainOptions, List<String>> byDrain = pending.stream()
                .filter(member -> names.contains(member.name()))
                // A report always has room for its first node, so the nodes that are to go next come first.
                .sorted(Comparator.comparing(member -> !next.contains(member)))
                .collect(Collectors.groupingBy(
                        member -> view.drainFor(rollout.groupSpecOf(member)),
                        LinkedHashMap::new,
                        Collectors.mapping(RolloutNode::name, Collectors.toList())));
        query.requestEvaluation(
                byDrain.entrySet().stream()
                        .map(drain -> new Task.Drains(
                                drain.getValue(),
                                drain.getKey(),
                                candidates.stream()
                                                .anyMatch(member ->
                                                        drain.getValue().contains(member.name()))
                                        ? Math.max(1, view.autoWorkerLimit() - open.size())
                                        : 0))
                        .toList(),
                afterToken);
    }

    /** Returns the workers that a concurrency of {@code auto} chooses from, which are those that pull their images next. */
    private List<RolloutNode> autoCandidates() {
        List<RolloutNode> pending = rollout.members().in(RolloutNode.State.PENDING);
        if (pending.isEmpty()
                || !pending.getFirst().roles().isEmpty()
                || !rollout.groupSpecOf(pending.getFirst()).hasAutoConcurrency()
                || view.autoWorkerLimit() == 1) {
            return List.of();
        }
        return pending.stream()
                .takeWhile(member -> member.stage().equals(pending.getFirst().stage()))
                .filter(member -> !rollout.needsApproval(member) && !isOut(member.name()))
                .limit(Math.min(GateEvaluation.MAX_NODES, 2L * view.autoWorkerLimit()))
                .toList();
    }

    private static @Nullable Reason conflictOf(String node, Report.GateResult report) {
        return report.compatible() == null
                ? null
                : report.compatible().conflicts().get(node);
    }

    private void pauseOnTimeout(Reason closed) {
        Duration timeout = rollout.spec().gates().timeout();
        if (timeout == null) {
            return;
        }
        Instant since = rollout.waiting()
                .filter(wait -> Gates.CODES.contains(wait.reason().code()))
                .map(Wait::since)
                .orElse(state.input().now());
        if (state.input().now().isBefore(since.plus(timeout))) {
            state.requeueAt(since.plus(timeout));
        } else {
            state.rollouts()
                    .pause(
                            Reason.of(
                                            ReasonCode.GATE_TIMEOUT,
                                            "a gate stayed closed for " + MessageText.duration(timeout) + ": "
                                                    + closed.message())
                                    .about(closed.objects())
                                    .withRemedy("wait again with `slipway rollout resume`"
                                            + (Gates.CODES.contains(closed.code())
                                                    ? ", or go on with `slipway rollout waive --check "
                                                            + closed.code().wireName() + "`"
                                                    : "")),
                            rollout.requester());
        }
    }

    private boolean isOut(String node) {
        return out.contains(node);
    }
}
