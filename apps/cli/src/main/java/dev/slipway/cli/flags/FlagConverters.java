package dev.slipway.cli.flags;

import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.RestoreConfirmation;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.ConditionGate;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.formats.text.Durations;
import dev.slipway.formats.text.ScheduleSyntax;
import dev.slipway.formats.text.TypoSuggestion;
import java.net.URI;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Converts the values of flags. Each error says what was expected. */
public final class FlagConverters {

    private static final Pattern DAYS = Pattern.compile("(\\d{1,4})d");
    private static final Pattern PORT = Pattern.compile("\\d{1,5}");

    private FlagConverters() {}

    /** A TCP port, where 0 stands for any free one. */
    public record Port(int number) {}

    /** A check's name in {@code --waive}. */
    public record Check(ReasonCode code) {}

    /** A time in which a duration counts from now on. As an {@link Instant}, it counts backwards. */
    public record Deadline(Instant at) {}

    public static void register(CommandLine commands) {
        register(
                commands,
                Deadline.class,
                text -> new Deadline(deadline(text, ZonedDateTime.now(ZoneId.systemDefault()))));
        register(commands, Window.class, ScheduleSyntax::window);
        register(commands, ConditionGate.class, ConditionGate::parse);
        register(commands, Freeze.class, ScheduleSyntax::freeze);
        register(commands, Duration.class, Durations::parse);
        register(commands, Instant.class, text -> time(text, ZonedDateTime.now(ZoneId.systemDefault())));
        register(commands, Concurrency.class, Concurrency::parse);
        register(commands, Selector.class, Selector::parse);
        register(commands, URI.class, TargetOptions::parseUrl);
        register(commands, Path.class, text -> Path.of(notBlank(text)));
        register(commands, Port.class, FlagConverters::port);
        register(commands, Check.class, FlagConverters::check);
        register(
                commands,
                Subcommand.Output.class,
                text -> oneOf(text.toLowerCase(Locale.ROOT), Subcommand.Output.values()));
        register(commands, ApiRole.class, text -> oneOf(text, ApiRole.values()));
        register(
                commands,
                RestoreConfirmation.TokenChoice.class,
                text -> oneOf(text, RestoreConfirmation.TokenChoice.values()));
        register(commands, KafkaOutputFormat.class, text -> oneOf(text, KafkaOutputFormat.values()));
    }

    private static <T> void register(CommandLine commands, Class<T> type, Function<String, T> parser) {
        commands.registerConverter(type, text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        });
    }

    /**
     * Parses a duration before now, a date, or a date and time. It is in the user's time zone unless it gives an
     * offset.
     */
    static Instant time(String text, ZonedDateTime now) {
        Matcher days = DAYS.matcher(text);
        if (days.matches()) {
            return now.minusDays(Integer.parseInt(days.group(1))).toInstant();
        }
        Optional<Duration> ago = Durations.tryParse(text);
        if (ago.isPresent()) {
            return now.minus(ago.get()).toInstant();
        }
        try {
            return ScheduleSyntax.instant(text, now.getZone());
        } catch (DateTimeException e) {
            throw invalid(text, "is not a time: expected one like 2h, 7d, 2026-03-01 or 2026-03-01T10:15:00Z");
        }
    }

    /** Like {@link #time}, but for a duration after now. */
    static Instant deadline(String text, ZonedDateTime now) {
        return Durations.tryParse(text)
                .map(ahead -> now.toInstant().plus(ahead).truncatedTo(ChronoUnit.MILLIS))
                .orElseGet(() -> time(text, now));
    }

    private static Port port(String text) {
        if (!PORT.matcher(text).matches() || Integer.parseInt(text) > 65_535) {
            throw invalid(text, "is not a port: expected 1 to 65535, or 0 for any free one");
        }
        return new Port(Integer.parseInt(text));
    }

    static Check check(String text) {
        ReasonCode code = Stream.of(ReasonCode.values())
                .filter(each -> each.wireName().equals(text))
                .findFirst()
                .orElseThrow(() -> invalid(
                        text,
                        "is not a check"
                                + TypoSuggestion.hint(TypoSuggestion.to(
                                        text,
                                        Waiver.WAIVABLE.stream()
                                                .map(ReasonCode::wireName)
                                                .toList()))));
        Waiver.requireWaivable(code);
        return new Check(code);
    }

    /** Converts the value of any enum-valued flag or argument. */
    public static <T extends WireName> T oneOf(String text, T[] choices) {
        return Stream.of(choices)
                .filter(choice -> choice.wireName().equals(text))
                .findFirst()
                .orElseThrow(() -> invalid(
                        text,
                        "is not one of "
                                + Stream.of(choices).map(WireName::wireName).collect(Collectors.joining(", "))));
    }

    /** An empty argument usually comes from a shell variable that was never set. */
    private static String notBlank(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("it is empty");
        }
        return text;
    }

    private static IllegalArgumentException invalid(String text, String problem) {
        return new IllegalArgumentException("'" + MessageText.excerpt(text, 80) + "' " + problem);
    }
}
