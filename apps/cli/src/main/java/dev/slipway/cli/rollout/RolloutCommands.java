package dev.slipway.cli.rollout;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.ClustersFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.WaitFlags;
import dev.slipway.cli.progress.RolloutFollower;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.RolloutSummary;
import dev.slipway.cli.view.RolloutView;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rollout",
        description = "Show and control a cluster's rollouts.",
        footer = {
            "  slipway rollout watch --kubeconfig edge.yaml",
            "  slipway rollout pause --cluster edge-1 --reason 'error rate is up'"
        },
        subcommands = {
            RolloutCommands.ListAll.class,
            RolloutCommands.Show.class,
            RolloutCommands.Watch.class,
            RolloutControlCommands.Pause.class,
            RolloutControlCommands.Resume.class,
            RolloutControlCommands.Abort.class,
            RolloutControlCommands.Retry.class,
            RolloutControlCommands.Skip.class,
            RolloutAmendCommand.class,
            RevertCommand.class,
            RolloutOverrideCommands.Evict.class,
            RolloutOverrideCommands.Waive.class,
            RolloutApprovalCommands.Approve.class,
            RolloutApprovalCommands.Reject.class
        })
public final class RolloutCommands {
    private RolloutCommands() {}

    @Command(
            name = "list",
            description = "List rollouts, newest first.",
            footer = "  slipway rollout list --cluster edge-1")
    static final class ListAll extends Subcommand {
        @Mixin
        private ClustersFlag clusters = new ClustersFlag();

        @Mixin
        private ClusterFlags targetFlags = new ClusterFlags();

        @Override
        public ExitCode run(Shell shell) {
            Selector selector = clusters.checked(targetFlags.target(), shell);
            try (GatewayConnection connection =
                    new GatewayConnector(shell, targetFlags.target()).open(ConnectionTarget.Need.RECORDS)) {
                List<Rollout> rollouts = connection.gateway().rollouts(connection.cluster(), selector);
                print(shell, new Items<>(rollouts), RolloutView.list(rollouts, Instant.now()));
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "show",
            description = "Show a rollout node by node, and how to roll it back from its snapshot.",
            footer = "  slipway rollout show --cluster edge-1 -o yaml")
    static final class Show extends Subcommand {
        @Mixin
        private RolloutArgument rolloutArgument = new RolloutArgument();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection =
                    new GatewayConnector(shell, rolloutArgument.target()).open(ConnectionTarget.Need.RECORDS)) {
                RolloutDetail detail = rolloutArgument.find(connection);
                print(
                        shell,
                        detail,
                        RolloutView.show(detail, nodesOf(connection, detail), connection::command, Instant.now()));
            }
            return ExitCode.DONE;
        }

        /** A rollout can outlast its cluster's record. */
        private static List<Node> nodesOf(GatewayConnection connection, RolloutDetail detail) {
            try {
                return connection.gateway().nodes(detail.rollout().clusterId());
            } catch (Failure failure) {
                if (failure.reason()
                        .filter(reason -> reason.code() == ReasonCode.CLUSTER_NOT_FOUND)
                        .isEmpty()) {
                    throw failure;
                }
                return List.of();
            }
        }
    }

    @Command(
            name = "watch",
            description = {
                "Follow a rollout's progress.",
                "It exits with 0 once the rollout has succeeded, and with 1 once it is paused or aborted or if no process is running it. It waits a minute for a Slipway server that goes away. It resumes nothing, and Ctrl-C does not stop the rollout."
            },
            footer = "  slipway rollout watch --cluster edge-1 --timeout 2h")
    static final class Watch extends Subcommand {
        @Mixin
        private WaitFlags waitFlags = new WaitFlags();

        @Mixin
        private RolloutArgument rolloutArgument = new RolloutArgument();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection =
                    new GatewayConnector(shell, rolloutArgument.target()).open(ConnectionTarget.Need.RECORDS)) {
                WaitFlags.Outcome outcome = watch(shell, connection, rolloutArgument.find(connection));
                print(
                        shell,
                        outcome.detail(),
                        List.of(RolloutSummary.result(outcome.detail().rollout())));
                return outcome.report(shell);
            }
        }

        private WaitFlags.Outcome watch(Shell shell, GatewayConnection connection, RolloutDetail detail) {
            Rollout rollout = detail.rollout();
            if (rollout.state() == Rollout.State.SUCCEEDED) {
                return new WaitFlags.Outcome(detail, ExitCode.DONE, List.of());
            }
            if (connection.isEmbedded()) {
                // No process is running the rollout, so there is nothing to wait for.
                return new WaitFlags.Outcome(
                        detail,
                        ExitCode.UNFINISHED,
                        RolloutSummary.unfinished(detail, false, connection::command, Instant.now()));
            }
            try (RolloutFollower follower = new RolloutFollower(connection, shell, rollout.clusterId())) {
                return waitFlags.follow(shell, connection, follower, rollout, Rollout.State.SUCCEEDED);
            }
        }
    }
}
