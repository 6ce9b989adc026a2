package dev.slipway.cli.command;

import picocli.CommandLine.Option;

/** For a command that has no question, because a script may say {@code --yes} to every command alike. */
final class NeverAsks {
    @Option(
            names = {"-y", "--yes"},
            hidden = true)
    boolean yes;
}
