package dev.slipway.contracts.campaign;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a campaign would do if it started now. It is made from the inventory alone: each cluster is checked in full when its turn comes.
 *
 * @param upToDate the names of the selected clusters that need nothing
 * @param targets the versions that its clusters would get
 * @param fingerprint stands for the clusters that it has work for, their versions, and what their labels decide
 */
public record CampaignPlan(
        List<PlannedWave> waves,
        List<String> upToDate,
        List<Finding> findings,
        List<String> targets,
        String fingerprint) {
    /** Its clusters are in the order in which they would start. */
    public record PlannedWave(String name, boolean canary, Duration soak, boolean approval, List<Entry> clusters) {
        public PlannedWave {
            clusters = List.copyOf(clusters);
        }
    }

    /**
     * One cluster.
     *
     * @param from the oldest version on its nodes
     * @param waitsFor why it could not start now: it is unreachable, or closed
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
