package dev.slipway.simulation;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Hooks;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.gates.rules.HelmPod;
import dev.slipway.executor.node.DisarmFacts;
import dev.slipway.executor.node.DrainProgress;
import dev.slipway.executor.node.JobFacts;
import dev.slipway.executor.node.JobFacts.Phase;
import dev.slipway.executor.node.NodeAction;
import dev.slipway.executor.node.PodVersion;
import dev.slipway.executor.node.StaticPod;
import dev.slipway.executor.token.NodeWriter;
import dev.slipway.simulation.ModelCluster.Cordon;
import dev.slipway.simulation.ModelCluster.JobObject;
import dev.slipway.simulation.ModelCluster.NodeObject;
import dev.slipway.simulation.ModelCluster.SurgedPod;
import dev.slipway.simulation.ModelHost.Defect;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The executor's reads and writes on the modelled cluster, with the preconditions that the real ones carry. */
final class ModelNodeClient implements NodeWriter {
    static final String API_SERVER_POD = "kube-apiserver-";
    private static final long WATCHES_TRUSTED_MILLIS = 2_000;

    private final Replica replica;
    private final ModelWorld world;
    private final ModelCluster cluster;
    private Token token;
    private SafetyInvariants.Reconcile reconcile;
    private NodeObject nodeAsRead;
    private JobObject jobAsRead;
    private long answeredAt;

    /** Every version of the Node and the Job that a reconcile has seen. A stale cache may return any of them. */
    private final List<NodeObject> pastNodes = new ArrayList<>();

    private final List<JobObject> pastJobs = new ArrayList<>();

    ModelNodeClient(Replica replica, Token token) {
        this.replica = replica;
        this.world = replica.world;
        this.cluster = world.cluster;
        this.token = token;
        this.answeredAt = world.scheduler.now();
    }

    void beginReconcile(Token latest) {
        token = latest;
        reconcile = new SafetyInvariants.Reconcile(
                token, world.scheduler.now(), cluster.version, cluster.nodes.get(token.node()));
        pastNodes.add(reconcile.node());
        pastJobs.add(cluster.jobs.get(token.id()));
    }

    @Override
    public Optional<Node> node() {
        NodeObject read = replica.read(() -> cluster.nodes.get(token.node()));
        answeredAt = world.scheduler.now();
        return observe(read);
    }

    @Override
    public Optional<Node> cachedNode() {
        return world.scheduler.now() - answeredAt < WATCHES_TRUSTED_MILLIS && world.scheduler.chance(0.8)
                ? observe(staleVersionOf(pastNodes))
                : Optional.empty();
    }

    private <T> T staleVersionOf(List<T> past) {
        int at = past.size() - 1;
        while (at > 0 && world.scheduler.chance(0.4)) {
            at--;
        }
        return past.get(at);
    }

    private Optional<Node> observe(NodeObject observed) {
        nodeAsRead = observed;
        return Optional.ofNullable(nodeAsRead)
                .filter(node -> node.uid().equals(token.nodeUid()))
                .map(NodeObject::facts);
    }

    @Override
    public boolean isCordonedByAnotherClient() {
        return world.bug != PlantedBug.CORDON_OWNER_UNCHECKED && nodeAsRead.cordon() == Cordon.ADMIN;
    }

    /** The hook's owner answers eventually, and may report a failure while faults are enabled. */
    @Override
    public Map<String, String> annotations() {
        if (token.work() == null || token.work().hooks().equals(Hooks.NONE) || world.scheduler.chance(0.6)) {
            return Map.of();
        }
        return Map.of(ModelWorld.HOOK, world.faultsEnabled && world.scheduler.chance(0.1) ? "failed" : token.id());
    }

    @Override
    public List<Ledger.Entry> ledger() {
        return replica.read(
                () -> cluster.lease == null ? List.of() : cluster.lease.ledger().tokens());
    }

    @Override
    public List<Node> otherServers() {
        return replica.read(cluster::facts).stream()
                .filter(node -> node.isServer() && !node.name().equals(token.node()))
                .toList();
    }

    @Override
    public JobFacts job() {
        return observe(replica.read(() -> cluster.jobs.get(token.id())));
    }

    @Override
    public JobFacts cachedJob() {
        return observe(staleVersionOf(pastJobs));
    }

    private JobFacts observe(JobObject observed) {
        jobAsRead = observed;
        ObjectRef ref = new ObjectRef("Job", "slipway-system", token.id());
        return jobAsRead == null
                ? new JobFacts(ref, null, Phase.ABSENT, false, false, false, "", List.of())
                : new JobFacts(
                        ref,
                        jobAsRead.phase() == Phase.ABSENT ? null : "job-" + jobAsRead.uid(),
                        jobAsRead.phase(),
                        jobAsRead.livePod(),
                        false,
                        false,
                        "",
                        List.of());
    }

    @Override
    public Optional<Instant> heartbeat() {
        return Optional.of(
                replica.read(() -> world.scheduler.instant().plusMillis(host().heartbeat - world.scheduler.now())));
    }

    @Override
    public List<StaticPod> staticPods() {
        ObjectRef pod = ObjectRef.pod("kube-system", API_SERVER_POD + token.node());
        return replica.read(() -> host().roles.contains(NodeRole.CONTROL_PLANE)
                ? List.of(new StaticPod(pod, true, host().apiServer))
                : List.of());
    }

    @Override
    public List<HelmPod> helmPods() {
        return world.bug == PlantedBug.HELM_PODS_IGNORED ? List.of() : replica.read(world.charts::pods);
    }

    @Override
    public void writeMark(NodeAction.WriteMark write) {
        Mark mark = write.mark();
        NodeAction.Cordon change = write.cordon();
        replica.write("mark " + mark.step().wireName(), () -> {
            NodeObject node = cluster.nodes.get(token.node());
            Replica.requireUnchanged(node != null
                    && (world.bug == PlantedBug.NO_NODE_CAS
                            ? node.uid().equals(token.nodeUid())
                            : node.equals(nodeAsRead)));
            Cordon cordon = switch (change) {
                case LEAVE -> {
                    if (mark.step().compareTo(TokenStep.ACT) <= 0
                            && !node.facts().hasOpenMarkOf(token.id())) {
                        world.invariants.onCordon(reconcile, node);
                    }
                    yield node.cordon();
                }
                case SET -> {
                    world.invariants.onCordon(reconcile, node);
                    // This is the worst moment for a stalled write to land.
                    if (world.scheduler.chance(0.7)) {
                        world.scheduler.endStalls();
                    }
                    yield node.cordon() == Cordon.NONE ? Cordon.SLIPWAY : node.cordon();
                }
                case LIFT -> {
                    world.invariants.onUncordon(node);
                    yield Cordon.NONE;
                }
            };
            world.invariants.checkReturnToService(reconcile, mark);
            world.invariants.checkHandOver(reconcile, node.mark(), mark);
            cluster.patch(node, cordon, mark);
            requireNoOrphan();
        });
    }

    @Override
    public DrainProgress evict(DrainOptions options) {
        ModelHost host = host();
        ObjectRef pod = ObjectRef.pod("shop", "db-on-" + host.name);
        if (host.defect == Defect.POD_BLOCKED_BY_PDB) {
            return new DrainProgress.Waiting(
                    Reason.of(ReasonCode.DISRUPTION_BUDGET, "held").about(pod).withRemedy("scale it up"));
        }
        if (replica.read(() -> host.pods == 0)) {
            return new DrainProgress.Drained();
        }
        if (host.pods == 1 && options.surges()) {
            Optional<DrainProgress> surge = surge(host, pod);
            if (surge.isPresent()) {
                return surge.get();
            }
        }
        replica.write("evict", () -> {
            host.pods = Math.max(0, host.pods - 1);
            if (host.pods == 0) {
                cluster.surged.remove(token.nodeUid());
            }
            world.charts.evictFrom(host);
        });
        return new DrainProgress.Waiting(
                Reason.of(ReasonCode.PODS_TERMINATING, "stopping").about(pod));
    }

    /** The last pod of each host is a Deployment's only replica. Returns empty once its replacement is available. */
    private Optional<DrainProgress> surge(ModelHost host, ObjectRef pod) {
        SurgedPod read = replica.read(() -> cluster.surged.get(token.nodeUid()));
        if (read != null && read.detached()) {
            return host.defect != Defect.REPLACEMENT_CANNOT_START && world.scheduler.now() >= read.replacedAt()
                    ? Optional.empty()
                    : Optional.of(new DrainProgress.Waiting(Reason.of(ReasonCode.REPLACEMENT_PENDING, "starting")
                            .about(pod)
                            .withRemedy("make room")));
        }
        long version = read == null ? ++cluster.version : read.version();
        if (read == null) {
            replica.write("annotate pod", () -> {
                Replica.requireUnchanged(host.pods > 0 && !cluster.surged.containsKey(token.nodeUid()));
                cluster.surged.put(token.nodeUid(), new SurgedPod(false, 0, version));
            });
        }
        return Optional.of(new DrainProgress.ReadyToDetach(List.of(new PodVersion(pod, Long.toString(version)))));
    }

    @Override
    public boolean hasSurgedPods() {
        return world.bug != PlantedBug.SURGE_NOT_UNDONE
                && replica.read(() -> cluster.surged.containsKey(token.nodeUid()));
    }

    @Override
    public Optional<Reason> detachPods(List<PodVersion> pods) {
        replica.write("detach pod", () -> {
            SurgedPod pod = cluster.surged.get(token.nodeUid());
            Replica.requireUnchanged(
                    world.bug == PlantedBug.NO_POD_CAS
                            ? host().pods > 0
                            : pod != null && pods.getFirst().resourceVersion().equals(Long.toString(pod.version())));
            cluster.surged.put(
                    token.nodeUid(),
                    new SurgedPod(
                            true, world.scheduler.now() + world.scheduler.between(200, 3_000), ++cluster.version));
            requireNoOrphan();
        });
        return Optional.empty();
    }

    @Override
    public Optional<Reason> reattachPods() {
        SurgedPod read = replica.read(() -> cluster.surged.get(token.nodeUid()));
        replica.write("reattach pod", () -> Replica.requireUnchanged(cluster.surged.remove(token.nodeUid(), read)));
        return Optional.empty();
    }

    /** P7. A pod is outside its ReplicaSet only under an open mark, whose token will evict it or put it back. */
    private void requireNoOrphan() {
        NodeObject node = cluster.nodes.get(token.node());
        SurgedPod pod = node == null ? null : cluster.surged.get(node.uid());
        SafetyInvariants.require(
                pod == null || !pod.detached() || node.facts().hasOpenMark(),
                "P7",
                () -> "a pod on " + token.node() + " is left outside its ReplicaSet");
    }

    @Override
    public void stopEvicting() {
        // The model's evictions watch nothing.
    }

    @Override
    public Optional<Reason> createJob(Token.Work work) {
        replica.write("create job", () -> {
            if (!cluster.jobs.containsKey(token.id())) {
                JobObject job = cluster.createJob(token);
                if (world.bug == PlantedBug.NO_SUSPENDED_JOB) {
                    cluster.resume(job, world.scheduler.now());
                }
            }
        });
        return Optional.empty();
    }

    @Override
    public void resumeJob() {
        replica.write("resume job", () -> {
            JobObject job = cluster.jobs.get(token.id());
            Replica.requireUnchanged(job != null && job.uid() == jobAsRead.uid() && job.phase() != Phase.ABSENT);
            if (job.phase() == Phase.SUSPENDED) {
                world.invariants.onJobResume(reconcile);
                cluster.resume(job, world.scheduler.now());
            }
        });
    }

    @Override
    public void deleteJob() {
        replica.write("delete job", () -> {
            JobObject job = cluster.jobs.get(token.id());
            Replica.requireUnchanged(job != null
                    && job.uid() == jobAsRead.uid()
                    && (jobAsRead.phase() != Phase.SUSPENDED || job.equals(jobAsRead)));
            cluster.update(job, Phase.ABSENT, job.livePod());
        });
    }

    @Override
    public void deletePods() {
        replica.write("delete pods", () -> {
            JobObject job = cluster.jobs.get(token.id());
            if (job != null && job.uid() == jobAsRead.uid()) {
                cluster.update(job, job.phase(), false);
            }
        });
    }

    @Override
    public DisarmFacts disarmJob() {
        return world.guards.factsOf(token);
    }

    @Override
    public Optional<Reason> createDisarmJob(boolean runsNewVersion) {
        replica.write("create disarm job", () -> world.guards.createJob(token, runsNewVersion));
        return Optional.empty();
    }

    @Override
    public void deleteDisarmJob() {
        replica.write("delete disarm job", () -> world.guards.deleteJob(token));
    }

    private ModelHost host() {
        return world.kubelets.hosts.get(token.node());
    }
}
