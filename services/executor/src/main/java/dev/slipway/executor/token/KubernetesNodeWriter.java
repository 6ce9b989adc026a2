package dev.slipway.executor.token;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.drain.ClusterDrains;
import dev.slipway.executor.drain.EvictedPod;
import dev.slipway.executor.drain.NodeDrainer;
import dev.slipway.executor.drain.SurgeClient;
import dev.slipway.executor.events.KubernetesEventRecorder;
import dev.slipway.executor.jobs.JobClient;
import dev.slipway.executor.jobs.JobManifests;
import dev.slipway.executor.jobs.JobPolicyGuard;
import dev.slipway.executor.jobs.MergePatches;
import dev.slipway.executor.jobs.RevertJobs;
import dev.slipway.executor.jobs.SecretCopies;
import dev.slipway.executor.node.DrainProgress;
import dev.slipway.executor.node.NodeAction;
import dev.slipway.executor.node.PodVersion;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.kubernetes.client.ClusterApi;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes to a real cluster. Each write is conditional on the Node or Job that was last read. */
final class KubernetesNodeWriter extends KubernetesNodeReader implements NodeWriter {
    private final ClusterApi api;
    private final ClusterDrains drains;
    private final JobClient jobs;
    private final JobPolicyGuard guard;
    private final Token token;
    private final SecretCopies secrets;
    private final Runnable onDrainChange;
    private final KubernetesEventRecorder events;
    private final Consumer<EvictedPod> onEviction;
    private @Nullable NodeDrainer drain;

    KubernetesNodeWriter(
            ClusterApi api,
            SharedInformers informers,
            ClusterDrains drains,
            JobPolicyGuard guard,
            Token token,
            SecretCopies secrets,
            KubernetesEventRecorder events,
            Consumer<EvictedPod> onEviction,
            Runnable onDrainChange) {
        super(api, informers, token);
        this.api = api;
        this.drains = drains;
        this.guard = guard;
        this.jobs = new JobClient(api, token.jobNamespace());
        this.secrets = secrets;
        this.token = token;
        this.events = events;
        this.onEviction = onEviction;
        this.onDrainChange = onDrainChange;
    }

    @Override
    public void writeMark(NodeAction.WriteMark write) {
        Map<String, @Nullable String> annotations =
                new HashMap<>(write.annotations().set());
        write.annotations().removed().forEach(key -> annotations.put(key, null));
        annotations.put(Mark.ANNOTATION, write.mark().toJson());
        Map<String, Boolean> spec = write.cordon() == NodeAction.Cordon.LEAVE
                ? Map.of()
                : Map.of("unschedulable", write.cordon() == NodeAction.Cordon.SET);
        writeNode(node -> MergePatches.ifUnchanged(api, "nodes", node, annotations, spec));
        events.markWritten(write);
    }

    @Override
    public DrainProgress evict(DrainOptions options) {
        if (drain == null) {
            drain = new NodeDrainer(api, drains, token.node(), options, onDrainChange);
        }
        drain.updateOptions(options);
        try {
            return drain.pass();
        } finally {
            drain.takeEvicted().forEach(onEviction);
        }
    }

    @Override
    public Optional<Reason> detachPods(List<PodVersion> pods) {
        return new SurgeClient(api).detach(pods);
    }

    @Override
    public Optional<Reason> reattachPods() {
        SurgeClient surges = new SurgeClient(api);
        return surges.reattach(surges.surgedOn(token.node()));
    }

    @Override
    public void stopEvicting() {
        if (drain != null) {
            drain.close();
            drain = null;
        }
    }

    @Override
    public Optional<Reason> createJob(Token.Work work) {
        return guard.refusal(work)
                .or(() -> guard.refusal(token.revert()))
                .or(() -> watchedJob.create(JobManifests.tokenJob(token, work, fullNode())));
    }

    @Override
    public void resumeJob() {
        writeJob(job -> {
            secrets.createFor(job);
            watchedJob.resume(job);
        });
    }

    @Override
    public void deleteJob() {
        writeJob(watchedJob::delete);
    }

    @Override
    public void deletePods() {
        jobs.forceDelete(jobAsRead().pods());
    }

    @Override
    public Optional<Reason> createDisarmJob(boolean runsNewVersion) {
        return guard.refusal(token.revert())
                .or(() -> watchedDisarmJob.create(RevertJobs.disarmJob(token, runsNewVersion, fullNode())));
    }

    @Override
    public void deleteDisarmJob() {
        watchedDisarmJob.delete(Objects.requireNonNull(disarmJobAsRead));
    }
}
