package dev.slipway.cli.terminal;

import dev.slipway.contracts.remedy.SuggestedCommand;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Standard output or standard error. On a terminal it has a live area at the bottom, and other lines scroll above that.
 */
public final class Console {
    private static final String GLYPHS = "✓✗━─…·⠋⠙⠹⠸⠼⠴⠦⠧";
    private static final String GLYPHS_IN_ASCII = "+x#-~||/-\\|/-\\";
    private static final String WRAP_OFF = "\u001b[?7l";
    private static final String WRAP_ON = "\u001b[?7h";
    private static final String ERASE_LINE = "\r\u001b[2K";
    private static final String ERASE_BELOW = "\u001b[J";

    /** What the terminal or pipe supports. Only a {@code live} one can move its cursor. */
    public record Capabilities(boolean live, boolean colour, boolean unicode, int columns, int rows) {
        public static final Capabilities PIPE = new Capabilities(false, false, false, 0, 0);
    }

    private final PrintWriter writer;
    private final Capabilities capabilities;
    private List<StyledLine> liveArea = List.of();
    private UnaryOperator<SuggestedCommand> completion = UnaryOperator.identity();

    public Console(PrintWriter writer, Capabilities abilities) {
        this.writer = writer;
        this.capabilities = abilities;
    }

    public Capabilities capabilities() {
        return capabilities;
    }

    /** Completes the commands in every remedy from now on, because a service does not know how the user connects. */
    public synchronized void completeCommandsWith(UnaryOperator<SuggestedCommand> change) {
        completion = change;
    }

    public void print(StyledLine line) {
        print(List.of(line));
    }

    public synchronized void print(List<StyledLine> lines) {
        redraw(lines, liveArea);
    }

    /** Replaces the live area; an empty list clears it. A pipe has none. */
    public synchronized void show(List<StyledLine> lines) {
        if (capabilities.live() && !lines.equals(liveArea)) {
            redraw(
                    List.of(),
                    lines.stream().limit(Math.max(1, capabilities.rows() - 1)).toList());
        }
    }

    /** Writes text without sanitizing it, so it must come from {@link OutputFormat} or from the CLI itself. */
    public synchronized void write(String text) {
        writer.print(text);
        writer.flush();
    }

    /** Returns whether the reader has closed the pipe, as {@code head} does. */
    public boolean isClosed() {
        return writer.checkError();
    }

    /** Overwrites the old lines in a single write, because erasing the whole area first would flicker. */
    private void redraw(List<StyledLine> scrolling, List<StyledLine> live) {
        boolean overwriting = !liveArea.isEmpty();
        String start = overwriting ? ERASE_LINE : "";
        StringBuilder text = new StringBuilder(overwriting ? "\u001b[" + liveArea.size() + "A" : "");
        for (StyledLine line : scrolling) {
            // A long line may wrap onto rows that still hold the old area.
            text.append(start)
                    .append(overwriting ? ERASE_BELOW : "")
                    .append(render(line.mapCommands(completion)))
                    .append('\n');
        }
        for (StyledLine line : live) {
            // Wrapping is off because a wrapped line, as in a window that was made narrower, would misalign the next
            // redraw.
            text.append(start).append(WRAP_OFF).append(render(line.cutTo(capabilities.columns() - 1)));
            text.append(WRAP_ON).append('\n');
        }
        liveArea = live;
        write(text + (overwriting ? ERASE_BELOW : ""));
    }

    private String render(StyledLine line) {
        String text = capabilities.colour() ? line.painted() : line.text();
        for (int glyph = 0; !capabilities.unicode() && glyph < GLYPHS.length(); glyph++) {
            text = text.replace(GLYPHS.charAt(glyph), GLYPHS_IN_ASCII.charAt(glyph));
        }
        return text;
    }

    public void warn(String text) {
        print(StyledLine.of("Warning:", Style.WARNING).plus(" " + text));
    }
}
