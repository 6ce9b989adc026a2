package dev.slipway.cli;

import dev.slipway.cli.admin.ApiTokenCommands;
import dev.slipway.cli.admin.BackupCommand;
import dev.slipway.cli.admin.CompletionCommand;
import dev.slipway.cli.admin.ConfirmRestoreCommand;
import dev.slipway.cli.admin.HealthCommand;
import dev.slipway.cli.admin.KafkaCommands;
import dev.slipway.cli.admin.KeyCommands;
import dev.slipway.cli.admin.RestoreCommand;
import dev.slipway.cli.admin.WhoAmICommand;
import dev.slipway.cli.apply.ApplyCommand;
import dev.slipway.cli.apply.ValidateCommand;
import dev.slipway.cli.campaign.CampaignCommands;
import dev.slipway.cli.cluster.ClusterCommands;
import dev.slipway.cli.demo.DemoCommand;
import dev.slipway.cli.demo.SimulateCommand;
import dev.slipway.cli.flags.FlagConverters;
import dev.slipway.cli.flags.RepeatedFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.history.AuditCommand;
import dev.slipway.cli.history.HistoryCommand;
import dev.slipway.cli.identity.IdentityCommands;
import dev.slipway.cli.node.NodeCommands;
import dev.slipway.cli.report.ReadinessCommand;
import dev.slipway.cli.report.ReportCommands;
import dev.slipway.cli.rollout.RestartCommands;
import dev.slipway.cli.rollout.RolloutCommands;
import dev.slipway.cli.rollout.UpgradeCommand;
import dev.slipway.cli.rules.FleetCommands;
import dev.slipway.cli.rules.FreezeCommands;
import dev.slipway.cli.rules.PolicyCommands;
import dev.slipway.cli.rules.VersionCommands;
import dev.slipway.cli.serve.ControllerCommand;
import dev.slipway.cli.serve.CrdsCommand;
import dev.slipway.cli.serve.ServeCommand;
import dev.slipway.cli.serve.ServiceCommand;
import dev.slipway.cli.status.StatusCommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.server.ServiceLog;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The CLI's entry point. It parses the arguments, runs one subcommand, and turns the outcome into a message and an exit
 * code.
 */
@Command(
        name = "slipway",
        description = {
            "Upgrades RKE2 and K3s clusters node by node, within each cluster's node budget.",
            "With --url or $SLIPWAY_URL a command works through a Slipway server (server mode). Otherwise it starts the services itself, works on the kubeconfig's cluster, and exits (standalone mode)."
        },
        footer = {"  slipway demo", "  slipway upgrade --kubeconfig edge.yaml --to v1.33.7+rke2r3"},
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done, or nothing to do",
            "1:Started and did not finish: failed, paused or timed out",
            "2:Bad arguments or input; nothing changed",
            "3:Refused by a safety check; no node was touched",
            "4:The cluster or the Slipway server cannot be reached, or refused the credentials"
        })
public final class Slipway {
    private static final List<HelpText.CommandGroup> SUBCOMMANDS = List.of(
            new HelpText.CommandGroup(
                    "Upgrade and restart",
                    List.of(
                            DemoCommand.class,
                            UpgradeCommand.class,
                            ApplyCommand.class,
                            ValidateCommand.class,
                            RestartCommands.RestartService.class,
                            RestartCommands.RotateCertificates.class)),
            new HelpText.CommandGroup(
                    "Follow and control", List.of(StatusCommand.class, RolloutCommands.class, CampaignCommands.class)),
            new HelpText.CommandGroup(
                    "Run a fleet",
                    List.of(
                            FreezeCommands.class,
                            VersionCommands.class,
                            PolicyCommands.class,
                            FleetCommands.class,
                            ReadinessCommand.class,
                            ReportCommands.class)),
            new HelpText.CommandGroup(
                    "Nodes and clusters", List.of(NodeCommands.class, ClusterCommands.class, IdentityCommands.class)),
            new HelpText.CommandGroup(
                    "History and access",
                    List.of(HistoryCommand.class, AuditCommand.class, ApiTokenCommands.class, WhoAmICommand.class)),
            new HelpText.CommandGroup(
                    "Run and maintain Slipway",
                    List.of(
                            ServeCommand.class,
                            ServiceCommand.class,
                            ControllerCommand.class,
                            CrdsCommand.class,
                            SimulateCommand.class,
                            HealthCommand.class,
                            KafkaCommands.class,
                            KeyCommands.class,
                            BackupCommand.class,
                            RestoreCommand.class,
                            ConfirmRestoreCommand.class,
                            CompletionCommand.class)));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show Slipway's release and commit.")
    boolean version;

    private Slipway() {}

    public static void main(String[] arguments) {
        Shell shell = Shell.ofThisProcess();
        Runtime.getRuntime().addShutdownHook(new Thread(shell.interruption()::onShutdown, "interruption"));
        ExitCode exitCode = ExitCode.UNFINISHED;
        try {
            exitCode = run(shell, arguments);
        } finally {
            shell.interruption().commandEnded(exitCode);
        }
        // The broker and the HTTP clients leave threads that would keep the JVM alive.
        System.exit(exitCode.number());
    }

    /** Runs a command line without touching the process's streams or exiting the JVM. */
    public static ExitCode run(Shell shell, String... arguments) {
        FailureReporter failures = FailureReporter.of(shell.err(), List.of(arguments));
        try {
            ParseResult parsed = commands(List.of(arguments)::contains).parseArgs(arguments);
            return dispatch(shell, RepeatedFlags.check(parsed));
        } catch (ParameterException e) {
            return failures.report(usageError(e));
        } catch (Failure failure) {
            return failures.report(failure);
        } catch (RuntimeException e) {
            ServiceLog.logStackTrace(e);
            return failures.report(new Failure(
                    ExitCode.UNFINISHED,
                    "an internal error in Slipway: " + e,
                    "if the services had started, their log in the data folder has the details"));
        }
    }

    /**
     * Builds picocli's model. Reading every subcommand's flags would take a third of a second, so a subcommand that is
     * not wanted gets only its name and description.
     */
    public static CommandLine commands(Predicate<String> wanted) {
        CommandLine commands = new CommandLine(new Slipway());
        for (Class<?> subcommand :
                SUBCOMMANDS.stream().flatMap(group -> group.commands().stream()).toList()) {
            Command declared = subcommand.getAnnotation(Command.class);
            CommandSpec outline = CommandSpec.create();
            outline.usageMessage().description(declared.description());
            commands.addSubcommand(declared.name(), wanted.test(declared.name()) ? subcommand : outline);
        }
        // Picocli may allow overwritten options because RepeatedFlags refuses them with a clearer message, and also
        // checks a map's keys.
        commands.setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
        FlagConverters.register(commands);
        return commands;
    }

    private static ExitCode dispatch(Shell shell, ParseResult parsed) {
        CommandLine named = parsed.asCommandLineList().getLast();
        if (parsed.isVersionHelpRequested()) {
            shell.out().print(StyledLine.of(Release.current().toString()));
            return ExitCode.DONE;
        }
        if (parsed.asCommandLineList().stream().anyMatch(CommandLine::isUsageHelpRequested)) {
            shell.out().write(HelpText.of(named, SUBCOMMANDS, shell.out()));
            return ExitCode.DONE;
        }
        Object command = named.getCommand();
        if (command instanceof CompletionCommand completion) {
            return completion.print(commands(subcommand -> true), shell);
        }
        if (command instanceof Subcommand subcommand) {
            subcommand.checkOutput();
            return subcommand.run(shell);
        }
        shell.err().write(HelpText.of(named, SUBCOMMANDS, shell.err()));
        return ExitCode.BAD_INPUT;
    }

    private static Failure usageError(ParameterException e) {
        String advice = "see " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help";
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            boolean expectsSubcommand = !e.getCommandLine().getSubcommands().isEmpty();
            String word = unmatched.getUnmatched().getFirst();
            String complaint = word.startsWith("-")
                    ? "unknown option"
                    : expectsSubcommand ? "unknown command" : "unexpected argument";
            String guess = unmatched.getSuggestions().stream()
                    .findFirst()
                    .map(near -> "did you mean " + near + "? Or ")
                    .orElse("");
            // What follows an equals sign may be a secret.
            return Failure.badInput(complaint + " '" + MessageText.excerpt(word.split("=", 2)[0], 80) + "'")
                    .withRemedy((expectsSubcommand && word.startsWith("-") ? "options go after the command; " : guess)
                            + advice);
        }
        return Failure.badInput(String.valueOf(e.getMessage())).withRemedy(advice);
    }
}
