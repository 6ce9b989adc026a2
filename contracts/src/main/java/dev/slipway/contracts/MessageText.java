package dev.slipway.contracts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats the parts of messages, so that they stay short and uniform however many things they name. */
public final class MessageText {

    private static final int MAX_NAMED = 3;

    private static final Pattern WHITESPACE = Pattern.compile("[\\s\\p{Cc}]+");

    private MessageText() {}

    /** Joins names as {@code a}, {@code a and b}, {@code a, b and c} or {@code a, b, c and 4 more}. */
    public static String list(List<String> names) {
        return list(names, names.size());
    }

    /** Like {@link #list(List)}, for a sample of {@code total} names. */
    public static String list(List<String> sample, int total) {
        List<String> parts = new ArrayList<>(sample.subList(0, Math.min(MAX_NAMED, sample.size())));
        if (total > parts.size()) {
            parts.add((total - parts.size()) + " more");
        }
        if (parts.size() < 2) {
            return String.join("", parts);
        }
        String last = parts.removeLast();
        return String.join(", ", parts) + " and " + last;
    }

    /** Formats a count, such as {@code 1 node} or {@code 2 nodes}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Formats a duration as the CLI's flags take it: {@code 1h30m}, {@code 10s} or {@code 250ms}. */
    public static String duration(Duration duration) {
        if (duration.toSeconds() == 0 && duration.toMillis() > 0) {
            return duration.toMillis() + "ms";
        }
        return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }

    /** Formats a time in at most two units: {@code 45s}, {@code 3m05s}, {@code 2h10m} or {@code 3d4h}. */
    public static String elapsed(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + "d" + time.toHoursPart() + "h";
        }
        if (time.toHours() > 0) {
            return String.format(Locale.ROOT, "%dh%02dm", time.toHours(), time.toMinutesPart());
        }
        return time.toMinutes() > 0
                ? String.format(Locale.ROOT, "%dm%02ds", time.toMinutes(), time.toSecondsPart())
                : time.toSeconds() + "s";
    }

    /** Puts untrusted text on one line and truncates it. */
    public static String excerpt(String text, int maxLength) {
        String line = isOneWord(text) ? text : WHITESPACE.matcher(text.strip()).replaceAll(" ");
        return line.length() <= maxLength ? line : line.substring(0, maxLength) + "...";
    }

    /** Throws {@link IllegalArgumentException} if an operator's reason is blank or too long. */
    public static void checkReason(String action, String reason) {
        if (reason.isBlank() || reason.length() > 1024) {
            throw new IllegalArgumentException(action + " needs a reason of 1 to 1024 characters");
        }
    }

    public static void checkOptionalReason(@Nullable String reason) {
        if (reason != null) {
            checkReason("a request that gives one", reason);
        }
    }

    /** Describes a new value as in {@code nodeTimeout from 15m to 1h}, or gives nothing if there is none or it is the same. */
    public static Stream<String> change(String field, @Nullable Object before, @Nullable Object after) {
        return Stream.ofNullable(after)
                .filter(value -> !value.equals(before))
                .map(value -> field + " from " + valueOf(before) + " to " + valueOf(value));
    }

    private static String valueOf(@Nullable Object value) {
        return value instanceof Duration time ? duration(time) : Objects.toString(value, "none");
    }

    /** A fast path for the names and ids that every log line carries. */
    private static boolean isOneWord(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) <= ' ' || text.charAt(at) > '~') {
                return false;
            }
        }
        return true;
    }

    /** Formats an operator's reason to follow a sentence, or returns an empty string if none was given. */
    public static String reasonSuffix(@Nullable String reason) {
        return reason == null || reason.isBlank() ? "" : ": " + excerpt(reason, 1024);
    }

    /** Quotes one word of a command line if a POSIX shell would otherwise interpret it. */
    public static String shellQuoted(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** Returns a number of bytes as in "300 MiB" or "1.5 GiB". */
    public static String size(long bytes) {
        long mebibytes = bytes / (1024 * 1024);
        return mebibytes < 1024 ? mebibytes + " MiB" : String.format(Locale.ROOT, "%.1f GiB", mebibytes / 1024.0);
    }
}
