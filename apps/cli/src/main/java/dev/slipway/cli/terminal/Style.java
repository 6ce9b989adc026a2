package dev.slipway.cli.terminal;

/** The meaning of a piece of text, which a terminal shows as colour. */
public enum Style {
    PLAIN(""),
    BOLD("1"),
    DIM("2"),
    /** A service's advice, whose commands the {@link Console} completes. */
    REMEDY("2"),
    BAD("31"),
    GOOD("32"),
    WARNING("33"),
    BUSY("36");

    private final String code;

    Style(String code) {
        this.code = code;
    }

    String paint(String text) {
        return this == PLAIN || text.isBlank() ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
    }
}
