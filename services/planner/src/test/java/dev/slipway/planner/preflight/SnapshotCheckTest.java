package dev.slipway.planner.preflight;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Datastore;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.PasswordStatus;
import dev.slipway.protocol.task.OtherControllers;
import dev.slipway.protocol.task.Report;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SnapshotCheckTest {
    private static final Node WORKER = node("w1", null);
    private static final Node MEMBER = node("s1", Datastore.ETCD, NodeRole.ETCD, NodeRole.CONTROL_PLANE);

    @Test
    void etcdNeedsTheResourceAndSqliteDoesNot() {
        assertSaved(check(upgrade(), true, MEMBER, WORKER));
        assertSaved(check(upgrade("'snapshot': true"), false, node("s1", Datastore.SQLITE, NodeRole.CONTROL_PLANE)));
        assertWarned(check(upgrade(), false, MEMBER), "no resource ETCDSnapshotFile");
    }

    @Test
    void warnsWithTheReasonWhenNoSnapshotIsPossible() {
        assertWarned(check(upgrade("'snapshot': false"), true, MEMBER), "switched off");
        assertWarned(
                check(upgrade(), true, node("s1", Datastore.EXTERNAL, NodeRole.CONTROL_PLANE)),
                "an external datastore");
        assertWarned(
                check(upgrade(), true, node("s1", Datastore.ETCD, NodeRole.CONTROL_PLANE)),
                "no Node with the embedded etcd");
        assertWarned(check(upgrade(), true, WORKER), "no server Node");
    }

    @Test
    void aRequestedSnapshotThatIsImpossibleBlocks() {
        Finding finding = check(
                        upgrade("'snapshot': true"), true, node("s1", Datastore.EXTERNAL, NodeRole.CONTROL_PLANE))
                .finding()
                .orElseThrow();

        assertThat(finding.severity()).isEqualTo(Finding.Severity.BLOCKER);
        assertThat(finding.reason().code()).isEqualTo(ReasonCode.SNAPSHOT_UNAVAILABLE);
    }

    @Test
    void aRolloutOnWorkersNeedsNoSnapshot() {
        Node upgraded = new TestNode("s1", NodeRole.ETCD, NodeRole.CONTROL_PLANE)
                .on(TestNode.NEW)
                .fact();
        SnapshotCheck check = check(upgrade(), false, upgraded, WORKER);

        assertThat(check.takesSnapshot()).isFalse();
        assertThat(check.finding()).isEmpty();
    }

    private static void assertSaved(SnapshotCheck check) {
        assertThat(check.takesSnapshot()).isTrue();
        assertThat(check.finding()).isEmpty();
    }

    private static void assertWarned(SnapshotCheck check, String why) {
        Finding finding = check.finding().orElseThrow();
        assertThat(check.takesSnapshot()).isFalse();
        assertThat(finding.severity()).isEqualTo(Finding.Severity.WARNING);
        assertThat(finding.reason().code()).isEqualTo(ReasonCode.NO_SNAPSHOT);
        assertThat(finding.reason().message()).contains(why);
    }

    private static SnapshotCheck check(RolloutSpec spec, boolean recordsSnapshots, Node... nodes) {
        List<Node> facts = List.of(nodes);
        return new SnapshotCheck(
                new Report.PreflightResult(
                        TestNode.CLUSTER,
                        "s",
                        null,
                        List.of(),
                        List.of(),
                        Map.of(),
                        null,
                        List.of(),
                        null,
                        OtherControllers.NONE,
                        List.of(),
                        recordsSnapshots,
                        null,
                        null,
                        null),
                new Preflight(
                        spec,
                        ClusterWithNodes.of(TestNode.describe(facts, Policy.NONE, null), facts, PasswordStatus.UNKNOWN)
                                .orElseThrow()));
    }

    private static Node node(String name, Datastore datastore, NodeRole... roles) {
        return new Node(
                TestNode.CLUSTER,
                name,
                name,
                List.of(roles),
                TestNode.OLD,
                null,
                true,
                null,
                false,
                null,
                Map.of(),
                null,
                null,
                datastore,
                List.of(),
                List.of(),
                1,
                null,
                null);
    }
}
