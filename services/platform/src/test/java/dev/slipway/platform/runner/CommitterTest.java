package dev.slipway.platform.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitterTest {
    @ParameterizedTest
    @CsvSource({"1, 0", "2, 0", "3, 10", "12, 100", "1000, 200"})
    void onlyACrowdIsGivenTimeToGather(int requests, long millis) {
        assertThat(Committer.pauseAfter(requests)).isEqualTo(Duration.ofMillis(millis));
    }
}
