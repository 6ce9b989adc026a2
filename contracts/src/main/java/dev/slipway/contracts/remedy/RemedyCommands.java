package dev.slipway.contracts.remedy;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.token.HoldOrder;
import dev.slipway.contracts.token.Token;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Completes the {@code slipway} commands in a remedy, so that they run as printed. Whoever writes a remedy, in the
 * planner or another service, names only the subcommand, and the record that publishes it supplies the rest.
 *
 * @param cluster the cluster's name; absent if the inventory does not list it
 * @param node the node that the reason is published for. If absent, it is the first Node that the reason blames
 * @param holder present if the reason is published for a hold
 */
public record RemedyCommands(
        @Nullable String cluster,
        boolean standalone,
        @Nullable String rolloutId,
        @Nullable String node,
        @Nullable String holder) {
    public static RemedyCommands of(@Nullable Cluster cluster, boolean standalone) {
        return new RemedyCommands(cluster == null ? null : cluster.name(), standalone, null, null, null);
    }

    /** For a service that does not know the mode. The CLI leaves the cluster out where standalone mode refuses it. */
    public static RemedyCommands inCluster(@Nullable String name) {
        return new RemedyCommands(name, false, null, null, null);
    }

    public RemedyCommands forRollout(String id) {
        return new RemedyCommands(cluster, standalone, id, node, holder);
    }

    public RemedyCommands forNode(String name) {
        return new RemedyCommands(cluster, standalone, rolloutId, name, holder);
    }

    public RemedyCommands forHold(String heldNode, String heldBy) {
        return new RemedyCommands(cluster, standalone, rolloutId, heldNode, heldBy);
    }

    public RemedyCommands forToken(Token token) {
        HoldOrder hold = token.loan();
        if (hold != null) {
            return forHold(token.node(), hold.claim().holder());
        }
        // An inherited token names the rollout of another installation.
        return token.work() == null
                ? forNode(token.node())
                : forRollout(token.holder()).forNode(token.node());
    }

    /** Names the cluster of an action on a node or an identity. */
    public NextAction complete(NextAction action) {
        return clusterFlag().map(action::inCluster).orElse(action);
    }

    /** Empty in standalone mode, where the kubeconfig selects the cluster and {@code --cluster} alone is refused. */
    private Optional<String> clusterFlag() {
        return Optional.ofNullable(cluster).filter(unused -> !standalone);
    }

    /** Completing a reason for a second time changes nothing but the rollout's id. */
    public Reason complete(Reason reason) {
        String remedy = reason.remedy();
        return remedy == null
                ? reason
                : reason.withRemedy(SuggestedCommand.rewriteIn(remedy, command -> complete(command, reason)));
    }

    private SuggestedCommand complete(SuggestedCommand command, Reason reason) {
        SuggestedCommand completed = switch (command.subject()) {
            case "rollout" -> completeRollout(command, reason);
            case "node" -> command.verb().equals("release") ? completeRelease(command) : command;
            default -> command;
        };
        // A cluster's own subcommands take its name as their argument, which standalone mode accepts too.
        return cluster == null || (standalone && !command.subject().equals("cluster"))
                ? completed
                : completed.inCluster(cluster);
    }

    private SuggestedCommand completeRollout(SuggestedCommand command, Reason reason) {
        // A new revision inherits the pause of the one before it, with that one's id.
        SuggestedCommand named =
                rolloutId == null || command.verb().equals("list") ? command : command.withTarget(rolloutId);
        return switch (command.verb()) {
            case "retry", "skip" -> named.withFlag("--node", node != null ? node : first(reason, "Node"));
            case "evict" -> named.withFlag("--pod", first(reason, "Pod")).withReason();
            case "waive" -> named.withReason();
            default -> named;
        };
    }

    private SuggestedCommand completeRelease(SuggestedCommand command) {
        if (node == null || command.hasTarget()) {
            return command;
        }
        return command.has("--override")
                ? command.withTarget(node).withReason()
                : command.withTarget(node).withFlag("--holder", holder);
    }

    private static @Nullable String first(Reason reason, String kind) {
        return reason.objects().stream()
                .filter(object -> object.kind().equals(kind))
                .map(ObjectRef::path)
                .findFirst()
                .orElse(null);
    }
}
