package dev.slipway.planner.decision;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.PlannerCommand.StartRollout;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.planner.budget.ClusterView;
import dev.slipway.planner.budget.Nodes;
import dev.slipway.planner.check.Preflight;
import dev.slipway.planner.rollout.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Requests to preview or start a rollout. Each waits for fresh facts and the executor's survey, and is then judged. */
final class Requests {
    private static final int MAX_UNDECIDED = 20;
    private static final int MAX_UNFINISHED = 10;

    private Requests() {}

    static void add(Draft draft, StartRollout request) {
        if (draft.undecided().size() < MAX_UNDECIDED) {
            draft.undecided().add(request);
        } else {
            draft.answers()
                    .refuse(
                            request,
                            Reason.of(
                                            ReasonCode.QUEUE_FULL,
                                            MAX_UNDECIDED + " requests for this cluster are being checked already")
                                    .withRemedy("try again in a moment"),
                            null);
        }
    }

    static void decide(Draft draft) {
        for (StartRollout request : List.copyOf(draft.undecided())) {
            if (Intake.hasExpired(draft, request)) {
                draft.answers().refuse(request, whyTooLate(draft, request), null);
            } else {
                draft.view()
                        .filter(view -> view.cluster().revision() >= request.clusterRevision())
                        .ifPresent(view -> examine(draft, request, view));
            }
            if (draft.answers().hasAnswered(request)) {
                draft.undecided().remove(request);
                draft.tasks().remove(surveyId(request));
            }
        }
    }

    private static void examine(Draft draft, StartRollout request, ClusterView view) {
        Preflight preflight = new Preflight(request.spec(), view);
        Optional<Run> same = draft.unfinished().stream()
                .filter(run ->
                        run.state() != Rollout.State.ABORTING && run.spec().equals(request.spec()))
                .findFirst();
        Wait problem = view.cluster().problem();
        if (same.isPresent()) {
            draft.answers()
                    .accept(
                            request,
                            same.get(),
                            same.get().id() + " is doing this already",
                            preflight.planOfTheRest(node -> same.get()
                                    .members()
                                    .named(node)
                                    .filter(member -> member.state() == RolloutNode.State.SKIPPED)
                                    .isEmpty()));
        } else if (problem != null) {
            draft.answers().refuse(request, problem.reason(), null);
        } else {
            String id = surveyId(request);
            List<Node> going = preflight.due().stream()
                    .filter(node -> preflight.excuseFor(node).isEmpty())
                    .toList();
            draft.tasks()
                    .putIfAbsent(
                            id,
                            new Task.Survey(
                                    request.clusterId(), id, Nodes.names(going), view.drainFor(request.spec())));
            draft.facts()
                    .report(Report.Surveyed.class, id)
                    .ifPresent(survey -> judge(draft, request, preflight, survey));
        }
    }

    private static void judge(Draft draft, StartRollout request, Preflight preflight, Report.Surveyed survey) {
        Answers answers = draft.answers();
        Plan plan = preflight.plan(survey, draft.facts().installation());
        if (survey.problem() != null) {
            answers.refuse(request, survey.problem(), null);
        } else if (request.dryRun()) {
            answers.accept(
                    request, "the plan covers " + Words.count(plan.nodes().size(), "node"), plan);
        } else if (plan.refusal().isPresent()) {
            answers.refuse(request, plan.refusal().get(), plan);
        } else if (!plan.hasWork()) {
            answers.accept(request, "there is nothing to do", plan);
        } else if (draft.unfinished().size() >= MAX_UNFINISHED) {
            answers.refuse(
                    request,
                    Reason.of(ReasonCode.QUEUE_FULL, "the cluster has " + MAX_UNFINISHED + " unfinished rollouts")
                            .withRemedy("wait for one to finish, or abort one"),
                    plan);
        } else {
            Run run = Run.queue(request, preflight.view().cluster(), placeInQueue(draft), draft.journal());
            draft.runs().add(run);
            answers.accept(request, run, run.id() + " is accepted", plan);
        }
    }

    /** The queue is kept in the order of these times, so each is later than the last, whatever the clock says. */
    private static Instant placeInQueue(Draft draft) {
        Instant now = draft.facts().now();
        Instant last =
                draft.runs().isEmpty() ? Instant.MIN : draft.runs().getLast().createdAt();
        return now.isAfter(last) ? now : last.plusMillis(1);
    }

    private static Reason whyTooLate(Draft draft, StartRollout request) {
        if (draft.facts().cluster() == null) {
            return Reason.of(ReasonCode.CLUSTER_NOT_FOUND, "the cluster is not in the inventory")
                    .withRemedy("add it with `slipway cluster add`");
        }
        return draft.tasks().containsKey(surveyId(request))
                ? Reason.of(ReasonCode.COMMAND_EXPIRED, "the executor did not finish examining the cluster in time")
                        .withRemedy("check that it runs and can reach the cluster")
                : Reason.of(ReasonCode.COMMAND_EXPIRED, "the cluster's latest facts did not reach the planner in time")
                        .withRemedy("try again");
    }

    private static String surveyId(StartRollout request) {
        return "s-" + ShortId.of(request.header().id());
    }
}
