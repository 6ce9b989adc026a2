package dev.slipway.simulation;

import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.executor.node.JobFacts.Phase;
import dev.slipway.simulation.ModelCluster.JobObject;
import dev.slipway.simulation.ModelCluster.NodeObject;
import dev.slipway.simulation.ModelCluster.Status;
import dev.slipway.simulation.ModelHost.Defect;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Models the hosts, their kubelets and the Job controller, one tick at a time. */
final class ModelKubelets {
    private static final int HEARTBEAT_EVERY = 10_000;
    private static final int MAX_STALE_READY = 45_000;

    final SortedMap<String, ModelHost> hosts = new TreeMap<>();
    long apiDownUntil;

    private final ModelWorld world;
    private final Scheduler scheduler;
    private final ModelCluster cluster;
    private boolean apiUp = true;

    ModelKubelets(ModelWorld world) {
        this.world = world;
        this.scheduler = world.scheduler;
        this.cluster = world.cluster;
    }

    boolean isApiUp() {
        return apiUp;
    }

    void add(String name, List<NodeRole> roles, Version version) {
        hosts.put(name, new ModelHost(name, roles, version));
    }

    void takeDown(ModelHost host, long until) {
        host.goDown(until, scheduler.now() + scheduler.oneOf(500, 3_000, MAX_STALE_READY));
    }

    void tick() {
        for (ModelHost host : hosts.values()) {
            world.guards.check(host);
            if (!host.up && scheduler.now() >= host.backAt) {
                host.up = true;
                host.downFor = null;
                host.heartbeat = scheduler.now() - HEARTBEAT_EVERY;
            }
        }
        if (apiUp != canServe()) {
            apiUp = !apiUp;
            world.note(apiUp ? "the API is back" : "the API is down");
            world.clusterChanged();
        }
        if (apiUp) {
            hosts.values().forEach(this::report);
            List.copyOf(cluster.jobs.values()).forEach(this::advance);
            world.guards.runJobs();
            world.charts.tick();
        }
        scheduler.after(scheduler.between(300, 1200), this::tick);
    }

    private boolean canServe() {
        int quorumMargin = 0;
        boolean apiServer = false;
        for (ModelHost host : hosts.values()) {
            quorumMargin += !host.roles.contains(NodeRole.ETCD) ? 0 : host.up ? 1 : -1;
            apiServer |= host.up && host.roles.contains(NodeRole.CONTROL_PLANE);
        }
        return scheduler.now() >= apiDownUntil && apiServer && quorumMargin > 0;
    }

    private void report(ModelHost host) {
        long now = scheduler.now();
        NodeObject node = cluster.nodes.get(host.name);
        if (!host.up) {
            if (node != null && node.status().ready() && now >= host.noticedDownAt) {
                cluster.report(
                        node,
                        new Status(node.status().version(), false, node.status().voterHealthy()));
            }
            return;
        }
        if (now >= host.heartbeat + HEARTBEAT_EVERY) {
            host.heartbeat = now;
        }
        Status status = new Status(host.version, true, now >= host.voterUnhealthyUntil);
        if (node == null && now >= host.registersAt) {
            cluster.register(host.name, host.roles, status);
        } else if (node != null && !node.status().equals(status)) {
            cluster.report(node, status);
        } else {
            return;
        }
        world.invariants.reported(cluster.nodes.get(host.name));
    }

    private void advance(JobObject job) {
        ModelHost host = hosts.get(job.token().node());
        boolean reachable = host.up && cluster.nodes.containsKey(host.name);
        switch (job.phase()) {
            case PENDING, RUNNING -> {
                if (scheduler.now() >= job.deadline()) {
                    cluster.update(job, Phase.FAILED, job.livePod());
                } else if (reachable && !job.livePod()) {
                    cluster.update(job, Phase.RUNNING, true);
                } else if (reachable && scheduler.chance(0.3)) {
                    runPod(job, host);
                }
            }
            case ABSENT, FAILED -> {
                if (job.livePod() && reachable) {
                    cluster.update(job, job.phase(), false);
                }
            }
            case SUSPENDED, SUCCEEDED -> {}
        }
    }

    /** An upgrade does nothing on a host that already has the version, and a Job restarts its host only once. */
    private void runPod(JobObject job, ModelHost host) {
        Action action = job.token().work().action();
        Version target = action.resultingVersion().orElse(host.version);
        if (!world.guards.arm(host, job.token())
                || (action instanceof Action.Revert && !world.guards.hasSaved(host, target))) {
            cluster.update(job, Phase.FAILED, false);
        } else if (host.servedJob == job.uid()) {
            cluster.update(job, endOfAGoodPod(0.5), false);
        } else if (action instanceof Action.Upgrade && host.version.compareTo(target) >= 0) {
            cluster.update(job, Phase.SUCCEEDED, false);
        } else if (host.defect == Defect.UPGRADE_FAILS) {
            cluster.update(job, Phase.FAILED, false);
        } else {
            world.note(host.name + " restarts under " + job.token().id());
            if (action instanceof Action.Revert) {
                world.count("reverted on request");
            }
            host.servedJob = job.uid();
            world.invariants.restarted(job.token());
            host.version = host.defect == Defect.UPGRADE_HAS_NO_EFFECT ? host.version : target;
            host.apiServer = host.defect == Defect.API_SERVER_STAYS_OLD ? host.apiServer : host.version;
            takeDown(
                    host,
                    host.defect == Defect.STAYS_DOWN
                                    || (host.defect == Defect.NEW_VERSION_CRASHES && action instanceof Action.Upgrade)
                                    || host.isLockedOut()
                            ? Long.MAX_VALUE
                            : scheduler.now() + scheduler.between(2_000, 20_000));
            host.downFor = job.token();
            // The pod's exit is reported either just before the kubelet stops, or once it is back.
            if (scheduler.chance(0.5)) {
                cluster.update(job, endOfAGoodPod(0.15), false);
            }
        }
    }

    /**
     * A restart may kill the pod that caused it. That counts as a fault, so it happens only while faults are enabled.
     */
    private Phase endOfAGoodPod(double oddsOfFailure) {
        return scheduler.chance(oddsOfFailure) && world.faultsEnabled ? Phase.FAILED : Phase.SUCCEEDED;
    }
}
