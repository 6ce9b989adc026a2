package dev.slipway.audit;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.event.Census;
import dev.slipway.contracts.event.Census.Standing;
import dev.slipway.contracts.event.Edition;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.fleet.Role;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.fleet.Voter;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.SpecBuilder;
import dev.slipway.contracts.token.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes the events of a cluster with the etcd members s1 to s3, the API server cp, and ten workers. */
final class Story {

    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    final List<Event> events = new ArrayList<>();
    Policy policy = Policy.NONE;
    boolean watched = true;
    int omitted;
    Edition edition = new Edition(START, 0);

    private final String cluster;
    private final Map<String, Standing> nodes = new TreeMap<>();

    Story(String cluster) {
        this.cluster = cluster;
        Stream.of("s1", "s2", "s3", "cp").forEach(name -> nodes.put(name, standing(name, true, null, false, null)));
        observe();
    }

    Story observe() {
        edition = new Edition(edition.addedAt(), edition.revision() + 1);
        return add(new Event.ClusterObserved(
                about(null),
                "",
                edition,
                new Census(watched, policy, 10, List.copyOf(nodes.values()), omitted),
                List.of()));
    }

    Story down(String name) {
        return see(standing(name, false, null, false, null));
    }

    Story voter(String name, Voter voter) {
        return see(standing(name, true, voter, false, null));
    }

    Story cordoned(String name) {
        return see(standing(name, true, null, true, null));
    }

    Story marked(String name, String token) {
        return see(standing(name, true, null, true, token));
    }

    Story well(String name) {
        return see(standing(name, true, null, false, null));
    }

    Story start(String concurrency) {
        return start(concurrency, false, Rollout.Baseline.NONE);
    }

    Story start(String concurrency, boolean skipUnready, Rollout.Baseline claimed) {
        var spec = new SpecBuilder(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null))
                .workerConcurrency(Concurrency.parse(concurrency))
                .skipUnready(skipUnready)
                .nodeTimeout(Duration.ofMinutes(1))
                .build();
        return add(new Event.RolloutStarted(about(null), "", spec, claimed, edition));
    }

    Story grant(String... names) {
        Stream.of(names).forEach(name -> grantOn(edition, name));
        return this;
    }

    /** The planner's own sums always say that all is well. */
    Story grantOn(Edition seen, String name) {
        return add(new Event.TokenGranted(about(name), "", "t-" + name, 1, 99, List.of(name), seen));
    }

    Story release(String name) {
        return add(new Event.TokenReleased(about(name), "", "t-" + name, Outcome.VERIFIED));
    }

    Story skip(String name, ReasonCode why) {
        return add(new Event.NodeSkipped(about(name), "", Reason.of(why, "")));
    }

    Story add(Event event) {
        events.add(event);
        return this;
    }

    /** Each event is a second after the last. */
    About about(String node) {
        return new About(START.plusSeconds(events.size()), cluster, cluster, null, "r-1", node, Requester.SLIPWAY);
    }

    private Story see(Standing node) {
        nodes.put(node.name(), node);
        return observe();
    }

    private static Standing standing(String name, boolean ready, Voter voter, boolean cordoned, String token) {
        List<Role> roles =
                name.startsWith("s") ? List.of(Role.ETCD) : name.equals("cp") ? List.of(Role.CONTROL_PLANE) : List.of();
        return new Standing(name, roles, ready, voter, cordoned, token);
    }

    /** A hold's grant, which names no rollout. */
    Story hold(String name) {
        About about = new About(about(name).at(), cluster, cluster, null, null, "h-" + name, name, Requester.SLIPWAY);
        return add(new Event.TokenGranted(about, "", "t-" + name, 1, 99, List.of(name), edition));
    }
}
