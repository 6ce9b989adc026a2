package dev.slipway.executor.inspection;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.internal.Owners;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.forecast.Resident;
import dev.slipway.executor.gate.Replicas;
import dev.slipway.executor.gate.WorkloadGate;
import dev.slipway.executor.reading.Catalog;
import dev.slipway.executor.reading.OwnerReader;
import dev.slipway.executor.reading.PodReader;
import dev.slipway.executor.reading.Resource;
import dev.slipway.executor.reading.Trees;
import dev.slipway.executor.worker.Parallel;
import dev.slipway.platform.cluster.ClusterException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** One look at a cluster's gates. Its calls run side by side, and a gate that cannot be read is closed. */
public final class Look implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Look.class);
    private static final Set<String> LISTED = Set.of("Deployment", "StatefulSet", "DaemonSet");

    private final Parallel.Group calls = new Parallel.Group();
    private final Map<String, List<PodFacts>> podsByNamespace = new HashMap<>();
    private final Map<ObjectRef, Supplier<Optional<Replicas>>> standings = new ConcurrentHashMap<>();
    private final Set<Reason> unreadable = new LinkedHashSet<>();
    private final Catalog catalog;
    private final Task.Question question;
    private final Supplier<List<JsonNode>> daemonSets;
    private final Supplier<List<JsonNode>> plans;
    private final Supplier<List<Replicas>> system;
    private final Map<String, Supplier<Optional<Reason>>> gates = new LinkedHashMap<>();

    /** Starts the calls. */
    public Look(Catalog catalog, Alerts alerts, Task.Question question) {
        this.catalog = catalog;
        this.question = question;
        daemonSets = calls.start(() -> catalog.list(Resource.DAEMON_SETS, Function.identity()));
        plans = calls.start(() -> catalog.list(Resource.PLANS, Function.identity()));
        system = isOn(ReasonCode.WORKLOADS_UNREADY) ? calls.start(this::readSystem) : List::of;
        AddOnGates addOns = new AddOnGates(catalog);
        start(ReasonCode.WORKLOADS_UNREADY, "the workloads", this::workloads);
        start(ReasonCode.HELM_JOB_FAILED, "the helm-install Jobs", addOns::helmJobs);
        start(ReasonCode.VOLUMES_DEGRADED, "Longhorn's volumes", addOns::longhornVolumes);
        Optional.ofNullable(question.gates().alerts())
                .ifPresent(gate -> start(ReasonCode.ALERT_FIRING, "the alerts", () -> alerts.objection(gate)));
        question.gates()
                .conditions()
                .forEach(gate -> start(
                        ReasonCode.CONDITION_UNMET,
                        gate.subject() + "=" + gate.condition() + "=" + gate.wantedStatus(),
                        () -> new Conditions(catalog, gate).objection()));
    }

    public Owners owners() {
        return attempt(
                        "the other upgraders' locks",
                        () -> OwnerReader.read(catalog, daemonSets.get(), plans.get(), Instant.now()))
                .orElse(Owners.NONE);
    }

    /** With no leave to list DaemonSets, a pod's is taken to exist. */
    public PodReader podReader() {
        return attempt("the other upgraders' locks", () -> PodReader.knowing(daemonSets.get()))
                .orElseGet(() -> new PodReader(daemonSet -> true));
    }

    /** Why the next node may not go. Ask for this last, as it includes whatever else could not be read. */
    public List<Reason> closed() {
        List<Reason> closed = new ArrayList<>();
        gates.forEach(
                (what, gate) -> attempt(what, gate).flatMap(Function.identity()).ifPresent(closed::add));
        closed.addAll(isOn(ReasonCode.GATE_UNREADABLE) ? unreadable : Set.of());
        return closed;
    }

    List<Workload> wholeSystem() {
        return attempt("the workloads", () -> workloadGate().whole(system.get()))
                .orElse(List.of());
    }

    /** Those that still exist. */
    Map<ObjectRef, Replicas> standingOf(List<ObjectRef> workloads) {
        Map<Boolean, List<ObjectRef>> listed = workloads.stream()
                .distinct()
                .collect(Collectors.partitioningBy(workload ->
                        AddOnGates.SYSTEM.equals(workload.namespace()) && LISTED.contains(workload.kind())));
        // The last node and the next often run the same workloads, which are read once for both.
        Stream<Replicas> others = listed.getOrDefault(false, List.of()).stream()
                .map(workload -> standings.computeIfAbsent(workload, unread -> calls.start(() -> standingOf(unread))))
                .toList()
                .stream()
                .flatMap(standing -> standing.get().stream());
        return Stream.concat(others, system.get().stream())
                .collect(Collectors.toMap(Replicas::workload, Function.identity()));
    }

    boolean isOn(ReasonCode gate) {
        return !question.waived().contains(gate);
    }

    /** Empty if it cannot be read, which closes the gate. */
    <T> Optional<T> attempt(String what, Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (ClusterException e) {
            unreadable.add(new Reason(
                    ReasonCode.GATE_UNREADABLE,
                    "cannot read " + what + ": " + e.reason().message(),
                    e.reason().objects(),
                    e.reason().remedy()));
        } catch (Unreadable e) {
            unreadable.add(Reason.of(ReasonCode.GATE_UNREADABLE, "cannot read " + what + ": " + e.getMessage())
                    .withRemedy(e.remedy()));
        } catch (CancellationException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.error("Cannot read {}", what, e);
            unreadable.add(Reason.of(ReasonCode.GATE_UNREADABLE, "cannot read " + what + ": a fault in Slipway")
                    .withRemedy("the executor's log has the cause"));
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        calls.close();
    }

    private void start(ReasonCode gate, String what, Supplier<Optional<Reason>> read) {
        if (isOn(gate)) {
            gates.put(what, calls.start(read));
        }
    }

    /** An operator's workload is taken to want the pods that it has, as one that is gone may never have been meant to return. */
    private Optional<Replicas> standingOf(ObjectRef workload) {
        if (Resident.hasReplicaCount(workload)) {
            return catalog.get(Resource.ofWorkload(workload.kind()), workload.namespace(), workload.name())
                    .map(object -> replicas(workload.kind(), object));
        }
        List<PodFacts> pods = podsIn(String.valueOf(workload.namespace())).stream()
                .filter(pod -> workload.equals(pod.workload()) && !pod.isFinished() && !pod.terminating())
                .toList();
        return Optional.of(new Replicas(workload, pods.size(), (int)
                pods.stream().filter(PodFacts::ready).count()));
    }

    private Optional<Reason> workloads() {
        return workloadGate()
                .objection(
                        question.awaited(),
                        standingOf(
                                question.awaited().stream().map(Workload::ref).toList()));
    }

    private WorkloadGate workloadGate() {
        return new WorkloadGate(Set.copyOf(question.out()), this::podsIn);
    }

    private synchronized List<PodFacts> podsIn(String namespace) {
        return podsByNamespace.computeIfAbsent(
                namespace,
                unused -> catalog.list(Resource.PODS, namespace, Map.of(), new PodReader(daemonSet -> true)::facts));
    }

    private List<Replicas> readSystem() {
        Stream<Replicas> others = Parallel.map(
                        List.of("Deployment", "StatefulSet"),
                        kind -> catalog.list(
                                Resource.ofWorkload(kind),
                                AddOnGates.SYSTEM,
                                Map.of(),
                                object -> replicas(kind, object)))
                .stream()
                .flatMap(List::stream);
        return Stream.concat(
                        others,
                        daemonSets.get().stream()
                                .map(object -> replicas("DaemonSet", object))
                                .filter(each ->
                                        AddOnGates.SYSTEM.equals(each.workload().namespace())))
                .toList();
    }

    private static Replicas replicas(String kind, JsonNode object) {
        boolean daemons = kind.equals("DaemonSet");
        return new Replicas(
                Trees.ref(kind, object),
                Trees.number(object, daemons ? "/status/desiredNumberScheduled" : "/spec/replicas"),
                Trees.number(object, daemons ? "/status/numberReady" : "/status/readyReplicas"));
    }
}
