package dev.slipway.contracts.rollout;

import dev.slipway.contracts.ReasonCode;
import java.util.List;
import java.util.stream.Collectors;

/** An operator's recorded decision to go on in spite of a check. */
public record Waiver(ReasonCode check, String reason) {

    /** The checks whose harm stays with the operator's own workloads and versions. Quorum is never among them. */
    public static final List<ReasonCode> WAIVABLE =
            List.of(ReasonCode.SKIPPED_MINOR, ReasonCode.UNMANAGED_PODS, ReasonCode.EMPTYDIR_DATA);

    public Waiver {
        if (!WAIVABLE.contains(check)) {
            throw new IllegalArgumentException("only these checks can be waived: "
                    + WAIVABLE.stream().map(ReasonCode::wireName).collect(Collectors.joining(", ")));
        }
        if (reason.isBlank() || reason.length() > 1024) {
            throw new IllegalArgumentException("a waiver needs a reason, of 1024 characters at most");
        }
    }
}
