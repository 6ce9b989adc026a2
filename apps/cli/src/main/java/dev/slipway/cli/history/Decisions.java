package dev.slipway.cli.history;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.identity.Identity;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells what people, or their programs, decided from what followed. The requester alone does not show that, because every
 * event of a rollout names whoever asked for the rollout.
 */
final class Decisions {
    private static final Set<Identity.Change> REQUESTED_CHANGES = Set.of(
            Identity.Change.READMISSION_STARTED,
            Identity.Change.ENROLLED,
            Identity.Change.ROTATED,
            Identity.Change.REVOKED,
            Identity.Change.FORGOTTEN);

    /** A failed cluster that is skipped stays failed. */
    private static final Set<CampaignMember.State> SKIPPABLE =
            Set.of(CampaignMember.State.SKIPPED, CampaignMember.State.FAILED);

    /** The last state seen of each campaign's clusters, by the ids of both. */
    private final Map<String, CampaignMember.State> members = new HashMap<>();

    /** Takes the events oldest first. One that only a later release knows is kept, since it may be a decision. */
    boolean includes(HistoryPage.Item item) {
        return item.event().map(this::isDecision).orElse(true);
    }

    private boolean isDecision(Event event) {
        Requester requester = event.about().requester();
        // What a campaign passes on to its rollouts was decided once, for the campaign.
        return !requester.name().equals(Requester.SLIPWAY.name())
                && (isAboutACampaign(event) || (requester.campaignId() == null && isDirect(event)));
    }

    private boolean isAboutACampaign(Event event) {
        return switch (event) {
            case Event.CampaignStarted started -> true;
            case Event.CampaignPaused paused -> isRequest(paused.reason());
            case Event.CampaignResumed resumed -> true;
            case Event.CampaignAborting aborting -> isRequest(aborting.reason());
            case Event.WaveApproved approved -> true;
            case Event.CampaignAmended amended -> true;
            case Event.MemberChanged changed ->
                isRetry(changed) || (isRequest(changed.reason()) && SKIPPABLE.contains(changed.state()));
            default -> false;
        };
    }

    /** A cluster also becomes pending by itself, such as when it stops straggling, but never after it has failed. */
    private boolean isRetry(Event.MemberChanged changed) {
        CampaignMember.State before =
                members.put(changed.about().campaignId() + "/" + changed.about().clusterId(), changed.state());
        return changed.state() == CampaignMember.State.PENDING
                && changed.reason() == null
                && (before == null || before == CampaignMember.State.FAILED);
    }

    private static boolean isDirect(Event event) {
        return switch (event) {
            case Event.ClusterAdded added -> true;
            case Event.ClusterUpdated updated -> true;
            case Event.ClusterRemoved removed -> true;
            case Event.RolloutQueued queued -> true;
            case Event.RolloutPaused paused -> isRequest(paused.reason());
            case Event.RolloutResumed resumed -> true;
            case Event.RolloutAborting aborting -> isRequest(aborting.reason());
            case Event.CheckWaived waived -> true;
            case Event.EvictionForced forced -> true;
            case Event.NodeSkipped skipped -> isRequest(skipped.reason());
            case Event.NodeRetried retried -> true;
            case Event.NodeApproved approved -> true;
            case Event.HookAnswered answered -> true;
            case Event.IdentityChanged changed -> REQUESTED_CHANGES.contains(changed.change());
            case Event.HoldQueued queued -> true;
            case Event.HoldReturning returning -> returning.reason() == null || isRequest(returning.reason());
            case Event.HoldFinished finished -> isRequest(finished.reason());
            case Event.TokenOverridden overridden -> true;
            case Event.ApiTokenCreated created -> true;
            case Event.ApiTokenRevoked revoked -> true;
            case Event.RolloutApproved approved -> true;
            case Event.RolloutAmended amended -> true;
            default -> changesARule(event);
        };
    }

    private static boolean changesARule(Event event) {
        return switch (event) {
            case Event.FreezeAdded added -> true;
            case Event.FreezeLifted lifted -> true;
            case Event.FreezeExempted exempted -> true;
            case Event.VersionDenied denied -> true;
            case Event.VersionAllowed allowed -> true;
            case Event.FleetSettingsChanged changed -> true;
            case Event.PolicyChanged changed -> true;
            case Event.PolicyRemoved removed -> true;
            case Event.ClusterPinned pinned -> true;
            case Event.ClusterUnpinned unpinned -> true;
            default -> false;
        };
    }

    private static boolean isRequest(@Nullable Reason reason) {
        return reason != null && reason.code() == ReasonCode.OPERATOR_REQUEST;
    }
}
