package dev.slipway.inventory.fleet;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.internal.InventoryCommand.AddCluster;
import dev.slipway.contracts.internal.InventoryCommand.RegisterCluster;
import dev.slipway.contracts.internal.Sealed;
import java.time.Instant;

/** A name belongs to one cluster, and a cluster has one name. */
public final class Naming {
    private Naming() {}

    /** Passes an addition on to the owner of the cluster that answered, unless another cluster has the name. */
    public static Message address(AddCluster add, String clusterId, Sealed kubeconfig, Instant now) {
        if (add.nameHeldBy() != null && !add.nameHeldBy().equals(clusterId)) {
            Reason taken = Reason.of(
                            ReasonCode.NAME_TAKEN,
                            "The name " + add.name() + " belongs to another cluster, whose id is " + add.nameHeldBy())
                    .withRemedy("Choose another name, or remove that cluster first");
            return Answers.refuse(add, null, taken, now);
        }
        return new RegisterCluster(add.header(), clusterId, add.name(), kubeconfig, add.labels(), add.policy());
    }

    static Reason alreadyAdded(Cluster cluster) {
        return Reason.of(ReasonCode.ALREADY_ADDED, "This cluster is already in the inventory as " + cluster.name())
                .withRemedy("Add it under that name to replace its credentials, or rename it");
    }
}
