package dev.slipway.cli.command;

import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Action;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        description = {
            "Upgrade a cluster, node by node.",
            "Shows the plan, asks, and then upgrades the servers one at a time and the workers after them. After Ctrl-C, a crash or a pause, the same command carries on."
        },
        footer = {
            "  slipway upgrade --kubeconfig edge.yaml --to v1.33.7+rke2r3 --dry-run",
            "  slipway upgrade --to v1.33.7+rke2r3 --worker-concurrency 2 --yes"
        })
public final class UpgradeCommand extends ActionCommand {
    @Option(
            names = "--to",
            required = true,
            paramLabel = "VERSION",
            description = "An exact version, such as v1.33.7+rke2r3 or v1.33.7+k3s1.")
    private @Nullable Version version;

    @Option(
            names = "--image",
            paramLabel = "REPOSITORY",
            description =
                    "The upgrade image; the version becomes its tag if it has none. Default: the distribution's stock one.")
    private @Nullable String image;

    @Override
    Action action() {
        return new Action.Upgrade(Objects.requireNonNull(version), image);
    }
}
