package dev.slipway.contracts.campaign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a campaign is asked to do. Once it is accepted, only a {@link CampaignAmendment} changes it. Only {@code rollout} is required.
 *
 * @param name makes the request idempotent, so that the same input again does nothing
 * @param clusterNames if present, the campaign takes only the clusters with these names, which must also match {@code
 *     clusters}
 * @param rollout the rollout that each cluster gets
 * @param versions for an upgrade to an exact version, the version for the other distribution
 * @param canary the first wave. With neither a size nor a selector, it is the fewest clusters that cover the variety of the campaign's clusters
 * @param waves the waves after the canary. Clusters that belong to none go last, in a wave of their own
 * @param concurrency how many clusters may be in progress at once
 * @param concurrencyPerLabel for each label key, how many clusters with the same value may be in progress at once
 * @param soak how long a cluster must stay healthy after its rollout before it counts as done
 * @param maxFailures how many clusters may fail before the campaign halts. A failure in the canary always halts it
 * @param patience the timeout after which a started cluster fails if it is unreachable, or unhealthy during its soak
 * @param expiresAfter how long after the campaign's start clusters may still start
 */
@GenerateBuilder
public record CampaignSpec(
        @Nullable String name,
        Selector clusters,
        @Nullable List<String> clusterNames,
        RolloutSpec rollout,
        List<Version> versions,
        Wave canary,
        boolean skipCanary,
        List<Wave> waves,
        Concurrency concurrency,
        Map<String, Integer> concurrencyPerLabel,
        Duration soak,
        int maxFailures,
        Duration patience,
        Duration expiresAfter) {
    public static final String CANARY = "canary";
    public static final String REST = "rest";
    public static final int MAX_CLUSTERS = 5000;

    /** The spec is written again with each change of the campaign, so a long list would be costly. */
    public static final int MAX_CLUSTER_NAMES = 1000;

    private static final Wave DEFAULT_CANARY = new Wave(null, null, null, null, false);
    private static final Duration MAX_LIFETIME = Duration.ofDays(365);

    public CampaignSpec {
        Validation.name("a campaign's name", name);
        clusterNames = clusterNames == null ? null : checkedNames(clusterNames);
        versions = List.copyOf(versions);
        checkVersions(rollout, versions);
        waves = Validation.atMost(50, "waves", waves);
        if (skipCanary && !canary.equals(DEFAULT_CANARY)) {
            throw new IllegalArgumentException("a campaign cannot both have a canary and skip it");
        }
        Validation.distinct("waves", namesOf(canary, waves));
        concurrencyPerLabel = Validation.limitsPerLabel(concurrencyPerLabel);
        Concurrency.checkFixed("a campaign's concurrency", concurrency);

        Validation.duration("the soak time", soak, Duration.ZERO);
        Validation.duration("the cluster timeout (patience)", patience, Duration.ofSeconds(1));
        if (maxFailures < 0) {
            throw new IllegalArgumentException("the failure limit must be 0 or more, not " + maxFailures);
        }
        if (expiresAfter.toSeconds() < 1 || expiresAfter.compareTo(MAX_LIFETIME) > 0) {
            throw new IllegalArgumentException("a campaign must expire after 1s to 8760h, which is a year");
        }
    }

    /** A null argument selects the field's default. */
    @JsonCreator
    public static CampaignSpec withDefaults(
            @Nullable String name,
            @Nullable Selector clusters,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<String> clusterNames,
            @Nullable RolloutSpec rollout,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<Version> versions,
            @Nullable Wave canary,
            boolean skipCanary,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<Wave> waves,
            @Nullable Concurrency concurrency,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Map<String, Integer> concurrencyPerLabel,
            @Nullable Duration soak,
            int maxFailures,
            @Nullable Duration patience,
            @Nullable Duration expiresAfter) {
        if (rollout == null) {
            throw new IllegalArgumentException("a campaign needs a rollout");
        }
        return new CampaignSpec(
                name,
                requireNonNullElse(clusters, Selector.EVERYTHING),
                clusterNames,
                rollout,
                requireNonNullElse(versions, List.of()),
                requireNonNullElse(canary, DEFAULT_CANARY),
                skipCanary,
                requireNonNullElse(waves, List.of()),
                requireNonNullElse(concurrency, Concurrency.ONE),
                requireNonNullElse(concurrencyPerLabel, Map.of()),
                requireNonNullElse(soak, Duration.ZERO),
                maxFailures,
                requireNonNullElse(patience, Duration.ofMinutes(15)),
                requireNonNullElse(expiresAfter, Duration.ofDays(30)));
    }

    public boolean selects(Cluster cluster) {
        return clusters.matches(cluster.labels())
                && (clusterNames == null || Collections.binarySearch(clusterNames, cluster.name()) >= 0);
    }

    /** Returns the names of the canary, of each wave, and of the final wave of remaining clusters. */
    public List<String> waveNames() {
        return namesOf(canary, waves);
    }

    /** Whether an upgrade would run an image other than its distribution's stock image. */
    public boolean hasCustomImage() {
        return hasCustomImage(rollout);
    }

    private static boolean hasCustomImage(RolloutSpec rollout) {
        return rollout.action() instanceof Action.Upgrade upgrade
                && (upgrade.image() != null
                        || rollout.effectiveGroups().stream()
                                .map(group -> group.pod().container())
                                .anyMatch(container -> container != null && container.image() != null));
    }

    private static List<String> namesOf(Wave canary, List<Wave> waves) {
        List<String> names = new ArrayList<>(List.of(requireNonNullElse(canary.name(), CANARY)));
        waves.forEach(wave -> names.add(requireNonNullElse(wave.name(), "wave-" + names.size())));
        names.add(REST);
        return names;
    }

    /** An empty list is refused, so that a script whose search found nothing cannot select the whole fleet. */
    private static List<String> checkedNames(List<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException(
                    "the list of cluster names is empty; leave it out to select by labels alone");
        }
        names.forEach(Cluster::checkName);
        return Validation.atMost(
                MAX_CLUSTER_NAMES,
                "cluster names",
                names.stream().distinct().sorted().toList());
    }

    private static void checkVersions(RolloutSpec rollout, List<Version> others) {
        if (others.isEmpty()) {
            return;
        }
        if (hasCustomImage(rollout)) {
            throw new IllegalArgumentException(
                    "one upgrade image cannot serve two distributions; for a mirror, give jobs.registry");
        }
        Version first = rollout.action()
                .target()
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "versions go with an upgrade to a given version; a channel serves both distributions by itself"));
        if (Stream.concat(Stream.of(first), others.stream())
                        .map(Version::distribution)
                        .distinct()
                        .count()
                <= others.size()) {
            throw new IllegalArgumentException("a campaign takes one version for each distribution");
        }
    }

    /** Returns the rollout spec for a cluster with this {@link CampaignMember#version()}. */
    public RolloutSpec rolloutTo(@Nullable String version) {
        Action action = rollout.action();
        boolean varies =
                action instanceof Action.Upgrade || action.unresolvedChannel().isPresent();
        return version == null || !varies
                ? rollout
                : rollout.toBuilder().action(action.resolvedTo(version)).build();
    }

    public CampaignSpec withNameAndRollout(@Nullable String otherName, RolloutSpec otherRollout) {
        return CampaignSpecBuilder.builder(this)
                .name(otherName)
                .rollout(otherRollout)
                .build();
    }

    /** Narrows the spec to the clusters that the given selector also matches. */
    public CampaignSpec restrictedTo(Selector limit) {
        return CampaignSpecBuilder.builder(this).clusters(clusters.and(limit)).build();
    }

    /**
     * Two specs are of one series if they have the same name, or are unnamed and equal. A series has at most one
     * unfinished campaign.
     */
    public boolean isSameSeriesAs(CampaignSpec other) {
        return name == null ? equals(other) : name.equals(other.name);
    }
}
