package dev.slipway.executor;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.spec.JobSecret;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.channel.ChannelResolver;
import dev.slipway.executor.disruption.DisruptionWorker;
import dev.slipway.executor.drain.ClusterDrains;
import dev.slipway.executor.drain.EvictedPod;
import dev.slipway.executor.drain.PodDeletionReviewWorker;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.gates.AlertGateProbe;
import dev.slipway.executor.gates.GateWorker;
import dev.slipway.executor.jobs.JobPolicyGuard;
import dev.slipway.executor.jobs.SecretCopies;
import dev.slipway.executor.metrics.StepTimer;
import dev.slipway.executor.node.ProgressEvents;
import dev.slipway.executor.preflight.PreflightWorker;
import dev.slipway.executor.preflight.SpecResolverWorker;
import dev.slipway.executor.readers.ConversionCache;
import dev.slipway.executor.readers.ForecastInputReader;
import dev.slipway.executor.tasks.DueTaintWorker;
import dev.slipway.executor.tasks.HostCheckWorker;
import dev.slipway.executor.tasks.ImagePullWorker;
import dev.slipway.executor.tasks.NodeLabelWorker;
import dev.slipway.executor.tasks.PasswordCheckWorker;
import dev.slipway.executor.tasks.PrepareWorker;
import dev.slipway.executor.tasks.RestartCheckWorker;
import dev.slipway.executor.tasks.SnapshotWorker;
import dev.slipway.executor.token.TokenWorker;
import dev.slipway.executor.worker.FaultReports;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.executor.worker.Worker;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterConnection;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.protocol.state.RolloutSecrets;
import dev.slipway.protocol.task.PasswordCheckRequest;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import dev.slipway.runtime.reconciler.StateStore;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Worker} for each token and task of a cluster, and commits the workers' reports. */
final class ExecutorReconciler implements Reconciler {
    /** Limits the checks of each kind, so that checking a whole cluster does not start a pod on every node at once. */
    private static final int MAX_CONCURRENT_CHECKS = 10;

    private final KeyedActor actor;
    private final Cipher cipher;
    private final ChannelResolver channels;
    private final ClusterConnection connection;
    private final AlertGateProbe alerts;
    private final JobPolicy jobPolicy;
    private final StepTimer stepTimer;
    private final ConversionCache<Node, NodeCapacity> nodeCapacities =
            new ConversionCache<>(ForecastInputReader::nodeCapacity);
    private final Map<String, Worker> workers = new ConcurrentHashMap<>();
    private final List<Worker> departing = new ArrayList<>();

    private @Nullable ClusterApi api;
    private @Nullable SharedInformers informers;
    private @Nullable ClusterDrains drains;

    ExecutorReconciler(
            KeyedActor actor,
            ClusterConnection connection,
            Cipher cipher,
            ChannelResolver channels,
            AlertGateProbe alerts,
            JobPolicy jobPolicy,
            StepTimer stepTimer) {
        this.jobPolicy = jobPolicy;
        this.stepTimer = stepTimer;
        this.alerts = alerts;
        this.channels = channels;
        this.cipher = cipher;
        this.actor = actor;
        this.connection = connection;
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        StateStore documents = actor.store();
        Map<String, Token> tokens =
                documents.all(Token.class).stream().collect(Collectors.toMap(Token::id, token -> token));
        Map<String, Task> tasks = new LinkedHashMap<>();
        // The planner's tasks come before the registry's password checks, because a rollout waits for them.
        Stream.concat(
                        documents.all(Task.class).stream(),
                        documents.all(PasswordCheckRequest.class).stream().map(PasswordCheckRequest::check))
                .forEach(task -> tasks.put(task.id(), task));
        Predicate<String> wanted = id -> tokens.containsKey(id) || tasks.containsKey(id);
        Map<String, Report> reports = new TreeMap<>();
        documents.all(Report.class).stream()
                .filter(report -> wanted.test(report.id()))
                .forEach(report -> reports.put(report.id(), report));

        tokens.values()
                .forEach(token -> stepTimer.track(
                        token,
                        (Report.TokenProgress) reports.get(token.id()),
                        actor.contextOf(token).trace()));

        List<Event> events = new ArrayList<>();
        List<Report.TokenProgress> progress = new ArrayList<>();
        workers.forEach((id, worker) -> {
            if (wanted.test(id)) {
                progress.addAll(collect(worker, tokens.get(id), tasks.get(id), reports, events));
            } else {
                workers.remove(id);
                worker.withdraw();
                departing.add(worker);
            }
        });
        departing.removeIf(Worker::hasEnded);
        // Workers start before the commit, so that a node that was just granted does not wait for it.
        ClusterApi connected = connect(!tokens.isEmpty() || !tasks.isEmpty() || !departing.isEmpty());
        if (connected != null) {
            // Tasks come first, so that no drain evicts a pod before the worker that counts it exists.
            tasks.values().forEach(task -> ensureWorker(connected, task, reports.get(task.id()), tokens.values()));
            tokens.values().forEach(token -> ensureWorker(connected, token, reports.get(token.id())));
        }
        actor.publish(reports.values(), events);
        stepTimer.advance(progress, tokens.keySet(), Instant.now());
        return Optional.empty();
    }

    @Override
    public void close() {
        stopAllWorkers();
        connection.close();
        alerts.close();
    }

    /** Takes the worker's pending reports, and returns those that concern a token, in order. */
    private List<Report.TokenProgress> collect(
            Worker worker,
            @Nullable Token token,
            @Nullable Task task,
            Map<String, Report> reports,
            List<Event> events) {
        List<Report.TokenProgress> progress = new ArrayList<>();
        for (Optional<Report> next = worker.takeReport(); next.isPresent(); next = worker.takeReport()) {
            Report before = reports.put(next.get().id(), next.get());
            if (token != null && next.get() instanceof Report.TokenProgress after) {
                progress.add(after);
                events.addAll(ProgressEvents.of(token, (Report.TokenProgress) before, after, Instant.now()));
            } else if (task instanceof Task.CheckPassword check
                    && next.get() instanceof Report.PasswordCheckResult checked) {
                ProgressEvents.of(check, checked).ifPresent(events::add);
            }
        }
        return progress;
    }

    private void ensureWorker(ClusterApi connected, Token token, @Nullable Report stored) {
        if (workers.get(token.id()) instanceof TokenWorker worker) {
            worker.update(token);
        } else if (!actor.isOnStandby()) {
            startWorker(
                    token.id(),
                    token,
                    new TokenWorker(
                            connected,
                            informers(connected),
                            drains(connected),
                            guard(connected),
                            token,
                            secretsOf(connected, token.holder()),
                            (Report.TokenProgress) stored,
                            pod -> countEviction(token, pod),
                            actor::wake),
                    (fault, latest) -> FaultReports.of(token, latest == null ? stored : latest, fault, Instant.now()));
        }
    }

    private void ensureWorker(ClusterApi connected, Task task, @Nullable Report stored, Collection<Token> tokens) {
        if (task instanceof Task.MeasureDisruption measure
                && workers.get(task.id()) instanceof DisruptionWorker worker) {
            worker.update(measure, tokens);
        }
        if (workers.containsKey(task.id()) || (stored != null && stored.isFinal()) || mustWait(task)) {
            return;
        }
        startWorker(
                task.id(),
                task,
                switch (task) {
                    case Task.Preflight survey -> new PreflightWorker(connected, alerts, survey, actor::wake);
                    case Task.EvaluateGates inspect ->
                        new GateWorker(
                                connected,
                                informers(connected),
                                alerts,
                                nodeCapacities,
                                this::nodeOfToken,
                                inspect,
                                actor::wake);
                    case Task.SaveSnapshot save ->
                        new SnapshotWorker(connected, informers(connected), guard(connected), save, actor::wake);
                    case Task.ResolveSpec lookup -> new SpecResolverWorker(connected, channels, lookup, actor::wake);
                    case Task.MeasureDisruption measure ->
                        new DisruptionWorker(
                                connected,
                                measure,
                                tokens,
                                stored instanceof Report.DisruptionProgress progress
                                        ? progress
                                        : Report.DisruptionProgress.blank(measure),
                                actor::wake);
                    case Task.SetDueTaint taint ->
                        new DueTaintWorker(connected, informers(connected), taint, actor::wake);
                    case Task.LabelNode label -> new NodeLabelWorker(connected, label, actor::wake);
                    case Task.ReviewPodDeletion review -> new PodDeletionReviewWorker(connected, review, actor::wake);
                    case Task.Prepare prepare ->
                        new PrepareWorker(
                                connected,
                                informers(connected),
                                guard(connected),
                                prepare,
                                secretsOf(connected, prepare.rolloutId()),
                                actor::wake);
                    case Task.PullImage pull ->
                        new ImagePullWorker(connected, informers(connected), guard(connected), pull, actor::wake);
                    case Task.CheckHost check ->
                        new HostCheckWorker(connected, informers(connected), guard(connected), check, actor::wake);
                    case Task.CheckRestart probe ->
                        new RestartCheckWorker(connected, informers(connected), guard(connected), probe, actor::wake);
                    case Task.CheckPassword check ->
                        new PasswordCheckWorker(
                                connected, informers(connected), guard(connected), check, cipher, actor::wake);
                },
                (fault, latest) -> FaultReports.of(task, latest == null ? stored : latest, fault));
    }

    private void countEviction(Token token, EvictedPod pod) {
        for (Worker worker : workers.values()) {
            if (worker instanceof DisruptionWorker disruption) {
                disruption.evicted(token, pod);
            }
        }
    }

    private Optional<String> nodeOfToken(String id) {
        return workers.get(id) instanceof TokenWorker worker ? Optional.of(worker.node()) : Optional.empty();
    }

    private boolean mustWait(Task task) {
        return switch (task) {
            case Task.Preflight survey -> false;
            case Task.ResolveSpec lookup -> false;
            case Task.ReviewPodDeletion review -> false;
            case Task.EvaluateGates inspect -> actor.isOnStandby();
            case Task.SaveSnapshot save -> actor.isOnStandby();
            case Task.SetDueTaint taint -> actor.isOnStandby();
            case Task.LabelNode label -> actor.isOnStandby();
            case Task.MeasureDisruption measure -> actor.isOnStandby();
            case Task.Prepare prepare -> actor.isOnStandby();
            case Task.PullImage pull -> actor.isOnStandby();
            case Task.CheckRestart probe -> actor.isOnStandby();
            case Task.CheckPassword check ->
                actor.mustNotResume(check.about().at()) || isAtLimit(PasswordCheckWorker.class);
            case Task.CheckHost check -> actor.mustNotResume(check.orderedAt()) || isAtLimit(HostCheckWorker.class);
        };
    }

    private boolean isAtLimit(Class<? extends Worker> kind) {
        return workers.values().stream()
                        .filter(worker -> kind.isInstance(worker) && !worker.hasEnded())
                        .count()
                >= MAX_CONCURRENT_CHECKS;
    }

    private SecretCopies secretsOf(ClusterApi connected, String rolloutId) {
        return new SecretCopies(
                connected,
                actor.store().all(RolloutSecrets.class).stream()
                        .filter(carried -> carried.rolloutId().equals(rolloutId))
                        .flatMap(carried -> Stream.of(Json.MAPPER.readValue(
                                cipher.decrypt(carried.secrets(), carried.clusterId()), JobSecret[].class)))
                        .toList());
    }

    private void startWorker(String id, StateRecord work, Worker worker, Worker.FaultReport onFault) {
        workers.put(id, worker);
        worker.start(actor.contextOf(work), onFault);
    }

    /**
     * An idle cluster has no client and no informers. New credentials replace the client, and so restart all workers.
     */
    private @Nullable ClusterApi connect(boolean hasWork) {
        ClusterApi latest = connection
                .update(hasWork ? actor.store().one(ClusterCredentials.class).orElse(null) : null)
                .orElse(null);
        if (!Objects.equals(latest, api)) {
            stopAllWorkers();
            api = latest;
        }
        return api;
    }

    private JobPolicyGuard guard(ClusterApi connected) {
        return new JobPolicyGuard(jobPolicy, connected);
    }

    private SharedInformers informers(ClusterApi connected) {
        if (informers == null) {
            informers = new SharedInformers(connected, () -> workers.values().forEach(Worker::signalChange));
        }
        return informers;
    }

    private ClusterDrains drains(ClusterApi connected) {
        if (drains == null) {
            drains = new ClusterDrains(informers(connected)::nodes, nodeCapacities);
        }
        return drains;
    }

    private void stopAllWorkers() {
        workers.values().forEach(Worker::stop);
        workers.clear();
        drains = null;
        if (informers != null) {
            informers.close();
            informers = null;
        }
    }
}
