package dev.slipway.planner.commands;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.rollout.ClusterSettings;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.command.PlannerCommand;
import java.util.Optional;

/** Handles a request to change the drains, timeouts or concurrency of a rollout. The change applies to the nodes that start afterwards. */
final class RolloutAmendHandler {
    private RolloutAmendHandler() {}

    static void apply(MutablePlannerState state, PlannerCommand.AmendRollout command) {
        // A dry run amends a copy of the state, which is then discarded.
        MutableRollout rollout = RolloutControlHandler.named(
                        command.dryRun() ? state.copy() : state, command.rolloutId())
                .orElse(null);
        if (rollout == null) {
            amendPendingStart(state, command);
            return;
        }
        Optional<Reason> refusal = refusalOf(state, rollout, command)
                .or(() -> state.input()
                        .fleet()
                        .settings()
                        .refusalOfAmendment(command.amendment().changesOnlyTimeouts()));
        if (refusal.isPresent()) {
            state.answers().refuse(command, refusal.get(), null);
            return;
        }
        Requester by = command.header().requester();
        String changes = Amendment.summaryOf(command.amendment().changesTo(rollout.amendedSpec()));
        rollout.amend(
                command.amendment(),
                MessageText.excerpt(by.title() + " amended " + rollout.id() + " with " + changes, 4000)
                        + MessageText.reasonSuffix(by.reason()),
                by);
        if (command.dryRun()) {
            state.answers()
                    .accept(
                            command,
                            rollout.id() + " would get " + changes,
                            state.view()
                                    .map(view -> RolloutControlHandler.planOfRemainingNodes(rollout, view))
                                    .orElse(null));
        } else {
            state.answers().accept(command, rollout, rollout.id() + " gets " + changes, null);
        }
    }

    /** A campaign can be amended while the preflight of one of its rollouts still runs. */
    private static void amendPendingStart(MutablePlannerState state, PlannerCommand.AmendRollout command) {
        state.pending().starts().stream()
                .filter(start -> command.header().requester().campaignId() != null
                        && Rollout.idOf(command.clusterId(), start.header().id())
                                .equals(command.rolloutId()))
                .findFirst()
                .ifPresentOrElse(
                        start -> {
                            state.pending()
                                    .replace(
                                            start,
                                            start.withSpec(command.amendment().appliedTo(start.spec())));
                            state.answers()
                                    .accept(command, command.rolloutId() + " will start with the amendment", null);
                        },
                        () -> state.answers()
                                .refuse(command, RolloutControlHandler.notFound(command.rolloutId()), null));
    }

    private static Optional<Reason> refusalOf(
            MutablePlannerState state, MutableRollout rollout, PlannerCommand.AmendRollout command) {
        boolean byItsCampaign = command.header().requester().campaignId() != null && rollout.isWanted();
        if (rollout.state() != Rollout.State.PAUSED && !byItsCampaign) {
            Reason wrongState = Reason.of(
                    ReasonCode.WRONG_STATE,
                    rollout.id() + " is " + rollout.state().wireName() + ", and only a paused rollout can be amended");
            return Optional.of(
                    rollout.state() == Rollout.State.RUNNING
                            ? wrongState.withRemedy("pause it with `slipway rollout pause " + rollout.id() + "`")
                            : wrongState);
        }
        try {
            RolloutSpec amended = command.amendment().appliedTo(rollout.amendedSpec());
            if (amended.equals(rollout.amendedSpec())) {
                return Optional.of(Reason.of(ReasonCode.INVALID_REQUEST, "the amendment changes nothing"));
            }
            return Optional.ofNullable(state.input().cluster())
                    .flatMap(cluster -> ClusterSettings.refusalOf(amended, cluster.policy()));
        } catch (IllegalArgumentException e) {
            return Optional.of(Reason.of(ReasonCode.INVALID_REQUEST, String.valueOf(e.getMessage())));
        }
    }
}
