package dev.slipway.contracts.campaign;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a campaign would do if it started now. The plan uses only the inventory, and each cluster gets a full preflight
 * when it starts.
 *
 * @param upToDate the names of the selected clusters that need no work
 * @param targets the target versions of its clusters
 * @param fingerprint a hash of the clusters that have work, their versions, the decisions that follow from their
 *     labels, and which of them are in the first wave
 */
public record CampaignPlan(
        List<PlannedWave> waves,
        List<String> upToDate,
        List<Finding> findings,
        List<String> targets,
        String fingerprint) {
    /** One wave, with its clusters in the order in which they would start. */
    public record PlannedWave(String name, boolean canary, Duration soak, boolean approval, List<Entry> clusters) {
        public PlannedWave {
            clusters = List.copyOf(clusters);
        }
    }

    /**
     * One cluster of a wave.
     *
     * @param from the oldest version on its nodes
     * @param waitsFor why the cluster could not start now, such as being unreachable or outside its maintenance window
     */
    public record Entry(
            String name,
            @Nullable String from,
            @Nullable String to,
            @Nullable ReasonCode waitsFor) {}

    public CampaignPlan {
        waves = List.copyOf(waves);
        upToDate = List.copyOf(upToDate);
        findings = List.copyOf(findings);
        targets = List.copyOf(targets);
    }

    public Optional<Reason> refusal() {
        return Finding.firstBlocker(findings);
    }

    public int size() {
        return waves.stream().mapToInt(wave -> wave.clusters.size()).sum();
    }
}
