package dev.slipway.contracts.campaign;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.contracts.spec.SpecDrains;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One action over many clusters. Each cluster has a {@link CampaignMember} record, which a transaction writes before
 * this one.
 *
 * @param cause why the campaign is paused or halted, or did not succeed
 * @param waiting what keeps the next cluster from starting, other than a concurrency limit that the campaign's own
 *     clusters fill
 * @param targets the target versions of its clusters
 * @param releases all versions that it installs, including the intermediate ones of upgrade paths
 * @param revision grows with each change to this record
 * @param nextActions what an operator can do about the campaign as a whole and its waves
 * @param disruption the sum of its clusters' disruption reports; absent until there is one
 * @param amendment what operators have changed since it was accepted. It applies on top of {@code spec}
 */
@MessageType(value = "campaign.v1", on = Topic.CAMPAIGNS)
public record Campaign(
        String id,
        CampaignSpec spec,
        Requester requester,
        State state,
        @Nullable Reason cause,
        @Nullable Wait waiting,
        List<WaveState> waves,
        Progress progress,
        List<String> targets,
        List<Version> releases,
        Instant createdAt,
        Instant expiresAt,
        @Nullable Instant finishedAt,
        long revision,
        List<NextAction> nextActions,
        @Nullable DisruptionTotals disruption,
        @Nullable CampaignAmendment amendment)
        implements StateRecord {
    private static final String ID_PREFIX = "c-";

    public enum State implements WireName {
        RUNNING,
        /** An operator paused it. No further cluster starts, and its rollouts are paused. */
        PAUSED,
        /** Like paused, but caused by failed clusters. */
        HALTED,
        /** Its rollouts are bringing their nodes back into service. */
        ABORTING,
        ABORTED,
        /** Every cluster is done, or was skipped by an operator before it started. */
        SUCCEEDED,
        FAILED,
        /** No cluster failed, but some never started. */
        EXPIRED;

        public boolean isFinished() {
            return compareTo(ABORTED) >= 0;
        }
    }

    /**
     * The progress of one wave.
     *
     * @param finishedAt when the next wave became free to start. This wave's stragglers may still run later
     */
    @GenerateBuilder
    public record WaveState(
            String name,
            boolean canary,
            int size,
            Duration soak,
            boolean approval,
            @Nullable String approvedBy,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt) {
        public boolean awaitsApproval() {
            return approval && approvedBy == null;
        }

        public WaveState approved(String by) {
            return CampaignWaveStateBuilder.builder(this).approvedBy(by).build();
        }

        public WaveState started(Instant now) {
            return CampaignWaveStateBuilder.builder(this)
                    .startedAt(now)
                    .finishedAt(null)
                    .build();
        }

        public WaveState finished(Instant now) {
            return CampaignWaveStateBuilder.builder(this).finishedAt(now).build();
        }
    }

    /**
     * How many of the campaign's clusters are in each state.
     *
     * @param withSkippedNodes how many of those that succeeded have nodes that were skipped
     */
    public record Progress(
            int total,
            int pending,
            int straggling,
            int active,
            int soaking,
            int succeeded,
            int upToDate,
            int failed,
            int skipped,
            int missed,
            int withSkippedNodes) {
        public static Progress of(Collection<CampaignMember> members) {
            Map<CampaignMember.State, Integer> in = new EnumMap<>(CampaignMember.State.class);
            members.forEach(member -> in.merge(member.state(), 1, Integer::sum));
            return new Progress(
                    members.size(),
                    in.getOrDefault(CampaignMember.State.PENDING, 0),
                    in.getOrDefault(CampaignMember.State.STRAGGLING, 0),
                    in.getOrDefault(CampaignMember.State.ACTIVE, 0),
                    in.getOrDefault(CampaignMember.State.SOAKING, 0),
                    in.getOrDefault(CampaignMember.State.SUCCEEDED, 0),
                    in.getOrDefault(CampaignMember.State.UP_TO_DATE, 0),
                    in.getOrDefault(CampaignMember.State.FAILED, 0),
                    in.getOrDefault(CampaignMember.State.SKIPPED, 0),
                    in.getOrDefault(CampaignMember.State.MISSED, 0),
                    (int) members.stream()
                            .filter(CampaignMember::hasSkippedNodes)
                            .count());
        }

        /** Whether any cluster has yet to start or to finish. */
        public boolean hasWorkLeft() {
            return pending + straggling + active + soaking > 0;
        }

        /** Returns text such as {@code 7 of 10 clusters done, 1 failed}. */
        public String summary() {
            return done() + " of " + MessageText.count(total, "cluster") + " done"
                    + (withSkippedNodes == 0 ? "" : " (" + withSkippedNodes + " with nodes skipped)")
                    + (failed == 0 ? "" : ", " + failed + " failed")
                    + (straggling == 0 ? "" : ", " + straggling + " straggling")
                    + (skipped == 0 ? "" : ", " + skipped + " skipped")
                    + (missed == 0 ? "" : ", " + missed + " missed");
        }

        public int done() {
            return succeeded + upToDate;
        }
    }

    public Campaign {
        nextActions = List.copyOf(nextActions);
        waves = List.copyOf(waves);
        targets = List.copyOf(targets);
        releases = List.copyOf(releases);
    }

    public static String idOf(String... parts) {
        return ID_PREFIX + ShortId.of(parts);
    }

    /** Distinguishes a campaign's partition key from a cluster's, which is a UID. */
    public static boolean isId(String key) {
        return key.startsWith(ID_PREFIX);
    }

    /**
     * Whether this campaign, the latest of its series, answers a request for the spec, provided that its channel has
     * not moved.
     */
    public boolean answersRequestFor(CampaignSpec requested, boolean again) {
        return matchesSpec(requested) && (!state.isFinished() || (spec.name() != null && !again));
    }

    /** An unfinished campaign must match exactly, because its drains may destroy more than the request allows. */
    public boolean matchesSpec(CampaignSpec requested) {
        return spec.equals(requested)
                || (state.isFinished()
                        && SpecDrains.requestsSameWork(requested.rollout(), spec.rollout())
                        && spec.equals(requested.withNameAndRollout(requested.name(), spec.rollout())));
    }

    /** Present if the same request could start another campaign once its channel names other versions. */
    public Optional<PreviousCampaign> asPreviousCampaign() {
        return Optional.of(new PreviousCampaign(targets, state == State.ABORTED || state == State.FAILED))
                .filter(unused -> state.isFinished()
                        && spec.rollout().action().unresolvedChannel().isPresent());
    }

    /** The refusal of a different spec that asks for this campaign's name. */
    public Reason nameTaken() {
        return Reason.of(
                        ReasonCode.NAME_TAKEN,
                        "campaign " + spec.name() + " is " + state.wireName()
                                + " with another spec, which a new request cannot replace")
                .withRemedy("let it finish, or end it with `slipway campaign abort " + id + "`");
    }

    /** Says what a campaign that has succeeded left out, such as {@code 2 clusters}. */
    public Optional<String> succeededWithout() {
        if (state != State.SUCCEEDED) {
            return Optional.empty();
        }
        return progress.skipped > 0
                ? Optional.of(MessageText.count(progress.skipped, "cluster"))
                : Optional.of("nodes").filter(unused -> progress.withSkippedNodes > 0);
    }

    /** Returns the first wave that has not finished. */
    public Optional<WaveState> currentWave() {
        return waves.stream().filter(wave -> wave.finishedAt() == null).findFirst();
    }

    @Override
    public String key() {
        return id;
    }
}
