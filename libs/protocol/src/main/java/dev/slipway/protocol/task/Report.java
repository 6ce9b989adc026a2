package dev.slipway.protocol.task;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.rollout.WorkloadDisruption;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.EncryptedRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The executor's report on the task or token with the same id. It exists as long as that task or token does. */
public sealed interface Report extends StateRecord {

    String clusterId();

    String id();

    /** Whether the executor has finished the task. It is never true for a token. */
    boolean isFinal();

    @Override
    default String key() {
        return clusterId() + "/" + id();
    }

    /**
     * The evidence that a preflight gathered.
     *
     * @param problem why the cluster could not be examined
     * @param missingPermissions each as a verb and a resource
     * @param findings those of the drain forecast, admission and the gates, and what could not be read
     * @param drains the drain forecast, by node
     * @param leaseHolder who holds the cluster lease, if anyone does
     * @param openTokens the ledger's entries
     * @param rancherAgent the Addon {@link Addon#RANCHER_AGENT}, if there is one and the user may read it
     * @param servedBy see {@link Ledger#SERVED_BY}
     */
    @MessageType(value = "internal.report.survey.v1", on = Topic.REPORTS)
    record PreflightResult(
            String clusterId,
            String id,
            @Nullable Reason problem,
            List<String> missingPermissions,
            List<Finding> findings,
            Map<String, DrainForecast> drains,
            @Nullable String leaseHolder,
            List<Ledger.Entry> openTokens,
            @Nullable Addon rancherAgent,
            OtherControllers owners,
            List<DeprecatedApi> deprecatedApis,
            boolean recordsSnapshots,
            @Nullable ControlPlaneFacts controlPlane,
            @Nullable ApiServers apiServers,
            @Nullable String servedBy)
            implements Report {
        /** A report with no findings. */
        public static PreflightResult blank(
                Task.Preflight task,
                @Nullable Reason problem,
                List<String> missingPermissions,
                List<Ledger.Entry> openTokens) {
            return new PreflightResult(
                    task.clusterId(),
                    task.id(),
                    problem,
                    missingPermissions,
                    List.of(),
                    Map.of(),
                    null,
                    openTokens,
                    null,
                    OtherControllers.NONE,
                    List.of(),
                    false,
                    null,
                    null,
                    null);
        }

        @Override
        public boolean isFinal() {
            return true;
        }
    }

    /**
     * The result of resolving a spec.
     *
     * @param action the action with its channel resolved
     * @param missing objects that a Job needs and that do not exist
     */
    @MessageType(value = "internal.report.lookup.v1", on = Topic.REPORTS)
    record ResolvedSpec(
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
     * What RKE2 or K3s records about a manifest file that it has applied.
     *
     * @param source the file's path on a server
     * @param checksum the SHA-256 of its content
     */
    record Addon(String source, String checksum) {

        public static final ObjectRef RANCHER_AGENT = new ObjectRef("Addon", "kube-system", "cluster-agent");
    }

    /**
     * A deprecated API that has been requested since the API server started.
     *
     * @param name such as {@code flowschemas.v1beta3.flowcontrol.apiserver.k8s.io}
     */
    record DeprecatedApi(String name, Version removedIn) {}

    /**
     * The latest gate evaluation.
     *
     * @param closed why the next node may not start
     * @param taken by node, a phrase to follow its name that says which other controller has it
     * @param blocked by node, why its drain would not finish now
     * @param evicted by node, the workloads that its drain would disturb
     * @param system the workloads of {@code kube-system} that are ready
     * @param omitted the nodes whose workloads did not fit in this report, and which it therefore does not clear
     * @param compatible present if the task asked which nodes can be out together
     */
    @MessageType(value = "internal.report.inspect.v1", on = Topic.REPORTS)
    record GateResult(
            String clusterId,
            String id,
            List<Reason> closed,
            Map<String, String> taken,
            Map<String, Reason> blocked,
            Map<String, List<Workload>> evicted,
            List<Workload> system,
            List<String> omitted,
            @Nullable CompatibleDrains compatible)
            implements Report {

        @Override
        public boolean isFinal() {
            return false;
        }
    }

    /**
     * The progress of a datastore snapshot.
     *
     * @param name the snapshot's name, once it is saved
     * @param reason what it waits for, why it failed, or what a confirmed one lacks
     */
    @MessageType(value = "internal.report.snapshot.v1", on = Topic.REPORTS)
    record SnapshotProgress(
            String clusterId,
            String id,
            Status status,
            @Nullable String name,
            List<String> locations,
            @Nullable Reason reason)
            implements Report {
        public enum Status implements WireName {
            UNDER_WAY,
            CONFIRMED,
            /** The cluster has no resource in which to record a snapshot. */
            UNAVAILABLE,
            FAILED
        }

        public static SnapshotProgress without(Task.SaveSnapshot task, Status status, @Nullable Reason reason) {
            return new SnapshotProgress(task.clusterId(), task.id(), status, null, List.of(), reason);
        }

        @Override
        public boolean isFinal() {
            return status != Status.UNDER_WAY;
        }
    }

    /**
     * The progress of an image pull, or of another task that runs one short Job. If it has neither pulled nor failed,
     * it is still running, and {@code waiting} may say what it waits for.
     *
     * @param installed whether the node already has the upgrade's binary on disk
     * @param host what the Job found on the host, if it looked and could tell
     */
    @MessageType(value = "internal.report.pull.v1", on = Topic.REPORTS)
    record JobProgress(
            String clusterId,
            String id,
            boolean pulled,
            @Nullable Reason waiting,
            @Nullable Reason failure,
            boolean installed,
            @Nullable HostFacts host)
            implements Report {

        public JobProgress(
                String clusterId, String id, boolean pulled, @Nullable Reason waiting, @Nullable Reason failure) {
            this(clusterId, id, pulled, waiting, failure, false, null);
        }

        @Override
        public boolean isFinal() {
            return pulled || failure != null;
        }
    }

    /**
     * The progress of a password check. Without a result it is still running, and {@code waiting} may say what it waits
     * for.
     *
     * @param offered the hash of the node's password, encrypted with the task's id as the purpose
     */
    @MessageType(value = "internal.report.check.v1", on = Topic.REPORTS)
    record PasswordCheckResult(
            String clusterId,
            String id,
            String nodeUid,
            @Nullable PasswordCheck result,
            @Nullable Reason waiting,
            @Nullable Ciphertext offered)
            implements Report, EncryptedRecord {
        @Override
        public PasswordCheckResult mapCiphertexts(BiFunction<Ciphertext, String, Ciphertext> change) {
            return offered == null
                    ? this
                    : new PasswordCheckResult(clusterId, id, nodeUid, result, waiting, change.apply(offered, id));
        }

        @Override
        public boolean isFinal() {
            return result != null;
        }
    }

    /**
     * The progress of the work under a drain token. After a failure, the executor does nothing more until the planner
     * has the token closed.
     *
     * @param attempt the attempt that this report is about
     * @param stepSince when the step began in that attempt, which is when its timeout starts
     */
    @MessageType(value = "internal.report.token.v1", on = Topic.REPORTS)
    record TokenProgress(
            String clusterId,
            String id,
            TokenStep step,
            @Nullable Wait waiting,
            @Nullable Reason failure,
            List<String> log,
            int attempt,
            @Nullable Instant stepSince)
            implements Report {

        /** The report before there is any progress. */
        public static TokenProgress blank(Token token) {
            return new TokenProgress(token.clusterId(), token.id(), token.step(), null, null, List.of(), 0, null);
        }

        public TokenProgress withWait(@Nullable Wait next) {
            return new TokenProgress(clusterId, id, step, next, failure, log, attempt, stepSince);
        }

        @Override
        public boolean isFinal() {
            return false;
        }
    }

    /**
     * A rollout's disruption so far, from which another executor can go on.
     *
     * @param unlisted the totals of the workloads that did not fit, and all unobserved time
     * @param observedUntil present while a node is out or an outage is ongoing. An executor that takes over counts the time since then as unobserved
     * @param finishingSince that of the task when this report was made
     */
    @MessageType(value = "internal.report.disruption.v1", on = Topic.REPORTS)
    record DisruptionProgress(
            String clusterId,
            String id,
            List<TrackedWorkload> workloads,
            DisruptionTotals unlisted,
            @Nullable Instant observedUntil,
            @Nullable Instant finishingSince)
            implements Report {
        public static DisruptionProgress blank(Task.MeasureDisruption task) {
            return new DisruptionProgress(
                    task.clusterId(), task.id(), List.of(), DisruptionTotals.unobservedFor(task.missed()), null, null);
        }

        public DisruptionTotals totals() {
            return workloads.stream().map(each -> each.measured().totals()).reduce(unlisted, DisruptionTotals::plus);
        }

        @Override
        public boolean isFinal() {
            return false;
        }
    }

    /**
     * A workload that a rollout has disturbed, or may be about to.
     *
     * @param exposed whether it had a ready pod on a node that was out, when it last had any
     * @param movingSince when the first node that it was evicted from got its drain token. Later pods are replacements
     */
    record TrackedWorkload(
            WorkloadDisruption measured,
            boolean exposed,
            @Nullable Instant movingSince) {}

    /**
     * Whether Slipway may delete pods in a namespace.
     *
     * @param problem why it may not, or why the API server could not be asked
     */
    @MessageType(value = "internal.report.pod-deletion.v1", on = Topic.REPORTS)
    record PodDeletionReview(
            String clusterId, String id, @Nullable Reason problem) implements Report {
        @Override
        public boolean isFinal() {
            return true;
        }
    }
}
