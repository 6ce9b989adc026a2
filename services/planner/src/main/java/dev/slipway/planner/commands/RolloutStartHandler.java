package dev.slipway.planner.commands;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.SecretFacts;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.lifecycle.RolloutLifecycle;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.preflight.RevertChecks;
import dev.slipway.planner.rollout.ClusterSettings;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.rollout.RolloutMembers;
import dev.slipway.planner.state.CommandAnswers;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.PreflightTasks;
import dev.slipway.protocol.command.PlannerCommand.StartRollout;
import dev.slipway.protocol.state.RolloutSecrets;
import dev.slipway.protocol.task.Report;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Handles requests to preview or start a rollout. Each waits for a current view of the cluster and for its {@link
 * PreflightTasks}, and is then accepted or refused.
 */
public record RolloutStartHandler(MutablePlannerState state, StartRollout request, ClusterWithNodes view) {
    private static final int MAX_PENDING = 20;
    private static final int MAX_UNFINISHED = 10;
    private static final int MAX_SPEC_BYTES = 256 * 1024;

    /** Pending requests are all stored in one record. */
    private static final int MAX_PENDING_BYTES = 700 * 1024;

    static void enqueue(MutablePlannerState state, StartRollout request) {
        long bytes = Stream.concat(state.pending().starts().stream(), Stream.of(request))
                .mapToLong(each -> each.specSize()
                        + (each.secrets() == null
                                ? 0L
                                : each.secrets().ciphertext().length()))
                .sum();
        if (request.specSize() > MAX_SPEC_BYTES) {
            state.answers()
                    .refuse(
                            request,
                            Reason.of(
                                    ReasonCode.INVALID_REQUEST,
                                    "a rollout's spec may have " + MAX_SPEC_BYTES / 1024 + " KiB at most"),
                            null);
        } else if (state.pending().starts().size() < MAX_PENDING && bytes <= MAX_PENDING_BYTES) {
            state.pending().add(request);
        } else {
            state.answers()
                    .refuse(
                            request,
                            Reason.of(
                                            ReasonCode.QUEUE_FULL,
                                            state.pending().starts().size()
                                                    + " requests for this cluster are being checked already")
                                    .withRemedy("try again in a moment"),
                            null);
        }
    }

    public static void handlePending(MutablePlannerState state) {
        for (StartRollout request : state.pending().starts()) {
            PreflightTasks preflightTasks = new PreflightTasks(state, request);
            if (request.header().hasExpired(state.input().now())) {
                state.answers().refuse(request, whyTooLate(state, preflightTasks), null);
            } else {
                state.view()
                        .filter(view -> view.cluster().revision() >= request.clusterRevision())
                        .ifPresent(view -> preflightTasks
                                .resolveSpec(view)
                                .filter(found -> isNextInOrder(state, request))
                                .ifPresent(found -> new RolloutStartHandler(state, request, view).resolve(found)));
            }
            if (state.answers().hasAnswered(request)) {
                state.pending().remove(request);
                preflightTasks.removeAll();
            }
        }
    }

    /** Named rollouts are decided in arrival order, so that an older revision cannot supersede a newer one. */
    private static boolean isNextInOrder(MutablePlannerState state, StartRollout request) {
        Predicate<StartRollout> counts = each -> !each.dryRun() && each.spec().name() != null;
        return !counts.test(request)
                || state.pending().starts().stream()
                        .filter(counts)
                        .findFirst()
                        .orElseThrow()
                        .equals(request);
    }

    private void resolve(Report.ResolvedSpec found) {
        if (found.problem() != null) {
            state.answers().refuse(request, found.problem(), null);
            return;
        }
        SecretFacts carried = request.spec().secretFacts();
        Map<String, String> hashes = new TreeMap<>(found.secretHashes());
        hashes.putAll(carried.hashes());
        RolloutSpec spec = request.spec().toBuilder()
                .action(RevertChecks.withSavedVersion(found.action(), view))
                .secretFacts(new SecretFacts(hashes, carried.carried()))
                .observedEtcd(null)
                .build();
        ClusterSettings.refusalOf(spec, view.cluster().policy())
                .or(() -> state.input().jobPolicy().refusal(ClusterSettings.appliedTo(spec, view.cluster())))
                .ifPresentOrElse(
                        refusal -> state.answers().refuse(request, refusal, null),
                        () -> plan(state.input().jobPolicy().withoutUntrustedAnnotations(spec), found));
    }

    private void plan(RolloutSpec asked, Report.ResolvedSpec found) {
        RolloutSpec spec = asLastAccepted(asked);
        SupersedePolicy supersedePolicy = new SupersedePolicy(state, spec, request.again());
        Optional<MutableRollout> same = state.rollouts().unfinished().stream()
                .filter(rollout -> rollout.isWanted() && rollout.acceptedSpec().equals(spec))
                .findFirst();
        Optional<Reason> aborted = supersedePolicy.abortedByOperator();
        Wait problem = view.cluster().problem();
        if (same.isPresent()) {
            RolloutMembers members = same.get().members();
            state.answers()
                    .accept(
                            request,
                            same.get(),
                            same.get().id() + " is doing this already",
                            new Preflight(spec, view)
                                    .planForRemainingNodes(
                                            same.get().remainingHops(),
                                            node -> members.named(node)
                                                    .filter(member -> member.state() == RolloutNode.State.SKIPPED)
                                                    .isEmpty())
                                    .withEffect(effectOf(spec, supersedePolicy, true)));
        } else if (aborted.isPresent()) {
            state.answers().accept(request, aborted.get().message(), Plan.empty(spec, Finding.warning(aborted.get())));
        } else if (problem != null) {
            state.answers().refuse(request, problem.reason(), null);
        } else {
            Preflight preflight =
                    new Preflight(ClusterSettings.appliedTo(asked, view.cluster()), view, supersedePolicy.leftOut());
            switch (new PlanBuilder(state, request, preflight).of(found)) {
                case PlanBuilder.Pending() -> {}
                case PlanBuilder.Failed(Reason reason) -> state.answers().refuse(request, reason, null);
                case PlanBuilder.Planned(Plan plan) -> {
                    RolloutSpec toStore = asked.toBuilder()
                            .observedEtcd(plan.spec().observedEtcd())
                            .build();
                    acceptOrRefuse(
                            new Preflight(toStore, view, preflight.leftOut()),
                            supersedePolicy,
                            FleetFindings.addedTo(plan.withSpec(toStore), state, request));
                }
            }
        }
    }

    /** What was observed in the cluster is not part of the input, and must not make the same input look new. */
    private RolloutSpec asLastAccepted(RolloutSpec asked) {
        return state.rollouts().all().reversed().stream()
                .map(MutableRollout::acceptedSpec)
                .filter(earlier ->
                        earlier.toBuilder().observedEtcd(null).build().equals(asked))
                .findFirst()
                .orElse(asked);
    }

    private Plan.Effect effectOf(RolloutSpec spec, SupersedePolicy supersedePolicy, boolean needsRollout) {
        List<MutableRollout> wanted = state.rollouts().unfinished().stream()
                .filter(MutableRollout::isWanted)
                .toList();
        Predicate<MutableRollout> isSame = rollout -> rollout.acceptedSpec().equals(spec);
        List<MutableRollout> revisions = supersedePolicy.earlierRevisions();
        boolean goesFirst = spec.action() instanceof Action.Revert
                && state.rollouts()
                        .current()
                        .filter(MutableRollout::yieldsToRevert)
                        .isPresent();
        return new Plan.Effect(
                needsRollout || !revisions.isEmpty(),
                wanted.stream()
                        .filter(isSame)
                        .map(MutableRollout::id)
                        .findFirst()
                        .orElse(null),
                revisions.stream()
                        .filter(isSame.negate())
                        .map(MutableRollout::id)
                        .toList(),
                wanted.stream()
                        .takeWhile(isSame.negate())
                        .filter(rollout -> !revisions.contains(rollout))
                        .filter(rollout -> !goesFirst)
                        .filter(rollout -> !spec.goesFirst() || !RolloutLifecycle.yieldsToUrgentWork(state, rollout))
                        .map(MutableRollout::id)
                        .toList());
    }

    private void acceptOrRefuse(Preflight preflight, SupersedePolicy supersedePolicy, Plan planned) {
        CommandAnswers answers = state.answers();
        // A named rollout that is already satisfied must not be queued again whenever another rollout has a node out.
        boolean met = planned.spec().name() != null
                && planned.nodes().isEmpty()
                && planned.toLabel().isEmpty()
                && state.rollouts().current().isPresent();
        boolean needsRollout = planned.hasWork() && !met;
        Plan.Effect effect = effectOf(planned.spec(), supersedePolicy, needsRollout);
        Plan plan = (needsRollout ? withQueueWarning(planned, effect.waitsFor()) : planned).withEffect(effect);
        if (request.dryRun()) {
            answers.accept(
                    request, "the plan covers " + MessageText.count(plan.nodes().size(), "node"), plan);
        } else if (plan.refusal().isPresent()) {
            answers.refuse(request, plan.refusal().get(), plan);
        } else if (!needsRollout) {
            supersedePolicy.supersede(
                    "new input that leaves nothing to do", request.header().requester());
            answers.accept(request, "there is nothing to do", plan);
        } else if (state.rollouts().unfinished().size()
                        - supersedePolicy.earlierRevisions().size()
                >= MAX_UNFINISHED) {
            answers.refuse(
                    request,
                    Reason.of(ReasonCode.QUEUE_FULL, "the cluster has " + MAX_UNFINISHED + " unfinished rollouts")
                            .withRemedy("wait for one to finish, or abort one"),
                    plan);
        } else {
            MutableRollout rollout = MutableRollout.queue(
                    request.header(),
                    preflight,
                    plan.route(),
                    supersedePolicy.inheritedPause().orElse(null),
                    FleetFindings.needsApproval(state, request) ? new Rollout.Approval(null) : null,
                    placeInQueue(supersedePolicy),
                    state.events(),
                    state.remedies());
            supersedePolicy.supersede(rollout.id(), request.header().requester());
            state.rollouts().add(rollout);
            Optional.ofNullable(request.secrets())
                    .ifPresent(content -> state.rollouts()
                            .addSecrets(new RolloutSecrets(request.clusterId(), rollout.id(), content)));
            answers.accept(request, rollout, rollout.id() + " is accepted", plan);
        }
    }

    /** Standalone mode gets no warning, because its CLI refuses to queue behind other work. */
    private Plan withQueueWarning(Plan plan, List<String> ahead) {
        if (ahead.isEmpty() || state.input().standalone()) {
            return plan;
        }
        Reason queued = Reason.of(
                        ReasonCode.QUEUED,
                        "a cluster runs one rollout at a time, so this one will queue behind "
                                + MessageText.list(ahead))
                .about(ahead.stream().map(ObjectRef::rollout).toList())
                .withRemedy("wait for what is ahead, or abort it");
        return plan.withNodesAndFindings(
                plan.nodes(),
                Stream.concat(plan.findings().stream(), Stream.of(Finding.warning(queued)))
                        .toList());
    }

    /**
     * The queue is ordered by these times, so each is later than the last, whatever the clock says. A new revision
     * takes the place of the old one, because the rollouts behind it may depend on it.
     */
    private Instant placeInQueue(SupersedePolicy supersedePolicy) {
        List<MutableRollout> revisions = supersedePolicy.earlierRevisions();
        if (!revisions.isEmpty()
                && !revisions.getLast().equals(state.rollouts().all().getLast())) {
            return revisions.getLast().createdAt().plusNanos(1);
        }
        Instant now = state.input().now();
        Instant last = state.rollouts().all().isEmpty()
                ? Instant.MIN
                : state.rollouts().all().getLast().createdAt();
        return now.isAfter(last) ? now : last.plusMillis(1);
    }

    private static Reason whyTooLate(MutablePlannerState state, PreflightTasks preflightTasks) {
        return state.input().cluster() != null && preflightTasks.haveBegun()
                ? Reason.of(ReasonCode.COMMAND_EXPIRED, "the executor did not finish examining the cluster in time")
                        .withRemedy("check that it runs and can reach the cluster")
                : whyClusterUnknown(state);
    }

    static Reason whyClusterUnknown(MutablePlannerState state) {
        return state.input().cluster() == null
                ? Reason.of(ReasonCode.CLUSTER_NOT_FOUND, "the cluster is not in the inventory")
                        .withRemedy("add it with `slipway cluster add`")
                : Reason.of(ReasonCode.COMMAND_EXPIRED, "the cluster's latest state did not reach the planner in time")
                        .withRemedy("try again");
    }
}
