package dev.slipway.contracts.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.Json;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MonthlyWindowTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'days': ['saturday'], 'weeksOfMonth': [1]    | 2027-01-03T12:00:00Z | 2027-02-06T22:00:00Z
            'days': ['sunday'], 'weeksOfMonth': [4, -1]  | 2027-01-25T12:00:00Z | 2027-01-31T22:00:00Z
            'daysOfMonth': [31]                          | 2027-02-01T12:00:00Z | 2027-03-31T22:00:00Z
            'daysOfMonth': [-1]                          | 2028-02-01T12:00:00Z | 2028-02-29T22:00:00Z
            """)
    void opensOnItsDayAndStaysOpenPastMidnight(String days, Instant after, Instant opening) {
        Window window = window(days + ", 'start': '22:00', 'end': '04:00'");

        assertThat(window.nextOpening(after)).isEqualTo(opening);
        assertThat(window.isOpenAt(opening.plus(Duration.ofHours(5)))).isTrue();
        assertThat(window.isOpenAt(opening.plus(Duration.ofDays(1)))).isFalse();
    }

    @Test
    void aMonthThatAClockChangeSkipsIsPassedOver() {
        Window window = window("'daysOfMonth': [31], 'start': '02:00', 'end': '03:00', 'timeZone': 'Europe/Berlin'");

        assertThat(window.nextOpening(Instant.parse("2024-01-31T12:00:00Z"))).isEqualTo("2024-05-31T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'weeksOfMonth': [5]", "'daysOfMonth': [0]", "'daysOfMonth': [1], 'days': ['monday']"})
    void aDayThatCannotBeIsRefused(String days) {
        assertThatThrownBy(() -> window(days + ", 'start': '22:00', 'end': '04:00'"))
                .hasRootCauseInstanceOf(IllegalArgumentException.class);
    }

    private static Window window(String fields) {
        return Json.MAPPER.readValue(("{" + fields + "}").replace('\'', '"'), Window.class);
    }
}
