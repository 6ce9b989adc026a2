package dev.slipway.cli.flags;

import dev.slipway.cli.terminal.Csv;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import java.util.List;
import java.util.stream.Collectors;

/** The base class of the subcommands whose result is also a list of CSV rows. */
public abstract class CsvSubcommand extends Subcommand {
    @Override
    public final void checkOutput() {}

    /** Prints the result. The first of the {@code rows} has the headings. */
    protected final void print(Shell shell, Object data, List<StyledLine> lines, List<List<String>> rows) {
        if (output() == Output.CSV) {
            shell.out().write(rows.stream().map(Csv::row).collect(Collectors.joining()));
        } else {
            print(shell, data, lines);
        }
    }
}
