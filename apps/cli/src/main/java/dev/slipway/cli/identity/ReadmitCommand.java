package dev.slipway.cli.identity;

import dev.slipway.cli.flags.ImageFlag;
import dev.slipway.cli.progress.Polling;
import dev.slipway.cli.rollout.RestartCommands;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.ServerTopology;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Readmission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "readmit",
        description = {
            "Let a node rejoin whose password is rejected, or would be at its next restart.",
            "A running node gets a Secret for the password that it has. If the node is down its Secret is deleted, and its next attempt to join creates a new one. No Node is deleted."
        },
        footer = "  slipway identity readmit worker-3 --reason 'reinstalled, CHG-1042'")
final class ReadmitCommand extends IdentitySubcommand {
    /**
     * This is longer than the registry's own timeout for a readmission's Jobs, so that the user sees the registry's
     * explanation of a delay.
     */
    private static final Duration JOBS_TIMEOUT = Duration.ofMinutes(7);

    @Parameters(
            paramLabel = "NODE",
            description = "The name of the node, in any letter case, with or without its node id.")
    private String node = "";

    @Option(
            names = "--reason",
            required = true,
            paramLabel = "TEXT",
            description = "Record this reason in the history.")
    private String reason = "";

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Wait this long for a node that is down to rejoin. Default: 2m.")
    private Duration timeout = ReadmitRequest.DEFAULT_REJOIN_TIMEOUT;

    @Mixin
    private ImageFlag image = new ImageFlag();

    @Override
    public ExitCode run(Shell shell) {
        String asked = nodeName(node);
        ReadmitRequest request = Failure.checked(() -> new ReadmitRequest(reason, timeout, image.image()));
        List<Selector> servers;
        try (Session session = connect(shell)) {
            String cluster = session.cluster().id();
            Identity identity = session.gateway().readmit(cluster, asked, request);
            String name = identity.name();
            Instant deadline = Instant.now().plus(timeout).plus(JOBS_TIMEOUT);
            while (!readmissionOf(identity).isFinished() && Instant.now().isBefore(deadline)) {
                Readmission stage = readmissionOf(identity);
                identity = shell.during(
                        stage.message(),
                        () -> Polling.poll(
                                () -> session.gateway().identity(cluster, name),
                                seen -> !stage.equals(seen.readmission()),
                                Duration.between(Instant.now(), deadline)));
            }
            Readmission result = readmissionOf(identity);
            if (result.stage() == Readmission.Stage.DONE) {
                print(shell, identity, List.of(StyledLine.of(CliText.sentence(result.message()), Style.GOOD)));
                return ExitCode.DONE;
            }
            Reason failure = Objects.requireNonNullElseGet(
                    result.failure(),
                    () -> Reason.of(ReasonCode.COMMAND_EXPIRED, "the registry has not finished")
                            .withRemedy("check that it runs"));
            print(shell, identity, List.of());
            shell.err().print(CliText.explained(StyledLine.of("Not readmitted:", Style.BAD), failure));
            if (failure.code() != ReasonCode.STALE_SERVER_CACHE
                    || output() != Output.TABLE
                    || !shell.confirms("See the plan for restarting the servers?")) {
                return ExitCode.UNFINISHED;
            }
            servers = ServerTopology.selectors(session.gateway().nodes(cluster));
        }
        return restart(shell, servers);
    }

    private ExitCode restart(Shell shell, List<Selector> servers) {
        for (Selector some : servers) {
            ExitCode restarted = new RestartCommands.RestartService().runFor(shell, targetFlags, reference, some);
            if (restarted != ExitCode.DONE) {
                return restarted;
            }
        }
        shell.err()
                .print(StyledLine.of(
                        "The node tries again by itself. Run this command once more to confirm that it is back."));
        return ExitCode.UNFINISHED;
    }

    private static Readmission readmissionOf(Identity identity) {
        return Objects.requireNonNull(identity.readmission());
    }
}
