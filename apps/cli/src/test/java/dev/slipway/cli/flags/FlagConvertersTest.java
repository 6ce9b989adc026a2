package dev.slipway.cli.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.formats.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlagConvertersTest {
    @ParameterizedTest
    @CsvSource({
        "0, PT0S",
        "0s, PT0S",
        "250ms, PT0.25S",
        "0.5s, PT0.5S",
        "90s, PT1M30S",
        "10m, PT10M",
        "1h30m, PT1H30M",
        "1.5h, PT1H30M",
        "7d, PT168H",
        "1d12h, PT36H",
        "PT5S, PT5S"
    })
    void readsDurationsAsKubectlOrTheApiWritesThem(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "-5s", "5 s", "1w", "-PT5S", "P999999D", "s", "99999999999999999999h"})
    void refusesAnythingElseAsADuration(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("is not a duration");
    }

    @ParameterizedTest
    @CsvSource({
        "90m, 2026-03-10T09:30:00Z",
        "7d, 2026-03-03T11:00:00Z",
        "2026-03-01, 2026-02-28T23:00:00Z",
        "2026-03-01 10:15:00, 2026-03-01T09:15:00Z",
        "2026-03-01T10:15Z, 2026-03-01T10:15:00Z",
        "2026-03-01T10:15:00-05:00, 2026-03-01T15:15:00Z"
    })
    void aTimeIsRelativeOrInTheLocalZoneUnlessItHasAnOffset(String text, Instant expected) {
        assertThat(FlagConverters.time(text, ZonedDateTime.parse("2026-03-10T12:00+01:00[Europe/Berlin]")))
                .isEqualTo(expected);
    }
}
