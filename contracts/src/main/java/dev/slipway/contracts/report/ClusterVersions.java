package dev.slipway.contracts.report;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Version;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's line in the version report.
 *
 * @param versions how many nodes report each version
 * @param lastKnown whether the cluster is unreachable, so that its figures may be out of date
 * @param policy the name of its upgrade policy
 * @param target the newest release that the policy allows it
 * @param endOfLife when the support of its oldest minor ends, if that is known
 * @param certificateExpiresAt that of the API server to which Slipway last connected
 * @param findings whether it is behind its policy, pinned, on mixed versions, on a denied version, past its end of life or near a certificate's expiry
 */
public record ClusterVersions(
        String cluster,
        Map<String, Integer> versions,
        boolean lastKnown,
        @Nullable String policy,
        @Nullable Version target,
        @Nullable LocalDate endOfLife,
        @Nullable Instant certificateExpiresAt,
        List<Reason> findings) {
    public ClusterVersions {
        versions = Map.copyOf(versions);
        findings = List.copyOf(findings);
    }

    /** Returns the versions, oldest first. */
    public String versionsText() {
        return versions.keySet().stream().sorted(Version.TEXT_ORDER).collect(Collectors.joining(" "));
    }
}
