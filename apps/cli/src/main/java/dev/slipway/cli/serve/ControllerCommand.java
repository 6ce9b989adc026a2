package dev.slipway.cli.serve;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.server.controller.ControllerLog;
import dev.slipway.server.controller.ControllerSettings;
import dev.slipway.server.controller.GitOpsController;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "controller",
        description = {
            "Watch the custom resources and cluster Secrets in this pod's cluster, for a Slipway server that runs as separate services.",
            "It is a client of the API, and needs an admin's token in $SLIPWAY_API_TOKEN. Run one. `slipway serve --in-cluster` takes the same flags."
        },
        footer = "  slipway controller --url http://slipway:8080 --discover argocd")
public final class ControllerCommand extends Subcommand {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The address of the Slipway server. Default: $SLIPWAY_URL.")
    private @Nullable URI url;

    @Mixin
    private ControllerFlags flags = new ControllerFlags();

    @Override
    public ExitCode run(Shell shell) {
        if (!flags.watchesAnything()) {
            throw Failure.badInput("the controller has nothing to watch")
                    .withRemedy("give --resource-namespace, --admin-namespace or --discover");
        }
        URI server = Optional.ofNullable(url)
                .or(() -> shell.variable(ConnectionTarget.URL_VARIABLE)
                        .map(text -> Failure.checked(() -> TargetOptions.parseUrl(text))))
                .orElseThrow(() -> Failure.badInput("the controller needs a Slipway server")
                        .withRemedy("give --url or set " + ConnectionTarget.URL_VARIABLE));
        String token = shell.variable(ConnectionTarget.TOKEN_VARIABLE)
                .orElseThrow(() ->
                        Failure.badInput(ConnectionTarget.TOKEN_VARIABLE + " is not set, and the controller needs it"));
        ControllerSettings settings = flags.settings(shell, null);
        ControllerLog.keepToWarnings();
        GitOpsController controller = flags.start(settings, server, token, shell);
        try (controller) {
            shell.interruption().defer();
            shell.interruption().awaitRequest();
        }
        return ExitCode.DONE;
    }
}
