package dev.slipway.simulation;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.campaign.CampaignDecision;
import dev.slipway.planner.campaign.CampaignPlanner;
import dev.slipway.planner.campaign.CampaignState;
import dev.slipway.planner.campaign.FleetSnapshot;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.policy.JobPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the production {@link CampaignPlanner} on stale caches of every cluster, and can crash before or after any
 * commit.
 */
final class CampaignReplica {
    static final String ID = "c-simulation";

    /** A deliberate bug, which proves that the invariant it violates is really checked. */
    enum PlantedCampaignBug {
        NONE(""),
        /** Every cluster appears to be at a site of its own. */
        LABELS_IGNORED("C1"),
        /** The clock runs an hour ahead once a cluster soaks. */
        SOAK_CUT_SHORT("C2"),
        /** A rollout that a failure has paused appears to have succeeded. */
        FAILURE_IGNORED("C2"),
        /** A pause is acknowledged but not stored. */
        PAUSE_FORGOTTEN("C3");

        final String violates;

        PlantedCampaignBug(String violates) {
            this.violates = violates;
        }
    }

    CampaignState state;

    /** The fleet's rules, as far as this replica's cache has read them. */
    FleetRules rules = FleetRules.NONE;

    boolean faultsEnabled;

    private final Scheduler scheduler;
    private final List<CampaignCluster> clusters;
    private final PlantedCampaignBug bug;
    private final Consumer<Message> committed;
    private final Consumer<String> happened;
    private final Deque<CampaignPlannerCommand> inbox = new ArrayDeque<>();
    private final Map<CampaignCluster, TopicCursor> clusterCursors = new LinkedHashMap<>();
    private final Map<CampaignCluster, TopicCursor> rolloutCursors = new LinkedHashMap<>();
    private final Set<TopicCursor> polling = new HashSet<>();
    private final Set<Long> wakeUps = new HashSet<>();
    private long downUntil;
    private Instant watchingSince = Instant.EPOCH;

    CampaignReplica(
            String id,
            Scheduler scheduler,
            List<CampaignCluster> clusters,
            PlantedCampaignBug bug,
            Consumer<Message> committed,
            Consumer<String> happened) {
        this.state = CampaignState.blank(id);
        this.scheduler = scheduler;
        this.clusters = clusters;
        this.bug = bug;
        this.committed = committed;
        this.happened = happened;
        for (CampaignCluster site : clusters) {
            clusterCursors.put(site, new TopicCursor(site.installation.log, Topic.CLUSTERS));
            rolloutCursors.put(site, new TopicCursor(site.installation.log, Topic.ROLLOUTS));
        }
    }

    void send(CampaignPlannerCommand command) {
        inbox.add(command);
        wakeIn(latency());
    }

    /** Consumes the clusters' state records. A reply is sent separately, and can overtake the rollout that it names. */
    void consume() {
        for (CampaignCluster site : clusters) {

            poll(clusterCursors.get(site));
            poll(rolloutCursors.get(site));
        }
    }

    /** The successor reads every topic to its end, and may start so late that commands have expired. */
    void crash() {
        downUntil = Math.max(downUntil, scheduler.now() + scheduler.oneOf(1_000, 10_000, 10_000, 200_000));
        scheduler.after(downUntil - scheduler.now(), () -> {
            Stream.concat(clusterCursors.values().stream(), rolloutCursors.values().stream())
                    .forEach(cursor -> cursor.read(Integer.MAX_VALUE));
            watchingSince = scheduler.instant();
            step();
        });
    }

    boolean isDown() {
        return scheduler.now() < downUntil;
    }

    private void poll(TopicCursor cursor) {
        if (cursor.isBehind() && polling.add(cursor)) {
            scheduler.after(latency(), () -> {
                polling.remove(cursor);
                cursor.read(faultsEnabled && scheduler.chance(0.3) ? scheduler.between(1, 3) : Integer.MAX_VALUE);
                wakeIn(2);
            });
        }
    }

    private int latency() {
        return faultsEnabled && scheduler.chance(0.1) ? scheduler.between(500, 20_000) : 5;
    }

    void wakeIn(long delay) {
        long at = scheduler.now() + delay;
        if (wakeUps.add(at)) {
            scheduler.after(delay, () -> {
                wakeUps.remove(at);
                step();
            });
        }
    }

    private void step() {
        if (isDown()) {
            return;
        }
        CampaignPlannerCommand command = inbox.peek();
        CampaignDecision decision = CampaignPlanner.decide(state, fleetSnapshot(), command);
        if (command != null || !decision.state().equals(state)) {
            if (dies("crash before the campaign's commit")) {
                return;
            }
            inbox.poll();
            boolean forgotten = bug == PlantedCampaignBug.PAUSE_FORGOTTEN
                    && command instanceof CampaignPlannerCommand.ControlCampaign control
                    && control.control() instanceof CampaignControl.Pause;
            state = forgotten ? state : decision.state();
            decision.messages().forEach(committed);
            dies("crash after the campaign's commit");
        }
        if (!inbox.isEmpty()) {
            wakeIn(2);
        }
        if (decision.requeueAt() != null) {
            wakeIn(Math.max(
                    1,
                    Duration.between(scheduler.instant(), decision.requeueAt()).toMillis() + 1));
        }
    }

    private boolean dies(String when) {
        boolean dies = faultsEnabled && scheduler.chance(0.02);
        if (dies) {
            happened.accept(when);
            crash();
        }
        return dies;
    }

    private FleetSnapshot fleetSnapshot() {
        Map<String, Cluster> listed = new TreeMap<>();
        Map<String, Rollout> seen = new HashMap<>();
        clusterCursors.forEach((site, cursor) ->
                cursor.all(Cluster.class).forEach(cluster -> listed.put(site.name, distort(site.asListed(cluster)))));
        rolloutCursors.forEach((site, cursor) -> cursor.all(Rollout.class)
                .forEach(rollout -> seen.put(site.name + "/" + rollout.id(), distort(rollout))));
        boolean clockAhead = bug == PlantedCampaignBug.SOAK_CUT_SHORT
                && inbox.isEmpty()
                && state.campaign() != null
                && state.campaign().progress().soaking() > 0;
        return new FleetSnapshot(
                scheduler.instant().plusSeconds(clockAhead ? 3600 : 0),
                watchingSince,
                false,
                JobPolicy.STOCK_ONLY,
                VersionRules.NONE,
                listed,
                key -> Optional.ofNullable(seen.get(key)),
                Set::of,
                rollout -> Optional.empty(),
                clusterId -> false,
                List.of(),
                rules);
    }

    private Cluster distort(Cluster cluster) {
        return bug != PlantedCampaignBug.LABELS_IGNORED
                ? cluster
                : new Cluster(
                        cluster.id(),
                        cluster.name(),
                        "",
                        Map.of(CampaignCluster.LABEL, cluster.name()),
                        cluster.policy(),
                        cluster.nodes(),
                        cluster.problem(),
                        cluster.addedAt(),
                        cluster.revision(),
                        null);
    }

    private Rollout distort(Rollout rollout) {
        return bug != PlantedCampaignBug.FAILURE_IGNORED || rollout.progress().failed() == 0
                ? rollout
                : Json.MAPPER.treeToValue(
                        Json.MAPPER.<ObjectNode>valueToTree(rollout).put("state", "succeeded"), Rollout.class);
    }
}
