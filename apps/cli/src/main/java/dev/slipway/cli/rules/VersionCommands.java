package dev.slipway.cli.rules;

import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.api.VersionRequest;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.DeniedVersion;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "version",
        description = {
            "Deny a version for the whole fleet, or allow it again.",
            "For Slipway's own release, use `slipway --version`."
        },
        footer = {"  slipway version deny v1.33.7+rke2r3 --reason 'breaks our CNI'", "  slipway version list"},
        subcommands = {VersionCommands.Deny.class, VersionCommands.Allow.class, VersionCommands.ListAll.class})
public final class VersionCommands {
    private VersionCommands() {}

    @Command(
            name = "deny",
            description = {
                "Deny a version, so that no further node gets it.",
                "It binds at once, also work that was already accepted, and cannot be waived."
            },
            footer = "  slipway version deny v1.33.7 --reason 'breaks our CNI'")
    static final class Deny extends RuleChangeCommand.RequiredReason {
        @Parameters(
                paramLabel = "VERSION",
                description =
                        "A release such as v1.33.7+rke2r3, or v1.33.7 for every release of that Kubernetes version.")
        private String version = "";

        @Override
        Function<RuleClient, RuleChange> request() {
            VersionRequest request = new VersionRequest(Version.parse(version), reason());
            return client -> client.deny(request);
        }
    }

    @Command(
            name = "allow",
            description = "Take the denial of a version back.",
            footer = "  slipway version allow v1.33.7")
    static final class Allow extends RuleChangeCommand.OptionalReason {
        @Parameters(paramLabel = "VERSION", description = "The version, as `slipway version list` shows it.")
        private String version = "";

        @Override
        Function<RuleClient, RuleChange> request() {
            VersionRequest request = new VersionRequest(Version.parse(version), reason());
            return client -> client.allow(request);
        }
    }

    @Command(name = "list", description = "List the denied versions.", footer = "  slipway version list")
    static final class ListAll extends RuleQueryCommand {
        @Override
        void show(Shell shell, RuleClient client) {
            List<DeniedVersion> denied = client.rules().deniedVersions();
            print(shell, new Items<>(denied), RulesView.deniedVersions(denied, Instant.now()));
        }
    }
}
