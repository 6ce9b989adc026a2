package dev.slipway.cli.flags;

import dev.slipway.client.Failure;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.spec.Amendment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that change the settings of a rollout that was already accepted. */
public final class AmendmentFlags {
    @Option(
            names = "--worker-concurrency",
            paramLabel = "N|N%|auto",
            description = "Take up to this many workers out of service at once.")
    private @Nullable Concurrency workerConcurrency;

    @Option(
            names = "--node-timeout",
            paramLabel = "DURATION",
            description = "Allow this long for each of a node's image pull, its Job and its return to health.")
    private @Nullable Duration nodeTimeout;

    @Option(
            names = "--drain-timeout",
            paramLabel = "DURATION",
            description = "Pause the rollout if a node's drain takes longer than this.")
    private @Nullable Duration drainTimeout;

    @Option(
            names = "--gate-timeout",
            paramLabel = "DURATION",
            description = "Pause the rollout if a gate stays closed for longer than this.")
    private @Nullable Duration gateTimeout;

    @Option(
            names = "--evict-unmanaged",
            negatable = true,
            description =
                    "Also evict pods that no controller would recreate; with --no-evict-unmanaged they block the drain.")
    private @Nullable Boolean evictUnmanaged;

    @Option(
            names = "--delete-emptydir-data",
            negatable = true,
            description =
                    "Also evict pods with emptyDir volumes, which deletes that data; with --no-delete-emptydir-data they block the drain unless they are exempt.")
    private @Nullable Boolean deleteEmptyDirData;

    @Mixin
    private PodRuleFlags pods = new PodRuleFlags();

    public Amendment amendment() {
        return Failure.checked(() -> new Amendment(
                workerConcurrency,
                nodeTimeout,
                drainTimeout,
                gateTimeout,
                evictUnmanaged,
                deleteEmptyDirData,
                pods.rules()));
    }

    public static Failure nothingToChange() {
        return Failure.badInput("nothing to change")
                .withRemedy("give a setting such as --drain-timeout or --leave-pods; --help lists them all");
    }
}
