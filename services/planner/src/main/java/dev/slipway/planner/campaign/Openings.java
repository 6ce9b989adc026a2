package dev.slipway.planner.campaign;

import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Terms;
import dev.slipway.planner.rollout.Shut;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Which clusters are closed to a campaign's rollout at one moment. Most fleets have few policies, so each is worked out once. */
final class Openings {
    private final Terms terms;
    private final Instant now;
    private final Map<Policy, Optional<Shut>> known = new HashMap<>();

    Openings(RolloutSpec rollout, Instant now) {
        this.terms = rollout.terms().getFirst();
        this.now = now;
    }

    /** Empty if it is open. */
    Optional<Shut> closureOf(Cluster cluster) {
        return known.computeIfAbsent(cluster.policy(), policy -> Shut.at(policy, terms, now));
    }
}
