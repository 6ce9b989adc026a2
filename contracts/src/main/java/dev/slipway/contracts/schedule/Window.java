package dev.slipway.contracts.schedule;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.slipway.contracts.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A maintenance window, in which nodes may start. It follows the wall clock, so a window in the hour that a daylight
 * saving change skips does not open that night, and one in a repeated hour is open both times.
 *
 * @param days the days on which the window opens; defaults to all
 * @param end the first moment at which the window is closed. If it is not after the start, it is on the next day
 * @param timeZone defaults to UTC
 * @param weeksOfMonth makes it monthly: it opens only on these occurrences of its days in a month, from 1 to 4, or -1 for the last
 * @param daysOfMonth makes it monthly: it opens only on these dates, from 1 to 31, or -1 for a month's last day
 * @param local whether the time zone of each cluster's policy replaces {@code timeZone}
 */
public record Window(
        List<Day> days,
        LocalTime start,
        LocalTime end,
        ZoneId timeZone,
        @Nullable List<Integer> weeksOfMonth,
        @Nullable List<Integer> daysOfMonth,
        @Nullable Boolean local) {
    /** Counts from the end of a month. */
    public static final int LAST = -1;

    /** Stands for a cluster's own time zone in the text form. */
    public static final String LOCAL = "local";

    /** The names of the weeks of a month in the text form. */
    public static final Map<Integer, String> WEEK_NAMES =
            Map.of(1, "first", 2, "second", 3, "third", 4, "fourth", LAST, "last");

    /** A monthly window can miss a month that is too short, and the next to a clock change. */
    private static final int LONGEST_MONTHLY_GAP_DAYS = 125;

    /** A weekly window can miss one week to a clock change. */
    private static final int LONGEST_GAP_DAYS = 15;

    public Window {
        days = days.isEmpty()
                ? List.of(Day.values())
                : days.stream().distinct().sorted().toList();
        weeksOfMonth = checked("week", weeksOfMonth, 4);
        daysOfMonth = checked("day", daysOfMonth, 31);
        local = Boolean.TRUE.equals(local) ? local : null;
        boolean daily = days.size() == Day.values().length;
        if (daysOfMonth != null && (weeksOfMonth != null || !daily)) {
            throw new IllegalArgumentException(
                    "a window opens on days of the month or on days of the week, not on both");
        }
    }

    /** Creates a weekly window. */
    public Window(List<Day> days, LocalTime start, LocalTime end, ZoneId timeZone) {
        this(days, start, end, timeZone, null, null, null);
    }

    @JsonCreator
    static Window withDefaults(
            @Nullable List<Day> days,
            @Nullable LocalTime start,
            @Nullable LocalTime end,
            @Nullable ZoneId timeZone,
            @Nullable List<Integer> weeksOfMonth,
            @Nullable List<Integer> daysOfMonth,
            @Nullable Boolean local) {
        if (start == null || end == null) {
            throw new IllegalArgumentException("a window needs a start and an end");
        }
        return new Window(
                requireNonNullElse(days, List.of()),
                start,
                end,
                requireNonNullElse(timeZone, ZoneId.of("UTC")),
                weeksOfMonth,
                daysOfMonth,
                local);
    }

    public boolean isLocal() {
        return local != null;
    }

    /** Returns the window as it applies in a cluster with this time zone. */
    public Window inClusterZone(ZoneId zone) {
        return isLocal() ? new Window(days, start, end, zone, weeksOfMonth, daysOfMonth, local) : this;
    }

    public boolean isOpenAt(Instant moment) {
        return covers(LocalDateTime.ofInstant(moment, timeZone));
    }

    /** Returns when a window that is closed now next opens. */
    public Instant nextOpening(Instant after) {
        return candidateInstants(start, after)
                .filter(moment -> moment.isAfter(after) && isOpenAt(moment))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Returns every moment in the next weeks at which the window may close. */
    public Stream<Instant> possibleClosings(Instant after) {
        return candidateInstants(end, after).filter(moment -> moment.isAfter(after));
    }

    /** Describes each daylight saving change of the coming year that affects the window. */
    public List<String> clockChanges(Instant now) {
        return changesAfter(now, 366)
                .flatMap(change -> effectOf(change).stream())
                .toList();
    }

    /** Returns the form that the CLI's flag takes, such as {@code sat,sun 22:00-04:00 Europe/Berlin}. */
    @Override
    public String toString() {
        String when = days.size() == Day.values().length
                ? "daily"
                : days.stream().map(Day::abbreviation).collect(Collectors.joining(","));
        if (weeksOfMonth != null) {
            when = weeksOfMonth.stream().map(WEEK_NAMES::get).collect(Collectors.joining(",")) + " " + when;
        } else if (daysOfMonth != null) {
            when = daysOfMonth.stream()
                    .map(day -> day == LAST ? "last" : day.toString())
                    .collect(Collectors.joining(",", "day ", ""));
        }
        return when + " " + start + "-" + end + " " + (isLocal() ? LOCAL : timeZone);
    }

    private static @Nullable List<Integer> checked(String unit, @Nullable List<Integer> numbers, int highest) {
        if (numbers == null || numbers.isEmpty()) {
            return null;
        }
        if (numbers.stream().anyMatch(number -> number == null || number == 0 || number < LAST || number > highest)) {
            throw new IllegalArgumentException(
                    "a " + unit + " of the month is from 1 to " + highest + ", or -1 for the last");
        }
        return numbers.stream().distinct().sorted().toList();
    }

    private boolean opensOn(LocalDate date) {
        int day = date.getDayOfMonth();
        int daysLeft = date.lengthOfMonth() - day;
        return days.contains(Day.of(date))
                && (weeksOfMonth == null
                        || weeksOfMonth.contains((day + 6) / 7)
                        || (daysLeft < 7 && weeksOfMonth.contains(LAST)))
                && (daysOfMonth == null || daysOfMonth.contains(day) || (daysLeft == 0 && daysOfMonth.contains(LAST)));
    }

    /** Returns this time on each of the next days, and also the daylight saving changes, which can jump over it. */
    private Stream<Instant> candidateInstants(LocalTime time, Instant after) {
        ZoneRules rules = timeZone.getRules();
        LocalDate today = LocalDate.ofInstant(after, timeZone);
        int horizon = weeksOfMonth == null && daysOfMonth == null ? LONGEST_GAP_DAYS : LONGEST_MONTHLY_GAP_DAYS;
        return Stream.concat(
                today.datesUntil(today.plusDays(horizon + 1L))
                        .map(time::atDate)
                        .flatMap(
                                moment -> rules.getValidOffsets(moment).stream().map(moment::toInstant)),
                changesAfter(after, horizon).map(ZoneOffsetTransition::getInstant));
    }

    private boolean covers(LocalDateTime moment) {
        LocalTime time = moment.toLocalTime();
        boolean openedToday = opensOn(moment.toLocalDate()) && !time.isBefore(start);
        if (end.isAfter(start)) {
            return openedToday && time.isBefore(end);
        }
        return openedToday || (opensOn(moment.toLocalDate().minusDays(1)) && time.isBefore(end));
    }

    private Stream<ZoneOffsetTransition> changesAfter(Instant moment, int dayCount) {
        ZoneRules rules = timeZone.getRules();
        Instant horizon = moment.plus(Duration.ofDays(dayCount));
        return Stream.iterate(
                rules.nextTransition(moment),
                change -> change != null && change.getInstant().isBefore(horizon),
                change -> rules.nextTransition(change.getInstant()));
    }

    private Optional<String> effectOf(ZoneOffsetTransition change) {
        LocalDateTime from = change.isGap() ? change.getDateTimeBefore() : change.getDateTimeAfter();
        Duration shift = change.getDuration().abs();
        Duration touched = Duration.ofMinutes(LongStream.range(0, shift.toMinutes())
                .mapToObj(from::plusMinutes)
                .filter(this::covers)
                .count());
        if (touched.isZero()) {
            return Optional.empty();
        }
        Duration length = Duration.between(start, end).plusDays(end.isAfter(start) ? 0 : 1);
        String effect = change.isOverlap()
                ? "is open " + MessageText.duration(touched) + " longer"
                : touched.compareTo(length) >= 0 ? "does not open" : "is " + MessageText.duration(touched) + " shorter";
        return Optional.of("on " + from.toLocalDate() + " the clocks of " + timeZone
                + (change.isGap() ? " skip " : " repeat ") + from.toLocalTime() + "-"
                + from.plus(shift).toLocalTime() + ", so the window " + effect + " that night");
    }
}
