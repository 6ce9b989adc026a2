package dev.slipway.formats.text;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.schedule.Day;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses days, times of day, dates and time zones, and the text form of maintenance windows and freezes. */
public final class ScheduleSyntax {
    private static final Pattern TIME = Pattern.compile("(?i)(\\d{1,2})(?::(\\d\\d)(?::(\\d\\d))?)? ?(am|pm)?");
    private static final Pattern WINDOW = Pattern.compile(
            "(?:(?i:days?) +(?<dates>[\\w,]+) +|(?:(?<weeks>[A-Za-z][A-Za-z,]*) +)??(?<days>[A-Za-z][A-Za-z,-]*) +)?"
                    + "(?<start>\\d[\\w:]*) ?[-–] ?(?<end>\\d[\\w:]*)(?: +(?<zone>\\S+))?");
    private static final Pattern FREEZE = Pattern.compile("([\\d-]+)(?:\\.\\.([\\d-]+))?(?: +(\\S+))?");

    private ScheduleSyntax() {}

    /** Accepts an English name, its first two or more letters, or a number from 0 for Sunday. */
    public static Day day(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (word.matches("[0-6]")) {
            return Day.valueOf(DayOfWeek.SUNDAY.plus(Integer.parseInt(word)).name());
        }
        return Stream.of(Day.values())
                .filter(day -> word.length() >= 2 && day.wireName().startsWith(word))
                .findFirst()
                .orElseThrow(() -> invalid(
                        text,
                        "a day: expected one like monday or mon"
                                + TypoSuggestion.hint(TypoSuggestion.to(
                                        word,
                                        Stream.of(Day.values())
                                                .map(Day::wireName)
                                                .toList()))));
    }

    /**
     * Accepts {@code 15:04}, {@code 15:04:05}, {@code 15}, {@code 3pm} or {@code 03:04pm}. {@code 24:00} is midnight.
     */
    public static LocalTime time(String text) {
        Matcher parts = TIME.matcher(text.strip());
        if (!parts.matches()) {
            // The example has quotes because a YAML 1.1 tool that rewrites a file turns an unquoted 19:00 into 1140.
            throw invalid(text, "a time of day: expected one like \"19:00\" or 7pm");
        }
        int hour = Integer.parseInt(parts.group(1));
        int minute = Integer.parseInt(requireNonNullElse(parts.group(2), "0"));
        int second = Integer.parseInt(requireNonNullElse(parts.group(3), "0"));
        String half = parts.group(4);
        if (minute > 59 || second > 59 || (half != null ? hour > 12 : hour > (minute + second == 0 ? 24 : 23))) {
            throw invalid(text, "a time of day: there is no such hour, minute or second");
        }
        return LocalTime.of(
                half == null ? hour % 24 : hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0), minute, second);
    }

    public static LocalDate date(String text) {
        try {
            return LocalDate.parse(text.strip());
        } catch (DateTimeException e) {
            throw invalid(text, "a date: expected one like 2026-12-24");
        }
    }

    /** Accepts a date, which means its start, or a date and time. Without an offset it is in UTC. */
    public static Instant instant(String text) {
        try {
            return instant(text.strip(), ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw invalid(text, "a time: expected one like 2027-01-04 or 2027-01-04T06:00:00+01:00");
        }
    }

    /** Like {@link #instant(String)} with another default zone, but throws {@link DateTimeException}. */
    public static Instant instant(String text, ZoneId zone) {
        String whole = text.length() == "2026-03-01".length() ? text + "T00:00" : text.replace(' ', 'T');
        return Instant.from(DateTimeFormatter.ISO_DATE_TIME.withZone(zone).parse(whole));
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text.strip());
        } catch (DateTimeException e) {
            throw invalid(
                    text,
                    "a time zone: expected one like Europe/Berlin or UTC"
                            + TypoSuggestion.hint(TypoSuggestion.to(text, ZoneId.getAvailableZoneIds())));
        }
    }

    /** Parses text like {@code mon-fri,sun 22:00-04:00 Europe/Berlin}. The defaults are every day and UTC. A monthly window begins like {@code first,third sat} or {@code day 1,15,last}, and the zone {@code local} is each cluster's own. */
    public static Window window(String text) {
        Matcher parts = WINDOW.matcher(text.strip());
        if (!parts.matches()) {
            throw invalid(
                    text,
                    "a window: expected one like 'mon-fri 22:00-04:00 Europe/Berlin', 'first,third sat 22:00-04:00 local' or 'day 1,last 02:00-06:00'");
        }
        String days = requireNonNullElse(parts.group("days"), "daily");
        String zone = requireNonNullElse(parts.group("zone"), "UTC");
        return new Window(
                days.equalsIgnoreCase("daily")
                        ? List.of()
                        : items(days).flatMap(ScheduleSyntax::days).toList(),
                time(parts.group("start")),
                time(parts.group("end")),
                zone(isLocal(zone) ? "UTC" : zone),
                items(parts.group("weeks")).map(ScheduleSyntax::weekOfMonth).toList(),
                items(parts.group("dates")).map(ScheduleSyntax::dayOfMonth).toList(),
                isLocal(zone));
    }

    /** Whether a window's zone stands for that of each cluster. */
    public static boolean isLocal(String zone) {
        return zone.strip().equalsIgnoreCase(Window.LOCAL);
    }

    /** Accepts {@code first} to {@code fourth} and {@code last}, or the numbers that the API uses for them. */
    public static int weekOfMonth(String text) {
        return Window.WEEK_NAMES.entrySet().stream()
                .filter(week -> week.getValue().equalsIgnoreCase(text)
                        || week.getKey().toString().equals(text))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> invalid(text, "a week of the month: expected first, second, third, fourth or last"));
    }

    /** Accepts 1 to 31, and {@code last} or -1. */
    public static int dayOfMonth(String text) {
        if (text.matches("(?i)last|-1")) {
            return Window.LAST;
        }
        if (!text.matches("0?[1-9]|[12]\\d|3[01]")) {
            throw invalid(text, "a day of the month: expected 1 to 31, or last");
        }
        return Integer.parseInt(text);
    }

    private static Stream<String> items(@Nullable String list) {
        return list == null ? Stream.empty() : Stream.of(list.split(",", -1));
    }

    /** Parses text like {@code 2026-12-20..2027-01-03 Europe/Berlin}, or a single date. The default zone is UTC. */
    public static Freeze freeze(String text) {
        Matcher parts = FREEZE.matcher(text.strip());
        if (!parts.matches()) {
            throw invalid(text, "a freeze: expected one like '2026-12-20..2027-01-03 Europe/Berlin'");
        }
        return new Freeze(
                date(parts.group(1)),
                date(requireNonNullElse(parts.group(2), parts.group(1))),
                zone(requireNonNullElse(parts.group(3), "UTC")),
                null);
    }

    /** A range may wrap around the end of the week. */
    private static Stream<Day> days(String range) {
        String[] ends = range.split("-", 2);
        DayOfWeek first = DayOfWeek.valueOf(day(ends[0]).name());
        DayOfWeek last = DayOfWeek.valueOf(day(ends[ends.length - 1]).name());
        return IntStream.rangeClosed(0, Math.floorMod(last.getValue() - first.getValue(), 7))
                .mapToObj(offset -> Day.valueOf(first.plus(offset).name()));
    }

    private static IllegalArgumentException invalid(String text, String expected) {
        return new IllegalArgumentException("'" + MessageText.excerpt(text, 80) + "' is not " + expected);
    }
}
