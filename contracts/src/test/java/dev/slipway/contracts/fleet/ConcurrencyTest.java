package dev.slipway.contracts.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.campaign.Wave;
import dev.slipway.contracts.cluster.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConcurrencyTest {

    @ParameterizedTest
    @CsvSource({"2, 10, 2", "25%, 10, 2", "25%, 12, 3", "1%, 10, 1", "100%, 10, 10"})
    void aPercentageRoundsDownButIsAtLeastOne(String text, int nodes, int limit) {
        assertThat(Concurrency.parse(text).outOf(nodes)).isEqualTo(limit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "0%", "101%", "1.5", "all", ""})
    void noValueMeansUnlimited(String text) {
        assertThatThrownBy(() -> Concurrency.parse(text)).hasMessageContaining("concurrency");
    }

    @Test
    void autoIsOnlyForARolloutsWorkers() {
        assertThat(Concurrency.parse("auto")).hasToString("auto").isNotEqualTo(Concurrency.parse("25%"));
        assertThatThrownBy(() -> new Policy(Concurrency.AUTO))
                .hasMessageContaining("auto is only for a rollout's workers");
        assertThatThrownBy(() -> new Wave(null, Concurrency.AUTO, null, null, false))
                .hasMessageContaining("a wave's size");
    }
}
