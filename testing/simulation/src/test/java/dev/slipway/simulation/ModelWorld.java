package dev.slipway.simulation;

import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Version;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The whole state of one run: a cluster, one or two installations, and the invariant checker. */
final class ModelWorld {
    static final Version OLD = Version.parse("v1.33.5+rke2r1");
    static final Version NEW = Version.parse("v1.33.7+rke2r3");
    static final Version NEWER = Version.parse("v1.34.3+rke2r1");

    static final String HOOK = "backup";
    static final String PAUSE_IMAGE = "pause";

    final Scheduler scheduler;
    final PlantedBug bug;
    final ModelCluster cluster = new ModelCluster(this::clusterChanged);
    final ModelKubelets kubelets;
    final ModelCharts charts;
    final ModelRevertGuards guards = new ModelRevertGuards(this);
    final SafetyInvariants invariants;
    final ModelHolders holders;
    final List<ModelInstallation> installations = new ArrayList<>();
    final Set<Fault> faults = EnumSet.noneOf(Fault.class);

    /** How often each fault was injected and each kind of event occurred. */
    final Map<String, Integer> counters = new HashMap<>();

    Consumer<Replica> onLongStall = replica -> {};
    boolean faultsEnabled;
    /** Whether the rollouts have a worker concurrency of auto. The cluster then has enough workers for two at a time. */
    boolean usesAuto;

    /** The time of the latest event or of the next takeover. Either restarts the timeouts. */
    long busyUntil;

    /** Null unless the run is being traced. */
    private final Consumer<String> trace;

    private int numbers;

    ModelWorld(Scheduler scheduler, PlantedBug bug, Consumer<String> trace) {
        this.scheduler = scheduler;
        this.bug = bug;
        this.trace = trace;
        this.kubelets = new ModelKubelets(this);
        this.charts = new ModelCharts(this);
        this.invariants = new SafetyInvariants(this);
        this.holders = new ModelHolders(this);
    }

    boolean injects(Fault fault, double probability) {
        return faultsEnabled && faults.contains(fault) && scheduler.chance(probability);
    }

    /** Draws the delivery latency of a watch event or a Kafka record. */
    int latency() {
        return injects(Fault.SLOW_DELIVERY, 0.1) ? scheduler.between(500, 20_000) : scheduler.oneOf(5, 5, 5, 40);
    }

    int nextNumber() {
        return ++numbers;
    }

    void clusterChanged() {
        installations.forEach(installation -> installation.owners.forEach(Replica::clusterChanged));
    }

    void happened(ModelInstallation installation, Event event) {
        busyUntil = Math.max(busyUntil, scheduler.now());
        count(
                switch (event) {
                    case Event.TokenReleased released ->
                        "released " + released.outcome().wireName();
                    case Event.HoldFinished finished ->
                        "hold " + finished.state().wireName();
                    case Event.NodeFailed failed ->
                        "NodeFailed " + failed.reason().code().wireName();
                    default -> event.getClass().getSimpleName();
                });
        note(installation.id + " " + event.getClass().getSimpleName() + ": ", event.message());
        invariants.happened(event);
        if (event instanceof Event.HoldHandedOver handed) {
            holders.onHandedOver(installation, handed);
        }
    }

    void count(String what) {
        counters.merge(what, 1, Integer::sum);
    }

    void note(String line) {
        note(line, "");
    }

    /** The detail is turned into text only in a traced run. */
    void note(String line, Object detail) {
        if (trace != null) {
            trace.accept("%8.3f %s%s".formatted(scheduler.now() / 1000.0, line, detail));
        }
    }
}
