package dev.slipway.gateway.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.api.HistoryQuery;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryPageControllerTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            America/Los_Angeles, 2026-03-08T08:00:00Z, 2026-03-09T07:00:00Z
            Asia/Tokyo,          2026-03-07T15:00:00Z, 2026-03-08T15:00:00Z
            '',                  2026-03-08T00:00:00Z, 2026-03-09T00:00:00Z
            """)
    void aDayIsAWholeDayOfTheBrowsersZone(String zone, Instant since, Instant until) {
        assertThat(queryOf(zone, "2026-03-08", "2026-03-08"))
                .returns(since, HistoryQuery::since)
                .returns(until, HistoryQuery::until);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            Mars/Base, 2026-03-08, 2026-03-08, The time zone: expected
            UTC,       yesterday,  2026-03-08, From: expected a date
            UTC,       2026-03-09, 2026-03-08, From: it is later than To
            """)
    void aRefusalNamesTheField(String zone, String since, String until, String message) {
        assertThatThrownBy(() -> queryOf(zone, since, until)).hasMessageStartingWith(message);
    }

    private static HistoryQuery queryOf(String zone, String since, String until) {
        return HistoryPageController.queryOf(new FormFields(Map.of("zone", zone, "since", since, "until", until)));
    }
}
