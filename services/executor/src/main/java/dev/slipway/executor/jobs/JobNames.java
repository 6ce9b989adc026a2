package dev.slipway.executor.jobs;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.spec.JobOptions;
import java.util.Map;
import java.util.Set;

/** The labels and names by which Slipway recognises its Jobs, their containers and their Secrets. Running Jobs carry them, so they must not change. */
public final class JobNames {
    /** The label that identifies a Job and its pods. Its value is the id of the token or task. */
    public static final String WORK_LABEL = "slipway.dev/work";

    /** The annotation on a password check's Job that holds the fingerprint of the hash it was given. */
    public static final String HASH_ANNOTATION = "slipway.dev/hash";

    /**
     * The container that pulls RKE2's runtime image. The pull may fail, because a tarball on the node serves as well.
     */
    public static final String RUNTIME_IMAGE = "runtime-image";

    public static final String PULL = "pull";

    static final String UPGRADE = "upgrade";

    static final String RESTART = "restart";

    static final String PROBE = "probe";

    static final String CHECK = "check";

    static final String HOST = "host";
    static final String PREPARE = "prepare";

    static final String SNAPSHOT = "snapshot";

    static final String ARM = "arm-revert";
    static final String DISARM = "disarm";
    static final String ONLY_PULLED = "only-pulled-";

    static final Set<String> CONTAINERS =
            Set.of(UPGRADE, RESTART, PULL, PROBE, CHECK, HOST, PREPARE, SNAPSHOT, ARM, DISARM);

    private JobNames() {}

    public static boolean isOurs(ObjectRef pod, Map<String, String> labels) {
        return JobOptions.OWN_NAMESPACE.equals(pod.namespace()) && labels.containsKey(WORK_LABEL);
    }

    static Map<String, String> labelsOf(String id) {
        return Map.of("app.kubernetes.io/managed-by", "slipway", WORK_LABEL, id);
    }

    static String secretCopy(String workId, String secret) {
        return "slipway-" + workId + "-" + ShortId.of(secret);
    }
}
