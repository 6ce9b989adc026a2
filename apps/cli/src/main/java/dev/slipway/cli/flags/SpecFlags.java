package dev.slipway.cli.flags;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.NodeGroup;
import dev.slipway.contracts.spec.NodeGroupBuilder;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.Waiver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The flags that set how an action is rolled out. A flag that is given overrides the input file, in every node group.
 */
@HelpSection(HelpSection.Subject.ROLLOUT)
public final class SpecFlags {
    @HelpSection(HelpSection.Subject.COMMON)
    @Option(
            names = "--worker-concurrency",
            paramLabel = "N|N%|auto",
            description =
                    "Take up to this many workers out of service at once, and never more than 500. With auto, take as many as do not conflict, up to the cluster's limit or else a quarter of them. Servers always go one at a time. Default: 1.")
    private @Nullable Concurrency workerConcurrency;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description =
                    "Work only on the nodes that match this label selector, in kubectl's syntax. Default: all nodes.")
    private @Nullable Selector selector;

    @Option(
            names = "--skip-unready",
            description = "Leave out workers that are already down, instead of refusing the rollout.")
    private boolean skipUnready;

    @Mixin
    private DrainFlags drain = new DrainFlags();

    @Option(
            names = "--settle",
            paramLabel = "DURATION",
            description =
                    "Require a node to stay healthy for this long before it returns to service. Default: 60s for a server, 10s for a worker.")
    private @Nullable Duration settle;

    @Option(
            names = "--node-timeout",
            paramLabel = "DURATION",
            description =
                    "Allow this long for each of a node's image pull, its Job and its return to health. Default: 15m.")
    private @Nullable Duration nodeTimeout;

    @Option(
            names = "--waive",
            paramLabel = "CHECK",
            split = ",",
            description = "Continue despite this preflight check or gate, named as in the plan. Needs --reason.")
    private List<FlagConverters.Check> waived = new ArrayList<>();

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "Record this reason in the history, and as the reason for any --waive.")
    private @Nullable String reason;

    @Option(
            names = "--urgent",
            description =
                    "Go ahead of queued rollouts, and of one that only waits for its maintenance window or for a freeze.")
    private boolean urgent;

    @HelpSection(HelpSection.Subject.JOBS)
    @Option(
            names = "--stage-images",
            description = "Pull the images onto the nodes while the rollout waits for a maintenance window.")
    private boolean stageImages;

    @Mixin
    private GateFlags gates = new GateFlags();

    @Mixin
    private HealthFlags health = new HealthFlags();

    @Mixin
    private VersionRulesFlag versions = new VersionRulesFlag();

    @Mixin
    private JobFlags jobs = new JobFlags();

    public void select(Selector nodes) {
        selector = nodes;
    }

    /** Returns the reason for the request. That of a waiver may be longer, and is kept whole in the waiver. */
    public @Nullable String reason() {
        return reason == null || waived.isEmpty()
                ? reason
                : MessageText.excerpt(reason, Requester.MAX_REASON_LENGTH - "...".length());
    }

    public RolloutSpec appliedTo(RolloutSpec spec) {
        return Failure.checked(() -> spec.toBuilder()
                .selector(requireNonNullElse(selector, spec.selector()))
                .workerConcurrency(requireNonNullElse(workerConcurrency, spec.workerConcurrency()))
                .skipUnready(skipUnready || spec.skipUnready())
                .drain(drain.appliedTo(spec.drain()))
                .settle(settle == null ? spec.settle() : settle)
                .nodeTimeout(requireNonNullElse(nodeTimeout, spec.nodeTimeout()))
                .waivers(waivers(spec.waivers()))
                .hooks(gates.appliedTo(spec.hooks()))
                .schedule(gates.appliedTo(spec.schedule()))
                .gates(health.appliedTo(spec.gates()))
                .snapshot(health.snapshotOr(spec.snapshot()))
                .revert(health.revertOr(spec.revert()))
                .revertAfter(health.revertAfterOr(spec.revertAfter()))
                .urgent(urgent || spec.goesFirst())
                .stageImages(stageImages || spec.stagesImages())
                .versionRules(spec.versionRules().plus(versions.read()))
                .jobs(jobs.appliedTo(spec.jobs()))
                .groups(spec.groups().stream().map(this::appliedTo).toList())
                .build());
    }

    private NodeGroup appliedTo(NodeGroup group) {
        return NodeGroupBuilder.builder(group)
                .concurrency(workerConcurrency == null ? group.concurrency() : null)
                .drain(group.drain() == null ? null : drain.appliedTo(group.drain()))
                .nodeTimeout(nodeTimeout == null ? group.nodeTimeout() : null)
                .hooks(group.hooks() == null ? null : gates.appliedTo(group.hooks()))
                .schedule(group.schedule() == null ? null : gates.without(group.schedule()))
                .build();
    }

    /** Sorts the waivers, so that the order of the flags does not change the spec. */
    private List<Waiver> waivers(List<Waiver> inTheFile) {
        String why = reason;
        if (!waived.isEmpty() && why == null) {
            throw Failure.badInput("--waive needs --reason");
        }
        return why == null
                ? inTheFile
                : Stream.concat(
                                inTheFile.stream(),
                                waived.stream()
                                        .map(FlagConverters.Check::code)
                                        .distinct()
                                        .sorted()
                                        .map(code -> new Waiver(code, why)))
                        .toList();
    }
}
