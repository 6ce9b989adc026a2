package dev.slipway.protocol.command;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.protocol.Ciphertext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command for the inventory. */
public sealed interface InventoryCommand extends Command {

    /**
     * Connects to the cluster to find its id. The partition is unknown until then, so this command is keyed by name. It
     * is either refused or forwarded as a {@link RegisterCluster} with the same header.
     *
     * @param kubeconfig a single context, encrypted for {@link Ciphertext#UPLOAD}
     * @param nameHeldBy the id of the cluster that has this name now. Any other cluster is refused the name
     */
    @MessageType(value = "internal.cluster.add.v1", on = Topic.INVENTORY_COMMANDS)
    record AddCluster(
            Header header,
            String name,
            Ciphertext kubeconfig,
            Map<String, String> labels,
            @Nullable PolicyPatch policy,
            @Nullable String nameHeldBy)
            implements InventoryCommand {

        @Override
        public String partitionKey() {
            return "name:" + name;
        }
    }

    /**
     * Lists the cluster's Nodes and publishes them with the answer. A cluster that is already known under this name
     * gets the new credentials, the additional labels and the policy patch. One that is known under another name is
     * refused.
     *
     * @param kubeconfig encrypted for the cluster's id
     */
    @MessageType(value = "internal.cluster.register.v1", on = Topic.INVENTORY_COMMANDS)
    record RegisterCluster(
            Header header,
            String clusterId,
            String name,
            Ciphertext kubeconfig,
            Map<String, String> labels,
            @Nullable PolicyPatch policy)
            implements InventoryCommand {

        @Override
        public String partitionKey() {
            return clusterId;
        }
    }

    /**
     * Checks a registration's name with each cluster that recently asked for the same name, because the gateway may not
     * have seen those yet. The command queues behind each cluster's own registration, and the first cluster that has
     * the name refuses it.
     *
     * @param rivals the ids of those clusters, oldest first
     */
    @MessageType(value = "internal.cluster.confirm-name.v1", on = Topic.INVENTORY_COMMANDS)
    record ConfirmName(List<String> rivals, RegisterCluster registration) implements InventoryCommand {
        public ConfirmName {
            if (rivals.isEmpty()) {
                throw new IllegalArgumentException("a name is confirmed with one rival at least");
            }
            rivals = List.copyOf(rivals);
        }

        @Override
        public Header header() {
            return registration.header();
        }

        @Override
        public String partitionKey() {
            return rivals.getFirst();
        }
    }

    /** Changes a cluster's name, labels or policy. Whatever is left out stays as it is. */
    @MessageType(value = "internal.cluster.update.v1", on = Topic.INVENTORY_COMMANDS)
    record UpdateCluster(
            Header header,
            String clusterId,
            @Nullable String name,
            Map<String, String> setLabels,
            List<String> removeLabels,
            @Nullable PolicyPatch policy)
            implements InventoryCommand {

        @Override
        public String partitionKey() {
            return clusterId;
        }
    }

    /**
     * Deletes the stored credentials and nodes. The cluster itself is not touched, and its rollouts are still there if
     * it is added again.
     */
    @MessageType(value = "internal.cluster.remove.v1", on = Topic.INVENTORY_COMMANDS)
    record RemoveCluster(Header header, String clusterId) implements InventoryCommand {

        @Override
        public String partitionKey() {
            return clusterId;
        }
    }
}
