package dev.slipway.planner.campaign;

import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Schedule;
import dev.slipway.contracts.rollout.Terms;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** When a cluster's own windows and freezes, and the rollout's, next let a node start. Most fleets have few policies. */
final class Openings {
    /** Two schedules that have not met after this many turns are taken never to. */
    private static final int MAX_TURNS = 400;

    private final Terms terms;
    private final Instant now;
    private final Map<Policy, Optional<Schedule.Closure>> known = new HashMap<>();

    Openings(RolloutSpec rollout, Instant now) {
        this.terms = rollout.terms().getFirst();
        this.now = now;
    }

    /** Empty if it is open now. */
    Optional<Schedule.Closure> closureOf(Cluster cluster) {
        return known.computeIfAbsent(
                cluster.policy(),
                policy -> closureAt(policy, now)
                        .map(first -> first.lastingUntil(openingAfter(policy, first))));
    }

    private Instant openingAfter(Policy policy, Schedule.Closure first) {
        Instant moment = first.until();
        for (int turn = 0; turn < MAX_TURNS; turn++) {
            Optional<Schedule.Closure> next = closureAt(policy, moment);
            if (next.isEmpty()) {
                return moment;
            }
            moment = next.get().until();
        }
        return now.plus(Duration.ofDays(3650));
    }

    private Optional<Schedule.Closure> closureAt(Policy policy, Instant moment) {
        return policy.closureAt(moment).or(() -> terms.closureAt(moment));
    }
}
