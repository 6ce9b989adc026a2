package dev.slipway.simulation;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.ProgressEvents;
import dev.slipway.executor.token.TokenReconciler;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import dev.slipway.simulation.ModelCluster.LeaseObject;
import dev.slipway.simulation.ModelHost.Defect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Runs a production {@link TokenReconciler} for each token. Preflights, image pulls, password checks, gate evaluations
 * and snapshots need no token, and are faked.
 */
final class ExecutorReplica extends Replica {
    private final Map<String, TokenWorker> workers = new TreeMap<>();
    private final Map<String, Long> tasksSince = new TreeMap<>();
    private SortedMap<String, Report> reports = new TreeMap<>();

    ExecutorReplica(ModelInstallation installation) {
        // The cluster's record stands in for its credentials.
        super(installation, "executor", List.of(Topic.REPORTS), List.of(Topic.TOKENS, Topic.TASKS, Topic.CLUSTERS));
        all(Topic.REPORTS, Report.class).forEach(report -> reports.put(report.id(), report));
    }

    @Override
    Replica successor() {
        return new ExecutorReplica(installation);
    }

    @Override
    void clusterChanged() {
        workers.values().stream()
                .filter(worker -> worker.requeueOnChange)
                .forEach(worker -> worker.thread.runIn(world.latency()));
    }

    @Override
    void step() {
        boolean connected = !all(Topic.CLUSTERS, Cluster.class).isEmpty();
        SortedMap<String, Report> next = new TreeMap<>();
        List<Event> events = new ArrayList<>();
        List<Token> tokens = all(Topic.TOKENS, Token.class);
        workers.keySet().retainAll(connected ? tokens.stream().map(Token::id).toList() : List.of());
        for (Token token : tokens) {
            Report.TokenProgress stored = (Report.TokenProgress) reports.get(token.id());
            Report.TokenProgress progress = connected
                    ? workers.computeIfAbsent(token.id(), id -> new TokenWorker(token, stored))
                            .update(token)
                    : stored;
            if (progress != null) {
                next.put(token.id(), progress);
                events.addAll(ProgressEvents.of(token, stored, progress, scheduler.instant()));
            }
        }
        for (Task task : all(Topic.TASKS, Task.class)) {
            Optional.ofNullable(reports.get(task.id()))
                    .filter(this::isStillValid)
                    .or(() -> connected ? fake(task) : Optional.empty())
                    .ifPresent(report -> next.put(task.id(), report));
        }
        if (!next.equals(reports)) {
            publish(next.values(), events, () -> reports = next);
        }
    }

    private Optional<Report> fake(Task task) {
        long age = scheduler.now() - tasksSince.computeIfAbsent(task.id(), id -> scheduler.now());
        Report report = switch (task) {
            case Task.Preflight preflight -> preflight(preflight);
            case Task.PullImage pull -> pull(pull, age);
            case Task.CheckRestart probe ->
                pull(
                        new Task.PullImage(
                                probe.clusterId(),
                                probe.id(),
                                probe.node(),
                                ModelWorld.PAUSE_IMAGE,
                                List.of(),
                                JobOptions.NONE,
                                probe.timeout()),
                        age);
            case Task.CheckPassword check -> check(check);
            case Task.EvaluateGates evaluation -> evaluateGates(evaluation);
            case Task.SaveSnapshot save -> save(save);
            case Task.ReviewPodDeletion review -> new Report.PodDeletionReview(review.clusterId(), review.id(), null);
            case Task.ResolveSpec lookup -> throw new AssertionError("no spec here needs " + task);
            case Task.CheckHost check -> throw new AssertionError("no operator here asks for " + task);
            case Task.Prepare prepare -> throw new AssertionError("no spec here needs " + task);
            case Task.MeasureDisruption measure ->
                new Report.DisruptionProgress(
                        measure.clusterId(),
                        measure.id(),
                        List.of(),
                        DisruptionTotals.NONE,
                        null,
                        measure.finishingSince());
            case Task.SetDueTaint taint -> setTaint(taint);
            case Task.LabelNode label -> throw new AssertionError("no spec here needs " + task);
        };
        if (report == null || report instanceof Report.GateResult) {
            wakeIn(1_000);
        }
        return Optional.ofNullable(report);
    }

    private Report preflight(Task.Preflight task) {
        LeaseObject lease = world.cluster.lease;
        Reason problem = world.kubelets.isApiUp() ? null : unreachable().reason();
        return Report.PreflightResult.blank(
                task,
                problem,
                List.of(),
                lease == null ? List.of() : lease.ledger().tokens());
    }

    /**
     * Uses the production chart gates. While faults are enabled, another gate may be closed, or a drain blocked, until
     * the next evaluation.
     */
    private Report evaluateGates(Task.EvaluateGates evaluation) {
        if (workers.containsKey(String.valueOf(evaluation.after()))) {
            return null;
        }
        Map<String, Reason> blocked = new TreeMap<>();
        evaluation.drains().stream()
                .flatMap(drains -> drains.nodes().stream())
                .filter(node -> world.faultsEnabled && scheduler.chance(0.1))
                .forEach(node -> blocked.put(
                        node, Reason.of(ReasonCode.UNHEALTHY_PODS, "a PodDisruptionBudget allows no eviction")));
        boolean closed = !world.kubelets.isApiUp() || (world.faultsEnabled && scheduler.chance(0.2));
        return new Report.GateResult(
                evaluation.clusterId(),
                evaluation.id(),
                closed
                        ? List.of(Reason.of(ReasonCode.WORKLOADS_UNREADY, "web is not ready")
                                .about(new ObjectRef("Deployment", "shop", "web"))
                                .withRemedy("wait"))
                        : world.charts.objection(evaluation.question().next()).stream()
                                .toList(),
                Map.of(),
                blocked,
                Map.of(),
                List.of(),
                List.of(),
                ModelDatabases.compatibleDrains(world, evaluation));
    }

    /** Success is not reported. */
    private Report setTaint(Task.SetDueTaint task) {
        ModelCluster.NodeObject node = world.cluster.nodes.get(task.node());
        if (node != null
                && node.uid().equals(task.nodeUid())
                && world.kubelets.isApiUp()
                && !Objects.equals(world.cluster.dueTaints.get(node.uid()), task.installation())) {
            world.cluster.setDueTaint(node, task.installation());
            world.count(task.installation() == null ? "due taint removed" : "due taint set");
        }
        return null;
    }

    private Report save(Task.SaveSnapshot task) {
        return world.kubelets.isApiUp() && scheduler.chance(0.5)
                ? new Report.SnapshotProgress(
                        task.clusterId(),
                        task.id(),
                        Report.SnapshotProgress.Status.CONFIRMED,
                        task.id(),
                        List.of(),
                        null)
                : null;
    }

    private boolean isStillValid(Report report) {
        boolean closed =
                report instanceof Report.GateResult result && !result.closed().isEmpty();
        if (closed) {
            wakeIn(2_000);
        }
        return !closed || scheduler.chance(0.5);
    }

    private Report pull(Task.PullImage task, long age) {
        ModelHost host = world.kubelets.hosts.get(task.node());
        if (host.defect == Defect.CANNOT_PULL || age > task.timeout().toMillis()) {
            Reason failure = Reason.of(ReasonCode.IMAGE_PULL_FAILED, "no such image")
                    .about(ObjectRef.node(task.node()))
                    .withRemedy("retry");
            return new Report.JobProgress(task.clusterId(), task.id(), false, null, failure);
        }
        if (!host.up || !world.kubelets.isApiUp() || scheduler.chance(0.5)) {
            return null;
        }
        if (world.bug != PlantedBug.PULL_ONLY_REPORTED) {
            host.images.add(task.image());
        }
        return new Report.JobProgress(task.clusterId(), task.id(), true, null, null);
    }

    private Report check(Task.CheckPassword task) {
        if (!world.kubelets.isApiUp() || scheduler.chance(0.2)) {
            return null;
        }
        ModelHost host = world.kubelets.hosts.get(task.node());
        boolean wrong = host.defect == Defect.WRONG_PASSWORD;
        PasswordCheck result = PasswordCheck.unknown(task.node(), "no Job can run", scheduler.instant());
        world.invariants.checked(task, host.up && host.isLockedOut());
        if (host.up && (!wrong || world.bug == PlantedBug.PASSWORD_MISMATCH_IGNORED)) {
            result = PasswordCheck.match(scheduler.instant(), "hash");
        } else if (host.up) {
            result = PasswordCheck.mismatch(task.node(), "it differs", scheduler.instant(), "hash");
        }
        return new Report.PasswordCheckResult(task.clusterId(), task.id(), task.nodeUid(), result, null, null);
    }

    /** One token's worker. */
    private final class TokenWorker {
        private final ReplicaThread thread = new ReplicaThread(ExecutorReplica.this, this::reconcile);
        private final ModelNodeClient client;
        private final TokenReconciler reconciler;
        private Token token;
        private boolean requeueOnChange;

        TokenWorker(Token token, Report.TokenProgress stored) {
            this.token = token;
            this.client = new ModelNodeClient(ExecutorReplica.this, token);
            this.reconciler = new TokenReconciler(client, scheduler, token, stored);
            thread.runIn(world.latency());
        }

        Report.TokenProgress update(Token latest) {
            if (!latest.hasSameOrdersAs(token)) {
                thread.runIn(1);
            }
            token = latest;
            Report.TokenProgress progress = reconciler.currentReport();
            return world.bug == PlantedBug.WAITS_UNREPORTED ? progress.withWait(null) : progress;
        }

        private void reconcile() {
            if (workers.get(token.id()) != this) {
                return;
            }
            Report.TokenProgress before = reconciler.currentReport();
            Token effective =
                    world.bug == PlantedBug.RECALL_ENDS_A_HOLD && token.isRecalled() ? token.released() : token;
            client.beginReconcile(effective);
            TokenReconciler.Requeue requeue = reconciler.reconcile(effective);
            requeueOnChange = requeue.onChange();
            thread.runIn(requeue.atMost().toMillis() + scheduler.between(1, 20));
            if (!reconciler.currentReport().equals(before)) {
                // A worker does not wait for its reports to commit, so a fenced one can reconcile many more times.
                wakeIn(isFenced() ? scheduler.between(1, 30_000) : 1);
            }
        }
    }
}
