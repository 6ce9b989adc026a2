package dev.slipway.server.resources;

import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.server.gitops.Gateways;

/** The answer to one request of a resource. */
sealed interface Outcome {
    /** A rollout or a campaign does the work, or has done it. */
    record Started(String id) implements Outcome {}

    /** No work was started. The earlier run still describes the resource if it ended the same way. */
    record Settled(Health health) implements Outcome {}

    /** The policy is stored with this spec. */
    record PolicySet(UpgradePolicySpec spec) implements Outcome {}

    /** The same request may be accepted later. */
    record Refused(Health health) implements Outcome {}

    /** Only other input can help. */
    record Invalid(Health health) implements Outcome {}

    /** Slipway or the cluster could not answer, which says nothing about the work. */
    record Unanswered(Health health) implements Outcome {}

    static Outcome of(Failure failure) {
        ReasonCode code = failure.reason().map(Reason::code).orElse(ReasonCode.SERVICE_UNAVAILABLE);
        boolean passes = code == ReasonCode.QUEUE_FULL
                || (failure.exitCode() == ExitCode.UNAVAILABLE && code != ReasonCode.FORBIDDEN);
        Health health = Health.of(
                passes ? Health.Phase.PROGRESSING : Health.Phase.STALLED,
                Health.camelCase(code),
                Gateways.textOf(failure));
        return passes ? new Unanswered(health) : new Refused(health);
    }
}
