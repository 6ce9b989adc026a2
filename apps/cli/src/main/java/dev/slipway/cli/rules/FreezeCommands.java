package dev.slipway.cli.rules;

import dev.slipway.cli.flags.FlagConverters;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.api.ExemptionRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FreezeSpec;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "freeze",
        description = "Stop work on many clusters at once, and let it go on again.",
        footer = {
            "  slipway freeze add --clusters env=prod --until 3d --reason 'incident 4711'",
            "  slipway freeze list"
        },
        subcommands = {
            FreezeCommands.Add.class,
            FreezeCommands.ListAll.class,
            FreezeCommands.Lift.class,
            FreezeCommands.Exempt.class
        })
public final class FreezeCommands {
    private FreezeCommands() {}

    @Command(
            name = "add",
            description = {
                "Freeze clusters, so that none of their nodes starts.",
                "It binds at once, also clusters that are offline or join later. A node that has not reached its drain returns to service, and the others finish. With neither --clusters nor --until it stops everything until it is lifted."
            },
            footer = {
                "  slipway freeze add --reason 'stop everything'",
                "  slipway freeze add --clusters env=prod --until 3d --reason 'year end'"
            })
    static final class Add extends RuleChangeCommand.RequiredReason {
        @Option(
                names = "--clusters",
                paramLabel = "SELECTOR",
                description =
                        "Freeze the clusters that match this label selector, in kubectl's syntax. Default: all clusters.")
        private @Nullable Selector clusters;

        @Option(
                names = "--until",
                paramLabel = "TIME",
                description =
                        "End the freeze at this time: a duration from now such as 2h or 3d, the start of a day such as 2027-01-04, or 2027-01-04T06:00:00Z. Default: when it is lifted.")
        private FlagConverters.@Nullable Deadline until;

        @Option(
                names = "--name",
                paramLabel = "NAME",
                description = "Use this name as the freeze's id. A freeze with the same name is replaced.")
        private @Nullable String name;

        @Option(
                names = "--dry-run",
                description = "Say what would change, or why it would be refused, and change nothing.")
        private boolean dryRun;

        @Override
        boolean isDryRun() {
            return dryRun;
        }

        @Override
        Function<RuleClient, RuleChange> request() {

            if (Selector.EVERYTHING.equals(clusters)) {
                // An unset shell variable must not stop the whole fleet.
                throw Failure.badInput("the selector of --clusters is empty; nothing was frozen")
                        .withRemedy("to freeze every cluster, leave --clusters out");
            }
            FreezeSpec spec = FreezeSpec.withDefaults(name, clusters, until == null ? null : until.at(), reason());
            return client -> client.freeze(spec, dryRun);
        }
    }

    @Command(name = "list", description = "List the active freezes.", footer = "  slipway freeze list --all")
    static final class ListAll extends RuleQueryCommand {
        @Option(names = "--all", description = "Also list the freezes that have ended in the last 30 days.")
        private boolean all;

        @Override
        void show(Shell shell, RuleClient client) {
            Instant now = Instant.now();
            List<FleetFreeze> freezes = client.rules().freezes().stream()
                    .filter(freeze -> all || freeze.isActiveAt(now))
                    .toList();
            print(shell, new Items<>(freezes), RulesView.freezes(freezes, now, ZoneId.systemDefault()));
        }
    }

    @Command(
            name = "lift",
            description = "End a freeze, so that the work that waits for it goes on.",
            footer = "  slipway freeze lift f-9e8d --reason 'incident is over'")
    static final class Lift extends RuleChangeCommand.OptionalReason {
        @Parameters(paramLabel = "ID", description = "The id of the freeze, as `slipway freeze list` shows it.")
        private String id = "";

        @Override
        Function<RuleClient, RuleChange> request() {
            checkedName("a freeze's id", id);
            return client -> client.lift(id, reason());
        }
    }

    @Command(
            name = "exempt",
            description = "Let one rollout through a freeze, which stays for all other work. It needs an admin.",
            footer = "  slipway freeze exempt f-9e8d --rollout r-1a2b --reason 'security fix'")
    static final class Exempt extends RuleChangeCommand.RequiredReason {
        @Parameters(paramLabel = "ID", description = "The id of the freeze, as `slipway freeze list` shows it.")
        private String id = "";

        @Option(
                names = "--rollout",
                required = true,
                paramLabel = "ID",
                description = "Let the rollout with this id through.")
        private String rollout = "";

        @Override
        Function<RuleClient, RuleChange> request() {
            checkedName("a freeze's id", id);
            ExemptionRequest request = new ExemptionRequest(checkedName("a rollout's id", rollout), reason());
            return client -> client.exempt(id, request);
        }
    }
}
