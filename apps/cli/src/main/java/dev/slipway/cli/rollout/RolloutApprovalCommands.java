package dev.slipway.cli.rollout;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.control.RolloutControl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The subcommands that answer a manual gate or a hook. They return at once, and whichever process runs the rollout
 * continues it.
 */
abstract class RolloutApprovalCommands extends RolloutControlCommands {
    @Option(
            names = "--node",
            paramLabel = "NAME",
            description =
                    "Answer for this node. Default: the rollout itself if it awaits approval, or else the next node that is waiting.")
    @Nullable
    String node;

    @Override
    final ExitCode applyControl(Shell shell, GatewayConnection connection, RolloutDetail before) {
        RolloutDetail after = connection.gateway().control(before.rollout().id(), control(), reason);
        if (connection.isEmbedded()) {
            shell.err()
                    .print(StyledLine.of("The answer is recorded, but no process is running the rollout. To carry on: "
                            + connection.command(
                                    "rollout resume " + after.rollout().id())));
        }
        return report(shell, connection, after);
    }

    @Command(
            name = "approve",
            description =
                    "Approve a rollout that needs a second person or a node that waits at the manual gate, or pass one of a node's hooks.",
            footer = {
                "  slipway rollout approve --cluster edge-1 --node worker-3",
                "  slipway rollout approve --cluster edge-1 --node worker-3 --hook backup"
            })
    static final class Approve extends RolloutApprovalCommands {
        @Option(
                names = "--hook",
                paramLabel = "NAME",
                description = "Pass this hook, instead of approving the node at the manual gate.")
        private @Nullable String hook;

        @Override
        RolloutControl control() {
            return hook == null ? new RolloutControl.Approve(node) : new RolloutControl.AnswerHook(node, hook, true);
        }
    }

    @Command(
            name = "reject",
            description = "Fail a hook, which fails its node and pauses the rollout.",
            footer = "  slipway rollout reject --cluster edge-1 --hook backup --reason 'no space'")
    static final class Reject extends RolloutApprovalCommands {
        @Option(
                names = "--hook",
                required = true,
                paramLabel = "NAME",
                description = "Fail this hook, which the node is waiting for.")
        private String hook = "";

        @Override
        RolloutControl control() {
            return new RolloutControl.AnswerHook(node, hook, false);
        }
    }
}
