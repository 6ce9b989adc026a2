package dev.slipway.cli.flags;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that set how each node is drained. */
@HelpSection(HelpSection.Subject.DRAIN)
public final class DrainFlags {
    @Option(names = "--no-drain", description = "Cordon each node, but evict nothing.")
    private boolean noDrain;

    @Option(
            names = "--no-surge",
            description =
                    "Evict a Deployment's pod without starting its replacement first, even if that causes an outage.")
    private boolean noSurge;

    @Option(
            names = "--drain-timeout",
            paramLabel = "DURATION",
            description =
                    "Pause the rollout, or fail the hold, if a node's drain takes longer than this. Default: 10m.")
    private @Nullable Duration timeout;

    @Option(
            names = "--evict-unmanaged",
            description = "Also evict pods that no controller would recreate. Without this flag they block the drain.")
    private boolean evictUnmanaged;

    @Option(
            names = "--protect-emptydir",
            description =
                    "Let every pod with an emptyDir volume block the drain, even those that are exempt by default.")
    private boolean protectEmptyDir;

    @Option(
            names = "--delete-emptydir-data",
            description =
                    "Also evict pods with emptyDir volumes, which deletes that data. Without this flag they block the drain unless they are exempt.")
    private boolean deleteEmptyDirData;

    @Option(
            names = "--skip-wait-after",
            paramLabel = "DURATION",
            description = "Stop waiting for a pod that is still terminating this long after its grace period.")
    private @Nullable Duration skipWaitAfter;

    @Option(
            names = "--leave-pods",
            paramLabel = "SELECTOR",
            description = "Leave the pods with these labels running on their nodes. May be repeated.")
    private List<Selector> left = new ArrayList<>();

    @Option(
            names = "--wait-for-pods",
            paramLabel = "SELECTOR",
            description = "Wait for the pods with these labels to finish, instead of evicting them. May be repeated.")
    private List<Selector> awaited = new ArrayList<>();

    @Option(
            names = "--evict-pods",
            paramLabel = "SELECTOR",
            description =
                    "Evict the pods with these labels, even if they are unmanaged, have an emptyDir volume or are annotated against eviction. May be repeated.")
    private List<Selector> evicted = new ArrayList<>();

    /** Applies the flags to a spec's drain options. If several rules match a pod, the least disruptive one wins. */
    public DrainOptions appliedTo(DrainOptions drain) {
        if (protectEmptyDir && deleteEmptyDirData) {
            throw new IllegalArgumentException(
                    "--protect-emptydir and --delete-emptydir-data contradict each other; give one of them");
        }
        DrainOptions chosen =
                protectEmptyDir || deleteEmptyDirData ? drain.withEmptyDir(protectEmptyDir, deleteEmptyDirData) : drain;
        return chosen.withWaits(drain.gracePeriod(), skipWaitAfter == null ? drain.skipWaitAfter() : skipWaitAfter)
                .with(
                        drain.enabled() && !noDrain,
                        requireNonNullElse(timeout, drain.timeout()),
                        evictUnmanaged || drain.evictUnmanaged())
                .withSurge(drain.surges() && !noSurge)
                .withRulesFirst(Stream.of(
                                rules(DrainRule.Treatment.LEAVE, left),
                                rules(DrainRule.Treatment.WAIT, awaited),
                                rules(DrainRule.Treatment.EVICT, evicted))
                        .flatMap(List::stream)
                        .toList());
    }

    private static List<DrainRule> rules(DrainRule.Treatment treatment, List<Selector> selectors) {
        return selectors.stream()
                .map(selector -> new DrainRule(treatment, null, selector, null))
                .toList();
    }
}
