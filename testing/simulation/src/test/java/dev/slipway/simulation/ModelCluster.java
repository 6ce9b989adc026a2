package dev.slipway.simulation;

import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeBuilder;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.JobFacts;
import dev.slipway.planner.ledger.LeaseHolder;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The objects in a cluster's API server. They are immutable, so an etcd backup is a copy of its maps. */
final class ModelCluster {
    static final String ID = "cluster-uid";

    /** Who really set a Node's cordon. */
    enum Cordon {
        NONE,
        ADMIN,
        SLIPWAY
    }

    record Status(Version version, boolean ready, boolean voterHealthy) {
        boolean isHealthy() {
            return ready && voterHealthy;
        }
    }

    /** {@code unhealthySince} is the resource version at which the node last became unhealthy. */
    record NodeObject(
            String name,
            String uid,
            List<NodeRole> roles,
            Status status,
            Cordon cordon,
            Mark mark,
            long unhealthySince,
            long version) {
        boolean isServer() {
            return !roles.isEmpty();
        }

        Node facts() {
            EtcdVoterStatus voter = !roles.contains(NodeRole.ETCD)
                    ? null
                    : status.voterHealthy ? EtcdVoterStatus.HEALTHY : EtcdVoterStatus.UNHEALTHY;
            Map<String, String> labels = isServer() ? Map.of() : Map.of("pool", name.hashCode() % 2 == 0 ? "a" : "b");
            return new Node(
                    ID,
                    name,
                    uid,
                    roles,
                    status.version.toString(),
                    null,
                    status.ready,
                    voter,
                    cordon != Cordon.NONE,
                    mark,
                    labels,
                    0);
        }
    }

    /** A token's Job and its pod. The pod can outlive the Job, whose phase is then absent. */
    record JobObject(Token token, long uid, JobFacts.Phase phase, boolean livePod, long deadline, long version) {
        boolean mayAct() {
            return livePod || phase == JobFacts.Phase.PENDING || phase == JobFacts.Phase.RUNNING;
        }
    }

    /** A node's only replica of a Deployment, once a drain has annotated it. Its replacement starts when it is detached. */
    record SurgedPod(boolean detached, long replacedAt, long version) {}

    record LeaseObject(LeaseHolder holder, Ledger ledger, long version) {}

    record Backup(
            Map<String, NodeObject> nodes,
            Map<String, JobObject> jobs,
            Map<String, SurgedPod> surged,
            Map<String, String> dueTaints,
            LeaseObject lease) {}

    final SortedMap<String, NodeObject> nodes = new TreeMap<>();
    final SortedMap<String, JobObject> jobs = new TreeMap<>();
    /** Keyed by the Node's UID, because Kubernetes deletes the pods of a deleted Node. */
    final SortedMap<String, SurgedPod> surged = new TreeMap<>();
    /** The value of the taint that steers pods off a Node, by its UID. */
    final SortedMap<String, String> dueTaints = new TreeMap<>();

    LeaseObject lease;

    /** The latest resource version. */
    long version;

    /** The resource version at which the ledger was last deleted or restored. */
    long ledgerLostAt;

    private final Runnable onChange;

    ModelCluster(Runnable onChange) {
        this.onChange = onChange;
    }

    List<Node> facts() {
        return nodes.values().stream()
                .map(node -> NodeBuilder.builder(node.facts())
                        .taints(Stream.ofNullable(dueTaints.get(node.uid))
                                .map(value -> new Taint(Taint.DUE, value, Taint.PREFER_NO_SCHEDULE))
                                .toList())
                        .build())
                .toList();
    }

    void register(String name, List<NodeRole> roles, Status status) {
        version++;
        put(new NodeObject(name, name + "-" + version, roles, status, Cordon.NONE, null, version, version));
    }

    void report(NodeObject node, Status status) {
        version++;
        put(new NodeObject(
                node.name,
                node.uid,
                node.roles,
                status,
                node.cordon,
                node.mark,
                node.status.isHealthy() ? version : node.unhealthySince,
                version));
    }

    void patch(NodeObject node, Cordon cordon, Mark mark) {
        put(new NodeObject(node.name, node.uid, node.roles, node.status, cordon, mark, node.unhealthySince, ++version));
    }

    /** A null value removes the taint. */
    void setDueTaint(NodeObject node, String value) {
        dueTaints.compute(node.uid, (uid, before) -> value);
        patch(node, node.cordon, node.mark);
    }

    void deleteNode(String name) {
        nodes.remove(name);
        onChange.run();
    }

    JobObject createJob(Token token) {
        return put(new JobObject(token, ++version, JobFacts.Phase.SUSPENDED, false, Long.MAX_VALUE, version));
    }

    void resume(JobObject job, long now) {
        put(new JobObject(
                job.token,
                job.uid,
                JobFacts.Phase.PENDING,
                false,
                now + job.token.work().timeout().toMillis(),
                ++version));
    }

    void update(JobObject job, JobFacts.Phase phase, boolean livePod) {
        put(new JobObject(job.token, job.uid, phase, livePod, job.deadline, ++version));
        if (phase == JobFacts.Phase.ABSENT && !livePod) {
            jobs.remove(job.token.id());
        }
    }

    void writeLease(LeaseHolder holder, Ledger ledger) {
        lease = new LeaseObject(holder, ledger, ++version);
    }

    void deleteLease() {
        lease = null;
        ledgerLostAt = ++version;
    }

    Backup backUp() {
        return new Backup(
                new TreeMap<>(nodes), new TreeMap<>(jobs), new TreeMap<>(surged), new TreeMap<>(dueTaints), lease);
    }

    void restore(Backup backup) {
        nodes.clear();
        nodes.putAll(backup.nodes);
        jobs.clear();
        jobs.putAll(backup.jobs);
        surged.clear();
        surged.putAll(backup.surged);
        dueTaints.clear();
        dueTaints.putAll(backup.dueTaints);
        lease = backup.lease;
        ledgerLostAt = ++version;
        onChange.run();
    }

    private void put(NodeObject node) {
        nodes.put(node.name, node);
        onChange.run();
    }

    private JobObject put(JobObject job) {
        jobs.put(job.token.id(), job);
        onChange.run();
        return job;
    }
}
