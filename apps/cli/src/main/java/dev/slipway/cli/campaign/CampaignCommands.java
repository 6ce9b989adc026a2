package dev.slipway.cli.campaign;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.WaitFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.CampaignView;
import dev.slipway.client.CampaignClient;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "campaign",
        description = "Start, show and control campaigns, which work on many clusters in waves.",
        footer = {
            "  slipway campaign start --clusters env=prod --to latest-patch --wave 10%%",
            "  slipway campaign pause spring --reason 'error rate is up'"
        },
        subcommands = {
            CampaignStartCommand.class,
            CampaignCommands.ListAll.class,
            CampaignCommands.Show.class,
            CampaignCommands.Watch.class,
            CampaignControlCommands.Pause.class,
            CampaignControlCommands.Resume.class,
            CampaignControlCommands.Abort.class,
            CampaignControlCommands.Retry.class,
            CampaignControlCommands.Skip.class,
            CampaignAmendCommand.class,
            CampaignControlCommands.Approve.class
        })
public final class CampaignCommands {
    private CampaignCommands() {}

    @Command(name = "list", description = "List campaigns, newest first.", footer = "  slipway campaign list")
    static final class ListAll extends Subcommand {
        @Mixin
        private ServerFlags targetFlags = new ServerFlags();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection = targetFlags.connect(shell, new ReferenceFlag())) {
                List<Campaign> campaigns = new CampaignClient(connection.gateway()).all();
                print(shell, new Items<>(campaigns), CampaignView.list(campaigns, Instant.now()));
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "show",
            description = "Show a campaign wave by wave.",
            footer = "  slipway campaign show spring -o yaml")
    static final class Show extends Subcommand {
        @Mixin
        private CampaignArgument campaignArgument = new CampaignArgument();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection = campaignArgument.connect(shell, new ReferenceFlag())) {
                CampaignDetail detail = campaignArgument.find(connection);
                print(
                        shell,
                        detail,
                        CampaignView.show(
                                detail,
                                connection.gateway().clusters(Selector.EVERYTHING),
                                connection::command,
                                Instant.now()));
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "watch",
            description = {
                "Follow a campaign's progress.",
                "It exits with 0 once the campaign has succeeded, and with 1 once it has stopped or ended in any other way. Ctrl-C does not stop the campaign."
            },
            footer = "  slipway campaign watch spring --timeout 8h")
    static final class Watch extends Subcommand {
        @Mixin
        private WaitFlags waitFlags = new WaitFlags();

        @Mixin
        private CampaignArgument campaignArgument = new CampaignArgument();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection = campaignArgument.connect(shell, new ReferenceFlag())) {
                return new CampaignFlow(this, shell, connection)
                        .follow(
                                campaignArgument.find(connection).campaign(),
                                false,
                                waitFlags.timeout(),
                                detail -> detail);
            }
        }
    }
}
