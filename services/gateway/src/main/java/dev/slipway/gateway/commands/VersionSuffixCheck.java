package dev.slipway.gateway.commands;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses a target such as {@code v1.33.7} for clusters whose versions all have a suffix, and suggests the full one. */
final class VersionSuffixCheck {
    private VersionSuffixCheck() {}

    /**
     * @param selected the clusters that the request is for
     * @param visible all clusters that the caller may see. A release that one of them runs is the best suggestion
     */
    static void require(Stream<Version> targets, List<Cluster> selected, List<Cluster> visible) {
        Version bare =
                targets.filter(target -> target.suffix().isEmpty()).findFirst().orElse(null);
        if (bare == null) {
            return;
        }
        List<Distribution> running = versionsOf(selected)
                .map(Version::distribution)
                .distinct()
                .sorted()
                .toList();
        if (running.isEmpty() || running.contains(Distribution.OTHER)) {
            return;
        }
        List<String> guesses = running.stream()
                .map(distribution -> guess(bare, distribution, visible).toString())
                .toList();
        String titles = running.stream().map(Distribution::title).collect(Collectors.joining(" or "));
        throw new ApiRefusal(Reason.of(
                        ReasonCode.WRONG_DISTRIBUTION,
                        bare + " names no release of " + titles + ": did you mean " + String.join(" and ", guesses)
                                + "?")
                .withRemedy("give the version with its suffix, or the channel " + bare.minorName()
                        + " for that minor's latest release"));
    }

    private static Version guess(Version bare, Distribution distribution, List<Cluster> visible) {
        return versionsOf(visible)
                .filter(version ->
                        version.distribution() == distribution && version.equals(withSuffix(bare, version.suffix())))
                .max(Comparator.naturalOrder())
                .orElseGet(() -> withSuffix(bare, distribution == Distribution.RKE2 ? "+rke2r1" : "+k3s1"));
    }

    private static Version withSuffix(Version bare, String suffix) {
        return new Version(bare.major(), bare.minor(), bare.patch(), bare.preRelease(), suffix);
    }

    private static Stream<Version> versionsOf(List<Cluster> clusters) {
        return clusters.stream()
                .flatMap(cluster -> cluster.nodes().versions().keySet().stream())
                .distinct()
                .flatMap(text -> Version.tryParse(text).stream());
    }
}
