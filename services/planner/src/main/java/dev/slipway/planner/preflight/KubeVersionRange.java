package dev.slipway.planner.preflight;

import dev.slipway.contracts.fleet.Version;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Evaluates a chart's {@code kubeVersion} as Helm does, for a version of Kubernetes that is no pre-release. That leaves
 * the major version above 0, where the caret and the tilde have no special cases.
 */
final class KubeVersionRange {
    private static final String PART = "(\\d{1,6}|[xX*])";
    private static final Pattern COMPARISON = Pattern.compile("\\G[\\s,]*(!=|>=|=>|<=|=<|~>|[=><~^])?\\s*v?" + PART
            + "(?:\\." + PART + ")?(?:\\." + PART + ")?(-[0-9A-Za-z.-]+)?(?:\\+[0-9A-Za-z.-]+)?(?=[\\s,]|$)");
    private static final Pattern HYPHEN_RANGE = Pattern.compile("([^\\s,]+)\\s+-\\s+([^\\s,]+)");

    private KubeVersionRange() {}

    /** A range that cannot be parsed allows nothing. */
    static boolean allows(String range, Version version) {
        return Stream.of(HYPHEN_RANGE.matcher(range).replaceAll(">=$1 <=$2").split("\\|\\|"))
                .anyMatch(alternative -> allowsAll(alternative.strip(), version));
    }

    private static boolean allowsAll(String comparisons, Version version) {
        Matcher comparison = COMPARISON.matcher(comparisons);
        int end = 0;
        while (comparison.find() && holds(comparison, version)) {
            end = comparison.end();
        }
        return end > 0 && end == comparisons.length();
    }

    private static boolean holds(Matcher comparison, Version version) {
        int[] actual = {version.major(), version.minor(), version.patch()};
        int[] bound = new int[actual.length];
        int given = 0;
        while (given < bound.length
                && String.valueOf(comparison.group(given + 2)).matches("\\d+")) {
            bound[given] = Integer.parseInt(comparison.group(given + 2));
            given++;
        }
        // A missing part is 0 in a lower bound, and otherwise matches anything. A release follows its pre-releases.
        int toLowest = Arrays.compare(actual, bound);
        int toRange = Arrays.compare(actual, 0, given, bound, 0, given);
        if (given == bound.length && toRange == 0 && comparison.group(5) != null) {
            toRange = 1;
        }
        return switch (Objects.requireNonNullElse(comparison.group(1), "=")) {
            case "=" -> toRange == 0;
            case "!=" -> toRange != 0;
            case ">" -> toRange > 0;
            case "<" -> toLowest < 0;
            case ">=", "=>" -> toLowest >= 0;
            case "<=", "=<" -> toRange <= 0;
            case "^" -> toLowest >= 0 && (given == 0 || actual[0] == bound[0]);
            default -> toLowest >= 0 && Arrays.equals(actual, 0, Math.min(given, 2), bound, 0, Math.min(given, 2));
        };
    }
}
