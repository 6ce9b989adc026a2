package dev.slipway.planner.rollout;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why no node may start, given the maintenance windows and freezes of both the cluster and the rollout.
 *
 * @param opens false if the two were never found open together, in which case the instant is only how far the search
 *     went
 */
public record ScheduleBlock(Reason reason, Instant recheckAt, boolean opens) {
    /** With a window a day on each side, these span three months. */
    private static final int MAX_OPENINGS = 200;

    /** A freeze without an end is looked at again whenever the rules change, so its time matters little. */
    public static ScheduleBlock of(FleetFreeze freeze, @Nullable String rolloutId, Instant now) {
        return new ScheduleBlock(freeze.waitReason(rolloutId), freeze.end().orElse(now.plus(Duration.ofDays(1))), true);
    }

    /** Returns empty while both schedules are open. Otherwise it tries each opening of one against the other. */
    public static Optional<ScheduleBlock> at(Policy policy, EffectiveGroupSpec groupSpec, Instant now) {
        Function<Instant, Optional<Schedule.Closure>> either =
                moment -> policy.closureAt(moment).or(() -> groupSpec.closureAt(moment));
        return either.apply(now).map(first -> {
            Instant opening = first.until();
            for (int tried = 0; tried < MAX_OPENINGS; tried++) {
                Optional<Schedule.Closure> next = either.apply(opening);
                if (next.isEmpty()) {
                    Schedule.Closure whole = opening.equals(first.until())
                                    || policy.closureAt(now).isPresent()
                            ? first
                            : first.attributedTo("the rollout's schedule");
                    return new ScheduleBlock(whole.lastingUntil(opening).reason(), opening, true);
                }
                opening = next.get().until();
            }
            return new ScheduleBlock(
                    Reason.of(
                                    ReasonCode.WINDOW_CLOSED,
                                    "the cluster's windows and the rollout's are never open together")
                            .withRemedy(
                                    "change the cluster's with `slipway cluster set --window WINDOW`, or abort the rollout and start it with others"),
                    opening,
                    false);
        });
    }

    /** Returns when either schedule next closes, or empty if neither is known to. */
    public static Optional<Instant> next(Policy policy, EffectiveGroupSpec groupSpec, Instant now) {
        RolloutSpec spec = groupSpec.spec();
        Stream<Instant> freezes = Stream.of(
                        policy.freezes().stream(),
                        spec.schedule().freezes().stream(),
                        spec.groups().stream()
                                .flatMap(group -> Stream.ofNullable(group.schedule()))
                                .flatMap(own -> own.freezes().stream()))
                .flatMap(Function.identity())
                .map(freeze -> freeze.from().atStartOfDay(freeze.timeZone()).toInstant());
        Stream<Instant> windows = Stream.concat(policy.windows().stream(), groupSpec.windows().stream())
                .flatMap(window -> window.possibleClosings(now));
        return Stream.concat(freezes, windows)
                .filter(moment -> moment.isAfter(now))
                .sorted()
                .filter(moment -> policy.closureAt(moment)
                        .or(() -> groupSpec.closureAt(moment))
                        .isPresent())
                .findFirst();
    }

    public boolean endsBefore(Instant moment) {
        return opens && recheckAt.isBefore(moment);
    }
}
