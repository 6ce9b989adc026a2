package dev.slipway.acceptance.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {

    private final List<Timeline.Change> changes = new ArrayList<>();

    @Test
    void eachFreedPlaceIsHandedOverOnceAndInTurn() {
        cordon(0, "a", true);
        cordon(5, "b", true);
        cordon(100, "a", false);
        cordon(110, "b", false);
        cordon(130, "c", true);
        cordon(190, "d", true);
        cordon(195, "e", true);

        var timeline = new Timeline(List.of(), changes);

        assertThat(timeline.handOvers()).containsExactly(Duration.ofMillis(30), Duration.ofMillis(80));
        assertThat(timeline.mostWorkersOut()).isEqualTo(3);
        assertThat(timeline.mostServersOut()).isZero();
    }

    @Test
    void aNodeThatWasOutFromTheStartCounts() {
        cordon(10, "a", true);

        assertThat(new Timeline(List.of(worker(0, "b", true)), changes).mostWorkersOut())
                .isEqualTo(2);
    }

    private void cordon(int millis, String node, boolean cordoned) {
        changes.add(new Timeline.Change(worker(0, node, !cordoned), worker(millis, node, cordoned)));
    }

    private static Sighting worker(int millis, String node, boolean cordoned) {
        return new Sighting(Duration.ofMillis(millis), node, false, cordoned, true, "v1.33.5");
    }
}
