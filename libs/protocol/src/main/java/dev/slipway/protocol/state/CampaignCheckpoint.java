package dev.slipway.protocol.state;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The planner's private state for a campaign. Clusters are given by their ids.
 *
 * @param undecided start commands that wait for their channels to be resolved
 * @param orders commands that a cluster has not answered yet, or that its rollout does not reflect yet
 * @param notBefore when to retry a cluster that could not accept a start
 * @param toPause the clusters whose rollouts were running when the campaign stopped, and are not paused yet
 * @param paused the clusters whose rollouts the campaign paused, and so may resume
 * @param accepted the failed clusters that an operator chose to continue without
 * @param sent how many commands the campaign has sent, from which each one's id is derived
 * @param answered the ids of the latest answered commands, to recognise duplicates
 * @param operator who last paused, resumed, aborted or retried the campaign. Its commands to clusters name them
 * @param watchedUntil roughly when the planner last observed the soaking clusters, while there are any
 * @param staged the clusters that have been asked to stage their images
 */
@MessageType(value = "internal.campaign.checkpoint.v1", on = Topic.CHECKPOINTS)
public record CampaignCheckpoint(
        String campaignId,
        List<CampaignPlannerCommand.StartCampaign> undecided,
        Map<String, ClusterCommand> orders,
        Map<String, Instant> notBefore,
        List<String> toPause,
        List<String> paused,
        List<String> accepted,
        long sent,
        List<String> answered,
        @Nullable Operator operator,
        @Nullable Instant watchedUntil,
        List<String> staged)
        implements StateRecord {

    /** Who controlled a campaign, and the reason that they gave. */
    public record Operator(Requester requester, @Nullable String reason) {}

    /**
     * One command to a cluster.
     *
     * @param verb that of its control, which has no arguments; absent for a start
     * @param tries how often it has been sent
     * @param revision the rollout's revision, once the command is accepted
     */
    public record ClusterCommand(
            @Nullable String verb,
            String commandId,
            Instant expiresAt,
            int tries,
            @Nullable Long revision) {
        public @Nullable RolloutControl control() {
            return verb == null ? null : RolloutControl.parser().parse(verb, Map.of());
        }

        public ClusterCommand acceptedAt(long rolloutRevision) {
            return new ClusterCommand(verb, commandId, expiresAt, tries, rolloutRevision);
        }
    }

    public CampaignCheckpoint {
        undecided = List.copyOf(undecided);
        orders = Map.copyOf(orders);
        notBefore = Map.copyOf(notBefore);
        toPause = List.copyOf(toPause);
        paused = List.copyOf(paused);
        accepted = List.copyOf(accepted);
        staged = List.copyOf(staged);
        answered = List.copyOf(answered);
    }

    public static CampaignCheckpoint blank(String campaignId) {
        return new CampaignCheckpoint(
                campaignId,
                List.of(),
                Map.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                0,
                List.of(),
                null,
                null,
                List.of());
    }

    @Override
    public String key() {
        return campaignId;
    }
}
