package dev.slipway.contracts.campaign;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.rollout.DisruptionTotals;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's part in a campaign.
 *
 * @param labels the labels that the campaign's concurrency limits use, as they were at its start
 * @param wave absent for a cluster that was up to date at the start
 * @param turn the cluster's position in the campaign's order, starting at 1
 * @param version the target version from the channel or the spec, if the action has one
 * @param rolloutId the cluster's latest rollout in this campaign
 * @param note why the cluster failed, is straggling or was left out, or what it waits for while it is active or soaking
 * @param unready how many nodes were not Ready before the cluster started. The soak tolerates the same number
 * @param hasFailed whether the cluster has ever failed. Only a successful attempt makes up for that
 * @param startedAt when the first attempt began
 * @param since when the cluster entered its current state
 * @param nextActions what an operator can do about this cluster
 * @param disruption by rollout id, what each of its rollouts in this campaign had done to the workloads when it ended or paused
 */
@MessageType(value = "campaign.member.v1", on = Topic.CAMPAIGNS)
@GenerateBuilder
public record CampaignMember(
        String campaignId,
        String clusterId,
        String clusterName,
        Map<String, String> labels,
        @Nullable String wave,
        int turn,
        @Nullable String version,
        State state,
        @Nullable String rolloutId,
        @Nullable Wait note,
        int unready,
        boolean hasFailed,
        @Nullable Instant startedAt,
        Instant since,
        List<NextAction> nextActions,
        Map<String, DisruptionTotals> disruption)
        implements StateRecord {
    public enum State implements WireName {
        PENDING,
        /**
         * Its wave has started, but it is unreachable or its maintenance window does not open in time. It starts as
         * soon as it can.
         */
        STRAGGLING,
        ACTIVE,
        /** Its rollout has succeeded, and it has yet to stay healthy for the soak time. */
        SOAKING,
        SUCCEEDED,
        /** It had nothing to do. */
        UP_TO_DATE,
        FAILED,
        /** An operator skipped it before it started. */
        SKIPPED,
        /** The campaign expired or was aborted before it started. */
        MISSED;

        public boolean isWaiting() {
            return this == PENDING || this == STRAGGLING;
        }
    }

    public CampaignMember {
        nextActions = List.copyOf(nextActions);
        labels = Map.copyOf(labels);
        disruption = Map.copyOf(disruption);
    }

    public CampaignMember withState(State next, @Nullable Reason reason, Instant now) {

        return CampaignMemberBuilder.builder(this)
                .state(next)
                .note(Wait.after(next == state ? note : null, reason, now))
                .hasFailed(hasFailed || next == State.FAILED)
                .since(next == state ? since : now)
                .nextActions(List.of())
                .build();
    }

    public CampaignMember started(int notReady, Instant now) {
        return CampaignMemberBuilder.builder(this)
                .state(State.ACTIVE)
                .note(null)
                .unready(startedAt == null ? notReady : Math.min(unready, notReady))
                .startedAt(requireNonNullElse(startedAt, now))
                .since(now)
                .nextActions(List.of())
                .build();
    }

    public CampaignMember withRollout(@Nullable String id) {
        return CampaignMemberBuilder.builder(this)
                .rolloutId(id)
                .nextActions(List.of())
                .build();
    }

    public CampaignMember withDisruption(String rollout, DisruptionTotals totals) {
        Map<String, DisruptionTotals> next = new HashMap<>(disruption);
        next.put(rollout, totals);
        return CampaignMemberBuilder.builder(this).disruption(next).build();
    }

    /** Whether its rollout has succeeded without the nodes that an operator skipped. */
    public boolean hasSkippedNodes() {
        return state == State.SUCCEEDED && note != null && note.reason().code() == ReasonCode.NODES_LEFT_BEHIND;
    }

    public Optional<DisruptionTotals> totalDisruption() {
        return disruption.values().stream().reduce(DisruptionTotals::plus);
    }

    @Override
    public String key() {
        return campaignId + "/" + clusterId;
    }

    public CampaignMember withNextActions(List<NextAction> actions) {
        return CampaignMemberBuilder.builder(this).nextActions(actions).build();
    }
}
