package dev.slipway.inventory.cluster;

import static dev.slipway.inventory.cluster.Fixtures.DOWN;
import static dev.slipway.inventory.cluster.Fixtures.NOW;
import static dev.slipway.inventory.cluster.Fixtures.edge;
import static dev.slipway.inventory.cluster.Fixtures.node;
import static dev.slipway.inventory.cluster.Fixtures.seen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.BudgetSnapshot;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.schedule.Freeze;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClusterSnapshotTest {
    private final ClusterSnapshot snapshot = edge();

    @Test
    void theSameNodesInAnyOrderChangeNothing() {
        assertThat(snapshot.observe(seen(node("b"), node("a")), NOW))
                .isEqualTo(new InventoryDecision(snapshot, List.of()));
    }

    @Test
    void aWatchThatIsStillStartingChangesNothing() {
        assertThat(snapshot.observe(new NodeWatchState.Pending(), NOW))
                .isEqualTo(new InventoryDecision(snapshot, List.of()));
    }

    @Test
    void theRecordOfAClusterThatWasRemovedDoesNotAddUpWithItsNodesOnceItIsBack() {
        ClusterSnapshot before = Fixtures.edge();

        ClusterSnapshot again =
                ClusterSnapshot.first(before.cluster().id(), before.profile(), before.nodes(), NOW.plusSeconds(1));

        assertThat(again.cluster().revision()).isGreaterThan(before.cluster().revision());
        assertThat(again.cluster().nodes()).isNotEqualTo(before.cluster().nodes());
    }

    @Test
    void onlyTheNodeWhoseMarkChangedTakesTheNewRevision() {
        var mark = new Mark(Mark.FORMAT, "other", "token", 1, 1, TokenStep.DRAIN, true, null);

        ClusterSnapshot next =
                snapshot.observe(seen(node("a"), node("b", "uid-b", mark)), NOW).snapshot();

        assertThat(next.nodes()).extracting(Node::revision).containsExactly(1L, 2L);
        assertThat(next.cluster().revision()).isEqualTo(2);
        assertThat(next.cluster().nodes().revisionSum()).isEqualTo(3);
    }

    @Test
    void onlyAChangeThatAffectsTheNodeBudgetIsAnEvent() {
        var open = new Mark(Mark.FORMAT, "other", "token", 1, 1, TokenStep.DRAIN, true, null);

        assertThat(snapshot.observe(seen(node("b", "uid-b", open)), NOW).messages())
                .containsExactly(new Event.ClusterObserved(
                        snapshot.about(Requester.SLIPWAY, NOW),
                        "a is gone and b is Ready under a drain token",
                        new ClusterRevision(NOW, 2),
                        new BudgetSnapshot(
                                true,
                                Policy.NONE,
                                1,
                                List.of(new BudgetSnapshot.NodeConditions("b", List.of(), true, null, false, "token")),
                                0),
                        List.of("a", "b")));
        assertThat(snapshot.observe(seen(node("a"), node("b", "uid-b", open.advanceTo(TokenStep.CLOSED))), NOW)
                        .messages())
                .isEmpty();
    }

    @Test
    void theBudgetSnapshotOfALargeOutageIsTruncatedAndSaysSo() {
        var open = new Mark(Mark.FORMAT, "other", "token", 1, 1, TokenStep.DRAIN, true, null);
        Node[] many = IntStream.range(0, BudgetSnapshot.MAX_NODES + 5)
                .mapToObj(number -> node("n" + number, "uid", open))
                .toArray(Node[]::new);

        var observed = (Event.ClusterObserved)
                snapshot.observe(seen(many), NOW).messages().getFirst();

        assertThat(observed.census().nodes()).hasSize(BudgetSnapshot.MAX_NODES);
        assertThat(observed.census().omitted()).isEqualTo(5);
    }

    @Test
    void theBudgetSnapshotLeavesOutTheSchedule() {
        LocalDate day = LocalDate.of(2026, 12, 24);
        var frozen = new Policy(
                null,
                null,
                List.of(),
                List.of(new Freeze(day, day, ZoneOffset.UTC, null)),
                null,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                null);
        ClusterSnapshot next = snapshot.revise(
                new ClusterSnapshot.Profile("edge", snapshot.cluster().server(), Map.of(), frozen),
                snapshot.nodes(),
                null);

        assertThat(BudgetSnapshotEvents.between(snapshot, next, NOW)).isEmpty();
    }

    @Test
    void aNodeThatGoesIsAChangeToTheCluster() {
        ClusterSnapshot next = snapshot.observe(seen(node("a")), NOW).snapshot();

        assertThat(next.nodes()).containsExactly(snapshot.nodes().getFirst());
        assertThat(next.cluster().revision()).isEqualTo(2);
        assertThat(next.cluster().nodes().total()).isEqualTo(1);
    }

    @Test
    void anotherMachineUnderAnOldNameIsAChange() {
        ClusterSnapshot next = snapshot.observe(seen(node("a", "uid-new", null), node("b")), NOW)
                .snapshot();

        assertThat(next.nodes())
                .extracting(Node::uid, Node::revision)
                .containsExactly(tuple("uid-new", 2L), tuple("uid-b", 1L));
    }

    @Test
    void anOutageKeepsTheNodesAndIsReportedOnce() {
        InventoryDecision lost = snapshot.observe(new NodeWatchState.Lost(DOWN), NOW);
        Reason reworded = Reason.of(DOWN.code(), "it does not answer");
        InventoryDecision still = lost.snapshot().observe(new NodeWatchState.Lost(reworded), NOW.plusSeconds(9));

        assertThat(lost.messages())
                .hasExactlyElementsOfTypes(Event.ClusterDisconnected.class, Event.ClusterObserved.class);
        assertThat(still.messages()).isEmpty();
        assertThat(still.snapshot().nodes()).isEqualTo(snapshot.nodes());
        assertThat(still.snapshot().cluster().problem()).isEqualTo(new Wait(reworded, NOW));
    }

    @Test
    void anOutageWithANewCauseIsReportedAgain() {
        ClusterSnapshot down =
                snapshot.observe(new NodeWatchState.Lost(DOWN), NOW).snapshot();
        var refused = new NodeWatchState.Lost(Reason.of(ReasonCode.CREDENTIALS_REFUSED, "refused"));

        assertThat(down.observe(refused, NOW).messages()).singleElement().isInstanceOf(Event.ClusterDisconnected.class);
    }

    @Test
    void recoveryClearsTheProblem() {
        ClusterSnapshot down =
                snapshot.observe(new NodeWatchState.Lost(DOWN), NOW).snapshot();

        InventoryDecision back = down.observe(seen(node("a"), node("b")), NOW);

        assertThat(back.snapshot().cluster().problem()).isNull();
        assertThat(back.messages())
                .hasExactlyElementsOfTypes(Event.ClusterConnected.class, Event.ClusterObserved.class);
    }
}
