package dev.slipway.executor.token;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.drain.ClusterDrains;
import dev.slipway.executor.drain.EvictedPod;
import dev.slipway.executor.events.KubernetesEventRecorder;
import dev.slipway.executor.jobs.JobPolicyGuard;
import dev.slipway.executor.jobs.SecretCopies;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.executor.worker.Worker;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a {@link TokenReconciler} against a real cluster, for as long as its token exists. */
public final class TokenWorker extends Worker {
    private static final Duration POLL_INTERVAL_WITHOUT_INFORMERS = Duration.ofSeconds(2);

    private final SharedInformers informers;
    private final KubernetesEventRecorder events;
    private final NodeWriter writer;
    private final TokenReconciler reconciler;
    private volatile Token token;

    /** {@code stored} is the last report of an earlier worker of this token. */
    public TokenWorker(
            ClusterApi api,
            SharedInformers informers,
            ClusterDrains drains,
            JobPolicyGuard guard,
            Token token,
            SecretCopies secrets,
            Report.@Nullable TokenProgress stored,
            Consumer<EvictedPod> onEviction,
            Runnable onReport) {
        super(onReport);
        this.informers = informers;
        this.token = token;
        this.events = new KubernetesEventRecorder(api, token);
        this.writer = new KubernetesNodeWriter(
                api, informers, drains, guard, token, secrets, events, onEviction.andThen(events::evicted), this::wake);
        this.reconciler = new TokenReconciler(writer, InstantSource.system(), token, stored);
    }

    public String node() {
        return token.node();
    }

    /** The token's record also changes to echo this worker's own reports. Such a change does not wake the worker. */
    public void update(Token latest) {
        boolean ordersChanged = !latest.hasSameOrdersAs(token);
        token = latest;
        if (ordersChanged) {
            wake();
        }
    }

    @Override
    protected boolean advance() throws InterruptedException {
        Token current = token;
        Wait waiting = reconciler.currentReport().waiting();
        boolean waitsForPeers = waiting != null && waiting.reason().code() == ReasonCode.OTHER_SERVER_OUT;
        BooleanSupplier jobChanged = informers.changesToJob(current.jobNamespace(), current.id());
        BooleanSupplier disarmJobChanged = informers.changesToJob(current.jobNamespace(), current.disarmJobId());
        BooleanSupplier nodeChanged =
                waitsForPeers ? informers.changesToAnyNode() : informers.changesToNode(current.node());
        TokenReconciler.Requeue requeue = reconciler.reconcile(current);
        Instant now = Instant.now();
        report(WaitDebouncer.debounce(reconciler.currentReport(), now));
        Duration atMost = WaitDebouncer.remainingDelay(reconciler.currentReport(), now)
                .filter(sooner -> sooner.compareTo(requeue.atMost()) < 0)
                .orElse(requeue.atMost());
        if (requeue.onChange() && !informers.isWatching(current.jobNamespace())) {
            atMost = Collections.min(List.of(atMost, POLL_INTERVAL_WITHOUT_INFORMERS));
        }
        if (atMost.isPositive()) {
            awaitChange(
                    atMost,
                    () -> requeue.onChange()
                            && (nodeChanged.getAsBoolean()
                                    || jobChanged.getAsBoolean()
                                    || disarmJobChanged.getAsBoolean()));
        }
        return true;
    }

    @Override
    protected void finish() {
        writer.stopEvicting();
        events.close();
    }
}
