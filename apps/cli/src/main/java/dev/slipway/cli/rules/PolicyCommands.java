package dev.slipway.cli.rules;

import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.cluster.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "policy",
        description = "Keep clusters on a release channel with upgrade policies.",
        footer = {
            "  slipway policy set staging --clusters env=staging --to latest-patch",
            "  slipway policy show staging"
        },
        subcommands = {
            PolicySetCommand.class,
            PolicyCommands.ListAll.class,
            PolicyCommands.Show.class,
            PolicyCommands.Remove.class,
            PolicyCommands.Pin.class,
            PolicyCommands.Unpin.class
        })
public final class PolicyCommands {
    private static final String POLICY_NAME = "a policy's name";

    private PolicyCommands() {}

    @Command(name = "list", description = "List the upgrade policies.", footer = "  slipway policy list")
    static final class ListAll extends RuleQueryCommand {
        @Override
        void show(Shell shell, RuleClient client) {
            List<PolicyDetail> policies = client.policies();
            print(shell, new Items<>(policies), PolicyView.list(policies));
        }
    }

    @Command(
            name = "show",
            description = "Show an upgrade policy, and where each of its clusters stands.",
            footer = "  slipway policy show prod")
    static final class Show extends RuleQueryCommand {
        @Parameters(paramLabel = "NAME", description = "The name of the policy.")
        private String name = "";

        @Override
        void show(Shell shell, RuleClient client) {
            PolicyDetail detail =
                    client.policy(Failure.checked(() -> RuleChangeCommand.checkedName(POLICY_NAME, name)));
            print(shell, detail, PolicyView.show(detail, Instant.now()));
        }
    }

    @Command(
            name = "remove",
            description = "Remove an upgrade policy, so that it starts no further campaign. It needs an admin.",
            footer = "  slipway policy remove prod")
    static final class Remove extends RuleChangeCommand.OptionalReason {
        @Parameters(paramLabel = "NAME", description = "The name of the policy.")
        private String name = "";

        @Override
        Function<RuleClient, RuleChange> request() {
            checkedName(POLICY_NAME, name);
            return client -> client.removePolicy(name);
        }
    }

    @Command(
            name = "pin",
            description = "Keep every policy from upgrading a cluster, until it is unpinned.",
            footer = "  slipway policy pin --cluster edge-7 --reason 'vendor certification'")
    static final class Pin extends RuleChangeCommand.RequiredReason {
        @Option(
                names = "--cluster",
                required = true,
                paramLabel = "NAME",
                description = "Pin the cluster with this name.")
        private String cluster = "";

        @Override
        Function<RuleClient, RuleChange> request() {
            Cluster.checkName(cluster);
            return client -> client.pin(cluster, reason());
        }
    }

    @Command(
            name = "unpin",
            description = {
                "Let a policy upgrade a pinned cluster again.",
                "A cluster is pinned by a person, an abort, a revert or a denied version."
            },
            footer = {"  slipway policy unpin --cluster edge-7", "  slipway policy unpin prod"})
    static final class Unpin extends RuleChangeCommand.OptionalReason {
        @Parameters(
                paramLabel = "POLICY",
                arity = "0..1",
                description = "The policy whose clusters are all to be unpinned.")
        private @Nullable String policy;

        @Option(names = "--cluster", paramLabel = "NAME", description = "Unpin the cluster with this name.")
        private @Nullable String cluster;

        @Override
        Function<RuleClient, RuleChange> request() {
            if (cluster != null && policy == null) {
                String name = Cluster.checkName(cluster);
                return client -> client.unpin(name, reason());
            } else if (policy != null && cluster == null) {
                String name = checkedName(POLICY_NAME, policy);
                return client -> client.unpinAll(name, reason());
            }
            throw Failure.badInput("give exactly one of a policy's name and --cluster");
        }
    }
}
