package dev.slipway.platform.runner;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/**
 * While this is on, a service answers questions but writes nothing to a cluster. The one-shot command starts that way,
 * so that opening a data folder does not resume what it holds before the user has said so.
 */
public final class Standby {

    private final CompletableFuture<Boolean> lifted = new CompletableFuture<>();

    private final Instant startedAt = Instant.now();

    public Standby(boolean on) {
        if (!on) {
            lift();
        }
    }

    public boolean isOn() {
        return !lifted.isDone();
    }

    /** Whether work that was asked for at this time has to wait. What this very process was asked for does not. */
    public boolean holdsBack(Instant askedAt) {
        return isOn() && askedAt.isBefore(startedAt);
    }

    public void lift() {
        lifted.complete(true);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Waking a cell cannot fail.
    void onLift(Runnable wake) {
        lifted.thenRun(wake);
    }
}
