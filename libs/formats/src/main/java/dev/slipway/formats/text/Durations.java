package dev.slipway.formats.text;

import dev.slipway.contracts.MessageText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Parses the durations in flags, files and web forms. It accepts Go's syntax, as kubectl does, with {@code d} for 24 hours, and ISO 8601, so that a
 * value can be pasted from the API.
 */
public final class Durations {
    private static final Pattern PART =
            Pattern.compile("(\\d{1,12}(?:\\.\\d{0,9})?|\\.\\d{1,9})(ns|us|µs|μs|ms|s|m|h|d)");
    private static final Pattern WHOLE = Pattern.compile("(?:" + PART + "){1,6}");
    private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE);

    private Durations() {}

    public static Duration parse(String text) {
        return tryParse(text)
                .orElseThrow(() -> new IllegalArgumentException("'" + MessageText.excerpt(text, 80)
                        + "' is not a duration: expected one like 90s, 10m or 1h30m"));
    }

    public static Optional<Duration> tryParse(String text) {
        if (!text.equals("0") && !WHOLE.matcher(text).matches()) {
            return parseIso(text);
        }
        BigDecimal nanos = PART.matcher(text)
                .results()
                .map(part -> new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(unit(part.group(2)).toNanos())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(nanos.longValue()));
    }

    private static Optional<Duration> parseIso(String text) {
        try {
            return Optional.of(Duration.parse(text))
                    .filter(duration -> !duration.isNegative() && duration.compareTo(LONGEST) <= 0);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Prints in Go's syntax. Unlike {@link MessageText#duration}, it loses no precision. */
    public static String print(Duration duration) {
        return duration.toNanosPart() % 1_000_000 == 0
                ? MessageText.duration(duration)
                : duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }

    private static Duration unit(String name) {
        return switch (name) {
            case "d" -> Duration.ofDays(1);
            case "h" -> Duration.ofHours(1);
            case "m" -> Duration.ofMinutes(1);
            case "s" -> Duration.ofSeconds(1);
            case "ms" -> Duration.ofMillis(1);
            case "ns" -> Duration.ofNanos(1);
            default -> Duration.ofNanos(1000);
        };
    }
}
