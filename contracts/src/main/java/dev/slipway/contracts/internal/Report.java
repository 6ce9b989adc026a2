package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Step;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the executor has to say of a task or token with the same id. It lasts as long as that does. */
public sealed interface Report extends Document {

    String id();

    /** Whether the executor is done with the task. With a token it never is. */
    boolean isFinal();

    @Override
    default String key() {
        return clusterId() + "/" + id();
    }

    /**
     * The evidence that a survey gathered.
     *
     * @param problem why the cluster could not be examined
     * @param missingPermissions each as a verb and a resource
     * @param unmanaged pods that no controller would bring back
     * @param emptyDir pods whose emptyDir data an eviction would lose
     * @param leaseHolder who holds the cluster lease, if anyone does
     * @param openTokens the ledger's
     * @param rancherAgent the Addon {@link Addon#RANCHER_AGENT}, if there is one and the user may read it
     */
    @MessageType(value = "internal.report.survey.v1", on = Topic.REPORTS)
    record Surveyed(
            String clusterId,
            String id,
            @Nullable Reason problem,
            List<String> missingPermissions,
            Pods unmanaged,
            Pods emptyDir,
            @Nullable String leaseHolder,
            List<Ledger.Entry> openTokens,
            @Nullable Addon rancherAgent)
            implements Report {
        @Override
        public boolean isFinal() {
            return true;
        }
    }

    /**
     * What a lookup found.
     *
     * @param action with its channel resolved
     * @param missing the objects that a Job would wait for in vain
     */
    @MessageType(value = "internal.report.lookup.v1", on = Topic.REPORTS)
    record Found(
            String clusterId,
            String id,
            @Nullable Reason problem,
            Action action,
            Map<String, String> secretHashes,
            List<ObjectRef> missing)
            implements Report {
        @Override
        public boolean isFinal() {
            return true;
        }
    }

    /**
     * What RKE2 or K3s records of a manifest file that it has applied.
     *
     * @param source the file's path on a server
     * @param checksum the SHA-256 of its content
     */
    record Addon(String source, String checksum) {

        public static final ObjectRef RANCHER_AGENT = new ObjectRef("Addon", "kube-system", "cluster-agent");
    }

    /** A count of pods, and the first few. */
    record Pods(int count, List<ObjectRef> sample) {

        public static final Pods NONE = new Pods(0, List.of());

        public static Pods of(List<ObjectRef> pods) {
            return new Pods(pods.size(), pods.stream().limit(Reason.MAX_OBJECTS).toList());
        }
    }

    /** Neither pulled nor failed means that it is still under way, held up by {@code waiting} if that is given. */
    @MessageType(value = "internal.report.pull.v1", on = Topic.REPORTS)
    record Pulling(
            String clusterId,
            String id,
            boolean pulled,
            @Nullable Reason waiting,
            @Nullable Reason failure) implements Report {
        @Override
        public boolean isFinal() {
            return pulled || failure != null;
        }
    }

    /**
     * With no result it is still under way, held up by {@code waiting} if that is given.
     *
     * @param offered the hash of the password that the node has, sealed for the task's id
     */
    @MessageType(value = "internal.report.check.v1", on = Topic.REPORTS)
    record Checked(
            String clusterId,
            String id,
            String nodeUid,
            @Nullable PasswordCheck result,
            @Nullable Reason waiting,
            @Nullable Sealed offered)
            implements Report {
        @Override
        public boolean isFinal() {
            return result != null;
        }
    }

    /** After a failure the executor does no more until the planner has the token closed. */
    @MessageType(value = "internal.report.token.v1", on = Topic.REPORTS)
    record Working(
            String clusterId,
            String id,
            Step step,
            @Nullable Wait waiting,
            @Nullable Reason failure,
            List<String> log) implements Report {
        @Override
        public boolean isFinal() {
            return false;
        }
    }
}
