package dev.slipway.executor.gates;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.readers.ConversionCache;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.executor.worker.Worker;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ServerNode;
import dev.slipway.kubernetes.mapping.NodeMapper;
import dev.slipway.protocol.task.ApiServers;
import dev.slipway.protocol.task.NextStep;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Evaluates the health gates and the next nodes' drains repeatedly, until the planner withdraws the task. */
public final class GateWorker extends Worker {
    private static final Duration FIRST_INTERVAL = Duration.ofMillis(250);
    private static final Duration MAX_INTERVAL = Duration.ofSeconds(5);

    private final GenericResourceReader resources;
    private final SharedInformers informers;
    private final AlertGateProbe alerts;
    private final Function<String, Optional<String>> nodeOfToken;
    private final Task.EvaluateGates task;
    private final ConversionCache<Node, NodeCapacity> nodeCapacities;
    private Duration interval = FIRST_INTERVAL;

    /** {@code nodeOfToken} returns empty for a token that no longer exists. */
    public GateWorker(
            ClusterApi api,
            SharedInformers informers,
            AlertGateProbe alerts,
            ConversionCache<Node, NodeCapacity> nodeCapacities,
            Function<String, Optional<String>> nodeOfToken,
            Task.EvaluateGates task,
            Runnable onReport) {
        super(onReport);
        this.resources = new GenericResourceReader(api);
        this.informers = informers;
        this.alerts = alerts;
        this.nodeCapacities = nodeCapacities;
        this.nodeOfToken = nodeOfToken;
        this.task = task;
    }

    @Override
    protected boolean advance() throws InterruptedException {
        if (!mayEvaluate()) {
            awaitChange(Duration.ofSeconds(1), this::mayEvaluate);
            return true;
        }
        Instant began = Instant.now();
        report(evaluateGates());
        // A conflict usually ends within seconds. Finding that out lists every pod, which must not keep a large cluster
        // busy.
        boolean seeksConflicts = task.drains().stream().anyMatch(group -> group.together() > 0);
        Duration rest = seeksConflicts ? Duration.between(began, Instant.now()).multipliedBy(2) : Duration.ZERO;
        awaitChange(Collections.max(List.of(interval, rest)), () -> false);
        interval = Collections.min(List.of(interval.plus(interval.dividedBy(seeksConflicts ? 8 : 2)), MAX_INTERVAL));
        return true;
    }

    /** The planner creates the task while a node is being verified, so that the gates are read as soon as that node is back. */
    private boolean mayEvaluate() {
        String token = task.after();
        Optional<String> verifiedNode = Optional.ofNullable(token).flatMap(nodeOfToken);
        return informers.hasListedNodes()
                && (verifiedNode.isEmpty()
                        || informers
                                .node(verifiedNode.get())
                                .map(NodeMapper::mark)
                                .filter(mark -> mark.token().equals(token) && mark.isClosed())
                                .isPresent());
    }

    private Report.GateResult evaluateGates() {
        try (GateProbe probe = new GateProbe(resources, alerts, task.question())) {
            NextDrainInspector inspector =
                    new NextDrainInspector(resources, probe, () -> nodeCapacities.of(informers.nodes()));
            NextDrainInspector.NextDrains drains = probe.attempt("the next nodes' pods", () -> inspector.inspect(task))
                    .orElse(NextDrainInspector.NextDrains.NONE);
            Map<String, Reason> blocked = new TreeMap<>(drains.blocked());
            Map<String, List<Workload>> disturbed = new TreeMap<>(drains.evicted());
            List<String> examined = task.drains().stream()
                    .flatMap(group -> group.nodes().stream())
                    .toList();
            for (String node : examined) {
                probe.volumeBaselineFor(node).forEach(volume -> NextDrainInspector.add(disturbed, node, volume));
            }
            addressedServer()
                    .filter(examined::contains)
                    .ifPresent(server -> blocked.put(server, ApiServers.reasonToGoLast(server)));
            Map<String, String> taken = probe.owners().taken();
            List<Workload> system = probe.readySystemWorkloads();
            ReportedWorkloads reported = ReportedWorkloads.fitting(examined, disturbed);
            return new Report.GateResult(
                    task.clusterId(),
                    task.id(),
                    Stream.concat(probe.closed().stream(), drains.closed().stream())
                            .toList(),
                    taken,
                    blocked,
                    reported.byNode(),
                    system,
                    Stream.concat(reported.omittedNodes().stream(), drains.passedOver().stream())
                            .distinct()
                            .toList(),
                    drains.compatible());
        }
    }

    /** Returns the server that the kubeconfig points to. It may need a DNS lookup, so it is found only when a server is next. */
    private Optional<String> addressedServer() {
        NextStep next = task.question().next();
        return next != null && next.charts() == NextStep.Charts.NONE_RUNNING
                ? resources
                        .api()
                        .serverAddresses(informers.nodes().stream()
                                .flatMap(node -> ServerNode.of(node).stream())
                                .toList())
                        .addressed()
                : Optional.empty();
    }
}
