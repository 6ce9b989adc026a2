package dev.slipway.gateway.commands;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.Control;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import org.jspecify.annotations.Nullable;

/** Enforces {@link FleetSettings#requireReason()}. Stopping work never needs a reason, so that nobody is delayed in an emergency. */
public record RequiredReason(FleetReadModel readModel) {
    /**
     * @param given the reason in the request's body. The requester's reason counts as well
     * @param action a phrase such as {@code starting a rollout}
     */
    void check(String action, @Nullable String given, CommandContext context) {
        String reason = context.reasonOr(given);
        if (reason == null && readModel.read(fleet -> fleet.rules().settings()).requireReason()) {
            throw new ApiRefusal(
                    Reason.of(ReasonCode.REASON_REQUIRED, "this installation requires a reason for " + action)
                            .withRemedy("give one, with `--reason TEXT` or the request's reason"));
        }
    }

    /** A hook's answer is exempt too, because another system gives it. */
    public static boolean appliesTo(Control control) {
        return !(control instanceof RolloutControl.Pause
                || control instanceof RolloutControl.Abort
                || control instanceof RolloutControl.AnswerHook
                || control instanceof CampaignControl.Pause
                || control instanceof CampaignControl.Abort);
    }

    void check(Control control, @Nullable String given, CommandContext context) {
        if (appliesTo(control)) {
            check("the control '" + control.verb() + "'", given, context);
        }
    }
}
