package dev.slipway.contracts.api;

import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Policy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes what is given and keeps the rest.
 *
 * @param policy replaces the whole policy, so an empty one lifts every limit
 */
public record UpdateClusterRequest(
        @Nullable String name,
        Map<String, String> setLabels,
        List<String> removeLabels,
        @Nullable Policy policy) {

    public UpdateClusterRequest {
        if (name != null) {
            Cluster.checkName(name);
        }
        setLabels = Labels.check(setLabels);
        removeLabels = Labels.checkKeys(removeLabels);
        for (String key : removeLabels) {
            if (setLabels.containsKey(key)) {
                throw new IllegalArgumentException("the label " + key + " cannot be both set and removed");
            }
        }
    }
}
