package dev.slipway.contracts.spec;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Concurrency;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to a rollout that was already accepted. A field that is left out stays as it is, and the others apply to every node group.
 *
 * @param drainRules go ahead of the rollout's own rules
 */
public record Amendment(
        @Nullable Concurrency workerConcurrency,
        @Nullable Duration nodeTimeout,
        @Nullable Duration drainTimeout,
        @Nullable Duration gateTimeout,
        @Nullable Boolean evictUnmanaged,
        @Nullable Boolean deleteEmptyDirData,
        List<DrainRule> drainRules) {
    public static final Amendment NONE = new Amendment(null, null, null, null, null, null, List.of());

    public Amendment {
        Validation.duration("the node timeout", nodeTimeout, Duration.ofSeconds(1));
        Validation.duration("the drain timeout", drainTimeout, Duration.ofSeconds(1));
        Validation.duration("the gate timeout", gateTimeout, Duration.ofSeconds(1));
        drainRules = Validation.atMost(DrainOptions.MAX_RULES, "drain rules", drainRules);
    }

    /** Combines two amendments, of which the later one wins. */
    public Amendment then(Amendment later) {
        return new Amendment(
                either(later.workerConcurrency, workerConcurrency),
                either(later.nodeTimeout, nodeTimeout),
                either(later.drainTimeout, drainTimeout),
                either(later.gateTimeout, gateTimeout),
                either(later.evictUnmanaged, evictUnmanaged),
                either(later.deleteEmptyDirData, deleteEmptyDirData),
                Stream.concat(later.drainRules.stream(), drainRules.stream())
                        .distinct()
                        .toList());
    }

    /** Throws {@link IllegalArgumentException} if the result is not a valid spec. */
    public RolloutSpec appliedTo(RolloutSpec spec) {
        Gates gates = spec.gates();
        return spec.withDrains(this::appliedTo).toBuilder()
                .workerConcurrency(requireNonNullElse(workerConcurrency, spec.workerConcurrency()))
                .nodeTimeout(requireNonNullElse(nodeTimeout, spec.nodeTimeout()))
                .gates(new Gates(
                        gates.alerts(),
                        gates.conditions(),
                        either(gateTimeout, gates.timeout()),
                        gates.approveIrreversible()))
                .build()
                .withGroups(group -> NodeGroupBuilder.builder(group)
                        .concurrency(workerConcurrency == null ? group.concurrency() : null)
                        .nodeTimeout(nodeTimeout == null ? group.nodeTimeout() : null)
                        .build());
    }

    public boolean changesOnlyTimeouts() {
        return equals(new Amendment(null, nodeTimeout, drainTimeout, gateTimeout, null, null, List.of()));
    }

    /** Describes each field that changes, with the value that it replaces. */
    public List<String> changesTo(RolloutSpec before) {
        DrainOptions drain = before.drain();
        return Stream.of(
                        MessageText.change("workerConcurrency", before.workerConcurrency(), workerConcurrency),
                        MessageText.change("nodeTimeout", before.nodeTimeout(), nodeTimeout),
                        MessageText.change("drainTimeout", drain.timeout(), drainTimeout),
                        MessageText.change("gateTimeout", before.gates().timeout(), gateTimeout),
                        MessageText.change("evictUnmanaged", drain.evictUnmanaged(), evictUnmanaged),
                        MessageText.change("deleteEmptyDirData", drain.deletesEmptyDirData(), deleteEmptyDirData),
                        drainRules.stream().map(rule -> "the drain rule '" + rule.summary() + "'"))
                .flatMap(Function.identity())
                .toList();
    }

    /** Joins the descriptions. There are none if only the groups' own values change. */
    public static String summaryOf(List<String> changes) {
        return changes.isEmpty() ? "its own values in every node group" : String.join("; ", changes);
    }

    private DrainOptions appliedTo(DrainOptions drain) {
        DrainOptions chosen = deleteEmptyDirData == null
                ? drain
                : drain.withEmptyDir(drain.protectEmptyDir() && !deleteEmptyDirData, deleteEmptyDirData);
        return chosen.with(
                        drain.enabled(),
                        requireNonNullElse(drainTimeout, drain.timeout()),
                        requireNonNullElse(evictUnmanaged, drain.evictUnmanaged()))
                .withRulesFirst(drainRules);
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T otherwise) {
        return first != null ? first : otherwise;
    }
}
