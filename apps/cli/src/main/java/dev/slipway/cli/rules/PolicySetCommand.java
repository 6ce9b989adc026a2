package dev.slipway.cli.rules;

import dev.slipway.cli.flags.HelpSection;
import dev.slipway.cli.flags.SpecFlags;
import dev.slipway.cli.flags.WaveFlags;
import dev.slipway.client.Failure;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.text.UpgradeTargets;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "set",
        description = {
            "Add an upgrade policy, or replace the one with this name. It needs an admin.",
            "From then on Slipway runs a campaign, without asking, whenever the channel has a release that the policy allows. An option that is left out returns to its default."
        },
        footer = {
            "  slipway policy set staging --clusters env=staging --to latest-patch",
            "  slipway policy set prod --clusters prod --to stable --after qa --after-soak 7d"
        })
final class PolicySetCommand extends RuleChangeCommand {
    @Parameters(paramLabel = "NAME", description = "The name of the policy.")
    private String name = "";

    @Option(
            names = "--to",
            required = true,
            paramLabel = "CHANNEL",
            description =
                    "Follow this release channel, or latest-patch for the patches of the minor that each cluster runs.")
    private String channel = "";

    @Option(
            names = "--max-minor",
            paramLabel = "MINOR",
            description = "Install no minor after this one, such as v1.34. Default: no ceiling.")
    private @Nullable String maxMinor;

    @Option(
            names = "--min-age",
            paramLabel = "DURATION",
            description = "Install a release only once Slipway has known it for this long. Default: 24h.")
    private @Nullable Duration minAge;

    @Option(
            names = "--after",
            paramLabel = "POLICY",
            description = "Install a release only after this policy's clusters have run it. Needs --after-soak.")
    private @Nullable String after;

    @Option(
            names = "--after-soak",
            paramLabel = "DURATION",
            description = "How long the clusters of --after must have run a release, such as 7d.")
    private @Nullable Duration afterSoak;

    @HelpSection(HelpSection.Subject.JOBS)
    @Option(
            names = "--image",
            paramLabel = "REPOSITORY",
            description = "Run this upgrade image on the nodes, as --image does for `slipway upgrade`.")
    private @Nullable String image;

    @Option(names = "--dry-run", description = "Say what would change, or why it would be refused, and change nothing.")
    private boolean dryRun;

    @Mixin
    private WaveFlags waves = new WaveFlags();

    @Mixin
    private SpecFlags specFlags = new SpecFlags();

    @Override
    boolean isDryRun() {
        return dryRun;
    }

    @Override
    @Nullable
    String reason() {
        return specFlags.reason();
    }

    @Override
    Function<RuleClient, RuleChange> request() {

        if ((after == null) != (afterSoak == null)) {
            throw Failure.badInput("--after and --after-soak go together")
                    .withRemedy("give both, as in --after staging --after-soak 7d");
        }
        CampaignSpec campaign =
                waves.toSpec(specFlags.appliedTo(RolloutSpec.of(UpgradeTargets.upgrade(channel, image))), List.of());
        if (campaign.name() != null) {
            throw Failure.badInput("a policy names its campaigns itself").withRemedy("leave out --name");
        }
        if (waves.hasEmptySelector()) {
            throw Failure.badInput("the selector of --clusters is empty; nothing was changed")
                    .withRemedy("for a policy on every cluster, leave --clusters out");
        }
        UpgradePolicySpec spec = UpgradePolicySpec.withDefaults(
                        name,
                        campaign,
                        maxMinor,
                        minAge,
                        after == null || afterSoak == null ? null : new UpgradePolicySpec.Ring(after, afterSoak))
                .validated();
        return client -> client.set(spec, dryRun);
    }
}
