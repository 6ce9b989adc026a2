package dev.slipway.planner.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.fleet.Version;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KubeVersionRangeTest {
    private static final Version TARGET = Version.parse("v1.34.3+rke2r1");

    @ParameterizedTest
    @ValueSource(
            strings = {
                ">=1.25.0-0",
                ">= 1.23.0-0 < 1.35.0-0",
                ">=1.23, <=1.34",
                "^1.20",
                "~1.34.1",
                "~1",
                "1.34.x",
                "*",
                "v1.34.3",
                "1.30 - 1.34",
                "<1.20 || >1.33",
                "!=1.33",
                ">1.34.3-0"
            })
    void allows(String range) {
        assertThat(KubeVersionRange.allows(range, TARGET)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<1.34.0-0",
                ">= 1.23.0-0 < 1.34.3",
                "<=1.33",
                ">1.34",
                "^2",
                "~1.33.0",
                "~1.34.4",
                "1.33.x",
                "1.30 - 1.34.2",
                "!=1.34.3",
                "<=1.34.3-0",
                "recent",
                ">=1.20 and more"
            })
    void excludes(String range) {
        assertThat(KubeVersionRange.allows(range, TARGET)).isFalse();
    }
}
