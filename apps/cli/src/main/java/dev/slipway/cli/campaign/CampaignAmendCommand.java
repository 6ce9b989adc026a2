package dev.slipway.cli.campaign;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.AmendmentFlags;
import dev.slipway.cli.flags.IgnoredYesFlag;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.CampaignView;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.AmendmentClient;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.fleet.Concurrency;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "amend",
        description = {
            "Change a paused or halted campaign's pace, or the drain rules, timeouts or concurrency of its rollouts.",
            "It applies to the unfinished rollouts and to those that start later. The campaign stays stopped until it is resumed or retried."
        },
        footer = {"  slipway campaign amend spring --drain-timeout 1h --reason 'slow shutdown'"})
final class CampaignAmendCommand extends Subcommand {
    @Option(names = "--concurrency", paramLabel = "N|N%", description = "Work on up to this many clusters at once.")
    private @Nullable Concurrency concurrency;

    @Option(
            names = "--max-failures",
            paramLabel = "N",
            description = "Halt the campaign when more than this many clusters have failed.")
    private @Nullable Integer maxFailures;

    @Option(
            names = "--patience",
            paramLabel = "DURATION",
            description = "Tolerate a started cluster being unreachable, or unhealthy during its soak, for this long.")
    private @Nullable Duration patience;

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
    private CampaignArgument campaignArgument = new CampaignArgument();

    @Override
    public ExitCode run(Shell shell) {
        CampaignAmendment amendment = new CampaignAmendment(changes.amendment(), concurrency, maxFailures, patience);
        if (amendment.equals(CampaignAmendment.NONE)) {
            throw AmendmentFlags.nothingToChange();
        }
        try (GatewayConnection connection = campaignArgument.connect(shell, reference.because(reason.text()))) {
            String id = campaignArgument.find(connection).campaign().id();
            AmendmentClient client = new AmendmentClient(connection.gateway());
            if (dryRun) {
                Preview preview = client.preview(id, amendment);
                print(shell, preview, List.of(CliText.outcome(preview.message(), true)));
                return ExitCode.DONE;
            }
            CampaignDetail after = client.amend(id, amendment);
            print(
                    shell,
                    after,
                    Stream.concat(
                                    Stream.of(CampaignView.headline(after.campaign())),
                                    CliText.amendment(after.campaign()).stream())
                            .toList());
            shell.err().print(CampaignView.causes(after.campaign()));
        }
        return ExitCode.DONE;
    }
}
