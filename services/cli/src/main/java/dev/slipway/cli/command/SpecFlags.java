package dev.slipway.cli.command;

import dev.slipway.cli.exit.Failure;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Waiver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How an action is rolled out. */
final class SpecFlags {
    @Option(
            names = "--worker-concurrency",
            paramLabel = "N|N%",
            description = "How many workers may be out at once. Default: 1. Servers always go one at a time.")
    private Concurrency workerConcurrency = Concurrency.ONE;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only the nodes with these labels, in kubectl's syntax. Default: all.")
    private Selector selector = Selector.EVERYTHING;

    @Option(names = "--skip-unready", description = "Leave out workers that are already down, instead of refusing.")
    private boolean skipUnready;

    @Option(names = "--no-drain", description = "Cordon each node, but evict nothing.")
    private boolean noDrain;

    @Option(
            names = "--drain-timeout",
            paramLabel = "DURATION",
            description = "Pause when a drain takes longer. Default: 10m.")
    private Duration drainTimeout = DrainOptions.DEFAULT.timeout();

    @Option(names = "--evict-unmanaged", description = "Also evict pods that no controller would bring back.")
    private boolean evictUnmanaged;

    @Option(names = "--protect-emptydir", description = "Do not evict pods that have an emptyDir volume.")
    private boolean protectEmptyDir;

    @Option(
            names = "--settle",
            paramLabel = "DURATION",
            description =
                    "How long a node must stay healthy before it returns. Default: 60s for a server, 10s for a worker.")
    private @Nullable Duration settle;

    @Option(
            names = "--node-timeout",
            paramLabel = "DURATION",
            description = "For a node's image pull, its Job and its return: each. Default: 15m.")
    private Duration nodeTimeout = RolloutSpec.DEFAULT_NODE_TIMEOUT;

    @Option(
            names = "--waive",
            paramLabel = "CHECK",
            split = ",",
            description = "Go on in spite of skipped-minor, unmanaged-pods or emptydir-data. Needs --reason.")
    private List<Values.Check> waived = new ArrayList<>();

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why the checks are waived, for the record.")
    private @Nullable String reason;

    void select(Selector nodes) {
        selector = nodes;
    }

    RolloutSpec spec(Action action) {
        return Failure.checked(() -> new RolloutSpec(
                action,
                selector,
                workerConcurrency,
                skipUnready,
                new DrainOptions(!noDrain, drainTimeout, evictUnmanaged, protectEmptyDir),
                settle,
                nodeTimeout,
                waivers()));
    }

    /** Sorted, so that the order of the flags does not make another spec. */
    private List<Waiver> waivers() {
        String why = reason;
        if (waived.isEmpty() != (why == null)) {
            throw Failure.badInput("--waive and --reason go together");
        }
        return why == null
                ? List.of()
                : waived.stream()
                        .map(Values.Check::code)
                        .distinct()
                        .sorted()
                        .map(code -> new Waiver(code, why))
                        .toList();
    }
}
