package dev.slipway.cli.rollout;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.HelpSection;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.SpecFlags;
import dev.slipway.cli.flags.StartFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.WaitFlags;
import dev.slipway.cli.progress.RolloutFollower;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.RolloutSummary;
import dev.slipway.cli.view.RolloutView;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Token;
import dev.slipway.formats.ChannelFile;
import dev.slipway.formats.TranslatedInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The base class of the commands that start rollouts. It shows the plans, asks for confirmation, and then starts and
 * follows one rollout after another.
 */
public abstract class ActionCommand extends Subcommand {
    @Mixin
    public StartFlags start = new StartFlags();

    @HelpSection(HelpSection.Subject.DRAIN)
    @Option(names = "--show-pods", description = "List every pod that the drains would evict in the plan.")
    private boolean showPods;

    @Mixin
    public SpecFlags specFlags = new SpecFlags();

    @Mixin
    public WaitFlags waitFlags = new WaitFlags();

    @Mixin
    public ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    public ClusterFlags targetFlags = new ClusterFlags();

    /** The JSON or YAML result. The rollout is null if nothing was started. */
    public record Result(Plan plan, @Nullable Rollout rollout, List<RolloutNode> nodes, List<Token> tokens) {
        static Result of(Plan plan, @Nullable Rollout rollout) {
            return new Result(plan, rollout, List.of(), List.of());
        }
    }

    /** Returns the single document that is printed as JSON or YAML. */
    protected Object documentOf(List<Result> results) {
        return results.getFirst();
    }

    /**
     * Runs the one action that the flags describe. The supplier throws {@link IllegalArgumentException} if they are
     * invalid.
     */
    public final ExitCode run(Shell shell, Supplier<RolloutSpec> spec) {
        return run(
                shell,
                List.of(new TranslatedInput.TranslatedRollout(
                        null, new RolloutRequest(specFlags.appliedTo(Failure.checked(spec))), List.of())));
    }

    /** Runs this command on behalf of another one, on that command's cluster. */
    public final ExitCode runFor(Shell shell, ClusterFlags cluster, ReferenceFlag externalRef, Selector nodes) {
        targetFlags = cluster;
        reference = externalRef;
        specFlags.select(nodes);
        return run(shell);
    }

    /** Runs rollouts to which the flags have already been applied. */
    public final ExitCode run(Shell shell, List<TranslatedInput.TranslatedRollout> rollouts) {
        ChannelFile channels = channels();
        GatewayConnector connector = reference.because(specFlags.reason()).connector(shell, targetFlags.target());
        start.requireTerminalOrYes(shell);
        ConnectionTarget connectionTarget =
                ConnectionTarget.of(targetFlags.target(), ConnectionTarget.Need.CLUSTER, shell);
        if (start.noWait && connectionTarget.isStandalone()) {
            throw WaitFlags.noWaitNeedsServer();
        }
        try (GatewayConnection connection = connector.open(connectionTarget)) {
            return rollOut(shell, connection, PreviewedRollout.preview(connection, rollouts, channels));
        }
    }

    /** Returns the file that {@code --channels-file} names, for the commands that have that flag. */
    @Nullable
    protected ChannelFile channels() {
        return null;
    }

    private ExitCode rollOut(Shell shell, GatewayConnection connection, List<PreviewedRollout> previews) {
        if (!start.dryRun && connection.isStandalone()) {
            PreviewedRollout.requireNoOtherWork(connection, previews);
        }
        List<Result> results = new ArrayList<>(previews.stream()
                .map(previewed -> Result.of(previewed.plan(), null))
                .toList());
        previews.forEach(previewed ->
                textConsole(shell).print(previewed.lines(previewed.equals(previews.getFirst()), podList())));
        Optional<Reason> refusal = previews.stream()
                .flatMap(previewed -> previewed.plan().refusal().stream())
                .findFirst();
        if (refusal.isPresent()) {
            if (agreesToDeleteEmptyDirData(shell, previews)) {
                shell.err()
                        .print(List.of(
                                StyledLine.of(
                                        "Continuing as if --delete-emptydir-data had been given. Add that flag if you run this command again."),
                                StyledLine.EMPTY));
                return rollOut(
                        shell,
                        connection,
                        previews.stream()
                                .map(previewed -> previewed.isRefusedOnlyForEmptyDirData()
                                        ? previewed.deletingEmptyDirData(connection.gateway())
                                        : previewed)
                                .toList());
            }
            print(shell, documentOf(results), List.of());
            throw refused(shell, refusal.get(), previews);
        }
        List<PreviewedRollout> wanted =
                previews.stream().filter(PreviewedRollout::hasWork).toList();
        if (wanted.isEmpty() || start.dryRun) {
            print(
                    shell,
                    documentOf(results),
                    wanted.isEmpty()
                            ? previews.stream()
                                    .map(previewed -> StyledLine.of(previewed.nothingToDo()))
                                    .toList()
                            : List.of(StyledLine.EMPTY, StyledLine.of("This was a dry run: nothing was changed.")));
            return ExitCode.DONE;
        }
        start.confirm(
                shell,
                wanted.size() == 1
                        ? wanted.getFirst().question()
                        : "Run these " + wanted.size() + " rollouts, one after another?");
        List<StyledLine> lines = new ArrayList<>();
        for (PreviewedRollout previewed : wanted) {
            RolloutRun run = start(shell, connection, previewed, previewed.equals(wanted.getLast()));
            results.set(previews.indexOf(previewed), run.result);
            lines.add(run.line);
            if (run.outcome != null && run.outcome.exitCode() != ExitCode.DONE) {
                print(shell, documentOf(results), lines);
                return run.outcome.report(shell);
            }
        }
        print(shell, documentOf(results), lines);
        return ExitCode.DONE;
    }

    /** On a terminal, the blockers are right above the error. Elsewhere the error may be all that someone reads. */
    private Failure refused(Shell shell, Reason first, List<PreviewedRollout> previews) {
        if (output() != Output.TABLE
                || previews.stream()
                        .anyMatch(previewed -> previewed.plan().nodes().isEmpty())
                || !shell.out().capabilities().live()
                || !shell.err().capabilities().live()) {
            return Failure.of(first);
        }
        long blockers = previews.stream()
                .flatMap(previewed -> previewed.plan().findings().stream())
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER)
                .count();
        return Failure.of(Reason.of(
                first.code(), "the plan has " + MessageText.count(blockers, "blocker") + "; nothing was changed"));
    }

    private PodListView podList() {
        if (showPods) {
            return PodListView.FULL;
        }
        return start.dryRun ? PodListView.FOLDED : PodListView.HIDDEN;
    }

    /** Asks whether emptyDir data may be deleted. {@code --yes} does not answer this question. */
    private boolean agreesToDeleteEmptyDirData(Shell shell, List<PreviewedRollout> previews) {
        return start.isInteractive()
                && previews.stream()
                        .filter(previewed -> previewed.plan().refusal().isPresent())
                        .allMatch(PreviewedRollout::isRefusedOnlyForEmptyDirData)
                && shell.confirms("Let the drains delete emptyDir data, of these pods and of any others like them?");
    }

    private record RolloutRun(Result result, StyledLine line, WaitFlags.@Nullable Outcome outcome) {}

    private RolloutRun start(Shell shell, GatewayConnection connection, PreviewedRollout previewed, boolean last) {
        try (RolloutFollower follower =
                new RolloutFollower(connection, shell, previewed.cluster().id())) {
            Rollout rollout = previewed.start(connection.gateway());
            // Even with nothing left to do, standalone mode has to return the nodes of a superseded rollout to service.
            Rollout followed = rollout == null && connection.isEmbedded()
                    ? previewed.unfinished().superseded().stream().findFirst().orElse(null)
                    : rollout;
            if (followed == null) {
                return new RolloutRun(Result.of(previewed.plan(), null), StyledLine.of("Nothing is left to do."), null);
            }
            shell.err().print(StyledLine.EMPTY);
            if (start.noWait && followed.state() != Rollout.State.PAUSED) {
                shell.err()
                        .print(StyledLine.of("To watch it: " + connection.command("rollout watch " + followed.id())));
                return new RolloutRun(Result.of(previewed.plan(), followed), RolloutView.headline(followed), null);
            }
            WaitFlags.Outcome outcome = waitFlags.follow(
                    shell,
                    connection,
                    follower,
                    followed,
                    rollout == null ? Rollout.State.ABORTED : Rollout.State.SUCCEEDED,
                    last);
            RolloutDetail detail = outcome.detail();
            return new RolloutRun(
                    new Result(previewed.plan(), detail.rollout(), detail.nodes(), detail.tokens()),
                    RolloutSummary.result(detail.rollout()),
                    outcome);
        }
    }
}
