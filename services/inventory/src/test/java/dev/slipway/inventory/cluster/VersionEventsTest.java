package dev.slipway.inventory.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class VersionEventsTest {
    private static final Mark OLD_TOKEN = mark("t-1", TokenStep.CLOSED, TokenOutcome.VERIFIED);

    static Stream<Arguments> changes() {
        return Stream.of(
                Arguments.of(null, null, true),
                Arguments.of(OLD_TOKEN, OLD_TOKEN, true),
                Arguments.of(OLD_TOKEN, mark("t-2", TokenStep.ACT, null), false),
                // The watch missed the whole token.
                Arguments.of(OLD_TOKEN, mark("t-2", TokenStep.CLOSED, TokenOutcome.VERIFIED), false),
                Arguments.of(OLD_TOKEN, mark("t-2", TokenStep.CLOSED, TokenOutcome.UNTOUCHED), true),
                Arguments.of(OLD_TOKEN, mark("t-2", TokenStep.CLOSED, TokenOutcome.RETURNED), true));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aNewVersionIsAnEventThatSaysWhetherSlipwayInstalledIt(Mark before, Mark after, boolean outside) {
        assertThat(eventsOf(node("v1.33.5+k3s1", before), node("v1.33.7+k3s1", after)))
                .singleElement()
                .satisfies(event -> {
                    assertThat(List.of(event.about().node(), event.from(), event.to()))
                            .containsExactly("w1", "v1.33.5+k3s1", "v1.33.7+k3s1");
                    assertThat(event.outside()).isEqualTo(outside);
                });
    }

    @Test
    void aFirstVersionAndOtherChangesAreNoEvent() {
        assertThat(eventsOf(node("", null), node("v1.33.7+k3s1", null))).isEmpty();
        assertThat(eventsOf(node("v1.33.7+k3s1", null), node("v1.33.7+k3s1", OLD_TOKEN)))
                .isEmpty();
    }

    private static List<Event.NodeVersionChanged> eventsOf(Node before, Node after) {
        return ClusterSnapshot.first(
                        "id",
                        new ClusterSnapshot.Profile("edge", "", Map.of(), Policy.NONE),
                        List.of(before),
                        Instant.EPOCH)
                .observe(new NodeWatchState.Seen(List.of(after)), Instant.EPOCH)
                .messages()
                .stream()
                .filter(Event.NodeVersionChanged.class::isInstance)
                .map(Event.NodeVersionChanged.class::cast)
                .toList();
    }

    private static Node node(String version, Mark mark) {
        return new Node("id", "w1", "uid", List.of(), version, null, true, null, false, mark, Map.of(), 0);
    }

    private static Mark mark(String token, TokenStep step, TokenOutcome outcome) {
        return new Mark(Mark.FORMAT, "us", token, 1, 1, step, true, outcome);
    }
}
