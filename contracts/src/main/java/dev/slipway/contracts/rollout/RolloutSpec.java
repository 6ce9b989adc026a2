package dev.slipway.contracts.rollout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout is asked to do; frozen once accepted. In JSON every field but the action may be left out.
 *
 * @param selector which nodes take part
 * @param workerConcurrency how many workers may be out at once; a percentage is of all the cluster's workers
 * @param skipUnready whether workers that are already down are left out, instead of refusing the rollout
 * @param settle how long a node must stay healthy before it returns; absent means 60 s for a server, 10 s for a worker
 * @param nodeTimeout how long a node may take to pull the image, to run its Job, and to come back: each
 */
public record RolloutSpec(
        Action action,
        Selector selector,
        Concurrency workerConcurrency,
        boolean skipUnready,
        DrainOptions drain,
        @Nullable Duration settle,
        Duration nodeTimeout,
        List<Waiver> waivers) {

    public static final Duration DEFAULT_NODE_TIMEOUT = Duration.ofMinutes(15);

    private static final Duration LONGEST = Duration.ofDays(7);

    public RolloutSpec {
        if (settle != null) {
            checkDuration("the settle time", settle, Duration.ZERO);
        }
        checkDuration("the node timeout", nodeTimeout, Duration.ofSeconds(1));
        waivers = List.copyOf(waivers);
    }

    /** The action on every node, with all the defaults. */
    public static RolloutSpec of(Action action) {
        return withDefaults(action, null, null, false, null, null, null, null);
    }

    @JsonCreator
    static RolloutSpec withDefaults(
            @Nullable Action action,
            @Nullable Selector selector,
            @Nullable Concurrency workerConcurrency,
            boolean skipUnready,
            @Nullable DrainOptions drain,
            @Nullable Duration settle,
            @Nullable Duration nodeTimeout,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<Waiver> waivers) {
        if (action == null) {
            throw new IllegalArgumentException("a rollout needs an action");
        }
        return new RolloutSpec(
                action,
                requireNonNullElse(selector, Selector.EVERYTHING),
                requireNonNullElse(workerConcurrency, Concurrency.ONE),
                skipUnready,
                requireNonNullElse(drain, DrainOptions.DEFAULT),
                settle,
                requireNonNullElse(nodeTimeout, DEFAULT_NODE_TIMEOUT),
                requireNonNullElse(waivers, List.of()));
    }

    public boolean waives(ReasonCode check) {
        return waivers.stream().anyMatch(waiver -> waiver.check() == check);
    }

    static void checkDuration(String what, Duration value, Duration shortest) {
        if (value.compareTo(shortest) < 0 || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(what + " must be from " + Words.duration(shortest) + " to "
                    + Words.duration(LONGEST) + ", not " + Words.duration(value));
        }
    }
}
