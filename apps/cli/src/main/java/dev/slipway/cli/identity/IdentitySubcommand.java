package dev.slipway.cli.identity;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.IgnoredYesFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.identity.NodeName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/**
 * The base class of the {@code identity} subcommands. It connects to one cluster and makes sure that the registry has
 * read its identities.
 */
abstract class IdentitySubcommand extends Subcommand {
    @Mixin
    IgnoredYesFlag ignoredYes = new IgnoredYesFlag();

    @Mixin
    ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    ClusterFlags targetFlags = new ClusterFlags();

    record Session(GatewayConnection connection, Cluster cluster) implements AutoCloseable {
        GatewayClient gateway() {
            return connection.gateway();
        }

        @Override
        public void close() {
            connection.close();
        }
    }

    /** Returns the reason for a change whose request has no reason of its own. */
    @Nullable
    String reason() {
        return null;
    }

    final Session connect(Shell shell) {
        return connect(shell, place(shell));
    }

    final ConnectionTarget place(Shell shell) {
        return ConnectionTarget.of(targetFlags.target(), ConnectionTarget.Need.CLUSTER, shell);
    }

    /** Any services that this starts stay on standby, so no rollout in the data folder is resumed. */
    final Session connect(Shell shell, ConnectionTarget connectionTarget) {
        GatewayConnection connection = reference
                .because(reason())
                .connector(shell, targetFlags.target())
                .open(connectionTarget);
        try {
            Cluster cluster = connection.requireCluster();
            refreshIfNeeded(connection, cluster);
            return new Session(connection, cluster);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** Has the registry read the cluster, unless a registry that keeps running has done so already. */
    static void refreshIfNeeded(GatewayConnection connection, Cluster cluster) {
        if (connection.isEmbedded()
                || connection.gateway().identities(cluster.id()).roster() == null) {
            connection.gateway().refreshIdentities(cluster.id());
        }
    }

    /** Validates the name, so that a bad one is refused before anything starts. */
    static String nodeName(String text) {
        return Failure.checked(() -> NodeName.of(text));
    }
}
