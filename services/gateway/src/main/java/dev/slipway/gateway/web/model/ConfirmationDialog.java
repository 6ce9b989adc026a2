package dev.slipway.gateway.web.model;

import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.Control;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.caller.Permission;
import dev.slipway.gateway.commands.RequiredReason;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The dialog that confirms a control. It says what will happen, and asks for the operator's reason.
 *
 * @param mayNeedReason whether the reason is needed if the installation requires one
 * @param fields what it asks for besides the reason
 */
public record ConfirmationDialog(
        String title,
        String consequence,
        ActionButton button,
        boolean needsReason,
        boolean mayNeedReason,
        List<FormField> fields)
        implements PageModel {

    /** The form field that says that the operator confirmed accepting failures of a halted campaign. */
    public static final String HALTED = "halted";

    private static final String RESUMES_NOTE = " A paused rollout resumes once no failed node is left.";

    public static ConfirmationDialog about(Rollout rollout, RolloutControl control) {
        String rolloutTitle = rollout.spec().action().titleFor(rollout.clusterName());
        String node = control.arguments().getOrDefault("node", rolloutTitle);
        String subject = switch (control) {
            case RolloutControl.AnswerHook answer -> "the hook " + answer.hook() + " for " + node;
            case RolloutControl.Waive waive -> waive.check().wireName() + " for " + rolloutTitle;
            case RolloutControl.Evict evict -> "the pod " + evict.pod();
            default -> node;
        };
        String consequence = switch (control) {
            case RolloutControl.Pause() -> "No further node starts. Nodes in progress continue.";
            case RolloutControl.Resume() -> "The next node starts as soon as the node budget and the gates allow.";
            case RolloutControl.Abort() ->
                "Nodes in progress are brought back into service, and the rollout ends permanently. Nodes that are done stay as they are.";
            case RolloutControl.Retry retry ->
                (retry.node() == null ? "Every failed node" : "The node")
                        + " gets another attempt, within the node budget." + RESUMES_NOTE;
            case RolloutControl.Skip skip ->
                "The node is left out of this rollout. If it is a worker that is down or cordoned, it no longer counts against the node budget, so another node may be drained."
                        + (rollout.progress().failed() > 0 ? RESUMES_NOTE : "");
            case RolloutControl.Approve approve ->
                approve.node() == null && rollout.state() == Rollout.State.QUEUED
                        ? "The rollout may start. Someone other than its requester must give this approval."
                        : "The node may be taken out of service when it is next in order.";
            case RolloutControl.AnswerHook answer ->
                answer.passed()
                        ? "The node continues as if the hook had passed."
                        : "The node fails, and the rollout pauses.";
            case RolloutControl.Waive waive -> "This gate or check is left out for the rest of the rollout.";
            case RolloutControl.Evict evict ->
                "The pod is deleted despite its PodDisruptionBudget, so its application may go down. A node whose drain has failed is retried.";
            case RolloutControl.Withdraw() ->
                throw new IllegalArgumentException("only Slipway itself withdraws a rollout");
        };
        return of(
                control, subject, consequence, ActionButton.controlLink(rollout.id(), control), control.needsReason());
    }

    /** {@code cluster} is the member that the control names, if it names one. */
    public static ConfirmationDialog about(
            Campaign campaign, CampaignControl control, @Nullable CampaignMember cluster) {
        String subject = control instanceof CampaignControl.Approve approve && approve.wave() != null
                ? "the wave " + approve.wave()
                : cluster != null ? cluster.clusterName() : "the campaign " + UiText.name(campaign);
        boolean skipsFailed = control instanceof CampaignControl.Skip
                && cluster != null
                && cluster.state() == CampaignMember.State.FAILED;
        boolean acceptsFailures =
                campaign.state() == Campaign.State.HALTED && (control instanceof CampaignControl.Resume || skipsFailed);
        String consequence = switch (control) {
            case CampaignControl.Pause() ->
                "No further cluster starts, and its rollouts are paused. Nodes in progress continue.";
            case CampaignControl.Resume() ->
                acceptsFailures && campaign.progress().failed() > 0
                        ? "It continues without the failed clusters, which stay failed."
                        : "Its rollouts resume, and further clusters start.";
            case CampaignControl.Abort() ->
                "Its rollouts bring their nodes back into service, and the campaign ends permanently.";
            case CampaignControl.Retry retry ->
                (cluster == null ? "Every failed cluster" : "The cluster")
                        + " gets another attempt, within the campaign's limits.";
            case CampaignControl.Skip skip ->
                skipsFailed
                        ? "The cluster stays failed, and its rollout stays as it is. The campaign resumes unless other failures still halt it."
                        : "The cluster is left out of this campaign.";
            case CampaignControl.Approve approve -> "Its clusters may start once the waves before it are over.";
        };
        Link link = ActionButton.controlLink(campaign.id(), control).with(HALTED, acceptsFailures ? "true" : null);
        return of(control, subject, consequence, link, false);
    }

    /** Returns a button that opens this dialog. */
    ActionButton opener(String label) {
        return new ActionButton(
                label,
                button.link(),
                button.weight() == ActionButton.Weight.DANGER ? button.weight() : ActionButton.Weight.PLAIN,
                button.needs());
    }

    ActionButton opener() {
        return opener(button.label());
    }

    private static ConfirmationDialog of(
            Control control, String subject, String consequence, Link link, boolean needsReason) {
        boolean deletes = control instanceof RolloutControl.Evict;
        String label = deletes ? "Delete" : UiText.capitalised(control.verb());
        boolean destructive = deletes || Set.of("abort", "reject").contains(control.verb());
        return new ConfirmationDialog(
                label + " " + subject + "?",
                consequence,
                new ActionButton(
                        label,
                        link,
                        destructive ? ActionButton.Weight.DANGER : ActionButton.Weight.PRIMARY,
                        deletes ? Permission.ADMINISTER : Permission.OPERATE),
                needsReason,
                RequiredReason.appliesTo(control),
                List.of());
    }
}
