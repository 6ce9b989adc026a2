package dev.slipway.cli.view;

import dev.slipway.cli.fleet.Imported;
import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Style;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A line for each cluster of an import, and the sum. */
public final class ImportView {
    private static final int RESULT_WIDTH = "unavailable".length();

    private ImportView() {}

    public static List<Line> of(Imported imported, int nameWidth) {
        Style style = switch (imported.result()) {
            case ADDED, UPDATED -> Style.GOOD;
            case KNOWN -> Style.PLAIN;
            case DUPLICATE -> Style.WARNING;
            case UNAVAILABLE, REFUSED -> Style.BAD;
        };
        Line line = Line.of(imported.name(), Style.BOLD)
                .paddedTo(nameWidth)
                .plus("  ")
                .plus(Line.of(imported.result().wireName(), style).paddedTo(RESULT_WIDTH))
                .plus("  " + imported.message());
        if (imported.id() != null) {
            return List.of(line);
        }
        return List.of(
                line,
                Line.of(imported.source() + (imported.remedy() == null ? "" : ": " + imported.remedy()), Style.DIM)
                        .indented());
    }

    public static Line sum(List<Imported> all, boolean dryRun) {
        String counts = all.stream()
                .collect(Collectors.groupingBy(Imported::result, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey().wireName())
                .collect(Collectors.joining(", "));
        return Line.of(
                dryRun
                        ? "Dry run, from this machine: " + counts + ". Nothing was changed."
                        : counts + ". Nothing was written to any cluster.");
    }
}
