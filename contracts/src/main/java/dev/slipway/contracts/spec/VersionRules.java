package dev.slipway.contracts.spec;

import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Version;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Releases that must not be installed, and releases that must not be skipped.
 *
 * @param stopOvers the required intermediate versions
 * @param catalogue extends or replaces the release catalogue
 */
public record VersionRules(
        List<Denial> deny,
        List<StopOver> stopOvers,
        @Nullable ReleaseCatalogue catalogue) {
    public static final int MAX_DENIED = 500;
    public static final VersionRules NONE = new VersionRules(List.of(), List.of(), null);

    /**
     * A version that must not be installed. Without a distribution's suffix, it covers every release of that version.
     */
    public record Denial(Version version, @Nullable String reason) {
        public boolean covers(Version release) {
            return version.equals(release)
                    || (version.suffix().isEmpty()
                            && !version.hasOlderKubernetesThan(release)
                            && !release.hasOlderKubernetesThan(version));
        }
    }

    /**
     * A required intermediate version. A node must run this release, or a later one of its minor, before it gets the
     * next minor.
     *
     * @param etcdOnly whether the rule applies only to etcd members
     */
    public record StopOver(
            Version version, boolean etcdOnly, @Nullable String reason) {}

    public VersionRules {
        deny = Validation.atMost(MAX_DENIED, "denied versions", deny);
        stopOvers = Validation.atMost(100, "required intermediate versions (stopOvers)", stopOvers);
    }

    public VersionRules plus(VersionRules more) {
        return new VersionRules(
                Stream.concat(deny.stream(), more.deny.stream()).distinct().toList(),
                Stream.concat(stopOvers.stream(), more.stopOvers.stream())
                        .distinct()
                        .toList(),
                catalogueWith(more));
    }

    public @Nullable ReleaseCatalogue catalogueWith(VersionRules more) {
        if (more.catalogue == null) {
            return catalogue;
        }
        return catalogue == null ? more.catalogue : catalogue.plus(more.catalogue);
    }
}
