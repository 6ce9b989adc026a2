package dev.slipway.cli.rollout;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.AmendmentFlags;
import dev.slipway.cli.flags.IgnoredYesFlag;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.CliText;
import dev.slipway.cli.view.RolloutSummary;
import dev.slipway.cli.view.RolloutView;
import dev.slipway.client.AmendmentClient;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import java.time.Instant;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "amend",
        description = {
            "Change a paused rollout's drain rules, timeouts or concurrency.",
            "Settings that no option names stay as they are. The rollout stays paused until it is resumed or retried."
        },
        footer = {
            "  slipway rollout amend --cluster edge-1 --drain-timeout 1h --reason 'slow shutdown'",
            "  slipway rollout amend --kubeconfig edge.yaml --leave-pods app=cache --dry-run"
        })
final class RolloutAmendCommand extends Subcommand {
    @Mixin
    private AmendmentFlags changes = new AmendmentFlags();

    @Option(names = "--dry-run", description = "Say what would change, or why it would be refused, and change nothing.")
    private boolean dryRun;

    @Mixin
    private ReasonFlag reason = new ReasonFlag();

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    IgnoredYesFlag ignoredYes = new IgnoredYesFlag();

    @Mixin
    private RolloutArgument rolloutArgument = new RolloutArgument();

    @Override
    public ExitCode run(Shell shell) {
        Amendment amendment = changes.amendment();
        if (amendment.equals(Amendment.NONE)) {
            throw AmendmentFlags.nothingToChange();
        }
        try (GatewayConnection connection = reference
                .because(reason.text())
                .connector(shell, rolloutArgument.target())
                .open(ConnectionTarget.Need.RECORDS)) {
            Rollout rollout = rolloutArgument.find(connection).rollout();
            AmendmentClient client = new AmendmentClient(connection.gateway());
            if (dryRun) {
                return RolloutControlCommands.printPreview(
                        this, shell, client.preview(rollout.id(), amendment), rollout);
            }
            RolloutDetail after = client.amend(rollout.id(), amendment);
            print(
                    shell,
                    after,
                    Stream.concat(
                                    Stream.of(RolloutView.headline(after.rollout())),
                                    CliText.amendment(after.rollout()).stream())
                            .toList());
            shell.err()
                    .print(RolloutSummary.unfinished(
                            after, !connection.isEmbedded(), connection::command, Instant.now()));
        }
        return ExitCode.DONE;
    }
}
