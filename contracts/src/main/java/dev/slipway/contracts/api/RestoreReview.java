package dev.slipway.contracts.api;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists what a restore from a backup has brought back.
 *
 * @param unconfirmed whether all work and named credentials are suspended until an admin confirms the restore
 * @param items empty unless {@code unconfirmed} is true
 */
public record RestoreReview(boolean unconfirmed, List<Item> items) {

    /** The reason for which work waits until the restore is confirmed. */
    public static final Reason UNCONFIRMED = Reason.of(
                    ReasonCode.RESTORE_DETECTED,
                    "Slipway was restored from a backup, and all work and named credentials are suspended")
            .withRemedy("an admin reviews and confirms the restore with `slipway confirm-restore`");

    /** The kind of item that was restored. */
    public enum Kind implements WireName {
        CAMPAIGN,
        ROLLOUT,
        HOLD,
        /** A namespace whose Plan objects are run. */
        PLANS,
        WATCHED_FOLDER,
        UPGRADE_POLICY,
        API_TOKEN,
        FLEETLOCK_URL,
        ENROLLED_PASSWORD
    }

    /**
     * Work that is unfinished in the backup, a source of new work, or a credential that is valid in the backup.
     *
     * @param cluster the cluster's name, if the item belongs to one
     * @param detail the item's state, as text for people
     */
    public record Item(Kind kind, String name, @Nullable String cluster, String detail) {}

    public RestoreReview {
        items = List.copyOf(items);
    }
}
