package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.FleetSettings;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/** The last day on which each minor version of Kubernetes is supported. */
final class EndOfLife {
    /** The dates of the Kubernetes project, from the kubernetes/website repository. */
    private static final Map<String, LocalDate> UPSTREAM = Map.ofEntries(
            upstream("v1.22", "2022-10-28"),
            upstream("v1.23", "2023-02-28"),
            upstream("v1.24", "2023-07-28"),
            upstream("v1.25", "2023-10-28"),
            upstream("v1.26", "2024-02-28"),
            upstream("v1.27", "2024-07-16"),
            upstream("v1.28", "2024-10-22"),
            upstream("v1.29", "2025-02-28"),
            upstream("v1.30", "2025-07-15"),
            upstream("v1.31", "2025-11-11"),
            upstream("v1.32", "2026-02-28"),
            upstream("v1.33", "2026-06-28"),
            upstream("v1.34", "2026-10-27"),
            upstream("v1.35", "2027-02-28"),
            upstream("v1.36", "2027-06-28"),
            upstream("v1.37", "2027-10-28"),
            upstream("v1.38", "2028-02-28"));

    private EndOfLife() {}

    /** The installation's own date takes precedence. Returns empty for a minor that neither lists. */
    static Optional<LocalDate> of(Version version, FleetSettings settings) {
        return Optional.ofNullable(settings.endOfLife().get(version.minorName()))
                .or(() -> Optional.ofNullable(UPSTREAM.get(version.minorName())));
    }

    private static Map.Entry<String, LocalDate> upstream(String minor, String date) {
        return Map.entry(minor, LocalDate.parse(date));
    }
}
