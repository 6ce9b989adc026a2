package dev.slipway.cli.command;

import dev.slipway.cli.client.Access;
import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.AccessView;
import dev.slipway.contracts.access.Me;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "whoami",
        description = "Show whom an installation takes you for, and what you may do.",
        footer = "  slipway whoami --url https://slipway.example.com")
public final class WhoAmICommand extends Subcommand {

    @Mixin
    private InstallationFlags where = new InstallationFlags();

    @Override
    public ExitCode run(Shell shell) {
        try (Connection connection = where.connect(shell, new ReferenceFlag(), "whoami")) {
            Me me = new Access(connection.gateway()).me();
            print(shell, me, AccessView.me(me));
        }
        return ExitCode.DONE;
    }
}
