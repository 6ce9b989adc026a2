package dev.slipway.executor.eviction;

/**
 * The annotation on a pod that Slipway takes out of its ReplicaSet. It holds all that is needed to put the pod back, so
 * any executor of any installation can do that.
 *
 * @param podUid keeps a copy of the annotation from having an effect on another pod
 * @param minAvailable how many other pods must be available before this one is evicted
 */
public record SurgeRecord(
        String podUid, String replicaSet, String replicaSetUid, String podTemplateHash, int minAvailable) {

    public static final String ANNOTATION = "slipway.dev/surge";

    public String deployment() {
        return replicaSet.substring(0, replicaSet.length() - podTemplateHash.length() - 1);
    }
}
