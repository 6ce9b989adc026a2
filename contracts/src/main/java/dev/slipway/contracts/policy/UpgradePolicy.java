package dev.slipway.contracts.policy;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.fleet.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An upgrade policy and its progress. Each of its clusters has a {@link PolicyCluster} record.
 *
 * @param requester who set it last. Its campaigns run in their name
 * @param run its campaign, from the request to the end
 * @param campaigns how many campaigns it has asked for, from which each one's id is derived
 * @param trials how long its clusters have run each release, for the rings that follow it
 */
@MessageType(value = "policy.v1", on = Topic.FLEET)
@GenerateBuilder
public record UpgradePolicy(
        String name,
        UpgradePolicySpec spec,
        Requester requester,
        Instant createdAt,
        @Nullable Run run,
        int campaigns,
        List<Trial> trials)
        implements StateRecord {
    /** The partition key of all records about policies, which one reconciler of the planner owns. */
    public static final String OWNER = "policies";

    /**
     * A campaign that the policy has asked for.
     *
     * @param leftOut the ids of the clusters that the policy itself has skipped
     * @param stopped whether it was paused or halted when the policy last saw it unfinished
     */
    public record Run(String campaignId, Instant requestedAt, List<String> leftOut, boolean stopped) {
        public Run {
            leftOut = List.copyOf(leftOut);
        }
    }

    /**
     * The time for which the policy's clusters have run a release.
     *
     * @param before the time up to the last interruption
     * @param since absent while the time does not count
     */
    public record Trial(
            Version version, Duration before, @Nullable Instant since) {
        public Duration lengthAt(Instant now) {
            return since == null ? before : before.plus(Duration.between(since, now));
        }
    }

    public UpgradePolicy {
        trials = List.copyOf(trials);
    }

    @Override
    public String key() {
        return OWNER + "/specs/" + name;
    }
}
