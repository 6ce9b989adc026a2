package dev.slipway.inventory.cluster;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.command.InventoryCommand.AddCluster;
import dev.slipway.protocol.command.InventoryCommand.ConfirmName;
import dev.slipway.protocol.command.InventoryCommand.RegisterCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ensures that a name belongs to one cluster, and that a cluster has one name.
 *
 * <p>The gateway says which cluster has a name, but its read model lags. So all additions under one name pass through
 * one instance of this class. It remembers the clusters that were recently offered the name, and has each of them asked
 * before another gets it.
 */
public final class ClusterNaming {
    /** How long after its request has expired an offer may still be missing from a gateway's read model. */
    private static final Duration VIEW_LAG = Duration.ofMinutes(1);

    /** When each cluster's offer expires, oldest first. */
    private final Map<String, Instant> offers = new LinkedHashMap<>();

    /**
     * Forwards an addition towards the reconciler of the cluster that answered, unless another cluster has the name.
     */
    public Message forward(AddCluster add, String clusterId, Ciphertext kubeconfig, Instant now) {
        if (add.nameHeldBy() != null && !add.nameHeldBy().equals(clusterId)) {
            return InventoryAnswers.refuse(add, null, taken(add.name(), add.nameHeldBy()), now);
        }
        offers.put(clusterId, add.header().expiresAt().plus(VIEW_LAG));
        return routeVia(
                offers.keySet().stream().filter(id -> !id.equals(clusterId)).toList(),
                new RegisterCluster(add.header(), clusterId, add.name(), kubeconfig, add.labels(), add.policy()));
    }

    /** Returns when the next remaining offer expires. */
    public Optional<Instant> forgetOldOffers(Instant now) {
        offers.values().removeIf(until -> !until.isAfter(now));
        return offers.values().stream().min(Comparator.naturalOrder());
    }

    /**
     * Asks the first competing cluster. Returns a refusal if it has the name, and otherwise the command for the next
     * cluster.
     */
    public static Message confirm(@Nullable ClusterSnapshot competitor, ConfirmName command, Instant now) {
        String name = command.registration().name();
        if (competitor != null && competitor.cluster().name().equals(name)) {
            return InventoryAnswers.refuse(
                    command, null, taken(name, competitor.cluster().id()), now);
        }
        return routeVia(command.rivals().subList(1, command.rivals().size()), command.registration());
    }

    static Reason alreadyAdded(Cluster cluster) {
        return Reason.of(ReasonCode.ALREADY_ADDED, "this cluster is already in the inventory as " + cluster.name())
                .about(ObjectRef.cluster(cluster.name()))
                .withRemedy("add it under that name to replace its credentials, or rename it");
    }

    private static InventoryCommand routeVia(List<String> rivals, RegisterCluster registration) {
        return rivals.isEmpty() ? registration : new ConfirmName(rivals, registration);
    }

    private static Reason taken(String name, String holder) {
        return Reason.of(
                        ReasonCode.NAME_TAKEN,
                        "the name " + name + " belongs to another cluster, whose id is " + holder)
                .withRemedy("choose another name, or remove that cluster first");
    }
}
