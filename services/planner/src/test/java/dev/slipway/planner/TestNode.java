package dev.slipway.planner;

import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.ComponentOption;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeBuilder;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A node that a test changes as it goes. */
public final class TestNode {
    public static final String CLUSTER = "cluster-uid";
    public static final String OLD = "v1.33.5+rke2r1";
    public static final String NEW = "v1.33.7+rke2r3";

    private final String name;
    private final List<NodeRole> roles;
    private final Map<String, String> labels = new HashMap<>();
    private final List<Taint> taints = new ArrayList<>();
    private String uid;
    private String version = OLD;
    private String zone;
    private boolean ready = true;
    private EtcdVoterStatus voter;
    private boolean cordoned;
    private Mark mark;
    private List<ComponentOption> options = List.of();

    public TestNode(String name, NodeRole... roles) {
        this.name = name;
        this.uid = "uid-" + name;
        this.roles = List.of(roles);
    }

    /** {@code s1…}, each with etcd and the control plane, and {@code w1…}. */
    public static List<TestNode> cluster(int servers, int workers) {
        return Stream.concat(
                        IntStream.rangeClosed(1, servers)
                                .mapToObj(i -> new TestNode("s" + i, NodeRole.ETCD, NodeRole.CONTROL_PLANE)),
                        IntStream.rangeClosed(1, workers).mapToObj(i -> new TestNode("w" + i)))
                .toList();
    }

    public static Cluster describe(List<Node> nodes, Policy policy, Wait problem) {
        return describe(nodes, policy, problem, 1);
    }

    public static Cluster describe(List<Node> nodes, Policy policy, Wait problem, long revision) {
        return new Cluster(
                CLUSTER,
                "edge",
                "https://edge.example",
                Map.of(),
                policy,
                NodeSummary.of(nodes),
                problem,
                Instant.EPOCH,
                revision,
                null);
    }

    public TestNode on(String kubeletVersion) {
        version = kubeletVersion;
        return this;
    }

    public TestNode in(String name) {
        zone = name;
        return this;
    }

    public TestNode ready(boolean isReady) {
        ready = isReady;
        return this;
    }

    public TestNode voter(EtcdVoterStatus standing) {
        voter = standing;
        return this;
    }

    public TestNode cordoned(boolean isCordoned) {
        cordoned = isCordoned;
        return this;
    }

    public TestNode labelled(String key, String value) {
        labels.put(key, value);
        return this;
    }

    /** A null value removes the taint. */
    public TestNode tainted(String key, String value, String effect) {
        taints.removeIf(taint -> taint.key().equals(key));
        if (value != null) {
            taints.add(new Taint(key, value, effect));
        }
        return this;
    }

    public TestNode passing(ComponentOption... given) {
        options = List.of(given);
        return this;
    }

    public TestNode recreated() {
        uid += "-again";
        return marked(null).cordoned(false);
    }

    public TestNode marked(String token, TokenStep step, TokenOutcome outcome) {
        return marked(new Mark(Mark.FORMAT, "other", token, 1, 1, step, true, outcome))
                .cordoned(step != TokenStep.CLOSED);
    }

    public TestNode marked(Mark next) {
        mark = next;
        return this;
    }

    public Node fact() {
        return NodeBuilder.builder(
                        new Node(CLUSTER, name, uid, roles, version, zone, ready, voter, cordoned, mark, labels, 1))
                .options(options)
                .taints(taints)
                .build();
    }
}
