package dev.slipway.cli.flags;

import dev.slipway.client.Failure;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.formats.text.ScheduleSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that change a cluster's policy. Settings that no flag names stay as they are. */
@HelpSection(HelpSection.Subject.POLICY)
public final class PolicyFlags {
    static final String NONE = "none";

    @Option(
            names = "--max-workers-out",
            paramLabel = "N|N%|none",
            description = "Cap the worker concurrency of every rollout on the cluster. The value none removes the cap.")
    private @Nullable String maxWorkersOut;

    @Option(
            names = "--run-plans",
            paramLabel = "NAMESPACE|none",
            description =
                    "Run the Plans in this namespace in place of system-upgrade-controller. The value none stops that.")
    private @Nullable String runPlans;

    @Option(
            names = "--window",
            paramLabel = "WINDOW|none",
            description =
                    "Let nodes start only in this maintenance window, such as 'mon-fri 22:00-04:00 Europe/Berlin' or 'first sat 02:00-06:00 local'. It replaces the cluster's windows, and none removes them. May be repeated.")
    private List<String> windows = new ArrayList<>();

    @Option(
            names = "--freeze",
            paramLabel = "DAYS|none",
            description =
                    "Let no node start on these days, such as '2026-12-20..2027-01-03 Europe/Berlin'. It adds to the cluster's freezes, and none removes them. May be repeated.")
    private List<String> freezes = new ArrayList<>();

    /** Returns null if no flag is given. It refuses bad values, so call it before anything is started. */
    public @Nullable PolicyPatch patch() {
        PolicyPatch patch = Failure.checked(() -> new PolicyPatch(
                maxWorkersOut == null ? null : unlessNone(maxWorkersOut).map(Concurrency::parse),
                runPlans == null ? null : unlessNone(runPlans),
                windows.isEmpty() ? null : parsed(windows, ScheduleSyntax::window),
                freezes.contains(NONE) ? List.of() : null,
                parsed(freezes, ScheduleSyntax::freeze),
                Map.of(),
                null,
                null,
                null,
                null,
                null,
                null));
        return patch.equals(PolicyPatch.NONE) ? null : patch;
    }

    static Optional<String> unlessNone(String text) {
        return Optional.of(text).filter(given -> !given.equals(NONE));
    }

    static <T> List<T> parsed(List<String> texts, Function<String, T> parser) {
        return texts.stream()
                .filter(text -> !text.equals(NONE))
                .map(parser)
                .distinct()
                .toList();
    }

    /** Refuses bad values before anything is started, and returns whether there are any. */
    public boolean isAnyGiven() {
        return patch() != null;
    }
}
