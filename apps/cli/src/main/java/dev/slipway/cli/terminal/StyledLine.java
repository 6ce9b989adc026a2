package dev.slipway.cli.terminal;

import dev.slipway.contracts.remedy.SuggestedCommand;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line of styled text. It cannot hold control characters, so text from a cluster cannot control the terminal. */
public record StyledLine(List<Span> spans) {
    public static final StyledLine EMPTY = new StyledLine(List.of());

    private static final Pattern BREAK = Pattern.compile("[\\t\\r\\n]+");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** Line breaks become spaces, and other control characters question marks. */
    public record Span(String text, Style style) {
        public Span {
            text = CONTROL.matcher(BREAK.matcher(text).replaceAll(" ")).replaceAll("?");
        }

        int width() {
            return text.codePointCount(0, text.length());
        }
    }

    public StyledLine {
        spans = List.copyOf(spans);
    }

    public static StyledLine of(String text) {
        return of(text, Style.PLAIN);
    }

    public static StyledLine of(String text, Style style) {
        return new StyledLine(List.of(new Span(text, style)));
    }

    public StyledLine plus(String text) {
        return plus(of(text));
    }

    public StyledLine plus(String text, Style style) {
        return plus(of(text, style));
    }

    public StyledLine plus(StyledLine rest) {
        return new StyledLine(Stream.concat(spans.stream(), rest.spans.stream()).toList());
    }

    /** Changes the commands that remedies quote. Other text may be a user's, and stays as it is. */
    public StyledLine mapCommands(UnaryOperator<SuggestedCommand> change) {
        return new StyledLine(spans.stream()
                .map(span -> span.style == Style.REMEDY
                        ? new Span(SuggestedCommand.rewriteIn(span.text, change), span.style)
                        : span)
                .toList());
    }

    public StyledLine indented() {
        return of("  ").plus(this);
    }

    public int width() {
        return spans.stream().mapToInt(Span::width).sum();
    }

    public StyledLine paddedTo(int columns) {
        return plus(" ".repeat(Math.max(0, columns - width())));
    }

    public StyledLine cutTo(int columns) {
        if (width() <= columns) {
            return this;
        }
        StyledLine kept = EMPTY;
        for (Span span : spans) {
            int room = Math.min(span.width(), Math.max(0, columns - 1 - kept.width()));
            kept = kept.plus(span.text.substring(0, span.text.offsetByCodePoints(0, room)), span.style);
        }
        return kept.plus("…", Style.DIM);
    }

    /** Returns the text without colour. */
    public String text() {
        return spans.stream().map(Span::text).collect(Collectors.joining()).stripTrailing();
    }

    String painted() {
        return spans.stream()
                .map(span -> span.style.paint(span.text))
                .collect(Collectors.joining())
                .stripTrailing();
    }
}
