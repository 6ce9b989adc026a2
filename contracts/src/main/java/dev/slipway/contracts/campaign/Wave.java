package dev.slipway.contracts.campaign;

import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Selects clusters that go together, from those that are in no earlier wave.
 *
 * @param size how many clusters. A percentage is of all clusters that the campaign has work for. Absent means all that
 *     match
 * @param soak absent means the campaign's soak time
 * @param approval whether the wave waits for an operator's approval before its first cluster starts
 */
public record Wave(
        @Nullable String name,
        @Nullable Concurrency size,
        @Nullable Selector selector,
        @Nullable Duration soak,
        boolean approval) {
    public Wave {
        Concurrency.checkFixed("a wave's size", size);
        Validation.name("a wave's name", name);
        Validation.duration("a wave's soak time", soak, Duration.ZERO);
    }

    public boolean matches(Map<String, String> labels) {
        return selector == null || selector.matches(labels);
    }
}
