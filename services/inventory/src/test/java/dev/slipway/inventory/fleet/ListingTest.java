package dev.slipway.inventory.fleet;

import static dev.slipway.inventory.fleet.Fixtures.DOWN;
import static dev.slipway.inventory.fleet.Fixtures.NOW;
import static dev.slipway.inventory.fleet.Fixtures.edge;
import static dev.slipway.inventory.fleet.Fixtures.node;
import static dev.slipway.inventory.fleet.Fixtures.seen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.event.Census;
import dev.slipway.contracts.event.Edition;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.rollout.Freeze;
import dev.slipway.contracts.token.Mark;
import dev.slipway.contracts.token.Step;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ListingTest {
    private final Listing listing = edge();

    @Test
    void theSameNodesInAnyOrderChangeNothing() {
        assertThat(listing.observe(seen(node("b"), node("a")), NOW)).isEqualTo(new Change(listing, List.of()));
    }

    @Test
    void aWatchThatIsStillStartingChangesNothing() {
        assertThat(listing.observe(new Sighting.Pending(), NOW)).isEqualTo(new Change(listing, List.of()));
    }

    @Test
    void theRecordOfAClusterThatWasRemovedDoesNotAddUpWithItsNodesOnceItIsBack() {
        Listing before = Fixtures.edge();

        Listing again = Listing.first(before.cluster().id(), before.profile(), before.nodes(), NOW.plusSeconds(1));

        assertThat(again.cluster().revision()).isGreaterThan(before.cluster().revision());
        assertThat(again.cluster().nodes()).isNotEqualTo(before.cluster().nodes());
    }

    @Test
    void onlyTheNodeWhoseMarkChangedTakesTheNewRevision() {
        var mark = new Mark(Mark.FORMAT, "other", "token", 1, 1, Step.DRAIN, true, null);

        Listing next =
                listing.observe(seen(node("a"), node("b", "uid-b", mark)), NOW).listing();

        assertThat(next.nodes()).extracting(Node::revision).containsExactly(1L, 2L);
        assertThat(next.cluster().revision()).isEqualTo(2);
        assertThat(next.cluster().nodes().revisionSum()).isEqualTo(3);
    }

    @Test
    void aChangeThatBearsOnTheBudgetIsAnEventAndNoOtherIs() {
        var open = new Mark(Mark.FORMAT, "other", "token", 1, 1, Step.DRAIN, true, null);

        assertThat(listing.observe(seen(node("b", "uid-b", open)), NOW).messages())
                .containsExactly(new Event.ClusterObserved(
                        listing.about(Requester.SLIPWAY, NOW),
                        "a is gone and b is Ready under a drain token",
                        new Edition(NOW, 2),
                        new Census(
                                true,
                                Policy.NONE,
                                1,
                                List.of(new Census.Standing("b", List.of(), true, null, false, "token")),
                                0),
                        List.of("a", "b")));
        assertThat(listing.observe(seen(node("a"), node("b", "uid-b", open.advanceTo(Step.CLOSED))), NOW)
                        .messages())
                .isEmpty();
    }

    @Test
    void theCensusOfALargeOutageIsCutAndSaysSo() {
        var open = new Mark(Mark.FORMAT, "other", "token", 1, 1, Step.DRAIN, true, null);
        Node[] many = IntStream.range(0, Census.MAX_NODES + 5)
                .mapToObj(number -> node("n" + number, "uid", open))
                .toArray(Node[]::new);

        var observed = (Event.ClusterObserved)
                listing.observe(seen(many), NOW).messages().getFirst();

        assertThat(observed.census().nodes()).hasSize(Census.MAX_NODES);
        assertThat(observed.census().omitted()).isEqualTo(5);
    }

    @Test
    void theCensusLeavesOutTheCalendar() {
        LocalDate day = LocalDate.of(2026, 12, 24);
        var frozen = new Policy(null, null, List.of(), List.of(new Freeze(day, day, ZoneOffset.UTC, null)));
        Listing next = listing.revise(
                new Listing.Profile("edge", listing.cluster().server(), Map.of(), frozen), listing.nodes(), null);

        assertThat(Observations.between(listing, next, NOW)).isEmpty();
    }

    @Test
    void aNodeThatGoesIsAChangeToTheCluster() {
        Listing next = listing.observe(seen(node("a")), NOW).listing();

        assertThat(next.nodes()).containsExactly(listing.nodes().getFirst());
        assertThat(next.cluster().revision()).isEqualTo(2);
        assertThat(next.cluster().nodes().total()).isEqualTo(1);
    }

    @Test
    void anotherMachineUnderAnOldNameIsAChange() {
        Listing next = listing.observe(seen(node("a", "uid-new", null), node("b")), NOW)
                .listing();

        assertThat(next.nodes())
                .extracting(Node::uid, Node::revision)
                .containsExactly(tuple("uid-new", 2L), tuple("uid-b", 1L));
    }

    @Test
    void anOutageKeepsTheNodesAndIsToldOnce() {
        Change lost = listing.observe(new Sighting.Lost(DOWN), NOW);
        Reason reworded = Reason.of(DOWN.code(), "it does not answer");
        Change still = lost.listing().observe(new Sighting.Lost(reworded), NOW.plusSeconds(9));

        assertThat(lost.messages())
                .hasExactlyElementsOfTypes(Event.ClusterDisconnected.class, Event.ClusterObserved.class);
        assertThat(still.messages()).isEmpty();
        assertThat(still.listing().nodes()).isEqualTo(listing.nodes());
        assertThat(still.listing().cluster().problem()).isEqualTo(new Wait(reworded, NOW));
    }

    @Test
    void anOutageWithANewCauseIsToldAgain() {
        Listing down = listing.observe(new Sighting.Lost(DOWN), NOW).listing();
        var refused = new Sighting.Lost(Reason.of(ReasonCode.CREDENTIALS_REFUSED, "refused"));

        assertThat(down.observe(refused, NOW).messages()).singleElement().isInstanceOf(Event.ClusterDisconnected.class);
    }

    @Test
    void recoveryClearsTheProblem() {
        Listing down = listing.observe(new Sighting.Lost(DOWN), NOW).listing();

        Change back = down.observe(seen(node("a"), node("b")), NOW);

        assertThat(back.listing().cluster().problem()).isNull();
        assertThat(back.messages())
                .hasExactlyElementsOfTypes(Event.ClusterConnected.class, Event.ClusterObserved.class);
    }
}
