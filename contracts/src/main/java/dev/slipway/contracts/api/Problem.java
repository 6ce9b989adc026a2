package dev.slipway.contracts.api;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.rollout.Plan;
import org.jspecify.annotations.Nullable;

/**
 * An error as RFC 9457 describes it.
 *
 * @param type {@code urn:slipway:problem:} and the reason's code
 * @param detail the reason's message
 * @param plan when a check refused a start: what would have been done, with all the findings
 */
public record Problem(
        String type,
        String title,
        int status,
        String detail,
        Reason reason,
        @Nullable Plan plan) {

    public static Problem of(int status, Reason reason, @Nullable Plan plan) {
        String code = reason.code().wireName();
        return new Problem(
                "urn:slipway:problem:" + code, code.replace('-', ' '), status, reason.message(), reason, plan);
    }
}
