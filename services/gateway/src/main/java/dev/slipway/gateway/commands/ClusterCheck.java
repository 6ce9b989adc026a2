package dev.slipway.gateway.commands;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Problem;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ClusterReadiness.State;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.spec.RolloutSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a campaign would give one cluster, and what the planner's answer says about its readiness. */
record ClusterCheck(Cluster cluster, CampaignSpec spec) {
    RolloutSpec rollout() {
        return spec.rolloutTo(givenTarget().map(Version::toString).orElse(null));
    }

    /** Returns the result if the planner need not be asked. */
    Optional<ClusterReadiness> fromInventory() {
        Version target = givenTarget().orElse(null);
        Wait problem = cluster.problem();
        if (hasReached(target)) {
            return Optional.of(result(State.UP_TO_DATE, target, List.of(), 0));
        }
        return Optional.ofNullable(problem).map(wait -> result(State.UNCHECKED, target, List.of(wait.reason()), 0));
    }

    /** There is no plan if an unfinished rollout already does this work. */
    ClusterReadiness fromPlan(@Nullable Plan plan) {
        if (plan == null) {
            return result(State.READY, givenTarget().orElse(null), List.of(), 0);
        }
        Version target = plan.spec().action().target().orElse(null);
        if (hasReached(target)) {
            return result(State.UP_TO_DATE, target, List.of(), 0);
        }
        List<Reason> blockers = reasonsOf(plan, Finding.Severity.BLOCKER);
        if (blockers.isEmpty() && !plan.hasWork() && !plan.leftOut().isEmpty()) {
            // A campaign fails a cluster in which every node with work is left out.
            blockers = List.of(plan.leftOut().getFirst().reason());
        }
        int warnings = reasonsOf(plan, Finding.Severity.WARNING).size();
        if (blockers.isEmpty()) {
            return result(plan.hasWork() ? State.READY : State.UP_TO_DATE, target, blockers, warnings);
        }
        return result(
                blockers.stream().allMatch(ClusterCheck::isTemporary) ? State.UNCHECKED : State.REFUSED,
                target,
                blockers,
                warnings);
    }

    ClusterReadiness fromRefusal(Problem problem) {
        Plan plan = problem.plan();
        if (!isTemporary(problem.reason()) && plan != null && plan.refusal().isPresent()) {
            return fromPlan(plan);
        }
        return result(
                isTemporary(problem.reason()) ? State.UNCHECKED : State.REFUSED,
                givenTarget().orElse(null),
                List.of(problem.reason()),
                0);
    }

    /** Returns the spec's version for the cluster's distribution. Without one, the preflight refuses the action's own version. */
    private Optional<Version> givenTarget() {
        List<Version> running = cluster.versions();
        return Stream.concat(spec.rollout().action().target().stream(), spec.versions().stream())
                .filter(version -> !running.isEmpty()
                        && version.distribution() == running.getLast().distribution())
                .findFirst();
    }

    private boolean hasReached(@Nullable Version target) {
        List<Version> running = cluster.versions();
        return target != null
                && !running.isEmpty()
                && running.getLast().distribution() == target.distribution()
                && cluster.hasReached(target);
    }

    /** Whether the reason is about Slipway's attempt to check, and says nothing about the rollout. */
    private static boolean isTemporary(Reason reason) {
        return reason.code().kind() == ReasonCode.Kind.UNAVAILABLE || reason.code() == ReasonCode.QUEUE_FULL;
    }

    private static List<Reason> reasonsOf(Plan plan, Finding.Severity severity) {
        return plan.findings().stream()
                .filter(finding -> finding.severity() == severity)
                .map(Finding::reason)
                .toList();
    }

    private ClusterReadiness result(State state, @Nullable Version target, List<Reason> blockers, int warnings) {
        return new ClusterReadiness(cluster.name(), state, target, blockers, warnings);
    }
}
