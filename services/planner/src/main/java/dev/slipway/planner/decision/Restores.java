package dev.slipway.planner.decision;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.internal.Checkpoint;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.rollout.Run;
import java.time.Instant;

/** A restore may have lost a pause or an abort, so no rollout from before it goes on unless somebody says so. */
final class Restores {
    private static final String RESTORED = "Slipway's records or the cluster were restored from a backup";

    private Restores() {}

    static void announce(Draft draft, About about, Ledger ledger, Checkpoint recorded) {
        String message = RESTORED + ": the cluster's ledger is at " + ledger.sequence() + " and Kafka at "
                + recorded.sequence() + ". The cluster's view now holds";
        draft.journal().add(new Event.RestoreDetected(about, message, ledger.sequence(), recorded.sequence()));
        draft.noteRestore();
        pause(draft, message);
    }

    static void holdIfQueuedBefore(Draft draft, Run started) {
        Instant restoredAt = draft.checkpoint().restoredAt();
        if (restoredAt != null && started.createdAt().isBefore(restoredAt)) {
            pause(draft, RESTORED + " while this rollout was queued");
        }
    }

    private static void pause(Draft draft, String message) {
        draft.pause(
                Reason.of(ReasonCode.RESTORE_DETECTED, message)
                        .about(Ledger.LEASE)
                        .withRemedy("check that this rollout is still wanted, then resume or abort it"),
                Requester.SLIPWAY);
    }
}
