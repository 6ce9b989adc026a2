package dev.slipway.acceptance.preflight;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.NodeSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Base class for tests that add their own cluster to the shared installation, and request plans and rollouts through
 * its API.
 */
public abstract class SharedInstallationTests {
    public static final String CLUSTER = "edge";

    /** Every testbed has these findings, because it is on loopback and records no snapshots by default. */
    private static final List<String> BASELINE_FINDINGS =
            List.of("warning no-snapshot", "warning single-server-address");

    public Deployment slipway;
    public Testbed bed;

    @BeforeEach
    void borrow() {
        slipway = Deployment.borrow();
    }

    @AfterEach
    void tearDown() {
        try {
            slipway.api().unfinishedRollouts(null).forEach(this::abort);
        } finally {
            slipway.close();
            bed.close();
        }
    }

    void startCluster(ClusterSpec cluster) {
        bed = Testbed.start(cluster.withNodePasswords());
        slipway.add(CLUSTER, bed.operator().kubeconfigText());
    }

    /** Starts a cluster with these workers and one server that is already upgraded. */
    public void startClusterWithWorkers(int workers, boolean serverTakesPods) {
        ClusterSpec server = ClusterSpec.rke2(CLUSTER, OLD)
                .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                        .onVersion(NEW));
        startCluster((serverTakesPods ? server : server.taintedServers()).workers(workers));
    }

    /** Each field is JSON with single quotes. */
    static RolloutRequest upgradeTo(String version, String... fields) {
        String json = Stream.concat(
                        Stream.of("'action': {'type': 'upgrade', 'version': '" + version + "'}", "'settle': 'PT0S'"),
                        Stream.of(fields))
                .collect(Collectors.joining(", ", "{", "}"));
        return new RolloutRequest(Json.MAPPER.readValue(json.replace('\'', '"'), RolloutSpec.class));
    }

    public static String waiving(ReasonCode... checks) {
        return Stream.of(checks)
                .map(check -> "{'check': '" + check.wireName() + "', 'reason': 'a test'}")
                .collect(Collectors.joining(", ", "'waivers': [", "]"));
    }

    public Plan plan(String... fields) {
        return slipway.api().plan(CLUSTER, upgradeTo(NEW, fields));
    }

    public Rollout start(String... fields) {
        return slipway.api().start(CLUSTER, upgradeTo(NEW, fields)).rollout();
    }

    /** Returns each finding as its severity, its reason code and its first object. */
    static List<String> findings(Plan plan) {
        assertThat(plan.findings())
                .allSatisfy(finding -> assertThat(finding.reason().remedy())
                        .as(finding.toString())
                        .isNotBlank());
        return plan.findings().stream()
                .map(finding -> finding.severity().wireName() + " "
                        + finding.reason().code().wireName()
                        + finding.reason().objects().stream()
                                .findFirst()
                                .map(object -> " " + object.path())
                                .orElse(""))
                .toList();
    }

    /** Retries, because controllers and the inventory take a moment to reflect the test's setup. */
    public void awaitFindings(Supplier<Plan> plan, String... expected) {
        Waits.eventually("the findings")
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(findings(plan.get()))
                        .filteredOn(finding -> !BASELINE_FINDINGS.contains(finding))
                        .containsExactlyInAnyOrder(expected));
    }

    public RolloutDetail await(Rollout rollout, String what, Predicate<RolloutDetail> condition) {
        return Waits.eventually(what)
                .atMost(Duration.ofSeconds(90))
                .until(() -> slipway.api().rollout(rollout.id()), condition);
    }

    public RolloutDetail awaitState(Rollout rollout, Rollout.State state) {
        return await(
                rollout,
                "the rollout to be " + state,
                detail -> detail.rollout().state() == state && detail.tokens().isEmpty());
    }

    /** Waits until the rollout is waiting for this reason, and asserts that no node is cordoned meanwhile. */
    Reason awaitWaitReason(Rollout rollout, ReasonCode code, String object) {
        RolloutDetail waiting = await(
                rollout,
                "the wait " + code + " for " + object,
                detail -> detail.rollout().waiting() != null
                        && detail.rollout().waiting().reason().code() == code
                        && detail.rollout().waiting().reason().message().contains(object));
        assertThat(bed.nodes())
                .noneMatch(node -> Boolean.TRUE.equals(node.getSpec().getUnschedulable()));
        return waiting.rollout().waiting().reason();
    }

    public void abort(Rollout rollout) {
        slipway.api().control(rollout.id(), new RolloutControl.Abort(), null);
        awaitState(rollout, Rollout.State.ABORTED);
    }

    List<String> upgraded() {
        return bed.kubelets().all().stream()
                .filter(node -> node.restarts() > 0)
                .map(Kubelet::name)
                .toList();
    }

    public static boolean tokenWaitsWith(RolloutDetail detail, String text) {
        return detail.tokens().stream()
                .anyMatch(token -> token.waiting() != null
                        && token.waiting().reason().message().contains(text));
    }
}
