package dev.slipway.planner.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.PreviousCampaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Platform;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.ChannelNames;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.policy.JobPolicy;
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
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A fake fleet whose clusters answer a campaign's commands as their planners would. The test decides when rollouts end. */
final class ModelFleet {
    static final String OLD = "v1.33.5+rke2r1";
    static final String NEW = "v1.33.7+rke2r3";
    static final String ID = "c-0000000000";
    static final Reason NO_ANSWER = Reason.of(ReasonCode.CLUSTER_UNREACHABLE, "no answer");

    VersionRules versionRules = VersionRules.NONE;

    /** By the distribution and the channel's name, such as {@code k3s/v1.33}. */
    final Map<String, String> channels = new HashMap<>();

    /** The reason for which each cluster refuses its next start. */
    final Map<String, Reason> refusals = new HashMap<>();

    /** The clusters whose planners answer nothing. */
    final Set<String> silent = new HashSet<>();

    /** The clusters whose datastore is SQLite. */
    final Set<String> busy = new HashSet<>();

    final Set<String> sqlite = new HashSet<>();

    final List<PlannerCommand> sent = new ArrayList<>();
    final List<Event> events = new ArrayList<>();
    final Set<String> asked = new TreeSet<>();

    Instant now = Instant.parse("2030-01-07T12:00:00Z");
    boolean standby;
    FleetRules rules = FleetRules.NONE;
    String requester = "ada";

    PreviousCampaign precedent;
    Instant watchingSince = Instant.EPOCH;

    /** The clusters that answer a start with nothing to do. */
    final Set<String> idle = new HashSet<>();

    private final Map<String, Cluster> clusters = new TreeMap<>();
    private final Map<String, Rollout> rollouts = new LinkedHashMap<>();
    private final Map<String, Reason> nodeFailures = new HashMap<>();
    private final Deque<CampaignPlannerCommand> inbox = new ArrayDeque<>();
    CampaignState state = CampaignState.blank(ID);
    private Instant requeueAt;
    private int commands;

    /** Describes each cluster by its name, optional labels and version: {@code a site=x v1.32.1+k3s1}. The labels arch, os and cni also give its platform. */
    ModelFleet(String... described) {
        Stream.of(described).forEach(this::add);
    }

    void add(String described) {
        String[] words = described.split(" ");
        Map<String, String> labels = Stream.of(words)
                .filter(word -> word.contains("="))
                .collect(Collectors.toMap(word -> word.split("=")[0], word -> word.split("=")[1]));
        String version = Stream.of(words)
                .filter(word -> word.startsWith("v1."))
                .findFirst()
                .orElse(OLD);
        clusters.put(
                words[0],
                new Cluster(
                        words[0],
                        words[0],
                        "",
                        labels,
                        Policy.NONE,
                        new NodeSummary(3, 1, 3, Map.of(version, 3), 0),
                        null,
                        now,
                        1,
                        new Platform(
                                List.of(),
                                Stream.ofNullable(labels.get("arch")).toList(),
                                Stream.ofNullable(labels.get("os")).toList(),
                                Stream.ofNullable(labels.get("cni")).toList())));
    }

    ModelFleet reach(String name, boolean reachable) {
        Cluster cluster = clusters.get(name);
        return change(cluster, cluster.policy(), cluster.nodes().ready(), reachable ? null : new Wait(NO_ANSWER, now));
    }

    ModelFleet ready(String name, int nodes) {
        Cluster cluster = clusters.get(name);
        return change(cluster, cluster.policy(), nodes, cluster.problem());
    }

    ModelFleet policy(String name, String json) {
        Cluster cluster = clusters.get(name);
        return change(
                cluster,
                Json.MAPPER.readValue(json.replace('\'', '"'), Policy.class),
                cluster.nodes().ready(),
                cluster.problem());
    }

    /** Parses a spec from JSON fields in single quotes. The default rollout is an upgrade to {@link #NEW}. */
    static CampaignSpec spec(String fields) {
        ObjectNode spec = (ObjectNode) Json.MAPPER.readTree(("{" + fields + "}").replace('\'', '"'));
        spec.putIfAbsent(
                "rollout", Json.MAPPER.valueToTree(RolloutSpec.of(new Action.Upgrade(Version.parse(NEW), null))));
        return Json.MAPPER.treeToValue(spec, CampaignSpec.class);
    }

    CampaignPlan plan(String fields) {
        return ((Event.CommandAccepted) ask(new CampaignPlannerCommand.StartCampaign(
                        header(), ID, new CampaignRequest(spec(fields)), "", null, true, Map.of(), List.of())))
                .campaignPlan();
    }

    ModelFleet start(String fields) {
        assertThat(start(new CampaignRequest(spec(fields)))).isInstanceOf(Event.CommandAccepted.class);
        return this;
    }

    Event.Answer start(CampaignRequest request) {
        return ask(new CampaignPlannerCommand.StartCampaign(
                header(), ID, request, "", precedent, false, Map.of(), List.of()));
    }

    ModelFleet control(CampaignControl control) {
        assertThat(answerTo(control)).isInstanceOf(Event.CommandAccepted.class);
        return this;
    }

    Event.Answer answerTo(CampaignControl control) {
        return ask(new CampaignPlannerCommand.ControlCampaign(
                header(), ID, control, null, campaign().state() == Campaign.State.HALTED));
    }

    /** Returns the last answer to this command. */
    Event.Answer ask(CampaignPlannerCommand command) {
        inbox.add(command);
        settle();
        return answersTo(command).getLast();
    }

    List<Event.Answer> answersTo(CampaignPlannerCommand command) {
        return events(Event.Answer.class).stream()
                .filter(answer -> answer.commandId().equals(command.header().id()))
                .toList();
    }

    Command.Header header() {
        return new Command.Header("command-" + ++commands, new Requester(requester, "CHG-1"), now.plusSeconds(25));
    }

    ModelFleet succeed(String... names) {
        Stream.of(names).forEach(name -> set(rollout(name), Rollout.State.SUCCEEDED, null, 0));
        return settle();
    }

    ModelFleet fail(String name) {
        set(rollout(name), Rollout.State.PAUSED, Reason.of(ReasonCode.JOB_FAILED, "the Job failed"), 1);
        return settle();
    }

    /** Changes the rollout's state directly, as an operator would. */
    ModelFleet set(String name, Rollout.State next, ReasonCode cause) {
        set(rollout(name), next, cause == null ? null : Reason.of(cause, cause.wireName()), 0);
        return settle();
    }

    /** Advances the clock, and decides only at the campaign's requeue times. */
    ModelFleet pass(Duration time) {
        Instant end = now.plus(time);
        while (requeueAt != null && !requeueAt.isAfter(end)) {
            now = requeueAt;
            settle();
        }
        now = end;
        return this;
    }

    Campaign campaign() {
        return state.campaign();
    }

    CampaignState state() {
        return state;
    }

    ReasonCode waitsFor() {
        return campaign().waiting() == null
                ? null
                : campaign().waiting().reason().code();
    }

    List<String> in(CampaignMember.State wanted) {
        return state.members().stream()
                .filter(member -> member.state() == wanted)
                .map(CampaignMember::clusterName)
                .toList();
    }

    List<String> active() {
        return in(CampaignMember.State.ACTIVE);
    }

    Rollout rollout(String name) {
        return rollouts.values().stream()
                .filter(rollout -> rollout.clusterId().equals(name))
                .toList()
                .getLast();
    }

    <T> List<T> events(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Decides until nothing changes. Each decision starts from what was stored, as after a planner crash. */
    ModelFleet settle() {
        for (int round = 0; round < 5000; round++) {
            CampaignState before = state;
            List<ChannelQuery.Answer> answers =
                    state.queries().stream().map(this::answer).toList();
            FleetSnapshot fleet = new FleetSnapshot(
                    now,
                    watchingSince,
                    standby,
                    JobPolicy.STOCK_ONLY,
                    versionRules,
                    Map.copyOf(clusters),
                    key -> Optional.ofNullable(rollouts.get(key)),
                    () -> busy,
                    rollout -> Optional.ofNullable(nodeFailures.get(rollout.clusterId())),
                    sqlite::contains,
                    answers,
                    rules);
            CampaignDecision decision = CampaignPlanner.decide(state, fleet, inbox.poll());
            state = decision.state();
            requeueAt = decision.requeueAt();
            decision.messages().forEach(this::deliver);
            if (inbox.isEmpty() && state.equals(before)) {
                assertEveryNextActionIsAccepted(fleet);
                return this;
            }
        }
        throw new AssertionError("the campaign never becomes quiescent");
    }

    private ModelFleet change(Cluster cluster, Policy policy, int ready, Wait problem) {
        NodeSummary nodes = new NodeSummary(3, 1, ready, cluster.nodes().versions(), 0);
        clusters.put(
                cluster.id(),
                new Cluster(
                        cluster.id(),
                        cluster.name(),
                        "",
                        cluster.labels(),
                        policy,
                        nodes,
                        problem,
                        cluster.addedAt(),
                        cluster.revision() + 1,
                        cluster.platform()));
        return settle();
    }

    private ChannelQuery.Answer answer(ChannelQuery query) {
        String channel = query.running().distribution().wireName() + "/"
                + ChannelNames.nameOf(query.action().unresolvedChannel().orElseThrow(), query.running());
        asked.add(channel);
        return channels.containsKey(channel)
                ? new ChannelQuery.Answer(ID, query.id(), query.action().resolvedTo(channels.get(channel)), null)
                : new ChannelQuery.Answer(
                        ID,
                        query.id(),
                        query.action(),
                        Reason.of(ReasonCode.CHANNEL_NOT_FOUND, "there is no channel " + channel));
    }

    private void deliver(Message message) {
        if (!(message instanceof PlannerCommand command)) {
            events.add((Event) message);
            return;
        }
        sent.add(command);
        if (silent.contains(command.clusterId())
                || command instanceof PlannerCommand.AmendRollout
                || command instanceof PlannerCommand.StageImages) {
            return;
        }
        Reason refusal = refusals.remove(command.clusterId());
        Rollout rollout = refusal != null || idle.contains(command.clusterId())
                ? null
                : command instanceof PlannerCommand.StartRollout start
                        ? queue(start)
                        : applyControl((PlannerCommand.ControlRollout) command);
        inbox.add(new CampaignPlannerCommand.Reply(
                command.header(),
                ID,
                command.clusterId(),
                rollout == null ? null : rollout.id(),
                rollout == null ? 0 : rollout.revision(),
                refusal));
    }

    private Rollout queue(PlannerCommand.StartRollout start) {
        return set(
                new Rollout(
                        Rollout.idOf(start.clusterId(), start.header().id()),
                        start.clusterId(),
                        start.clusterId(),
                        start.spec(),
                        start.header().requester(),
                        Rollout.State.QUEUED,
                        null,
                        null,
                        new Rollout.Progress(3, 0, 0, 0, 0),
                        Rollout.Baseline.NONE,
                        List.of(),
                        null,
                        List.of(),
                        List.of(),
                        now,
                        null,
                        null,
                        null,
                        0,
                        List.of(),
                        null,
                        null,
                        null,
                        null),
                Rollout.State.RUNNING,
                null,
                0);
    }

    /** A node fails in a rollout that is paused already, and keeps its cause. */
    ModelFleet failWhilePaused(String cluster) {
        nodeFailures.put(cluster, Reason.of(ReasonCode.JOB_FAILED, "the Job of " + cluster + " failed"));
        set(rollout(cluster), Rollout.State.PAUSED, rollout(cluster).cause(), 1);
        return settle();
    }

    private Rollout applyControl(PlannerCommand.ControlRollout control) {
        Rollout rollout = rollouts.get(control.clusterId() + "/" + control.rolloutId());
        Reason request = Reason.of(ReasonCode.OPERATOR_REQUEST, control.reason());
        return switch (control.control()) {
            case RolloutControl.Pause pause -> set(rollout, Rollout.State.PAUSED, request, 0);
            case RolloutControl.Abort abort -> set(rollout, Rollout.State.ABORTING, request, 0);
            case RolloutControl.Retry retry ->
                rollout.cause().code() == ReasonCode.OPERATOR_REQUEST
                        ? set(rollout, Rollout.State.PAUSED, rollout.cause(), 0)
                        : set(rollout, Rollout.State.RUNNING, null, 0);
            default -> set(rollout, Rollout.State.RUNNING, null, 0);
        };
    }

    private Rollout set(Rollout rollout, Rollout.State next, Reason cause, int failed) {
        rollouts.put(
                rollout.key(),
                new Rollout(
                        rollout.id(),
                        rollout.clusterId(),
                        rollout.clusterName(),
                        rollout.spec(),
                        rollout.requester(),
                        next,
                        cause,
                        next == Rollout.State.QUEUED && cause != null ? new Wait(cause, now) : null,
                        new Rollout.Progress(3, 0, 0, failed, 0),
                        rollout.baseline(),
                        List.of(),
                        null,
                        List.of(),
                        List.of(),
                        rollout.createdAt(),
                        null,
                        null,
                        null,
                        rollout.revision() + 1,
                        List.of(),
                        null,
                        null,
                        null,
                        null));
        return rollouts.get(rollout.key());
    }

    /** Tries the published actions on a copy of the state, so every scenario also checks what it offers. */
    private void assertEveryNextActionIsAccepted(FleetSnapshot fleet) {
        Command.Header header = new Command.Header("trial", Requester.SLIPWAY, now.plusSeconds(25));
        Stream.concat(
                        Stream.ofNullable(state.campaign()).map(Campaign::nextActions),
                        state.members().stream().limit(10).map(CampaignMember::nextActions))
                .flatMap(List::stream)
                .forEach(action -> {
                    var command = new CampaignPlannerCommand.ControlCampaign(
                            header, ID, (CampaignControl) action.control().orElseThrow(), null, true);
                    assertThat(CampaignPlanner.decide(state, fleet, command).messages())
                            .as(action.commandLine())
                            .filteredOn(Event.Answer.class::isInstance)
                            .singleElement()
                            .isInstanceOf(Event.CommandAccepted.class);
                });
    }
}
