package dev.slipway.contracts.command;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.PolicyPatch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes the inventory. */
public sealed interface ClusterCommand extends PublicCommand {

    /** Adds a cluster, or replaces the credentials of the cluster that already has this name. */
    @MessageType(value = "cluster.add.v1", on = Topic.COMMANDS)
    record Add(
            String name,
            String kubeconfig,
            Map<String, String> labels,
            @Nullable PolicyPatch policy,
            @Nullable String externalRef)
            implements ClusterCommand {
        /** Leaves out the kubeconfig. */
        @Override
        public String toString() {
            return "Add[" + name + "]";
        }
    }

    @MessageType(value = "cluster.update.v1", on = Topic.COMMANDS)
    record Update(
            String cluster,
            @Nullable String name,
            Map<String, String> setLabels,
            List<String> removeLabels,
            @Nullable PolicyPatch policy,
            @Nullable String externalRef)
            implements ClusterCommand, PublicCommand.ForCluster {}

    @MessageType(value = "cluster.remove.v1", on = Topic.COMMANDS)
    record Remove(String cluster, boolean force, @Nullable String externalRef)
            implements ClusterCommand, PublicCommand.ForCluster {}
}
