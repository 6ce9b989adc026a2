package dev.slipway.cli.command;

import dev.slipway.cli.client.Campaigns;
import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.Limits;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Which campaign a command is about. */
final class CampaignChoice {
    @Parameters(
            arity = "0..1",
            paramLabel = "CAMPAIGN",
            description = "Its id or name. Default: the one that is unfinished, or else the latest.")
    private @Nullable String named;

    @Mixin
    private InstallationFlags where = new InstallationFlags();

    Connection connect(Shell shell, ReferenceFlag reference) {
        Failure.checked(() -> Optional.ofNullable(named).map(CampaignChoice::checkName));
        return where.connect(shell, reference);
    }

    CampaignDetail find(Connection connection) {
        Campaigns campaigns = new Campaigns(connection.gateway());
        if (named != null) {
            return campaigns.detail(named);
        }
        List<Campaign> all = campaigns.all();
        List<String> unfinished = all.stream()
                .filter(campaign -> !campaign.state().isFinished())
                .map(Campaign::id)
                .toList();
        if (all.isEmpty()) {
            throw Failure.badInput("there is no campaign yet");
        }
        if (unfinished.size() > 1) {
            throw Failure.badInput(unfinished.size() + " campaigns are unfinished: " + Words.list(unfinished))
                    .withRemedy("name one");
        }
        return campaigns.detail(unfinished.isEmpty() ? all.getFirst().id() : unfinished.getFirst());
    }

    private static String checkName(String name) {
        Limits.name("a campaign's id or name", name);
        return name;
    }
}
