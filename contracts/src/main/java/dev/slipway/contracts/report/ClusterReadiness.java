package dev.slipway.contracts.report;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the full preflight says about one cluster.
 *
 * @param target the version that it would get, if that is known
 * @param blockers why it would be refused, or why it could not be checked
 */
public record ClusterReadiness(
        String cluster, State state, @Nullable Version target, List<Reason> blockers, int warnings) {
    public enum State implements WireName {
        READY,
        UP_TO_DATE,
        REFUSED,
        /** The cluster could not be reached, or Slipway could not finish the preflight. */
        UNCHECKED
    }

    public ClusterReadiness {
        blockers = List.copyOf(blockers);
    }
}
