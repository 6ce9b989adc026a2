package dev.slipway.cli.rollout;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.flags.IgnoredYesFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.WaitFlags;
import dev.slipway.cli.progress.RolloutFollower;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.RolloutSummary;
import dev.slipway.cli.view.RolloutView;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The base class of the subcommands that control a rollout. Embedded services record the control while they are still
 * on standby, so that no node starts before it applies.
 */
abstract class RolloutControlCommands extends Subcommand {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Record this reason in the history.")
    @Nullable
    String reason;

    @Mixin
    IgnoredYesFlag ignoredYes = new IgnoredYesFlag();

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private RolloutArgument rolloutArgument = new RolloutArgument();

    abstract RolloutControl control();

    void check(ConnectionTarget connectionTarget) {}

    abstract ExitCode applyControl(Shell shell, GatewayConnection connection, RolloutDetail before);

    @Override
    public final ExitCode run(Shell shell) {
        Failure.checked(() -> control().validated(reason));
        GatewayConnector connector = reference.connector(shell, rolloutArgument.target());
        ConnectionTarget connectionTarget =
                ConnectionTarget.of(rolloutArgument.target(), ConnectionTarget.Need.RECORDS, shell);
        check(connectionTarget);
        try (GatewayConnection connection = connector.open(connectionTarget)) {
            return applyControl(shell, connection, rolloutArgument.find(connection));
        }
    }

    /** Prints the rollout's state after the control. */
    final ExitCode report(Shell shell, GatewayConnection connection, RolloutDetail detail) {
        print(shell, detail, List.of(RolloutView.headline(detail.rollout())));
        if (detail.rollout().state() == Rollout.State.PAUSED) {
            shell.err()
                    .print(RolloutSummary.unfinished(
                            detail, !connection.isEmbedded(), connection::command, Instant.now()));
        }
        return ExitCode.DONE;
    }

    static ExitCode printPreview(Subcommand command, Shell shell, Preview preview, Rollout rollout) {
        Plan plan = preview.plan();
        if (plan != null) {
            command.textConsole(shell)
                    .print(PlanView.of(rollout.clusterName(), plan, Instant.now(), PodListView.HIDDEN));
        }
        command.print(
                shell,
                preview,
                List.of(StyledLine.of(preview.message() + ". This was a dry run: nothing was changed.")));
        return ExitCode.DONE;
    }

    /**
     * A control after which nodes are worked on. If no other process runs the rollout, this command stays and runs it.
     */
    abstract static class ContinuingControl extends RolloutControlCommands {

        @Option(
                names = "--wait",
                negatable = true,
                description =
                        "Follow the rollout's progress afterwards. Default: only when this command runs the rollout itself, in standalone mode.")
        private @Nullable Boolean wait;

        @Option(
                names = "--dry-run",
                description =
                        "Show the nodes that would be left to do, or why this would be refused, and change nothing.")
        private boolean dryRun;

        @Mixin
        private WaitFlags waitFlags = new WaitFlags();

        @Override
        final void check(ConnectionTarget connectionTarget) {
            if (Boolean.FALSE.equals(wait) && connectionTarget.isStandalone()) {
                throw WaitFlags.noWaitNeedsServer();
            }
        }

        @Override
        final ExitCode applyControl(Shell shell, GatewayConnection connection, RolloutDetail before) {
            Rollout rollout = before.rollout();
            if (dryRun) {
                return printPreview(
                        this, shell, connection.gateway().preview(rollout.id(), control(), reason), rollout);
            }
            connection.requireNoOtherWork(rollout.clusterId());
            try (RolloutFollower follower = new RolloutFollower(connection, shell, rollout.clusterId())) {
                // A rollout that an earlier command left queued needs no control, only a process to run it.
                boolean onlyDrive = connection.isEmbedded()
                        && control() instanceof RolloutControl.Resume
                        && rollout.state() == Rollout.State.QUEUED;
                RolloutDetail after =
                        onlyDrive ? before : connection.gateway().control(rollout.id(), control(), reason);
                boolean idle = after.rollout().state() == Rollout.State.PAUSED
                        && after.tokens().isEmpty();
                if (idle || !(connection.isEmbedded() || Boolean.TRUE.equals(wait))) {
                    return report(shell, connection, after);
                }
                Rollout.State goal =
                        control() instanceof RolloutControl.Abort ? Rollout.State.ABORTED : Rollout.State.SUCCEEDED;
                WaitFlags.Outcome outcome = waitFlags.follow(shell, connection, follower, after.rollout(), goal);
                print(
                        shell,
                        outcome.detail(),
                        List.of(RolloutSummary.result(outcome.detail().rollout())));
                return outcome.report(shell);
            }
        }
    }

    @Command(
            name = "pause",
            description = "Pause a rollout, so that no further node starts. Nodes in progress finish.",
            footer = "  slipway rollout pause --cluster edge-1 --reason 'error rate is up'")
    static final class Pause extends RolloutControlCommands {
        @Override
        RolloutControl control() {
            return new RolloutControl.Pause();
        }

        @Override
        ExitCode applyControl(Shell shell, GatewayConnection connection, RolloutDetail before) {
            return report(
                    shell,
                    connection,
                    connection.gateway().control(before.rollout().id(), control(), reason));
        }
    }

    @Command(
            name = "resume",
            description = {
                "Resume a paused or interrupted rollout.",
                "It is refused while a node is failed. Retry or skip that node instead."
            },
            footer = "  slipway rollout resume --kubeconfig edge.yaml")
    static final class Resume extends ContinuingControl {
        @Override
        RolloutControl control() {
            return new RolloutControl.Resume();
        }
    }

    @Command(
            name = "abort",
            description = {
                "End a rollout permanently, and return its nodes in progress to service.",
                "Nodes that are already upgraded are not rolled back."
            },
            footer = "  slipway rollout abort --cluster edge-1 --wait")
    static final class Abort extends ContinuingControl {
        @Override
        RolloutControl control() {
            return new RolloutControl.Abort();
        }
    }

    @Command(
            name = "retry",
            description = "Retry failed nodes, and resume the rollout.",
            footer = "  slipway rollout retry --cluster edge-1 --node worker-3")
    static final class Retry extends ContinuingControl {
        @Option(
                names = "--node",
                paramLabel = "NAME",
                description = "Retry only this failed or skipped node. Default: every failed node.")
        private @Nullable String node;

        @Override
        RolloutControl control() {
            return new RolloutControl.Retry(node);
        }
    }

    @Command(
            name = "skip",
            description = "Leave a node out of a rollout, and resume it if no other node has failed.",
            footer = "  slipway rollout skip --cluster edge-1 --node worker-3 --reason 'bad disk'")
    static final class Skip extends ContinuingControl {
        @Option(names = "--node", required = true, paramLabel = "NAME", description = "Leave out this node.")
        private String node = "";

        @Override
        RolloutControl control() {
            return new RolloutControl.Skip(node);
        }
    }
}
