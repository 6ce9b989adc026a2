package dev.slipway.contracts.spec;

import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.ComponentOption;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Version;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The components of RKE2 and K3s releases, and the upgrade rules that follow from them.
 *
 * @param replace whether this replaces the catalogue in force instead of extending it
 * @param etcdStopOvers the required intermediate versions of etcd
 * @param removals the flags, feature gates and APIs that releases have removed
 */
public record ReleaseCatalogue(
        boolean replace,
        List<Release> releases,
        List<EtcdStopOver> etcdStopOvers,
        List<Hazard> hazards,
        List<Removal> removals) {
    public static final ReleaseCatalogue EMPTY =
            new ReleaseCatalogue(false, List.of(), List.of(), List.of(), List.of());

    /** One release of RKE2 or K3s, with the day on which it was published. */
    public record Release(Version version, LocalDate date, Version etcd, Version containerd) {
        public Release {
            if (version.distribution() == Distribution.OTHER) {
                throw new IllegalArgumentException(
                        version + " is no release of RKE2 or K3s: expected one like v1.33.7+rke2r3 or v1.33.7+k3s1");
            }
        }
    }

    /**
     * A required intermediate version of etcd. A member must run it, or a later patch of its minor, before it gets a
     * later minor.
     */
    public record EtcdStopOver(Version etcd, @Nullable String reason) {}

    /**
     * A change that the preflight warns about when a node would get it. Exactly one of {@code since}, {@code etcd} and
     * {@code containerd} is required.
     *
     * @param since the first release of each minor that has the change. Later minors have it too, and a version without
     *     a suffix applies to any distribution
     * @param fixedIn the first release of each minor that no longer has the change
     * @param etcd the first etcd version that has the change, which concerns only etcd members
     * @param containerd the first containerd version that has the change
     * @param hosts the only hosts that the change concerns. A node whose host has been checked is judged by its facts
     * @param addOns the bundled charts that the change concerns, if it concerns only clusters that have one of them
     */
    public record Hazard(
            List<Version> since,
            List<Version> fixedIn,
            @Nullable Version etcd,
            @Nullable Version containerd,
            @Nullable Hosts hosts,
            List<String> addOns,
            String message,
            @Nullable String remedy) {

        public enum Hosts implements WireName {
            CGROUP_V1,
            /** Those with a containerd template that does not include the base template. */
            CONTAINERD_TEMPLATE
        }

        public Hazard {
            since = List.copyOf(since);
            fixedIn = List.copyOf(fixedIn);
            addOns = List.copyOf(addOns);
            if (hosts == Hosts.CGROUP_V1 && since.isEmpty()) {
                throw new IllegalArgumentException("a hazard for cgroup-v1 hosts needs since");
            }
            if ((since.isEmpty() ? 0 : 1) + (etcd == null ? 0 : 1) + (containerd == null ? 0 : 1) != 1) {
                throw new IllegalArgumentException("a hazard needs exactly one of since, etcd and containerd");
            }
            for (Version first : since) {
                if (includes(fixedIn, first)) {
                    throw new IllegalArgumentException("a hazard cannot begin in " + first + " and be fixed by then");
                }
            }
        }

        public boolean isListedFor(Version release) {
            return includes(since, release);
        }

        public boolean isFixedIn(Version release) {
            return includes(fixedIn, release);
        }

        private static boolean includes(List<Version> firsts, Version release) {
            // Changes are backported, so the release's own minor decides where it is listed.
            return firsts.stream()
                    .filter(first -> first.suffix().isEmpty() || first.distribution() == release.distribution())
                    .filter(first -> first.minorsBehind(release) >= 0)
                    .max(Comparator.naturalOrder())
                    .filter(first -> first.compareTo(release) <= 0)
                    .isPresent();
        }
    }

    /**
     * What a release no longer has. A component refuses to start with a flag or a feature gate that it does not know.
     *
     * @param since the first release of each minor that lacks them, as in a hazard
     * @param component whose flags these are, such as {@code kubelet}
     * @param flags without leading dashes. A final {@code *} matches any text
     * @param featureGates of any Kubernetes component
     * @param apis each as {@code GROUP/VERSION/KIND}
     */
    public record Removal(
            List<Version> since,
            @Nullable String component,
            List<String> flags,
            List<String> featureGates,
            List<String> apis) {

        public Removal {
            since = List.copyOf(since);
            flags = List.copyOf(flags);
            featureGates = List.copyOf(featureGates);
            apis = List.copyOf(apis);
            if (since.isEmpty() || (flags.isEmpty() && featureGates.isEmpty() && apis.isEmpty())) {
                throw new IllegalArgumentException("a removal needs since, and one of flags, featureGates and apis");
            }
            if (!flags.isEmpty() && (component == null || !ComponentOption.COMPONENTS.contains(component))) {
                throw new IllegalArgumentException("removed flags need a component, which is one of "
                        + String.join(", ", ComponentOption.COMPONENTS));
            }
            if (flags.stream().anyMatch(flag -> flag.startsWith("-"))) {
                throw new IllegalArgumentException("write a removed flag without its leading dashes");
            }
            if (!apis.stream().allMatch(api -> api.matches("[a-z0-9.-]+/v\\d+(alpha|beta)\\d+/\\w+"))) {
                throw new IllegalArgumentException(
                        "a removed API is an alpha or beta one, written like batch/v1beta1/CronJob");
            }
        }

        public boolean isListedFor(Version release) {
            return Hazard.includes(since, release);
        }

        /** The feature gates of etcd are its own, whatever their names. */
        public boolean covers(ComponentOption option) {
            if (option.featureGate()) {
                return !option.component().equals("etcd") && featureGates.contains(option.name());
            }
            return option.component().equals(component)
                    && flags.stream()
                            .anyMatch(flag -> flag.endsWith("*")
                                    ? option.name().startsWith(flag.substring(0, flag.length() - 1))
                                    : option.name().equals(flag));
        }
    }

    /** Two entries that cannot both be true. */
    public record Contradiction(Release earlier, Release later, String message) {}

    public ReleaseCatalogue {
        releases = List.copyOf(releases);
        etcdStopOvers = List.copyOf(etcdStopOvers);
        hazards = List.copyOf(hazards);
        removals = List.copyOf(removals);
    }

    /** Merges two catalogues. If both list a release, the argument's entry wins. */
    public ReleaseCatalogue plus(ReleaseCatalogue more) {
        if (more.replace) {
            return more;
        }
        Set<Version> corrected = more.releases.stream().map(Release::version).collect(Collectors.toSet());
        return new ReleaseCatalogue(
                replace,
                Stream.concat(
                                releases.stream().filter(release -> !corrected.contains(release.version)),
                                more.releases.stream())
                        .toList(),
                Stream.concat(etcdStopOvers.stream(), more.etcdStopOvers.stream())
                        .distinct()
                        .toList(),
                Stream.concat(hazards.stream(), more.hazards.stream())
                        .distinct()
                        .toList(),
                Stream.concat(removals.stream(), more.removals.stream())
                        .distinct()
                        .toList());
    }

    /**
     * Finds releases that are out of order within a minor. The order matters because unlisted releases are inferred
     * from their neighbours.
     */
    public static Optional<Contradiction> contradictionAmong(List<Release> releases) {
        List<Release> sorted = releases.stream()
                .sorted(Comparator.comparing((Release release) -> release.version.distribution())
                        .thenComparing(Release::version))
                .toList();
        return IntStream.range(1, sorted.size())
                .mapToObj(index -> contradictionOf(sorted.get(index - 1), sorted.get(index)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<Contradiction> contradictionOf(Release earlier, Release later) {
        String message;
        if (earlier.version.distribution() != later.version.distribution()
                || earlier.version.minorsBehind(later.version) != 0) {
            return Optional.empty();
        } else if (earlier.version.equals(later.version) && !earlier.equals(later)) {
            message = later.version + " is listed twice, with different facts";
        } else if (later.date.isBefore(earlier.date)) {
            message = later.version + " is dated " + later.date + ", before " + earlier.version + " of " + earlier.date;
        } else if (earlier.etcd.minorsBehind(later.etcd) < 0) {
            message = later.version + " would take etcd back to " + later.etcd + ", from " + earlier.etcd + " in "
                    + earlier.version;
        } else {
            return Optional.empty();
        }
        return Optional.of(new Contradiction(earlier, later, message));
    }
}
