package dev.slipway.contracts.mark;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import java.util.List;

/**
 * What became of the revert guard of a node's latest guarded upgrade. Each mark takes it over from the one before, so
 * that every installation knows that the node was reverted.
 *
 * @param token the drain token whose Job armed the guard
 * @param from the version that was saved on the node
 * @param to the version that the Job installed
 * @param log the last lines of the failed start's journal without secrets, or why the guard could not be armed
 */
public record RevertGuard(String token, State state, String from, String to, List<String> log) {

    /** The state of a revert guard. */
    public enum State implements WireName {
        /** The guard may still revert the node, which therefore keeps its drain token. */
        ARMED,
        /** The new version came up. The old one is still saved on the node. */
        UPGRADED,
        /** The guard put the old version back. */
        REVERTED,
        /** The new version came up, but the host could not be armed, so nothing is saved. */
        NOT_ARMED,
        /** The upgrade was not installed. */
        @JsonEnumDefaultValue
        UNCHANGED
    }

    public RevertGuard {
        log = List.copyOf(log);
    }

    public String whyNotArmed() {
        return "its revert guard could not be armed" + (log.isEmpty() ? "" : ": " + log.getFirst());
    }

    public boolean isArmed() {
        return state == State.ARMED;
    }

    public RevertGuard endedAs(State outcome, List<String> lines) {
        return new RevertGuard(token, outcome, from, to, lines);
    }

    /** Explains why the node is back on its old version. */
    public Reason revertReason(String node) {
        String cause = log.stream()
                .filter(line -> line.contains("level=fatal") || line.startsWith("panic:"))
                .findFirst()
                .or(() -> log.reversed().stream().findFirst())
                .map(line -> ": " + line)
                .orElse("");
        return Reason.of(
                        ReasonCode.NODE_REVERTED,
                        state == State.REVERTED
                                ? node + " did not come up on " + to + ", and reverted itself to " + from + cause
                                : node + " was reverted by hand after its upgrade to " + to)
                .about(ObjectRef.node(node))
                .withRemedy(
                        "fix the cause and use `slipway rollout retry`, or leave the node out with `slipway rollout skip`");
    }
}
