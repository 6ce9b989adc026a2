package dev.slipway.planner.budget;

import dev.slipway.contracts.Reason;

/** The answer to a request for a drain token. */
public sealed interface Verdict {
    /** The node may go, and {@code remaining} counts it as out. */
    record Granted(Budget remaining) implements Verdict {}

    record Refused(Reason reason) implements Verdict {}
}
