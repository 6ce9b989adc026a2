package dev.slipway.contracts.api;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.PolicyPatch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes a cluster's name, labels or policy. Whatever is left out stays as it is. */
public record UpdateClusterRequest(
        @Nullable String name,
        Map<String, String> setLabels,
        List<String> removeLabels,
        @Nullable PolicyPatch policy) {

    public UpdateClusterRequest {
        if (name != null) {
            Cluster.checkName(name);
        }
        setLabels = LabelValidation.check(setLabels);
        removeLabels = LabelValidation.checkKeys(removeLabels);
        for (String key : removeLabels) {
            if (setLabels.containsKey(key)) {
                throw new IllegalArgumentException("the label " + key + " cannot be both set and removed");
            }
        }
    }
}
