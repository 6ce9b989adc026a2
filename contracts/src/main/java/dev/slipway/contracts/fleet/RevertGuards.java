package dev.slipway.contracts.fleet;

import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.mark.RevertGuard.State;
import java.util.Optional;

/** Compares the revert guard in a node's mark with the version that the node runs now. */
public final class RevertGuards {
    private RevertGuards() {}

    public static Optional<RevertGuard> of(Node node) {
        return Optional.ofNullable(node.mark()).map(Mark::guard);
    }

    /** Returns the node's guard if the node is back on the old version, whether the guard or a person put it there. */
    public static Optional<RevertGuard> ofReverted(Node node) {
        return of(node).filter(guard -> !guard.isArmed() && guard.state() != State.UNCHANGED)
                .filter(guard -> runs(node, guard.from()));
    }

    /** Whether the saved version is still the node's way back, which a later upgrade without a guard would end. */
    public static boolean canRevert(Node node) {
        return of(node).filter(guard -> guard.state() == State.UPGRADED && runs(node, guard.to()))
                .isPresent();
    }

    private static boolean runs(Node node, String version) {
        return Version.tryParse(version).map(Version::asReported).equals(node.version());
    }
}
