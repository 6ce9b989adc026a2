package dev.slipway.contracts;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The checks that the parts of a spec share. Each throws {@link IllegalArgumentException}. */
public final class Validation {
    public static final Duration MAX_DURATION = Duration.ofDays(7);

    private static final Pattern LABEL_NAME = Pattern.compile("[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?");
    private static final Pattern KEY = Pattern.compile("(?:[a-z0-9][a-z0-9.-]{0,252}/)?" + LABEL_NAME);
    private static final Pattern OBJECT_NAME = Pattern.compile("[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?");

    private Validation() {}

    public static void duration(String what, @Nullable Duration value, Duration minimum) {
        if (value != null && (value.compareTo(minimum) < 0 || value.compareTo(MAX_DURATION) > 0)) {
            throw new IllegalArgumentException(what + " must be from " + MessageText.duration(minimum) + " to "
                    + MessageText.duration(MAX_DURATION) + ", not " + MessageText.duration(value));
        }
    }

    /** Checks a name that must be usable as a label's value. */
    public static void name(String what, @Nullable String name) {
        require(
                name,
                LABEL_NAME,
                what + ": use up to 63 letters, digits, '.', '_' and '-', with a letter or digit at each end");
    }

    /** Checks the key of a label or an annotation. */
    public static void key(String what, String key) {
        require(key, KEY, what + ": expected one like backup or example.com/backup");
    }

    public static void objectName(String what, @Nullable String name) {
        require(name, OBJECT_NAME, what + ": use lower-case letters, digits, '.' and '-'");
    }

    public static <T> List<T> atMost(int limit, String what, List<T> items) {
        if (items.size() > limit) {
            throw new IllegalArgumentException("there may be " + limit + " " + what + " at most, not " + items.size());
        }
        return List.copyOf(items);
    }

    /** Checks limits on how many clusters with the same value of a label may be worked on at once. */
    public static Map<String, Integer> limitsPerLabel(Map<String, Integer> limits) {
        atMost(10, "limits by label", List.copyOf(limits.keySet())).forEach(key -> key("a label's key", key));
        limits.forEach((key, most) -> {
            if (most < 1) {
                throw new IllegalArgumentException(
                        "the limit for the label " + key + " must be at least 1, not " + most);
            }
        });
        return Map.copyOf(limits);
    }

    public static void distinct(String what, List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw new IllegalArgumentException("two " + what + " are named " + name);
            }
        }
    }

    public static void require(@Nullable String text, Pattern pattern, String expectation) {
        if (text != null && !pattern.matcher(text).matches()) {
            throw new IllegalArgumentException("'" + MessageText.excerpt(text, 80) + "' is not " + expectation);
        }
    }
}
