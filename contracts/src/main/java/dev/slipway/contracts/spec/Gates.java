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
 * @param approveIrreversible whether the rollout waits for an approval before the first node of each hop that the old
 *     binary alone cannot undo; absent means false
 */
public record Gates(
        @Nullable AlertGate alerts,
        List<ConditionGate> conditions,
        @Nullable Duration timeout,
        @Nullable Boolean approveIrreversible) {
    public static final Gates DEFAULT = new Gates(null, List.of(), null, null);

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
        // Specs are compared and hashed, so there is only one way to say no.
        approveIrreversible = Boolean.TRUE.equals(approveIrreversible) ? true : null;
    }

    public boolean waitsAtPointOfNoReturn() {
        return approveIrreversible != null;
    }
}
