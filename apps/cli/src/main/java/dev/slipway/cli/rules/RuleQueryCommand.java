package dev.slipway.cli.rules;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.client.RuleClient;
import picocli.CommandLine.Mixin;

/** The base class of the subcommands that read the rules or the policies. */
abstract class RuleQueryCommand extends Subcommand {
    @Mixin
    private ServerFlags server = new ServerFlags();

    abstract void show(Shell shell, RuleClient client);

    @Override
    public final ExitCode run(Shell shell) {
        try (GatewayConnection connection = server.connect(shell, new ReferenceFlag(), "this command")) {
            show(shell, new RuleClient(connection.gateway()));
        }
        return ExitCode.DONE;
    }
}
