package dev.slipway.cli.rollout;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Rollout;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The argument that selects a rollout. */
final class RolloutArgument {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9-]{0,62}");

    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            description =
                    "The id of the rollout, as `slipway rollout list` shows it. Default: the cluster's unfinished rollout, or else its latest.")
    private @Nullable String id;

    @Mixin
    private ClusterFlags targetFlags = new ClusterFlags();

    TargetOptions target() {
        if (id != null && !ID.matcher(id).matches()) {
            throw Failure.badInput("'" + MessageText.excerpt(id, 70) + "' is not a rollout's id")
                    .withRemedy("see them with: slipway rollout list");
        }
        return targetFlags.target();
    }

    RolloutDetail find(GatewayConnection connection) {
        if (id == null) {
            return connection.gateway().rollout(defaultRollout(connection).id());
        }
        RolloutDetail detail = connection.gateway().rollout(id);
        if (connection.cluster() != null
                && !connection.requireCluster().id().equals(detail.rollout().clusterId())) {
            throw Failure.badInput(
                    id + " is a rollout of another cluster, " + detail.rollout().clusterName());
        }
        return detail;
    }

    private static Rollout defaultRollout(GatewayConnection connection) {
        Cluster cluster = connection.requireCluster();
        List<Rollout> newestFirst = connection.gateway().rollouts(cluster.id());
        return newestFirst.reversed().stream()
                .filter(rollout -> !rollout.state().isFinished())
                // Only a revert can have started before an earlier rollout has finished.
                .reduce((earlier, later) -> later.startedAt() == null ? earlier : later)
                .or(() -> newestFirst.stream().findFirst())
                .orElseThrow(() -> Failure.badInput(cluster.name() + " has had no rollout"));
    }
}
