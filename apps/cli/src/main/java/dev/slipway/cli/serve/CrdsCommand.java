package dev.slipway.cli.serve;

import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.server.resources.Manifests;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "crds",
        description =
                "Print the CustomResourceDefinitions of Rollout, Campaign and UpgradePolicy, for `kubectl apply -f -`.",
        footer = {"  slipway crds", "  slipway crds --argocd"})
public final class CrdsCommand extends Subcommand {
    @Option(
            names = "--argocd",
            description =
                    "Print Argo CD's health script for these kinds instead, as a merge patch for the ConfigMap argocd-cm.")
    private boolean argoCd;

    @Override
    public ExitCode run(Shell shell) {
        if (output() == Output.JSON) {
            throw Failure.badInput("crds writes only YAML");
        }
        shell.out().write(argoCd ? Manifests.argoCdPatch() : Manifests.definitions());
        return ExitCode.DONE;
    }
}
