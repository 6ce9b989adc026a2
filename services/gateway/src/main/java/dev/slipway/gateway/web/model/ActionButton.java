package dev.slipway.gateway.web.model;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.WireName;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.Control;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.gateway.caller.Permission;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A button for a control. It opens a {@link ConfirmationDialog}, and changes nothing by itself.
 *
 * @param needs what a caller must have to be shown the button
 */
public record ActionButton(String label, Link link, Weight weight, Permission needs) {

    public enum Weight implements WireName {
        PLAIN,
        /** The action that is most likely to help now. */
        PRIMARY,
        DANGER
    }

    /** Leaves out only the actions of a later release. */
    static List<ActionButton> of(List<NextAction> actions) {
        return actions.stream()
                .flatMap(action -> action
                        .control()
                        .flatMap(control -> of(control, controlLink(action.target(), control)))
                        .or(() -> NodeControl.buttonFor(action))
                        .stream())
                .distinct()
                .toList();
    }

    /** Returns the button that approves the wave, or none if the wave needs no approval. */
    static List<ActionButton> approving(Campaign campaign, Campaign.WaveState wave) {
        return of(campaign.nextActions().stream()
                .filter(action -> action.control().equals(Optional.of(new CampaignControl.Approve(wave.name()))))
                .toList());
    }

    private static Optional<ActionButton> of(Control control, Link link) {
        return Optional.ofNullable(
                switch (control) {
                    case RolloutControl.Pause() -> forOperators("Pause", link, Weight.PLAIN);
                    case RolloutControl.Resume() -> forOperators("Resume", link, Weight.PRIMARY);
                    case RolloutControl.Abort() -> forOperators("Abort", link, Weight.DANGER);
                    case RolloutControl.Retry retry ->
                        retry.node() == null
                                ? forOperators("Retry failed nodes", link, Weight.PRIMARY)
                                : forOperators("Retry " + retry.node(), link, Weight.PLAIN);
                    case RolloutControl.Skip skip -> forOperators("Skip " + skip.node(), link, Weight.PLAIN);
                    case RolloutControl.Approve approve ->
                        forOperators(
                                "Approve " + requireNonNullElse(approve.node(), "the rollout"), link, Weight.PRIMARY);
                    case RolloutControl.AnswerHook answer ->
                        answer.passed()
                                ? forOperators("Approve " + answer.hook(), link, Weight.PRIMARY)
                                : forOperators("Reject " + answer.hook(), link, Weight.DANGER);
                    case RolloutControl.Waive waive ->
                        forOperators("Waive " + waive.check().wireName(), link, Weight.PLAIN);
                    case RolloutControl.Evict evict ->
                        new ActionButton("Delete " + evict.pod(), link, Weight.DANGER, Permission.ADMINISTER);
                    case RolloutControl.Withdraw() -> null;
                    case CampaignControl.Pause() -> forOperators("Pause", link, Weight.PLAIN);
                    case CampaignControl.Resume() -> forOperators("Resume", link, Weight.PRIMARY);
                    case CampaignControl.Abort() -> forOperators("Abort", link, Weight.DANGER);
                    case CampaignControl.Retry retry ->
                        forOperators(retry.cluster() == null ? "Retry failed clusters" : "Retry", link, Weight.PLAIN);
                    case CampaignControl.Skip skip -> forOperators("Skip", link, Weight.PLAIN);
                    case CampaignControl.Approve approve ->
                        forOperators("Approve " + approve.wave(), link, Weight.PRIMARY);
                });
    }

    private static ActionButton forOperators(String label, Link link, Weight weight) {
        return new ActionButton(label, link, weight, Permission.OPERATE);
    }

    ActionButton withWeight(Weight other) {
        return new ActionButton(label, link, other, needs);
    }

    /** Returns the URL that shows a control's dialog, and to which the confirmation is posted. */
    static Link controlLink(String id, Control control) {
        Link link = Link.to(control instanceof RolloutControl ? "/rollouts" : "/campaigns", id, control.verb());
        for (Map.Entry<String, String> argument : control.arguments().entrySet()) {
            link = link.with(argument.getKey(), argument.getValue());
        }
        return link;
    }
}
