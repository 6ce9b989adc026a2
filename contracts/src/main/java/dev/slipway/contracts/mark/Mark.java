package dev.slipway.contracts.mark;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * A drain token's state on its Node, stored as the annotation {@code slipway.dev/token}. It is written only by
 * compare-and-set, and a restarted executor resumes from it. A closed mark stays, so that its token can never be opened
 * again.
 *
 * @param installation the installation that opened the mark
 * @param ownsCordon whether this token set the cordon, and so may lift it
 * @param namespace where the token's Job runs, if not in Slipway's own namespace
 * @param bootId the node's boot id when the mark was opened, if the action reboots the node
 * @param job the UID of the token's only Job, recorded before that Job may run
 * @param outcome present from the step {@code closing} on
 * @param claim present for a hold
 * @param guard the revert guard of this or an earlier token
 */
@GenerateBuilder
public record Mark(
        int format,
        String installation,
        String token,
        long sequence,
        int attempt,
        TokenStep step,
        boolean ownsCordon,
        @Nullable String namespace,
        @Nullable String bootId,
        @Nullable String job,
        @Nullable TokenOutcome outcome,
        @Nullable HoldClaim claim,
        @Nullable RevertGuard guard) {

    public static final String ANNOTATION = "slipway.dev/token";
    public static final int FORMAT = 1;

    private static final Mark UNREADABLE = new Mark(FORMAT, "", "unreadable", 0, 0, TokenStep.UNKNOWN, false, null);

    /** Creates a mark that has no Job. */
    public Mark(
            int format,
            String installation,
            String token,
            long sequence,
            int attempt,
            TokenStep step,
            boolean ownsCordon,
            @Nullable TokenOutcome outcome) {
        this(format, installation, token, sequence, attempt, step, ownsCordon, null, null, null, outcome, null, null);
    }

    /**
     * Never fails. An unreadable annotation gives a mark at {@link TokenStep#UNKNOWN}, so that its node counts as out
     * of service.
     */
    public static Mark parse(String annotation) {
        try {
            Mark mark = Json.MAPPER.readValue(annotation, Mark.class);
            return mark != null && mark.format == FORMAT ? mark : UNREADABLE;
        } catch (JacksonException e) {
            return UNREADABLE;
        }
    }

    public String toJson() {
        return Json.MAPPER.writeValueAsString(this);
    }

    public boolean isClosed() {
        return step == TokenStep.CLOSED;
    }

    public Mark advanceTo(TokenStep next) {
        return advance(next, outcome);
    }

    public Mark withJob(String uid) {
        return MarkBuilder.builder(this).job(uid).build();
    }

    public Mark withGuard(@Nullable RevertGuard next) {
        return MarkBuilder.builder(this).guard(next).build();
    }

    public Mark withAttempt(int next) {
        return MarkBuilder.builder(this).attempt(next).build();
    }

    public Mark closing(TokenOutcome result) {
        return advance(TokenStep.CLOSING, result);
    }

    public Mark closed(TokenOutcome result) {
        return advance(TokenStep.CLOSED, result);
    }

    private Mark advance(TokenStep next, @Nullable TokenOutcome result) {
        if (next.compareTo(step) <= 0) {
            throw new IllegalStateException("the mark of " + token + " cannot go from " + step + " to " + next);
        }
        return MarkBuilder.builder(this).step(next).outcome(result).build();
    }
}
