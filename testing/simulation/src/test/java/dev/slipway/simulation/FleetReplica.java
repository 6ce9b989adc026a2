package dev.slipway.simulation;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.policy.PolicyInput;
import dev.slipway.planner.policy.PolicyPlanner;
import dev.slipway.planner.policy.PolicyState;
import dev.slipway.planner.rules.RulePlanner;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.command.RulePlannerCommand;
import dev.slipway.protocol.task.ChannelQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs the production {@link RulePlanner} and {@link PolicyPlanner} on stale caches, with a {@link CampaignReplica} for each campaign. It can crash before or after any commit. */
final class FleetReplica {
    static final Duration POLL_INTERVAL = Duration.ofSeconds(20);

    /** A deliberate bug, which proves that the invariant it violates is really checked. */
    enum PlantedFleetBug {
        NONE(""),
        /** No freeze reaches the clusters' planners. */
        FREEZE_NOT_DELIVERED("F1"),
        /** A slot is freed while its cluster still claims it. */
        SLOT_FREED_EARLY("F2"),
        /** The policies' clock runs an hour further ahead with each decision. */
        AGE_IGNORED("F3"),
        /** The policies see neither aborted rollouts nor failed members. */
        ABORT_FORGOTTEN("F4");

        final String violates;

        PlantedFleetBug(String violates) {
            this.violates = violates;
        }
    }

    final Map<String, CampaignReplica> campaigns = new LinkedHashMap<>();
    FleetRules rules = FleetRules.NONE;
    PolicyState policies = PolicyState.BLANK;
    Version channel = ModelWorld.OLD;
    boolean faultsEnabled;

    private final Scheduler scheduler;
    private final List<CampaignCluster> clusters;
    private final PlantedFleetBug bug;
    private final Consumer<Message> committed;
    private final Consumer<String> happened;
    private final Deque<Command> inbox = new ArrayDeque<>();
    private final List<Runnable> sources = new ArrayList<>();
    private final Map<String, SlotClaim> claims = new TreeMap<>();
    private final Map<String, Cluster> listed = new TreeMap<>();
    private final Map<String, List<Rollout>> rollouts = new HashMap<>();
    private final Map<String, CampaignDetail> details = new HashMap<>();
    private final Set<Long> wakeUps = new HashSet<>();
    private FleetRules rulesInCache = FleetRules.NONE;
    private List<String> answered = List.of();
    private Duration clockError = Duration.ZERO;
    private long downUntil;

    FleetReplica(
            Scheduler scheduler,
            List<CampaignCluster> clusters,
            PlantedFleetBug bug,
            Consumer<Message> committed,
            Consumer<String> happened) {
        this.scheduler = scheduler;
        this.clusters = clusters;
        this.bug = bug;
        this.committed = committed;
        this.happened = happened;
        follow(() -> Optional.of(rules), seen -> rulesInCache = seen);
        for (CampaignCluster site : clusters) {
            followTopic(
                    site,
                    Topic.FLEET,
                    SlotClaim.class,
                    seen -> seen.forEach(claim -> claims.put(site.name, site.asListed(claim))));
            followTopic(
                    site,
                    Topic.CLUSTERS,
                    Cluster.class,
                    seen -> seen.forEach(cluster -> listed.put(site.name, site.asListed(cluster))));
            followTopic(site, Topic.ROLLOUTS, Rollout.class, seen -> rollouts.put(site.name, seen));
            follow(
                    () -> Optional.of(rules),
                    seen -> site.deliver(
                            bug == PlantedFleetBug.FREEZE_NOT_DELIVERED
                                    ? new FleetRules(List.of(), seen.deniedVersions(), seen.settings(), seen.slots())
                                    : seen));
        }
    }

    /** Passes a command to the reconciler that owns its key. */
    void send(Command command) {
        switch (command) {
            case PlannerCommand toCluster ->
                clusters.stream()
                        .filter(site -> site.name.equals(toCluster.clusterId()))
                        .forEach(site -> site.send(toCluster));
            case CampaignPlannerCommand toCampaign ->
                campaignWithId(toCampaign.campaignId()).send(toCampaign);
            default -> {
                inbox.add(command);
                wakeIn(5);
            }
        }
    }

    void consume() {
        clusters.forEach(site -> site.replies().forEach(this::send));
        List.copyOf(sources).forEach(Runnable::run);
        for (CampaignReplica campaign : campaigns.values()) {
            campaign.faultsEnabled = faultsEnabled;
            campaign.consume();
        }
    }

    void crash() {
        downUntil = Math.max(downUntil, scheduler.now() + scheduler.oneOf(1_000, 10_000, 60_000));
        wakeIn(downUntil - scheduler.now());
    }

    boolean isDown() {
        return scheduler.now() < downUntil || campaigns.values().stream().anyMatch(CampaignReplica::isDown);
    }

    private CampaignReplica campaignWithId(String id) {
        return campaigns.computeIfAbsent(id, unused -> {
            CampaignReplica campaign = new CampaignReplica(
                    id, scheduler, clusters, CampaignReplica.PlantedCampaignBug.NONE, this::commit, happened);
            campaign.rules = rules;
            follow(() -> Optional.of(rules), seen -> {
                campaign.rules = seen;
                campaign.wakeIn(2);
            });
            follow(
                    () -> Optional.of(campaign.state).filter(state -> state.campaign() != null),
                    state -> details.put(id, new CampaignDetail(state.campaign(), state.members())));
            return campaign;
        });
    }

    private <T> void followTopic(CampaignCluster site, Topic topic, Class<T> type, Consumer<List<T>> reader) {
        TopicCursor cursor = new TopicCursor(site.installation.log, topic);
        follow(
                () -> Optional.of(cursor).filter(TopicCursor::isBehind).map(behind -> {
                    behind.read(Integer.MAX_VALUE);
                    return behind.all(type);
                }),
                reader);
    }

    private <T> void follow(Supplier<Optional<T>> source, Consumer<T> reader) {
        LaggingView<T> view = new LaggingView<>(scheduler, () -> faultsEnabled, seen -> {
            reader.accept(seen);
            wakeIn(2);
        });
        sources.add(() -> source.get().ifPresent(view::offer));
    }

    private void wakeIn(long delay) {
        long at = scheduler.now() + delay;
        if (wakeUps.add(at)) {
            scheduler.after(delay, () -> {
                wakeUps.remove(at);
                if (scheduler.now() >= downUntil) {
                    step();
                }
            });
        }
    }

    private void step() {
        Command command = inbox.peek();
        RulePlanner.Decision ofRules = RulePlanner.decide(
                rules,
                answered,
                new RulePlanner.Input(scheduler.instant(), listed::values, claimsAsSeen()),
                command instanceof RulePlannerCommand own ? own : null);
        PolicyPlanner.Decision ofPolicies =
                PolicyPlanner.decide(policies, policyInput(), command instanceof PolicyPlannerCommand own ? own : null);
        boolean changes = command != null
                || !ofRules.rules().equals(rules)
                || !ofPolicies.state().equals(policies);
        if (changes && !dies("crash before the fleet's commit")) {
            inbox.poll();
            rules = ofRules.rules();
            answered = ofRules.answered();
            policies = ofPolicies.state();
            Stream.concat(ofRules.events().stream(), ofPolicies.messages().stream())
                    .forEach(this::commit);
            dies("crash after the fleet's commit");
            wakeIn(5);
        }
        if (ofPolicies.requeueAt() != null) {
            wakeIn(Math.max(
                    1,
                    Duration.between(scheduler.instant().plus(clockError), ofPolicies.requeueAt())
                                    .toMillis()
                            + 1));
        }
    }

    private void commit(Message message) {
        committed.accept(message);
        if (message instanceof Command command) {
            send(command);
        }
    }

    private Map<String, SlotClaim> claimsAsSeen() {
        Map<String, SlotClaim> seen = new TreeMap<>(claims);
        if (bug == PlantedFleetBug.SLOT_FREED_EARLY) {
            rules.slots().stream()
                    .filter(slot -> slot.grantedAt().plusSeconds(1).isBefore(scheduler.instant()))
                    .forEach(slot -> seen.put(
                            slot.clusterId(),
                            new SlotClaim(slot.clusterId(), "", Long.MAX_VALUE, Map.of(), Instant.EPOCH, false)));
        }
        return seen;
    }

    private PolicyInput policyInput() {
        boolean waitsForAge = policies.clusters().stream()
                .anyMatch(known -> known.note() != null && known.note().code() == ReasonCode.RELEASE_TOO_NEW);
        clockError = clockError.plusHours(bug == PlantedFleetBug.AGE_IGNORED && waitsForAge ? 1 : 0);
        boolean forgets = bug == PlantedFleetBug.ABORT_FORGOTTEN;
        List<ChannelQuery.Answer> answers = policies.queries().stream()
                .map(query -> new ChannelQuery.Answer(
                        UpgradePolicy.OWNER, query.id(), query.action().resolvedTo(channel.toString()), null))
                .toList();
        return new PolicyInput(
                scheduler.instant().plus(clockError),
                false,
                POLL_INTERVAL,
                rulesInCache,
                VersionRules.NONE,
                listed,
                id -> rollouts.getOrDefault(id, List.of()).stream()
                        .filter(rollout -> !forgets || rollout.state() != Rollout.State.ABORTED)
                        .toList(),
                id -> Optional.ofNullable(details.get(id))
                        .map(detail -> forgets ? new CampaignDetail(detail.campaign(), List.of()) : detail),
                answers);
    }

    private boolean dies(String when) {
        boolean dies = faultsEnabled && scheduler.chance(0.02);
        if (dies) {
            happened.accept(when);
            crash();
        }
        return dies;
    }
}
