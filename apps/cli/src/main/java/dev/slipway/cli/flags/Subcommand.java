package dev.slipway.cli.flags;

import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.OutputFormat;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.WireName;
import java.util.List;
import picocli.CommandLine.Option;

/** The base class of every subcommand, which provides the {@code --output} flag. */
public abstract class Subcommand {
    public enum Output implements WireName {
        TABLE,
        JSON,
        YAML,
        CSV
    }

    @HelpSection(HelpSection.Subject.OTHER)
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description =
                    "Print the result as a table, json or yaml. `slipway history`, `readiness` and `report` also print csv. Default: table.")
    private Output output = Output.TABLE;

    /** Runs the subcommand and returns its exit code, or throws a {@link Failure} with the message for the user. */
    public abstract ExitCode run(Shell shell);

    /** Refuses an output format that this subcommand cannot print. It is called before anything is started. */
    public void checkOutput() {
        if (output == Output.CSV) {
            throw Failure.badInput("only history, readiness and report write csv")
                    .withRemedy("choose table, json or yaml");
        }
    }

    public final Output output() {
        return output;
    }

    /** Prints the result, as {@code lines} for a table and as {@code data} for JSON or YAML. */
    public final void print(Shell shell, Object data, List<StyledLine> lines) {
        switch (output) {
            case TABLE -> shell.out().print(lines);
            case JSON -> shell.out().write(OutputFormat.json(data));
            case YAML -> shell.out().write(OutputFormat.yaml(data));
            case CSV -> throw new IllegalStateException("this subcommand has no CSV output");
        }
    }

    /**
     * Returns the console for text that precedes the result. With JSON or YAML that is standard error, so that standard
     * output holds only one document.
     */
    public final Console textConsole(Shell shell) {
        return output == Output.TABLE ? shell.out() : shell.err();
    }
}
