package dev.slipway.cli.flags;

import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.Wave;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose a campaign's clusters, their order and their pace. */
@HelpSection(HelpSection.Subject.WAVES)
public final class WaveFlags {
    @HelpSection(HelpSection.Subject.COMMON)
    @Option(
            names = "--clusters",
            paramLabel = "SELECTOR",
            description =
                    "Include only the clusters that match this label selector, in kubectl's syntax. Default: all clusters.")
    private @Nullable Selector clusters;

    @Option(
            names = "--cluster-names",
            paramLabel = "NAME",
            split = ",",
            description = "Include only the clusters with these names. May be repeated.")
    private @Nullable List<String> clusterNames;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Give the campaign this name. The same campaign does not run twice under one name.")
    private @Nullable String name;

    @Option(
            names = "--canary",
            paramLabel = "N|N%|SELECTOR",
            description =
                    "Run these clusters first, given as a count, a percentage or a label selector. Default: the fewest clusters that cover every version, datastore, architecture, operating system and CNI.")
    private @Nullable String canary;

    @Option(names = "--skip-canary", description = "Begin with the first wave, without a canary.")
    private boolean skipCanary;

    @Option(
            names = "--wave",
            paramLabel = "N|N%|SELECTOR",
            description =
                    "Add a wave, given as a count, a percentage or a label selector. The remaining clusters go last. May be repeated.")
    private List<String> waves = new ArrayList<>();

    @Option(
            names = "--approve-waves",
            description = "Wait for `slipway campaign approve` before each wave after the canary.")
    private boolean approval;

    @Option(
            names = "--concurrency",
            paramLabel = "N|N%",
            description = "Work on up to this many clusters at once. Default: 1.")
    private @Nullable Concurrency concurrency;

    @Option(
            names = "--per-label",
            paramLabel = "KEY=N",
            description =
                    "Work on at most N clusters at once that share a value of the label KEY, such as site=1. May be repeated.")
    private Map<String, Integer> perLabel = new HashMap<>();

    @Option(
            names = "--cluster-soak",
            paramLabel = "DURATION",
            description = "Require each cluster to stay healthy for this long after its rollout. Default: no soak.")
    private @Nullable Duration soak;

    @Option(
            names = "--max-failures",
            paramLabel = "N",
            description =
                    "Halt the campaign when more than this many clusters have failed. A failed canary always halts it. Default: 0.")
    private int maxFailures;

    @Option(
            names = "--patience",
            paramLabel = "DURATION",
            description =
                    "Tolerate a started cluster being unreachable, or unhealthy during its soak, for this long. Default: 15m.")
    private @Nullable Duration patience;

    @Option(
            names = "--expires-after",
            paramLabel = "DURATION",
            description = "Start no further cluster once the campaign is this old. Default: 720h.")
    private @Nullable Duration expiresAfter;

    /** Whether {@code --clusters} has an empty value, which is what an unset shell variable gives. */
    public boolean hasEmptySelector() {
        return Selector.EVERYTHING.equals(clusters);
    }

    /** Throws {@link IllegalArgumentException} if the flags do not describe a valid campaign. */
    public CampaignSpec toSpec(RolloutSpec rollout, List<Version> versions) {
        List<Wave> all = new ArrayList<>(
                waves.stream().map(wave -> wave("--wave", wave, approval)).toList());
        if (approval) {
            all.add(new Wave("last", null, null, null, true));
        }
        return CampaignSpec.withDefaults(
                name,
                clusters,
                clusterNames,
                rollout,
                versions,
                canary == null ? null : wave("--canary", canary, false),
                skipCanary,
                all,
                concurrency,
                perLabel,
                soak,
                maxFailures,
                patience,
                expiresAfter);
    }

    private static Wave wave(String flag, String text, boolean approval) {
        try {
            if (text.isBlank()) {
                throw new IllegalArgumentException("expected a count, a share or a selector");
            }
            return text.matches("-?[\\d.]+%?")
                    ? new Wave(null, Concurrency.parse(text), null, null, approval)
                    : new Wave(null, null, Selector.parse(text), null, approval);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(flag + ": " + e.getMessage());
        }
    }
}
