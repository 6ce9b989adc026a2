package dev.slipway.cli.command;

import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.connection.Connector;
import dev.slipway.cli.connection.Place;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.progress.Follower;
import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.Farewell;
import dev.slipway.cli.view.Phrases;
import dev.slipway.cli.view.PlanView;
import dev.slipway.cli.view.RolloutView;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.ControlRequest;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.internal.PlannerCommand.Verb;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.token.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flow that every action shares: show the plan, ask, start the rollout, and follow it. */
abstract class ActionCommand extends Subcommand {
    @Option(names = "--dry-run", description = "Show the plan, and write nothing to the cluster.")
    private boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask. Required without a terminal.")
    private boolean yes;

    @Mixin
    private SpecFlags specFlags = new SpecFlags();

    @Mixin
    private Following following = new Following();

    @Option(names = "--no-wait", description = "Return once the installation has accepted the rollout.")
    private boolean noWait;

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private ClusterFlags where = new ClusterFlags();

    /** The result for programs. Without a rollout, nothing was started. */
    record Result(Plan plan, @Nullable Rollout rollout, List<RolloutNode> nodes, List<Token> tokens) {
        static Result of(Plan plan, @Nullable Rollout rollout) {
            return new Result(plan, rollout, List.of(), List.of());
        }
    }

    /** Throws {@link IllegalArgumentException} if the flags do not make one. */
    abstract Action action();

    /** For another command that offers this one, on the cluster that it works on. */
    final ExitCode runFor(Shell shell, ClusterFlags cluster, ReferenceFlag ticket, Selector nodes) {
        where = cluster;
        reference = ticket;
        specFlags.select(nodes);
        return run(shell);
    }

    @Override
    public final ExitCode run(Shell shell) {
        RolloutSpec spec = specFlags.spec(Failure.checked(this::action));
        Connector connector = reference.connector(shell, where.target());
        if (!yes && !dryRun && !shell.canAsk()) {
            throw Failure.badInput("there is no terminal to ask on")
                    .withRemedy("give --yes to go ahead, or --dry-run to see the plan");
        }
        Place place = Place.of(where.target(), Place.Need.CLUSTER, shell);
        if (noWait && place.isOneShot()) {
            throw Following.cannotLeaveAtOnce();
        }
        try (Connection connection = connector.open(place)) {
            if (connection.cluster() == null) {
                throw Failure.badInput("which cluster? An installation needs --cluster NAME")
                        .withRemedy("see them with: " + connection.command("cluster list"));
            }
            return rollOut(shell, connection, connection.theCluster(), spec);
        }
    }

    private ExitCode rollOut(Shell shell, Connection connection, Cluster cluster, RolloutSpec spec) {
        Backlog backlog = Backlog.of(connection.gateway().unfinishedRollouts(cluster.id()), spec);
        if (!dryRun && connection.isOneShot()) {
            backlog.requireNoOther(connection::command);
            connection.requireNoOtherWork(cluster.id());
        }
        if (connection.isHosted()) {
            // The registry has only just started, and what it stored may be out of date.
            connection.gateway().refreshIdentities(cluster.id());
        }
        Plan plan = connection.gateway().plan(cluster.id(), spec);
        prose(shell).print(PlanView.of(cluster.name(), spec, plan));
        prose(shell).print(backlog.notes());

        if (plan.refusal().isPresent()) {
            print(shell, Result.of(plan, null), List.of());
            throw Failure.of(plan.refusal().get());
        }
        if (!plan.hasWork() && backlog.same() == null) {
            return untouched(shell, plan, nothingToDo(cluster, spec, plan));
        }
        if (dryRun) {
            return untouched(shell, plan, "This was a dry run: nothing was changed.");
        }
        if (!yes
                && !shell.confirms(
                        backlog.same() == null ? Phrases.command(spec, cluster.name()) + "?" : "Carry on?")) {
            throw Failure.badInput("not confirmed; nothing was changed");
        }
        return start(shell, connection, cluster, spec, plan);
    }

    private ExitCode start(Shell shell, Connection connection, Cluster cluster, RolloutSpec spec, Plan plan) {
        try (Follower follower = new Follower(connection, shell, cluster.id())) {
            Rollout rollout = connection.gateway().start(cluster.id(), spec).rollout();
            if (rollout == null) {
                return untouched(shell, plan, "Nothing is left to do.");
            }
            if (rollout.state() == Rollout.State.PAUSED) {
                Verb verb = rollout.progress().failed() > 0 ? Verb.RETRY : Verb.RESUME;
                rollout = connection
                        .gateway()
                        .control(rollout.id(), verb, ControlRequest.EMPTY)
                        .rollout();
            }
            shell.err().print(Line.EMPTY);
            if (noWait) {
                print(shell, Result.of(plan, rollout), List.of(RolloutView.headline(rollout)));
                shell.err().print(Line.of("To watch it: " + connection.command("rollout watch " + rollout.id())));
                return ExitCode.DONE;
            }
            Following.Leave leave = following.follow(shell, connection, follower, rollout, Rollout.State.SUCCEEDED);
            RolloutDetail detail = leave.detail();
            print(
                    shell,
                    new Result(plan, detail.rollout(), detail.nodes(), detail.tokens()),
                    List.of(Farewell.result(detail.rollout())));
            return leave.take(shell);
        }
    }

    private ExitCode untouched(Shell shell, Plan plan, String sentence) {
        print(
                shell,
                Result.of(plan, null),
                plan.hasWork() ? List.of(Line.EMPTY, Line.of(sentence)) : List.of(Line.of(sentence)));
        return ExitCode.DONE;
    }

    private static String nothingToDo(Cluster cluster, RolloutSpec spec, Plan plan) {
        return "Nothing to do: " + cluster.name()
                + spec.action()
                        .target()
                        .map(version ->
                                " has " + Words.count(plan.upToDate(), "node") + " on " + version + " or later.")
                        .orElse(" has no node that can be restarted.");
    }
}
