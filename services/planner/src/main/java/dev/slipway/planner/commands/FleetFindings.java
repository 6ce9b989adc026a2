package dev.slipway.planner.commands;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.spec.Action;
import dev.slipway.planner.gates.MaintenanceSchedule;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.command.PlannerCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds to a plan what the installation's rules mean for it. This comes after the waivers, which do not apply to those rules. */
final class FleetFindings {
    private FleetFindings() {}

    static Plan addedTo(Plan plan, MutablePlannerState state, PlannerCommand.StartRollout request) {
        if (!plan.hasWork()) {
            return plan;
        }
        Optional<Reason> denial = state.input()
                .fleet()
                .refusalOf(Stream.concat(plan.spec().action().target().stream(), plan.route().stream()));
        List<Finding> findings = new ArrayList<>(plan.findings());
        denial.ifPresent(reason -> {
            findings.removeIf(finding -> finding.reason().code() == ReasonCode.VERSION_DENIED);
            findings.addFirst(Finding.blocker(reason));
        });
        // A revert may be the only way to bring a node back, so a denial does not stop it.
        if (plan.spec().action() instanceof Action.Revert revert) {
            state.input()
                    .fleet()
                    .refusalOf(revert.resultingVersion().stream())
                    .ifPresent(
                            reason -> findings.add(Finding.warning(reason.withRemedy("upgrade the node again soon"))));
        }
        MaintenanceSchedule.fleetFreeze(state, null)
                .ifPresent(freeze -> findings.add(Finding.warning(freeze.reason())));
        if (needsApproval(state, request)) {
            findings.add(Finding.warning(Reason.of(
                    ReasonCode.APPROVAL_NEEDED,
                    "this installation needs a second person's approval, for which the rollout will wait")));
        }
        return plan.withNodesAndFindings(plan.nodes(), findings);
    }

    /** A campaign is approved as a whole, before its first wave. */
    static boolean needsApproval(MutablePlannerState state, PlannerCommand.StartRollout request) {
        return state.input().fleet().settings().requireApproval()
                && request.header().requester().campaignId() == null;
    }
}
