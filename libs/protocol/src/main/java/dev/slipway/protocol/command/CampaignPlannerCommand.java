package dev.slipway.protocol.command;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.CampaignControlRequest;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.PreviousCampaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Plan;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A command for the planner's campaign reconciler, keyed by the campaign's id. */
public sealed interface CampaignPlannerCommand extends Command {
    String campaignId();

    @Override
    default String partitionKey() {
        return campaignId();
    }

    /**
     * Fixes the campaign's clusters and versions and, unless it is a dry run, starts it. The sender derives the id from
     * the spec and its latest campaign, so that two starts of one spec reach the same reconciler.
     *
     * @param selection the {@link #digestOf digest} of the clusters that matched when the sender looked
     * @param precedent the latest campaign with this spec, if it may prevent this one
     * @param policyTargets by cluster id, the clusters and versions that an upgrade policy has chosen; empty if the spec chooses them
     * @param policyHops the intermediate releases that the policy has chosen, in place of what the channels name now
     */
    @MessageType(value = "internal.campaign.start.v1", on = Topic.PLANNER_COMMANDS)
    record StartCampaign(
            Header header,
            String campaignId,
            CampaignRequest request,
            String selection,
            @Nullable PreviousCampaign precedent,
            boolean dryRun,
            Map<String, Version> policyTargets,
            List<Version> policyHops)
            implements CampaignPlannerCommand {
        public boolean selects(Cluster cluster) {
            return request.spec().selects(cluster)
                    && (policyTargets.isEmpty() || policyTargets.containsKey(cluster.id()));
        }

        /** Returns the spec's size in bytes, which counts against the size limit of a Kafka record. */
        public int specSize() {
            return Json.MAPPER.writeValueAsBytes(request.spec()).length;
        }

        public static String digestOf(Collection<Cluster> selected) {
            return ShortId.of(selected.stream()
                    .map(cluster -> cluster.id() + new TreeMap<>(cluster.labels()))
                    .sorted()
                    .toArray(String[]::new));
        }
    }

    /**
     * Controls the campaign. A cluster is given by its id, or by the name that it had at the start.
     *
     * @param reason the operator's reason, for the history
     * @param seenHalted whether the sender knew of a halt. A resume that was meant for a pause must not accept any
     *     failure
     */
    @MessageType(value = "internal.campaign.control.v1", on = Topic.PLANNER_COMMANDS)
    record ControlCampaign(
            Header header,
            String campaignId,
            CampaignControl control,
            @Nullable String reason,
            boolean seenHalted) implements CampaignPlannerCommand {
        /** The command's form in JSON. */
        record Stored(
                Header header, String campaignId, String verb, CampaignControlRequest request, boolean seenHalted) {}

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static ControlCampaign fromJson(Stored stored) {
            return new ControlCampaign(
                    stored.header,
                    stored.campaignId,
                    stored.request.toControl(stored.verb),
                    stored.request.reason(),
                    stored.seenHalted);
        }

        @JsonValue
        Stored toJson() {
            return new Stored(
                    header, campaignId, control.verb(), CampaignControlRequest.of(control, reason), seenHalted);
        }
    }

    @MessageType(value = "internal.campaign.amend.v1", on = Topic.PLANNER_COMMANDS)
    record AmendCampaign(Header header, String campaignId, CampaignAmendment amendment, boolean dryRun)
            implements CampaignPlannerCommand {}

    /** Halts the campaign if it is running, because it may have been aborted after the backup. */
    @MessageType(value = "internal.campaign.halt-after-restore.v1", on = Topic.PLANNER_COMMANDS)
    record HaltAfterRestore(Header header, String campaignId) implements CampaignPlannerCommand {}

    /**
     * A cluster's answer to a campaign's command, with that command's header. It is committed together with the answer
     * event, and is not answered itself.
     *
     * @param rolloutId absent after a refusal, and if there was nothing to do
     * @param refusal why the command was refused, or why nodes were left out if that left nothing to do
     */
    @MessageType(value = "internal.campaign.reply.v1", on = Topic.PLANNER_COMMANDS)
    record Reply(
            Header header,
            String campaignId,
            String clusterId,
            @Nullable String rolloutId,
            long revision,
            @Nullable Reason refusal)
            implements CampaignPlannerCommand {
        /** Returns empty for any event other than a cluster's answer to a campaign. */
        public static Optional<Reply> of(Event event) {
            EventContext about = event.about();
            String campaignId = about.requester().campaignId();
            if (!(event instanceof Event.Answer answer) || campaignId == null || about.clusterId() == null) {
                return Optional.empty();
            }
            Header header = new Header(answer.commandId(), about.requester(), about.at());
            return Optional.of(
                    switch (answer) {
                        case Event.CommandAccepted accepted ->
                            new Reply(
                                    header,
                                    campaignId,
                                    about.clusterId(),
                                    about.rolloutId(),
                                    accepted.revision(),
                                    about.rolloutId() == null ? leftOutBy(accepted) : null);
                        case Event.CommandRefused refused ->
                            new Reply(header, campaignId, about.clusterId(), null, 0, refused.reason());
                    });
        }

        private static @Nullable Reason leftOutBy(Event.CommandAccepted answer) {
            Plan plan = answer.plan();
            return plan == null || plan.leftOut().isEmpty()
                    ? null
                    : plan.leftOut().getFirst().reason();
        }
    }
}
