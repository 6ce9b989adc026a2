package dev.slipway.planner.policy;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.TestRules;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.task.ChannelQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Simulates the channels, the inventory and the campaigns around the policies. The test decides when campaigns end. */
final class PolicyHarness {
    final Map<String, String> channels = new HashMap<>();
    final Map<String, List<Rollout>> rollouts = new HashMap<>();
    final List<CampaignPlannerCommand.StartCampaign> starts = new ArrayList<>();
    FleetRules rules = FleetRules.NONE;
    PolicyState state = PolicyState.BLANK;
    Instant now = Instant.parse("2030-01-07T12:00:00Z");
    boolean standby;

    /** How many of a campaign's first members are its canaries. */
    int canaries;

    /** Why the next start is refused. */
    Reason refusal;

    private final Map<String, Cluster> clusters = new TreeMap<>();
    private final Map<String, CampaignDetail> campaigns = new HashMap<>();
    private final List<Event> events = new ArrayList<>();
    private final Deque<PolicyPlannerCommand> inbox = new ArrayDeque<>();
    private Instant requeueAt;
    private int commands;

    /** Adds or changes a cluster. A version is written as {@code 33.5}. */
    PolicyHarness cluster(String name, String env, String version, boolean reachable) {
        Wait problem = reachable ? null : new Wait(Reason.of(ReasonCode.CLUSTER_UNREACHABLE, "no answer"), now);
        clusters.put(
                name,
                new Cluster(
                        name,
                        name,
                        "",
                        Map.of("env", env),
                        Policy.NONE,
                        new NodeSummary(3, 1, 3, Map.of(release(version), 3), 0),
                        problem,
                        now,
                        1,
                        null));
        return settle();
    }

    static String release(String version) {
        return "v1." + version + "+rke2r1";
    }

    /** Sets the policy of the clusters whose label env is its name. Each field is JSON with single quotes. */
    Event set(String name, String channel, String... fields) {
        return setFor("env=" + name, name, channel, fields);
    }

    Event setFor(String selector, String name, String channel, String... fields) {
        String campaign =
                "'name': '%s', 'campaign': {'clusters': '%s', 'rollout': {'action': {'type': 'upgrade', 'channel': '%s'}}}"
                        .formatted(name, selector, channel);
        return ask(new PolicyCommand.SetPolicy(
                TestRules.parse(
                        Stream.concat(Stream.of(campaign), Stream.of(fields))
                                .collect(Collectors.joining(", ", "{", "}")),
                        UpgradePolicySpec.class),
                false,
                null,
                null));
    }

    Event ask(PolicyCommand request) {
        var command = new PolicyPlannerCommand.ChangePolicy(header(), request);
        return send(Json.MAPPER.readValue(
                Json.MAPPER.writeValueAsString(command), PolicyPlannerCommand.ChangePolicy.class));
    }

    Event send(PolicyPlannerCommand command) {
        inbox.add(command);
        settle();
        return events.stream().filter(Event.Answer.class::isInstance).toList().getLast();
    }

    Command.Header header() {
        return new Command.Header("command-" + ++commands, TestRules.BOB, now.plusSeconds(25));
    }

    /** The channel names this release, and the next poll sees it. */
    PolicyHarness publish(String channel, String version) {
        channels.put(channel, release(version));
        return pass(Duration.ofMinutes(15));
    }

    /** Advances the clock, and decides only at the requeue times. */
    PolicyHarness pass(Duration time) {
        Instant end = now.plus(time);
        while (requeueAt != null && !requeueAt.isAfter(end)) {
            now = requeueAt;
            settle();
        }
        now = end;
        return this;
    }

    /** Returns what each campaign was asked for, such as {@code a=33.7 b=34.2}. */
    List<String> campaigns() {
        return starts.stream()
                .map(start -> new TreeMap<>(start.policyTargets())
                        .entrySet().stream()
                                .map(target -> target.getKey() + "="
                                        + target.getValue().minor() + "."
                                        + target.getValue().patch())
                                .collect(Collectors.joining(" ")))
                .toList();
    }

    /** Sets the state of the latest campaign and its members. Those that succeed are upgraded. */
    PolicyHarness campaignIs(Campaign.State next, CampaignMember.State... ofMembers) {
        CampaignPlannerCommand.StartCampaign start = starts.getLast();
        List<CampaignMember> members = new ArrayList<>();
        new TreeMap<>(start.policyTargets()).forEach((name, version) -> {
            CampaignMember.State memberState = ofMembers[Math.min(members.size(), ofMembers.length - 1)];
            members.add(new CampaignMember(
                    start.campaignId(),
                    name,
                    name,
                    Map.of(),
                    members.size() < canaries ? "canary" : "rest",
                    members.size(),
                    version.toString(),
                    memberState,
                    null,
                    null,
                    0,
                    false,
                    null,
                    now,
                    List.of(),
                    Map.of()));
            if (memberState == CampaignMember.State.SUCCEEDED) {
                Cluster before = clusters.get(name);
                clusters.put(
                        name,
                        new Cluster(
                                name,
                                name,
                                "",
                                before.labels(),
                                Policy.NONE,
                                new NodeSummary(3, 1, 3, Map.of(version.toString(), 3), 0),
                                null,
                                now,
                                1,
                                null));
            }
        });
        campaigns.put(
                start.campaignId(),
                new CampaignDetail(
                        new Campaign(
                                start.campaignId(),
                                start.request().spec(),
                                TestRules.BOB,
                                next,
                                null,
                                null,
                                List.of(new Campaign.WaveState(
                                        "canary", true, canaries, Duration.ZERO, false, null, null, null)),
                                Campaign.Progress.of(members),
                                List.of(),
                                List.of(),
                                now,
                                now,
                                null,
                                1,
                                List.of(),
                                null,
                                null),
                        members));
        return settle();
    }

    PolicyHarness succeed() {
        return campaignIs(Campaign.State.SUCCEEDED, CampaignMember.State.SUCCEEDED);
    }

    PolicyHarness rolloutEnded(String cluster, Action action, Rollout.State end, int skipped) {
        now = now.plusSeconds(1);
        rollouts.put(
                cluster,
                List.of(new Rollout(
                        "r-1",
                        cluster,
                        cluster,
                        RolloutSpec.of(action),
                        TestRules.BOB,
                        end,
                        end == Rollout.State.ABORTED ? Reason.of(ReasonCode.OPERATOR_REQUEST, "aborted by bob") : null,
                        null,
                        new Rollout.Progress(3, 1, 0, 0, skipped),
                        Rollout.Baseline.NONE,
                        List.of(),
                        null,
                        List.of(),
                        List.of(),
                        now,
                        now,
                        null,
                        now,
                        1,
                        List.of(),
                        null,
                        null,
                        null,
                        null)));
        return settle();
    }

    PolicyCluster recordOf(String name) {
        return state.clusters().stream()
                .filter(known -> known.clusterId().equals(name))
                .findFirst()
                .orElseThrow();
    }

    ReasonCode noteOf(String name) {
        return recordOf(name).note() == null ? null : recordOf(name).note().code();
    }

    List<String> leftOut() {
        return state.policies().getFirst().run().leftOut();
    }

    PolicyHarness settle() {
        for (int round = 0; round < 100; round++) {
            PolicyState before = state;
            PolicyInput input = new PolicyInput(
                    now,
                    standby,
                    Duration.ofMinutes(15),
                    rules,
                    VersionRules.NONE,
                    Map.copyOf(clusters),
                    id -> rollouts.getOrDefault(id, List.of()),
                    id -> Optional.ofNullable(campaigns.get(id)),
                    state.queries().stream().map(this::answer).toList());
            PolicyPlanner.Decision decision = PolicyPlanner.decide(state, input, inbox.poll());
            state = decision.state();
            requeueAt = decision.requeueAt();
            decision.messages().forEach(this::deliver);
            if (inbox.isEmpty() && state.equals(before)) {
                return this;
            }
        }
        throw new AssertionError("the policies never become quiescent");
    }

    private void deliver(Message message) {
        if (message instanceof Event event) {
            events.add(event);
        } else if (message instanceof CampaignPlannerCommand.StartCampaign start) {
            starts.add(start);
            if (refusal == null) {
                campaignIs(Campaign.State.RUNNING, CampaignMember.State.PENDING);
            } else {
                inbox.add(new PolicyPlannerCommand.CampaignRefused(start.header(), start.campaignId(), refusal));
                refusal = null;
            }
        }
    }

    private ChannelQuery.Answer answer(ChannelQuery query) {
        String named = channels.get(query.action().unresolvedChannel().orElseThrow());
        return new ChannelQuery.Answer(
                UpgradePolicy.OWNER,
                query.id(),
                named == null ? query.action() : query.action().resolvedTo(named),
                named == null ? Reason.of(ReasonCode.CHANNEL_NOT_FOUND, "no such channel") : null);
    }
}
