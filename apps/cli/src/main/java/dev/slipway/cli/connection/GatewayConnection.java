package dev.slipway.cli.connection;

import dev.slipway.client.CampaignClient;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.RestoreReview;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import dev.slipway.server.EmbeddedServer;
import dev.slipway.server.datafolder.RunningProcess;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open connection to a gateway, and the process that runs it.
 *
 * @param cluster the name or id of the cluster that the command selects, if any
 * @param flags the flags with which another command reaches the same gateway
 */
public record GatewayConnection(
        GatewayClient gateway, @Nullable String cluster, String flags, Driver driver) implements AutoCloseable {
    /** The process that runs the services. Work on nodes stops when it ends. */
    public sealed interface Driver {
        /** A long-running server, including {@code slipway serve}. */
        record Server() implements Driver {}

        record OtherCommand(long pid) implements Driver {}

        record ThisCommand(EmbeddedServer host) implements Driver {}
    }

    public boolean isEmbedded() {
        return driver instanceof Driver.ThisCommand;
    }

    public boolean isStandalone() {
        return !(driver instanceof Driver.Server);
    }

    /** Returns a complete command line for the user to run next. */
    public String command(String words) {
        return "slipway " + complete(SuggestedCommand.parse(words)).line();
    }

    /** Makes a suggested command reach the same gateway. */
    public SuggestedCommand complete(SuggestedCommand command) {
        // On the current context, --cluster is refused, as it would name a cluster on a server.
        boolean usesCurrentContext = isStandalone() && flags.isEmpty();
        return (usesCurrentContext ? command.without("--cluster") : command).connectedWith(flags);
    }

    /** Returns the cluster that the command names, or else the only one. */
    public Cluster requireCluster() {
        if (cluster != null) {
            return gateway.cluster(cluster);
        }
        List<Cluster> all = gateway.clusters(Selector.EVERYTHING);
        if (all.size() == 1) {
            return all.getFirst();
        }
        throw all.isEmpty()
                ? Failure.badInput("no cluster has been added yet")
                : Failure.badInput("there are " + all.size() + " clusters: "
                                + MessageText.list(
                                        all.stream().map(Cluster::name).toList()))
                        .withRemedy("name one with --cluster");
    }

    /**
     * Refuses a data folder with other unfinished work. Leaving standby affects the whole folder, so that work would
     * start too and be abandoned half-way.
     */
    public void requireNoOtherWork(String clusterId) {
        if (!isEmbedded()) {
            return;
        }
        requireConfirmedRestore();
        if (!new CampaignClient(gateway).unfinished().isEmpty()) {
            throw Failure.badInput("this data folder holds an unfinished campaign")
                    .withRemedy("run `slipway serve` on it, and work through that");
        }
        for (ClusterStatus status : gateway.status(null)) {
            boolean busy = status.tokens().stream().anyMatch(token -> token.step() != TokenStep.HELD)
                    || status.holds().stream().anyMatch(hold -> hold.state() != Hold.State.HELD)
                    || status.rollouts().stream().anyMatch(rollout -> rollout.state() != Rollout.State.PAUSED);
            if (busy && !status.cluster().id().equals(clusterId)) {
                throw Failure.badInput("this data folder holds unfinished work on another cluster, "
                                + status.cluster().name())
                        .withRemedy("finish that first, or give each cluster a --data-dir of its own");
            }
        }
    }

    /** Takes the embedded services off standby. Those of another process are working already. */
    public void startWork(String clusterId) {
        requireConfirmedRestore();
        if (driver instanceof Driver.ThisCommand own) {
            own.host()
                    .startWork(new RunningProcess.StandaloneCluster(
                            clusterId, gateway.cluster(clusterId).server()));
        }
    }

    /** Refuses an unconfirmed restore, because the command would otherwise follow work that never starts. */
    private void requireConfirmedRestore() {
        if (driver instanceof Driver.ThisCommand own && own.host().isRestoreUnconfirmed()) {
            throw Failure.of(RestoreReview.UNCONFIRMED);
        }
    }

    public void stopWork() {
        if (driver instanceof Driver.ThisCommand own) {
            own.host().stopWork();
        }
    }

    @Override
    public void close() {
        if (driver instanceof Driver.ThisCommand own) {
            own.host().close();
        }
    }
}
