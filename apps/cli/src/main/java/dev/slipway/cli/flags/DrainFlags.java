package dev.slipway.cli.flags;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.spec.DrainOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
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

    @Mixin
    private PodRuleFlags pods = new PodRuleFlags();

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
                .withRulesFirst(pods.rules());
    }
}
