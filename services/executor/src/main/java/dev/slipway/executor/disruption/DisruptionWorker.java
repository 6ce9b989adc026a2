package dev.slipway.executor.disruption;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.drain.EvictedPod;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.ObjectJson;
import dev.slipway.executor.worker.Worker;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.Informer;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds a {@link DisruptionTracker} from a watch on all pods and from the rollout's drains. It only reads. */
public final class DisruptionWorker extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(DisruptionWorker.class);
    private static final Duration TICK = Duration.ofSeconds(1);

    /** While only time passes, a report at this interval bounds what a successor has to count as unobserved. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    /** A paused rollout can have a node out, or a workload down, for days. */
    private static final Duration IDLE_HEARTBEAT = Duration.ofMinutes(1);

    private record Orders(Task.MeasureDisruption task, Set<String> out) {}

    private record Eviction(EvictedPod pod, Instant grantedAt) {}

    private final ClusterApi api;
    private final DisruptionTracker tracker;
    private final Queue<Eviction> evictions = new ConcurrentLinkedQueue<>();
    private volatile Orders orders;
    private @Nullable Informer<Optional<ObservedPod>> pods;
    private Report.DisruptionProgress reported;
    private Instant reportedAt = Instant.EPOCH;
    private Instant ownersReadAt = Instant.EPOCH;

    /** {@code stored} is the last report of an earlier worker of this task, or a blank one. */
    public DisruptionWorker(
            ClusterApi api,
            Task.MeasureDisruption task,
            Collection<Token> tokens,
            Report.DisruptionProgress stored,
            Runnable onReport) {
        super(onReport);
        this.api = api;
        this.tracker = new DisruptionTracker(stored);
        this.reported = stored;
        this.orders = ordersOf(task, tokens);
    }

    public void update(Task.MeasureDisruption task, Collection<Token> tokens) {
        Orders latest = ordersOf(task, tokens);
        if (!latest.equals(orders)) {
            orders = latest;
            wake();
        }
    }

    /** May be called from any thread, and ignores the drains of holds. */
    public void evicted(Token token, EvictedPod pod) {
        if (token.holder().equals(orders.task().rolloutId())) {
            evictions.add(new Eviction(pod, token.grantedAt()));
            wake();
        }
    }

    @Override
    protected boolean advance() throws InterruptedException {
        Orders current = orders;
        Stream.generate(evictions::poll)
                .takeWhile(Objects::nonNull)
                .forEach(eviction -> ObservedPod.of(eviction.pod().pod())
                        .ifPresent(pod -> tracker.evicted(pod, eviction.grantedAt())));
        boolean busy = tracker.isBusy(current.out());
        if (pods == null && (busy || !current.task().idle())) {
            pods = api.informMapped(
                            current.task().clusterId(),
                            "pods",
                            client -> client.pods().inAnyNamespace(),
                            ObservedPod::of,
                            this::wake)
                    .expectingChangesWhile(
                            pod -> pod.filter(seen -> orders.out().contains(seen.node()))
                                    .isPresent());
        } else if (pods != null && !busy && current.task().idle()) {
            finish();
        }
        if (pods != null && pods.isLive()) {
            List<ObservedPod> seen =
                    pods.items().stream().flatMap(Optional::stream).toList();
            tracker.observe(seen, current.out(), Instant.now());
            endUnwantedOutages(seen);
        } else {
            tracker.lostWatch(current.out(), Instant.now());
        }
        reportIfDue(tracker.report(current.task()));
        awaitChange(TICK, () -> false);
        return true;
    }

    @Override
    protected void finish() {
        if (pods != null) {
            pods.close();
            pods = null;
        }
    }

    private static Orders ordersOf(Task.MeasureDisruption task, Collection<Token> tokens) {
        return new Orders(
                task,
                tokens.stream()
                        .filter(token -> token.holder().equals(task.rolloutId()))
                        .map(Token::node)
                        .collect(Collectors.toSet()));
    }

    /** Each report costs Kafka transactions in two services, so a drain's evictions are reported together. */
    private void reportIfDue(Report.DisruptionProgress next) {
        boolean urgent = !Objects.equals(next.finishingSince(), reported.finishingSince())
                || (next.observedUntil() != null && reported.observedUntil() == null);
        DisruptionTotals before = reported.totals();
        DisruptionTotals after = next.totals();
        boolean counted = after.evictions() != before.evictions()
                || after.outages() != before.outages()
                || after.ongoing() != before.ongoing()
                || next.observedUntil() == null;
        Instant now = Instant.now();
        Duration heartbeat = orders.task().idle() ? IDLE_HEARTBEAT : HEARTBEAT;
        if (urgent || !now.isBefore(reportedAt.plus(counted ? TICK : heartbeat))) {
            reportedAt = next.equals(reported) ? reportedAt : now;
            reported = next;
            report(next);
        }
    }

    /** Pods alone cannot tell a workload that was deleted or scaled to zero from one whose replacement is refused. */
    private void endUnwantedOutages(List<ObservedPod> seen) {
        List<ObjectRef> down = tracker.ongoingOutages();
        if (down.isEmpty() || Instant.now().isBefore(ownersReadAt.plus(HEARTBEAT))) {
            return;
        }
        ownersReadAt = Instant.now();
        Set<ObjectRef> withPods = seen.stream().map(ObservedPod::workload).collect(Collectors.toSet());
        try {
            down.stream()
                    .filter(workload -> PodRequirements.hasReplicaCount(workload)
                            && !withPods.contains(workload)
                            && !wantsPods(workload))
                    .forEach(tracker::noLongerWanted);
        } catch (ClusterException e) {
            LOG.debug("Cannot tell whether a workload without pods still wants any: {}", e.getMessage());
        }
    }

    private boolean wantsPods(ObjectRef workload) {
        return new GenericResourceReader(api)
                .get(ApiResource.ofWorkload(workload.kind()), workload.namespace(), workload.name())
                .filter(found -> ObjectJson.at(found, "/spec/replicas").asInt(1) > 0)
                .isPresent();
    }
}
