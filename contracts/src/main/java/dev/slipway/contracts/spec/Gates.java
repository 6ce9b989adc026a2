package dev.slipway.contracts.spec;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Validation;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Health checks that must pass before each node and at the end, in addition to the default gates.
 *
 * @param timeout how long a gate may stay closed before the rollout pauses; absent means no limit
 */
public record Gates(
        @Nullable AlertGate alerts,
        List<ConditionGate> conditions,
        @Nullable Duration timeout) {
    public static final Gates DEFAULT = new Gates(null, List.of(), null);

    /** The reason codes of closed gates. Waiving one turns that gate off. */
    public static final List<ReasonCode> CODES = List.of(
            ReasonCode.WORKLOADS_UNREADY,
            ReasonCode.HELM_JOB_FAILED,
            ReasonCode.CHARTS_INSTALLING,
            ReasonCode.API_SERVER_BEHIND,
            ReasonCode.VOLUMES_DEGRADED,
            ReasonCode.CEPH_RECOVERING,
            ReasonCode.ALERT_FIRING,
            ReasonCode.CONDITION_UNMET,
            ReasonCode.GATE_UNREADABLE);

    public Gates {
        conditions = Validation.atMost(20, "condition gates", conditions);
        Validation.duration("the gate timeout", timeout, Duration.ofSeconds(1));
    }
}
