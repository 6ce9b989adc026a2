package dev.slipway.contracts.rollout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a node is emptied. In JSON every field may be left out.
 *
 * @param enabled whether to drain at all; the node is cordoned either way
 * @param timeout how long one node's drain may take before the rollout pauses
 * @param evictUnmanaged whether pods that no controller would bring back may go; otherwise they block
 * @param protectEmptyDir whether pods with an emptyDir volume block; otherwise they go, as stock add-ons have them
 */
public record DrainOptions(boolean enabled, Duration timeout, boolean evictUnmanaged, boolean protectEmptyDir) {

    public static final DrainOptions DEFAULT = new DrainOptions(true, Duration.ofMinutes(10), false, false);

    public DrainOptions {
        RolloutSpec.checkDuration("the drain timeout", timeout, Duration.ofSeconds(1));
    }

    @JsonCreator
    static DrainOptions withDefaults(
            @Nullable Boolean enabled, @Nullable Duration timeout, boolean evictUnmanaged, boolean protectEmptyDir) {
        return new DrainOptions(
                enabled == null || enabled,
                requireNonNullElse(timeout, DEFAULT.timeout),
                evictUnmanaged,
                protectEmptyDir);
    }
}
