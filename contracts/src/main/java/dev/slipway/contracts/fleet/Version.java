package dev.slipway.contracts.fleet;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Validation;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes version with its distribution's suffix, such as {@code v1.33.7+rke2r3}.
 *
 * <p>This is not semver's order. {@code rke2r2} is a real upgrade from {@code rke2r1}, and a vendor's
 * {@code -eks-1552ad0} is no pre-release. Suffixes of other distributions play no part in the order.
 *
 * @param preRelease such as {@code rc1}, or empty
 * @param suffix the rest, with its leading {@code +} or {@code -}, or empty
 */
public record Version(int major, int minor, int patch, String preRelease, String suffix)
        implements Comparable<Version> {

    private static final Pattern SYNTAX = Pattern.compile(
            "v?(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})(?:-((?:alpha|beta|rc)\\.?\\d{1,4}))?([-+][0-9A-Za-z][0-9A-Za-z.+-]{0,63})?");
    private static final Pattern RELEASE = Pattern.compile("[-+]((?:rke2r|k3s)(\\d{1,4}))");
    private static final Pattern MISSPELT_RELEASE = Pattern.compile("(?i)rke|k3s");
    private static final Pattern MINOR_NAME = Pattern.compile("v1\\.(0|[1-9]\\d{0,3})");
    private static final Pattern NOT_DIGITS = Pattern.compile("\\D");

    private static final int MAX_CACHED = 1000;

    /** Caches parsed versions, because a fleet runs only a handful and each reconcile parses every node's. */
    private static final Map<String, Version> CACHE = new ConcurrentHashMap<>();

    private static final Comparator<Version> KUBERNETES_ORDER = Comparator.comparingInt(Version::major)
            .thenComparingInt(Version::minor)
            .thenComparingInt(Version::patch);
    private static final Comparator<Version> ORDER =
            KUBERNETES_ORDER.thenComparingInt(Version::preReleaseRank).thenComparingInt(Version::release);

    /** Sorts texts as versions, the oldest first. One that is no version sorts last. */
    public static final Comparator<String> TEXT_ORDER = Comparator.<String, @Nullable Version>comparing(
                    text -> tryParse(text).orElse(null), Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(Comparator.naturalOrder());

    /** Also accepts a version without its {@code v}, and the {@code -rke2r3} form of an image tag. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Version parse(String text) {
        return tryParse(text)
                .orElseThrow(() -> new IllegalArgumentException("'" + MessageText.excerpt(text, 80)
                        + "' is not a version: expected one like v1.33.7+rke2r3 or v1.33.7+k3s1"));
    }

    public static Optional<Version> tryParse(String text) {
        if (CACHE.size() > MAX_CACHED) {
            CACHE.clear();
        }
        return Optional.ofNullable(
                CACHE.computeIfAbsent(text.strip(), unknown -> read(unknown).orElse(null)));
    }

    private static Optional<Version> read(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String suffix = requireNonNullElse(parts.group(5), "");
        Matcher release = RELEASE.matcher(suffix);
        if (release.matches()) {
            suffix = "+" + release.group(1);
        } else if (MISSPELT_RELEASE.matcher(suffix).find()) {
            return Optional.empty();
        }
        return Optional.of(new Version(
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                requireNonNullElse(parts.group(4), ""),
                suffix));
    }

    public Distribution distribution() {
        if (suffix.startsWith("+rke2r")) {
            return Distribution.RKE2;
        }
        return suffix.startsWith("+k3s") ? Distribution.K3S : Distribution.OTHER;
    }

    /** Returns the version that the kubelet reports, which for an RKE2 release candidate lacks the {@code -rcN}. */
    public Version asReported() {
        return distribution() == Distribution.RKE2 ? new Version(major, minor, patch, "", suffix) : this;
    }

    /** An image tag cannot hold a {@code +}. */
    public String imageTag() {
        return toString().replace('+', '-');
    }

    /** Returns a name such as {@code v1.33}, which is also the name of that minor's channel. */
    public String minorName() {
        return "v" + major + "." + minor;
    }

    /** Throws {@link IllegalArgumentException} unless the text is written as {@link #minorName} writes it. */
    public static void checkMinorName(@Nullable String text) {
        Validation.require(text, MINOR_NAME, "a minor version: expected one like v1.33");
    }

    /** Returns how many minors this version is behind the other, which is negative if the other is older. */
    public int minorsBehind(Version other) {
        return (other.major - major) * 10_000 + other.minor - minor;
    }

    /** Compares only the Kubernetes versions, ignoring pre-releases and suffixes. */
    public boolean hasOlderKubernetesThan(Version other) {
        return KUBERNETES_ORDER.compare(this, other) < 0;
    }

    @Override
    public int compareTo(Version other) {
        return equals(other) ? 0 : ORDER.compare(this, other);
    }

    @JsonValue
    @Override
    public String toString() {
        return "v" + major + "." + minor + "." + patch + (preRelease.isEmpty() ? "" : "-" + preRelease) + suffix;
    }

    private int preReleaseRank() {
        if (preRelease.isEmpty()) {
            return Integer.MAX_VALUE;
        }
        // Alpha, beta and rc happen to be in alphabetical order.
        return preRelease.charAt(0) * 10_000
                + Integer.parseInt(NOT_DIGITS.matcher(preRelease).replaceAll(""));
    }

    private int release() {
        Matcher release = RELEASE.matcher(suffix);
        return release.matches() ? Integer.parseInt(release.group(2)) : 0;
    }
}
