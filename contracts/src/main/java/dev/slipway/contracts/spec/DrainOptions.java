package dev.slipway.contracts.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Selector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a node is drained. Every field is optional.
 *
 * @param enabled whether to drain at all. The node is cordoned either way
 * @param timeout how long one node's drain may take before the rollout pauses
 * @param evictUnmanaged whether to evict pods that no controller would recreate. Otherwise they block the drain
 * @param protectEmptyDir whether every pod with an emptyDir volume blocks the drain, with no exemptions
 * @param deleteEmptyDirData whether every pod with an emptyDir volume may be evicted. With neither option, such a pod
 *     blocks unless it is in kube-system, the volume is in memory, or it is annotated as safe to evict. If this field
 *     is absent, an explicit {@code protectEmptyDir: false} turns it on
 * @param protectDaemonSets whether DaemonSet pods block the drain. Otherwise they are ignored
 * @param disableEviction whether to delete pods directly, bypassing their PodDisruptionBudgets
 * @param gracePeriod overrides each pod's termination grace period
 * @param skipWaitAfter how long to wait for a terminating pod after its grace period has ended
 * @param podSelector limits the drain to the matching pods
 * @param rules exceptions for particular pods. The first rule that matches a pod applies
 * @param surge whether a Deployment that cannot spare a pod gets its replacement before the eviction. Absent means true
 */
@GenerateBuilder
public record DrainOptions(
        boolean enabled,
        Duration timeout,
        boolean evictUnmanaged,
        boolean protectEmptyDir,
        @Nullable Boolean deleteEmptyDirData,
        boolean protectDaemonSets,
        boolean disableEviction,
        @Nullable Duration gracePeriod,
        @Nullable Duration skipWaitAfter,
        @Nullable Selector podSelector,
        List<DrainRule> rules,
        @Nullable Boolean surge) {

    public static final int MAX_RULES = 200;

    public static final DrainOptions DEFAULT = new DrainOptions(
            true, Duration.ofMinutes(10), false, false, false, false, false, null, null, null, List.of(), null);
    public static final DrainOptions NONE = DEFAULT.withEnabled(false);

    public DrainOptions {
        Validation.duration("the drain timeout", timeout, Duration.ofSeconds(1));
        Validation.duration("the grace period", gracePeriod, Duration.ZERO);
        Validation.duration("the wait for a terminating pod", skipWaitAfter, Duration.ofSeconds(1));
        rules = Validation.atMost(MAX_RULES, "drain rules", rules);
        deleteEmptyDirData = !protectEmptyDir && !Boolean.FALSE.equals(deleteEmptyDirData);
        // The default is never written, so that the ids and hashes of stored specs stay the same.
        surge = Boolean.FALSE.equals(surge) ? surge : null;
    }

    /**
     * Offers only kubectl's two choices for emptyDir data, as Plans and Rancher do: either all of it is protected or
     * none.
     */
    public DrainOptions(
            boolean enabled,
            Duration timeout,
            boolean evictUnmanaged,
            boolean protectEmptyDir,
            boolean protectDaemonSets,
            boolean disableEviction,
            @Nullable Duration gracePeriod,
            @Nullable Duration skipWaitAfter,
            @Nullable Selector podSelector,
            List<DrainRule> rules) {
        this(
                enabled,
                timeout,
                evictUnmanaged,
                protectEmptyDir,
                !protectEmptyDir,
                protectDaemonSets,
                disableEviction,
                gracePeriod,
                skipWaitAfter,
                podSelector,
                rules,
                null);
    }

    /** Offers only kubectl's two choices for emptyDir data. */
    public DrainOptions(boolean enabled, Duration timeout, boolean evictUnmanaged, boolean protectEmptyDir) {
        this(enabled, timeout, evictUnmanaged, protectEmptyDir, false, false, null, null, null, List.of());
    }

    /** A record that was stored without {@code deleteEmptyDirData} always has {@code protectEmptyDir}, and so keeps its meaning. */
    @JsonCreator
    static DrainOptions withDefaults(
            @Nullable Boolean enabled,
            @Nullable Duration timeout,
            boolean evictUnmanaged,
            @Nullable Boolean protectEmptyDir,
            @Nullable Boolean deleteEmptyDirData,
            boolean protectDaemonSets,
            boolean disableEviction,
            @Nullable Duration gracePeriod,
            @Nullable Duration skipWaitAfter,
            @Nullable Selector podSelector,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<DrainRule> rules,
            @Nullable Boolean surge) {
        if (Boolean.TRUE.equals(protectEmptyDir) && Boolean.TRUE.equals(deleteEmptyDirData)) {
            throw new IllegalArgumentException(
                    "protectEmptyDir and deleteEmptyDirData contradict each other; give one of them");
        }
        return new DrainOptions(
                enabled == null || enabled,
                requireNonNullElse(timeout, DEFAULT.timeout),
                evictUnmanaged,
                Boolean.TRUE.equals(protectEmptyDir),
                requireNonNullElse(deleteEmptyDirData, Boolean.FALSE.equals(protectEmptyDir)),
                protectDaemonSets,
                disableEviction,
                gracePeriod,
                skipWaitAfter,
                podSelector,
                requireNonNullElse(rules, List.of()),
                surge);
    }

    public DrainOptions withEnabled(boolean drains) {
        return DrainOptionsBuilder.builder(this).enabled(drains).build();
    }

    public DrainOptions with(boolean drains, Duration limit, boolean evictsUnmanaged) {
        return DrainOptionsBuilder.builder(this)
                .enabled(drains)
                .timeout(limit)
                .evictUnmanaged(evictsUnmanaged)
                .build();
    }

    public DrainOptions withEmptyDir(boolean protects, boolean deletes) {
        return DrainOptionsBuilder.builder(this)
                .protectEmptyDir(protects)
                .deleteEmptyDirData(deletes)
                .build();
    }

    public DrainOptions withWaits(@Nullable Duration grace, @Nullable Duration skipAfter) {
        return DrainOptionsBuilder.builder(this)
                .gracePeriod(grace)
                .skipWaitAfter(skipAfter)
                .build();
    }

    /** The component is optional only so that records stored without it still fit the schemas. */
    public boolean deletesEmptyDirData() {
        return Boolean.TRUE.equals(deleteEmptyDirData);
    }

    public boolean surges() {
        return surge == null;
    }

    public DrainOptions withSurge(boolean surges) {
        return DrainOptionsBuilder.builder(this).surge(surges).build();
    }

    /** Puts these rules ahead of the existing ones. */
    public DrainOptions withRulesFirst(List<DrainRule> first) {
        return DrainOptionsBuilder.builder(this)
                .rules(Stream.concat(first.stream(), rules.stream()).distinct().toList())
                .build();
    }

    public Optional<DrainRule.Treatment> ruleFor(ObjectRef pod, Map<String, String> labels) {
        return rules.stream()
                .filter(rule -> rule.matches(pod, labels))
                .findFirst()
                .map(DrainRule::action);
    }

    public boolean covers(Map<String, String> podLabels) {
        return podSelector == null || podSelector.matches(podLabels);
    }
}
