package dev.slipway.contracts.fleet;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.slipway.contracts.MessageText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A concurrency limit, given as a count or a percentage.
 *
 * @param auto whether only workers whose drains do not conflict may go together. The cluster's policy then replaces
 *     the percentage
 */
public record Concurrency(int amount, boolean percent, boolean roundsUp, boolean auto) {
    private static final String ROUNDED_UP = " rounded up";

    public static final Concurrency ONE = of(1);
    public static final Concurrency AUTO = new Concurrency(25, true, false, true);

    private static final Pattern SYNTAX = Pattern.compile("(-?\\d{1,6})(%(" + ROUNDED_UP + ")?)?");

    public Concurrency {
        if (amount < 1 || (percent && amount > 100)) {
            throw new IllegalArgumentException("a concurrency must be "
                    + (percent ? "from 1% to 100%, not " + amount + "%" : "at least 1, not " + amount));
        }
    }

    /** Parses a count, a percentage or {@code auto}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Concurrency parse(String text) {
        if (text.strip().equals("auto")) {
            return AUTO;
        }
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "'" + MessageText.excerpt(text, 20)
                            + "' is not a concurrency: expected a count like 2, a share like 25% or, for a rollout's workers, auto");
        }
        return new Concurrency(Integer.parseInt(parts.group(1)), parts.group(2) != null, parts.group(3) != null, false);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Concurrency of(int count) {
        return new Concurrency(count, false, false, false);
    }

    /** Rejects {@code auto} for a limit that is not on a rollout's workers. */
    public static void checkFixed(String what, @Nullable Concurrency limit) {
        if (limit != null && limit.auto) {
            throw new IllegalArgumentException(
                    what + " must be a count or a share: auto is only for a rollout's workers");
        }
    }

    /**
     * Returns the limit for this many nodes, which is at least 1. A percentage rounds down by default, so that it is
     * not exceeded.
     */
    public int outOf(int nodes) {
        return percent ? Math.max(1, (nodes * amount + (roundsUp ? 99 : 0)) / 100) : amount;
    }

    @JsonValue
    @Override
    public String toString() {
        return auto ? "auto" : amount + (percent ? "%" : "") + (roundsUp ? ROUNDED_UP : "");
    }
}
