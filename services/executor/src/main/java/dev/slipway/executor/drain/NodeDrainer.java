package dev.slipway.executor.drain;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.EvictionRetryTracker;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.UnevictablePods;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.forecast.VirtualMachines;
import dev.slipway.executor.node.DrainProgress;
import dev.slipway.executor.readers.ConversionCache;
import dev.slipway.executor.readers.ForecastInputReader;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.PdbReader;
import dev.slipway.executor.readers.PodReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.Informer;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evicts the pods of one node. {@link ReplicaGuard} holds back those that their workloads cannot spare, {@link
 * EvictionRetryTracker} decides when a refused eviction is retried, and {@code DrainStep} decides when the drain is
 * given up.
 *
 * <p>It watches the node's pods, and also the PodDisruptionBudgets once one has refused an eviction.
 */
public final class NodeDrainer implements AutoCloseable {
    private static final String FIX_OR_EVICT =
            "fix that and use `slipway rollout retry`, or remove the pod with `slipway rollout evict`";

    private final ClusterApi api;

    private final Runnable onChange;
    private final ConversionCache<Pod, PodRequirements> podFacts;
    private final BooleanSupplier knowsNodes;
    private final ReplicaGuard guard;
    private final ConversionCache<PodDisruptionBudget, Optional<PdbFacts>> pdbFacts =
            new ConversionCache<>(PdbReader::read);
    private final Informer<Pod> pods;
    private final Queue<EvictedPod> evicted = new ConcurrentLinkedQueue<>();

    private @Nullable Informer<PodDisruptionBudget> pdbs;
    private @Nullable EvictionRetryTracker retries;
    private DrainOptions options;

    /** {@code onChange} is called from another thread whenever another call of {@link #pass} may make progress. */
    public NodeDrainer(ClusterApi api, ClusterDrains cluster, String node, DrainOptions options, Runnable onChange) {
        this.options = options;
        this.api = api;

        this.onChange = onChange;
        this.podFacts =
                new ConversionCache<>(PodReader.lookingUpDaemonSets(new GenericResourceReader(api))::requirements);
        this.knowsNodes = () -> cluster.knows(node);
        this.guard = new ReplicaGuard(api, cluster, node);
        this.pods =
                api.inform("pods", client -> client.pods().inAnyNamespace().withField("spec.nodeName", node), onChange);
    }

    /** Replaces the options, because an operator may add a drain rule while the drain is running. */
    public void updateOptions(DrainOptions latest) {
        options = latest;
    }

    /** Requests all evictions that are due, in parallel, and returns the drain's progress. */
    public DrainProgress pass() {
        return switch (pods.state()) {
            case Informer.Connecting() -> new DrainProgress.Waiting(null);
            case Informer.Down(ClusterException cause) -> new DrainProgress.Waiting(cause.reason());
            case Informer.Live() ->
                pass(podFacts.of(pods.items().stream()
                        .filter(pod -> !isPastSkipWaitTimeout(pod))
                        .toList()));
        };
    }

    /** Returns the pods that were removed since the last call, for the Kubernetes Events and the disruption report. */
    public List<EvictedPod> takeEvicted() {
        return Stream.generate(evicted::poll).takeWhile(Objects::nonNull).toList();
    }

    @Override
    public void close() {
        pods.close();
        if (pdbs != null) {
            pdbs.close();
        }
    }

    private DrainProgress pass(List<PodRequirements> requirements) {
        List<PodFacts> onNode = requirements.stream().map(PodRequirements::pod).toList();
        if (retries == null) {
            if (!knowsNodes.getAsBoolean()) {
                return new DrainProgress.Waiting(null);
            }
            Optional<Reason> blocked = UnevictablePods.among(onNode, options);
            if (blocked.isPresent()) {
                return new DrainProgress.Waiting(blocked.get());
            }
            retries = new EvictionRetryTracker(onNode);
        }
        List<PdbFacts> knownPdbs = pdbs == null
                ? List.of()
                : pdbFacts.of(pdbs.items()).stream().flatMap(Optional::stream).toList();
        EvictionRetryTracker tracker = retries;
        Set<PodFacts> due = Set.copyOf(tracker.due(onNode, options, knownPdbs, Instant.now()));
        return guard.evictWhatCanBeSpared(
                        requirements.stream()
                                .filter(each -> due.contains(each.pod()))
                                .toList(),
                        knownPdbs,
                        options,
                        spared -> evict(spared, tracker, knownPdbs))
                .orElseGet(() -> tracker.waitReason(onNode, options, knownPdbs)
                        // The tracker takes a pod that is held back for one that has yet to stop.
                        .map(reason -> reason.code() == ReasonCode.PODS_TERMINATING
                                ? guard.waitReason(onNode, options).orElse(reason)
                                : reason)
                        .<DrainProgress>map(reason -> new DrainProgress.Waiting(
                                reason,
                                VirtualMachines.migrationTime(requirements.stream()
                                        .filter(each -> tracker.isMigrating(each.pod()))
                                        .toList())))
                        .orElseGet(DrainProgress.Drained::new));
    }

    /** Returns a reason if an eviction is refused for good. */
    private Optional<Reason> evict(List<PodFacts> due, EvictionRetryTracker tracker, List<PdbFacts> knownPdbs) {
        List<EvictionResponse> responses = ParallelCalls.map(due, this::evictOrDelete);
        return IntStream.range(0, due.size())
                .mapToObj(i -> recordResponse(due.get(i), responses.get(i), tracker, knownPdbs))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Records the response to an eviction. Returns a reason if it fails the drain, because a retry would not help. */
    private Optional<Reason> recordResponse(
            PodFacts pod, EvictionResponse response, EvictionRetryTracker tracker, List<PdbFacts> knownPdbs) {
        switch (response) {
            case EvictionResponse.Accepted() -> tracker.accepted(pod);
            case EvictionResponse.Retry(EvictionRetryTracker.Cause cause, String message) -> {
                tracker.refused(pod, cause, message, knownPdbs, Instant.now());
                if (cause == EvictionRetryTracker.Cause.PDB && pdbs == null) {
                    pdbs = api.inform(
                            "poddisruptionbudgets",
                            client -> client.policy().v1().podDisruptionBudget().inAnyNamespace(),
                            onChange);
                }
            }
            case EvictionResponse.OverlappingPdbs(String message) -> {
                List<PdbFacts> covering = new ForecastInputReader(new GenericResourceReader(api))
                        .pdbs().stream().filter(pdb -> pdb.covers(pod)).toList();
                if (!PdbFacts.overlapIsTemporary(covering)) {
                    return Optional.of(refusal(ReasonCode.EVICTION_REFUSED, pod, message, FIX_OR_EVICT));
                }
                tracker.refused(pod, EvictionRetryTracker.Cause.OTHER, message, knownPdbs, Instant.now());
            }
            case EvictionResponse.NotMigratable(String message) -> {
                return Optional.of(refusal(
                        ReasonCode.VM_NOT_MIGRATABLE,
                        pod,
                        message,
                        VirtualMachines.REMEDY + "; then `slipway rollout retry`"));
            }
            case EvictionResponse.Refused(String message) -> {
                boolean wasADeletion = pod.drainAction(options) == PodFacts.DrainAction.DELETED;
                return Optional.of(refusal(
                        ReasonCode.EVICTION_REFUSED,
                        pod,
                        message,
                        wasADeletion
                                ? "if Slipway may not delete pods, " + PodDeletionReviewWorker.GRANT
                                        + "; then `slipway rollout retry`"
                                : FIX_OR_EVICT));
            }
        }
        return Optional.empty();
    }

    private static Reason refusal(ReasonCode code, PodFacts pod, String message, String remedy) {
        return new Reason(
                code, "pod " + pod.ref().path() + " cannot be evicted: " + message, List.of(pod.ref()), remedy);
    }

    private boolean isPastSkipWaitTimeout(Pod pod) {
        String due = pod.getMetadata().getDeletionTimestamp();
        return due != null
                && options.skipWaitAfter() != null
                && Instant.parse(due).plus(options.skipWaitAfter()).isBefore(Instant.now());
    }

    /** The UID precondition keeps a late request from removing a StatefulSet's new pod of the same name. */
    private EvictionResponse evictOrDelete(PodFacts pod) {
        ObjectRef ref = pod.ref();
        String path = "/api/v1/namespaces/" + ref.namespace() + "/pods/" + ref.name();
        DeleteOptions deletion = new DeleteOptionsBuilder()
                .withNewPreconditions(null, pod.uid())
                .withGracePeriodSeconds(
                        options.gracePeriod() == null
                                ? null
                                : options.gracePeriod().toSeconds())
                .build();
        Eviction eviction = new EvictionBuilder()
                .withNewMetadata()
                .withNamespace(ref.namespace())
                .withName(ref.name())
                .endMetadata()
                .withDeleteOptions(deletion)
                .build();
        Optional<Pod> before = pods.find(ref.namespace(), ref.name());
        boolean deletes = pod.drainAction(options) == PodFacts.DrainAction.DELETED;
        try {
            if (deletes) {
                api.<@Nullable String>write("delete", "pods", client -> client.raw(path, "DELETE", deletion));
            } else {
                // fabric8's evict() reduces a refusal to false, which loses the cause.
                api.<@Nullable String>write(
                        "create", "pods/eviction", client -> client.raw(path + "/eviction", "POST", eviction));
            }
            before.ifPresent(object -> evicted.add(new EvictedPod(pod, object, deletes)));
            return new EvictionResponse.Accepted();
        } catch (ClusterException e) {
            return EvictionResponse.to(e);
        }
    }
}
