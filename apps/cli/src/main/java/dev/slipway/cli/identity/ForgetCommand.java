package dev.slipway.cli.identity;

import dev.slipway.cli.progress.Polling;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.ForgetRequest;
import dev.slipway.contracts.identity.Identity;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "forget",
        description = {
            "Free the name of a node that has left the cluster, so that another machine can join under it.",
            "It deletes the name's password Secret, and a revoked password that Slipway stores for it. It is refused while the name has a Node or is enrolled. The history is kept."
        },
        footer = "  slipway identity forget worker-3 --reason 'machine was retired'")
final class ForgetCommand extends IdentitySubcommand {
    private static final Duration WATCH_TIMEOUT = Duration.ofSeconds(10);

    @Parameters(paramLabel = "NODE", description = "The name that the node had.")
    private String node = "";

    @Option(
            names = "--reason",
            required = true,
            paramLabel = "TEXT",
            description = "Record this reason in the history.")
    private String reason = "";

    @Override
    public ExitCode run(Shell shell) {
        String name = nodeName(node);
        ForgetRequest request = Failure.checked(() -> new ForgetRequest(reason));
        try (Session session = connect(shell)) {
            String cluster = session.cluster().id();
            String forgotten = session.gateway().forget(cluster, name, request).name();
            // The registry learns of the deletion through its watch.
            Identity identity = Polling.poll(
                    () -> session.gateway().identity(cluster, forgotten), seen -> seen.secret() == null, WATCH_TIMEOUT);
            boolean free = identity.secret() == null;
            print(
                    shell,
                    identity,
                    List.of(
                            free
                                    ? StyledLine.of("The name " + forgotten + " is free.", Style.GOOD)
                                    : StyledLine.of(
                                            "The Secret of " + forgotten
                                                    + " was deleted, but Slipway still sees one. A machine may be joining under that name.",
                                            Style.WARNING)));
            return free ? ExitCode.DONE : ExitCode.UNFINISHED;
        }
    }
}
