package dev.slipway.gateway.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.BudgetSnapshot;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventFilterTest {

    private static final EventContext EDGE = EventContext.cluster(Instant.EPOCH, "c", "edge", Requester.SLIPWAY);
    private static final Reason CAUSED_BY_W1 =
            Reason.of(ReasonCode.BUDGET_FULL, "").about(ObjectRef.node("w1"));
    private static final List<Event> EVENTS = List.of(
            new Event.ClusterAdded(EventContext.cluster(Instant.EPOCH, "c", "old-name", Requester.SLIPWAY), "added"),
            new Event.ClusterAdded(EventContext.cluster(Instant.EPOCH, "d", "edge", Requester.SLIPWAY), "namesake"),
            new Event.ClusterObserved(
                    EDGE,
                    "fell",
                    new ClusterRevision(Instant.EPOCH, 1),
                    new BudgetSnapshot(true, Policy.NONE, 1, List.of(), 0),
                    List.of("w1")),
            new Event.WaitStarted(EDGE.inRollout("r"), "blamed", CAUSED_BY_W1, List.of()),
            new Event.NodeDone(EDGE.inRollout("r").onNode("w1"), "done", "v"),
            new Event.NodeGone(EDGE.inRollout("r2").onNode("w10"), "gone"));

    @ParameterizedTest
    @CsvSource({
        ",     ,  ,   ,  , added namesake fell blamed done gone",
        "edge, c, ,   ,  , added fell blamed done gone",
        "edge,  , ,   ,  , namesake fell blamed done gone",
        "d,     , ,   ,  , namesake",
        ",      , w1, ,  , fell blamed done",
        ",      , ,  r,  , blamed done",
        ",      , ,   , node, done gone",
        ",      , ,   , dev.slipway.node.done.v1, done",
        ",      , w1, r, wait.started, blamed"
    })
    void selectsTheMatchingEvents(
            String cluster, String knownId, String node, String rollout, String type, String expected) {
        EventFilter filter =
                new EventFilter(new HistoryQuery(cluster, node, rollout, null, type, null, null), knownId, null);

        assertThat(EVENTS.stream().filter(filter).map(Event::message)).containsExactly(expected.split(" "));
    }

    @Test
    void refusesATypeThatWouldNeverMatch() {
        assertThatThrownBy(
                        () -> new EventFilter(new HistoryQuery(null, null, null, null, "tok", null, null), null, null))
                .hasMessageContaining("no event is a 'tok'")
                .hasMessageContaining("token");
    }
}
