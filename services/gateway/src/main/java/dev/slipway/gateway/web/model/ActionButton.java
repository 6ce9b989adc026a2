package dev.slipway.gateway.web.model;

import dev.slipway.contracts.WireName;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.Control;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A button for a control. It opens a {@link ConfirmationDialog}, and changes nothing by itself. */
public record ActionButton(String label, Link link, Weight weight) {

    public enum Weight implements WireName {
        PLAIN,
        /** The action that is most likely to help now. */
        PRIMARY,
        DANGER
    }

    /** Leaves out the actions that the web UI has no dialog for, such as those of a later release. */
    static List<ActionButton> of(List<NextAction> actions) {
        return actions.stream()
                .flatMap(action ->
                        action
                                .control()
                                .flatMap(control -> of(control, controlLink(action.target(), control)))
                                .stream())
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
                    case RolloutControl.Pause() -> new ActionButton("Pause", link, Weight.PLAIN);
                    case RolloutControl.Resume() -> new ActionButton("Resume", link, Weight.PRIMARY);
                    case RolloutControl.Abort() -> new ActionButton("Abort", link, Weight.DANGER);
                    case RolloutControl.Retry retry ->
                        retry.node() == null
                                ? new ActionButton("Retry failed nodes", link, Weight.PRIMARY)
                                : new ActionButton("Retry " + retry.node(), link, Weight.PLAIN);
                    case RolloutControl.Skip skip -> new ActionButton("Skip " + skip.node(), link, Weight.PLAIN);
                    case RolloutControl.Approve approve ->
                        new ActionButton("Approve " + approve.node(), link, Weight.PRIMARY);
                    case RolloutControl.AnswerHook answer ->
                        answer.passed()
                                ? new ActionButton("Approve " + answer.hook(), link, Weight.PRIMARY)
                                : new ActionButton("Reject " + answer.hook(), link, Weight.DANGER);
                    case RolloutControl.Waive waive -> new ActionButton("Waive this gate", link, Weight.PLAIN);
                    case RolloutControl.Evict evict -> null;
                    case RolloutControl.Withdraw() -> null;
                    case CampaignControl.Pause() -> new ActionButton("Pause", link, Weight.PLAIN);
                    case CampaignControl.Resume() -> new ActionButton("Resume", link, Weight.PRIMARY);
                    case CampaignControl.Abort() -> new ActionButton("Abort", link, Weight.DANGER);
                    case CampaignControl.Retry retry ->
                        new ActionButton(
                                retry.cluster() == null ? "Retry failed clusters" : "Retry", link, Weight.PLAIN);
                    case CampaignControl.Skip skip -> new ActionButton("Skip", link, Weight.PLAIN);
                    case CampaignControl.Approve approve ->
                        new ActionButton("Approve " + approve.wave(), link, Weight.PRIMARY);
                });
    }

    ActionButton withWeight(Weight other) {
        return new ActionButton(label, link, other);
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
