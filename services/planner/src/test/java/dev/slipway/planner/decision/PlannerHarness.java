package dev.slipway.planner.decision;

import static dev.slipway.planner.TestNode.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.TestRules;
import dev.slipway.planner.ledger.LeaseHolder;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.planner.state.PlannerDecision;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.CompatibleDrains;
import dev.slipway.protocol.task.ControlPlaneFacts;
import dev.slipway.protocol.task.HelmReleases;
import dev.slipway.protocol.task.OtherControllers;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Simulates the inventory, the executor and the Lease around the planner, and decides until nothing more happens. */
final class PlannerHarness {
    static final String US = "us";

    final Map<String, TestNode> nodes = new TreeMap<>();
    final Map<String, Report> reports = new TreeMap<>();
    final List<Event> events = new ArrayList<>();

    PlannerState state = PlannerState.blank(CLUSTER);
    Ledger ledger = new Ledger("nobody", 0, List.of());
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    Identities identities = Identities.NONE;
    /** What a check finds, by node; a match for any other. */
    final Map<String, PasswordCheck.Verdict> passwords = new TreeMap<>();

    Policy policy = Policy.NONE;
    FleetRules rules = FleetRules.NONE;
    JobPolicy jobPolicy = JobPolicy.ANYTHING;
    long revision = 1;
    Reason watchProblem;
    Reason leaseProblem;
    String channelNames = TestNode.NEW;
    List<ObjectRef> missing = List.of();
    VersionRules versionRules = VersionRules.NONE;
    /** By node, what the etcd members show. */
    final Map<String, Version> etcd = new TreeMap<>();

    /** By node, what a Job finds on the host; nothing on any other. */
    final Map<String, HostFacts> hosts = new TreeMap<>();

    List<String> addOns;
    HelmReleases helm;
    List<Report.DeprecatedApi> deprecatedApis = List.of();

    /** By channel, for those that do not name {@link #channelNames}. */
    final Map<String, String> channels = new TreeMap<>();

    // What the executor finds at each gate evaluation.
    List<Reason> closedGates = List.of();
    final Map<String, String> taken = new TreeMap<>();
    final Map<String, Reason> blockedDrains = new TreeMap<>();
    final Map<String, List<Workload>> evicted = new TreeMap<>();
    /** Workers with the same value conflict with each other. */
    final Map<String, String> databases = new TreeMap<>();

    Report.SnapshotProgress.Status snapshots = Report.SnapshotProgress.Status.UNAVAILABLE;
    boolean answersGateEvaluations = true;
    boolean answersTaints = true;

    int nodesPerGateReport = Integer.MAX_VALUE;
    boolean answersLabels = true;
    boolean answersLookups = true;
    boolean listed = true;
    boolean answersReviews = true;
    Reason podDeletionProblem;
    boolean standby;
    boolean standalone;
    String servedBy;
    boolean answersPreflights = true;
    boolean answersPulls = true;
    boolean answersChecks = true;
    boolean holdsLease;

    private int commands;

    PlannerHarness(List<TestNode> cluster) {
        cluster.forEach(this::add);
    }

    static PlannerHarness of(int servers, int workers) {
        return new PlannerHarness(TestNode.cluster(servers, workers));
    }

    /** The servers are upgraded already. */
    static PlannerHarness ofWorkers(int workers) {
        PlannerHarness harness = of(1, workers);
        harness.node("s1").on(TestNode.NEW);
        return harness;
    }

    void add(TestNode node) {
        nodes.put(node.fact().name(), node);
    }

    TestNode node(String name) {
        return nodes.get(name);
    }

    Event.Answer start(RolloutSpec spec) {
        return send(new PlannerCommand.StartRollout(header(), CLUSTER, 1, spec, null, false, List.of(), false));
    }

    Event.Answer amend(String json, boolean dryRun) {
        return send(new PlannerCommand.AmendRollout(
                header(), CLUSTER, rollout().id(), TestRules.parse(json, Amendment.class), dryRun));
    }

    Event.Answer startAgain(RolloutSpec spec) {
        return send(new PlannerCommand.StartRollout(header(), CLUSTER, 1, spec, null, true, List.of(), false));
    }

    Event.Answer hold(String node, String holder) {
        return hold(node, holder, null);
    }

    Event.Answer hold(String node, String holder, Duration renewalTimeout) {
        return send(new PlannerCommand.HoldNode(
                header(),
                CLUSTER,
                1,
                node,
                new HoldRequest("new disk", holder, HoldRequest.DEFAULT_EXPECTED, DrainOptions.DEFAULT, null),
                renewalTimeout));
    }

    Event.Answer release(String node, String holder) {
        return send(new PlannerCommand.ReleaseNode(header(), CLUSTER, 1, node, holder, null));
    }

    /** The executor takes a hold's token to this step. */
    PlannerHarness advanceHold(String name, TokenStep step, TokenOutcome outcome) {
        Token token = token(name);
        node(name)
                .marked(new Mark(
                        Mark.FORMAT,
                        US,
                        token.id(),
                        token.sequence(),
                        1,
                        step,
                        true,
                        null,
                        null,
                        null,
                        outcome,
                        token.loan().claim(),
                        null))
                .cordoned(step != TokenStep.CLOSED);
        return settle();
    }

    PlannerHarness handOver(String name) {
        return advanceHold(name, TokenStep.HELD, null);
    }

    /** Takes a hold from its grant to the return of its node. */
    PlannerHarness completeHold(String name) {
        handOver(name).release(name, token(name).loan().claim().holder());
        return advanceHold(name, TokenStep.CLOSED, TokenOutcome.RETURNED);
    }

    /** Returns the holder's latest hold. */
    Hold holdOf(String holder) {
        return state.holds().stream()
                .filter(hold -> hold.holder().equals(holder))
                .toList()
                .getLast();
    }

    Event.Answer answerHook(String hook, boolean passed) {
        return control(new RolloutControl.AnswerHook(null, hook, passed));
    }

    Event.Answer control(RolloutControl control) {
        return control(control, null);
    }

    Event.Answer control(RolloutControl control, String reason) {
        return send(
                new PlannerCommand.ControlRollout(header(), CLUSTER, rollout().id(), control, reason, false));
    }

    Command.Header header() {
        return new Command.Header("command-" + commands++, new Requester("admin", "TICKET-1"), now.plusSeconds(25));
    }

    /** Returns the answer, or null if there is none yet. */
    Event.Answer send(PlannerCommand command) {
        decide(command);
        settle();
        return events(Event.Answer.class).stream()
                .filter(answer -> answer.commandId().equals(command.header().id()))
                .findFirst()
                .orElse(null);
    }

    PlannerHarness settle() {
        for (int round = 0; round < 100; round++) {
            PlannerState before = state;
            boolean held = holdsLease;
            PlannerDecision decision = decide(null);
            if (decision.write() != null) {
                ledger = decision.write();
            } else if (!answerTasks() && state.equals(before) && held == holdsLease) {
                assertEveryNextActionIsAccepted();
                assertEveryAdvisedActionIsOffered();
                return this;
            }
        }
        throw new AssertionError("the planner does not converge");
    }

    /** Returns the next actions of all records. */
    Stream<NextAction> nextActions() {
        return Stream.of(
                        state.rollouts().stream().map(Rollout::nextActions),
                        state.nodes().stream().map(RolloutNode::nextActions),
                        state.tokens().stream().map(Token::nextActions),
                        state.holds().stream().map(Hold::nextActions))
                .flatMap(lists -> lists.flatMap(List::stream));
    }

    /** Tries each published action on a copy of the state, so every scenario also checks what it offers. */
    private void assertEveryNextActionIsAccepted() {
        List<NextAction> actions = nextActions()
                .filter(action -> !action.subject().equals("identity"))
                .toList();
        Command.Header header = new Command.Header("trial", new Requester("another", null), now.plusSeconds(25));
        for (NextAction action : actions) {
            PlannerCommand command = action.control().orElse(null) instanceof RolloutControl control
                    ? new PlannerCommand.ControlRollout(
                            header, CLUSTER, action.target(), control.validated("why"), "why", false)
                    : action.arguments().containsKey("override")
                            ? new PlannerCommand.OverrideToken(header, CLUSTER, action.target(), "why")
                            : new PlannerCommand.ReleaseNode(
                                    header,
                                    CLUSTER,
                                    1,
                                    action.target(),
                                    action.arguments().get("holder"),
                                    null);
            assertThat(eventsOfTrial(command))
                    .as(action.commandLine())
                    .filteredOn(event -> event instanceof Event.Answer answer
                            && answer.commandId().equals("trial"))
                    .singleElement()
                    .isInstanceOf(Event.CommandAccepted.class);
        }
    }

    /** A remedy that advises a control which is not offered advises one that would be refused. Only a resume may have to wait, for the retry of a failed node. */
    private void assertEveryAdvisedActionIsOffered() {
        for (Rollout rollout : state.rollouts()) {
            if (rollout.state() == Rollout.State.RUNNING || rollout.state() == Rollout.State.PAUSED) {
                Stream.concat(
                                Stream.ofNullable(rollout.cause()),
                                Stream.ofNullable(rollout.waiting()).map(Wait::reason))
                        .forEach(reason -> assertThat(rollout.nextActions())
                                .as(reason.toString())
                                .map(NextAction::commandLine)
                                .containsAll(SuggestedCommand.actionsIn(reason)
                                        .filter(action -> !action.verb().equals("resume")
                                                || rollout.progress().failed() == 0)
                                        .map(NextAction::commandLine)
                                        .toList()));
            }
        }
    }

    /** A forced eviction is answered only once the executor has reviewed it. */
    private List<Event> eventsOfTrial(PlannerCommand command) {
        PlannerDecision first = Planner.decide(state, input(), command);
        if (first.state().checkpoint().evictions().isEmpty()) {
            return first.events();
        }
        Map<String, Report> before = Map.copyOf(reports);
        first.state().tasks().stream()
                .filter(task ->
                        task instanceof Task.ReviewPodDeletion && !state.tasks().contains(task))
                .forEach(task ->
                        reports.put(task.id(), new Report.PodDeletionReview(CLUSTER, task.id(), podDeletionProblem)));
        List<Event> later = Planner.decide(first.state(), input(), null).events();
        reports.clear();
        reports.putAll(before);
        return Stream.concat(first.events().stream(), later.stream()).toList();
    }

    /** One decision. Its ledger write is left to the caller. */
    PlannerDecision decide(PlannerCommand command) {
        now = now.plusMillis(1);
        PlannerDecision decision = Planner.decide(state, input(), command);
        state = decision.state();
        events.addAll(decision.events());
        holdsLease = decision.wantsLease();
        return decision;
    }

    PlannerInput input() {
        List<Node> facts = nodes.values().stream().map(TestNode::fact).toList();
        Cluster cluster = TestNode.describe(
                facts, policy, watchProblem == null ? null : new Wait(watchProblem, Instant.EPOCH), revision);
        LeaseView lease = !holdsLease
                ? new LeaseView.Unseen()
                : leaseProblem != null
                        ? new LeaseView.Unavailable(leaseProblem)
                        : new LeaseView.Held(new LeaseHolder(US, "1"), ledger, servedBy);
        return new PlannerInput(
                now,
                US,
                standby,
                jobPolicy,
                versionRules,
                listed ? cluster : null,
                facts,
                identities,
                List.copyOf(reports.values()),
                lease,
                standalone,
                rules);
    }

    /** The executor finishes and verifies these nodes. */
    PlannerHarness upgrade(String... names) {
        Stream.of(names)
                .forEach(name -> node(name)
                        .on(targetOf(name))
                        .marked(token(name).id(), TokenStep.CLOSED, TokenOutcome.VERIFIED));
        return settle();
    }

    private String targetOf(String node) {
        return Optional.ofNullable(token(node).work())
                .flatMap(work -> work.action().target())
                .map(Version::toString)
                .orElse(TestNode.NEW);
    }

    /** The node is being verified, and the gate evaluation for the next grant arrives with its return. */
    PlannerHarness verify(String name) {
        node(name).marked(token(name).id(), TokenStep.VERIFY, null);
        Task.EvaluateGates early = report(name, TokenStep.VERIFY, null).gateEvaluation();
        reports.put(early.id(), allClear(early));
        return this;
    }

    PlannerHarness close(String name, TokenOutcome outcome) {
        node(name).marked(token(name).id(), TokenStep.CLOSED, outcome);
        return settle();
    }

    PlannerHarness fail(String name) {
        node(name).marked(token(name).id(), TokenStep.ACT, null);
        return report(name, TokenStep.ACT, Reason.of(ReasonCode.JOB_FAILED, "exit code 1"));
    }

    PlannerHarness report(String name, TokenStep step, Reason failure) {
        String id = token(name).id();
        reports.put(
                id,
                new Report.TokenProgress(
                        CLUSTER,
                        id,
                        step,
                        null,
                        failure,
                        failure == null ? List.of() : List.of("no space left"),
                        token(name).work() == null ? 0 : token(name).work().attempt(),
                        null));
        return settle();
    }

    /** The nodes that have tokens. */
    List<String> out() {
        return state.tokens().stream().map(Token::node).sorted().toList();
    }

    Token token(String node) {
        return state.tokens().stream()
                .filter(token -> token.node().equals(node))
                .findFirst()
                .orElseThrow();
    }

    /** The first that is unfinished, or else the latest. */
    Rollout rollout() {
        return state.rollouts().stream()
                .filter(rollout -> !rollout.state().isFinished())
                .findFirst()
                .orElseGet(() -> state.rollouts().getLast());
    }

    Reason waiting() {
        return rollout().waiting() == null ? null : rollout().waiting().reason();
    }

    RolloutNode member(String name) {
        return state.nodes().stream()
                .filter(member -> member.rolloutId().equals(rollout().id())
                        && member.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static Report allClear(Task.EvaluateGates evaluation) {
        return new Report.GateResult(
                CLUSTER, evaluation.id(), List.of(), Map.of(), Map.of(), Map.of(), List.of(), List.of(), null);
    }

    Task.EvaluateGates gateEvaluation() {
        return state.tasks().stream()
                .filter(Task.EvaluateGates.class::isInstance)
                .map(Task.EvaluateGates.class::cast)
                .findFirst()
                .orElseThrow();
    }

    Event.Answer evict(String pod) {
        return control(new RolloutControl.Evict(null, pod), "agreed");
    }

    Event.Answer waive(ReasonCode check) {
        return control(new RolloutControl.Waive(check), "known");
    }

    Plan preview(RolloutSpec spec) {
        return ((Event.CommandAccepted)
                        send(new PlannerCommand.StartRollout(header(), CLUSTER, 1, spec, null, false, List.of(), true)))
                .plan();
    }

    PlannerHarness after(Duration time) {
        now = now.plus(time);
        return settle();
    }

    List<Task.PullImage> pulls() {
        return state.tasks().stream()
                .filter(Task.PullImage.class::isInstance)
                .map(Task.PullImage.class::cast)
                .toList();
    }

    <T> List<T> events(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    static ReasonCode refusal(Event.Answer answer) {
        assertThat(answer).isInstanceOf(Event.CommandRefused.class);
        return ((Event.CommandRefused) answer).reason().code();
    }

    private PasswordCheck checkOf(String node) {
        return switch (passwords.getOrDefault(node, PasswordCheck.Verdict.MATCH)) {
            case MATCH -> PasswordCheck.match(now, "hash");
            case MISMATCH -> PasswordCheck.mismatch(node, "its file differs", now, "hash");
            default -> PasswordCheck.unknown(node, "no permission", now);
        };
    }

    private boolean evaluateGates(Task.EvaluateGates evaluation) {
        boolean early = state.tokens().stream()
                .anyMatch(token -> token.id().equals(evaluation.after())
                        && node(token.node()).fact().hasOpenMark());
        List<String> examined = evaluation.drains().stream()
                .flatMap(drains -> drains.nodes().stream())
                .toList();
        Map<String, Reason> blocked = new TreeMap<>(blockedDrains);
        blocked.keySet().retainAll(examined);
        return !early
                && putReport(new Report.GateResult(
                        CLUSTER,
                        evaluation.id(),
                        closedGates,
                        Map.copyOf(taken),
                        blocked,
                        Map.copyOf(evicted),
                        List.of(),
                        examined.stream().skip(nodesPerGateReport).toList(),
                        compatibleFor(evaluation)));
    }

    private CompatibleDrains compatibleFor(Task.EvaluateGates evaluation) {
        Task.Drains asked = evaluation.drains().stream()
                .filter(drains -> drains.together() > 0)
                .findFirst()
                .orElse(null);
        if (asked == null) {
            return null;
        }
        List<String> compatible = new ArrayList<>();
        Map<String, Reason> conflicts = new TreeMap<>();
        for (String node : asked.nodes()) {
            List<String> rivals = Stream.concat(evaluation.question().out().stream(), compatible.stream())
                    .filter(other -> databases.getOrDefault(node, node).equals(databases.get(other)))
                    .toList();
            if (!rivals.isEmpty()) {
                conflicts.put(node, CompatibleDrains.conflict(node, rivals, "they share a database", List.of()));
            } else if (compatible.size() < asked.together()) {
                compatible.add(node);
            }
        }
        return new CompatibleDrains(compatible, conflicts);
    }

    private Report preflightResult(Task survey) {
        return new Report.PreflightResult(
                CLUSTER,
                survey.id(),
                null,
                List.of(),
                List.of(),
                Map.of(),
                null,
                ledger.tokens(),
                null,
                OtherControllers.NONE,
                deprecatedApis,
                false,
                new ControlPlaneFacts(Map.copyOf(etcd), addOns, helm),
                null,
                null);
    }

    private Report hostReport(Task task, String node) {
        return new Report.JobProgress(CLUSTER, task.id(), true, null, null, false, hosts.get(node));
    }

    private boolean putReport(Report report) {
        return !report.equals(reports.put(report.id(), report));
    }

    private boolean answerTasks() {
        reports.values()
                .removeIf(report -> report instanceof Report.PasswordCheckResult
                        && state.tasks().stream().noneMatch(task -> task.id().equals(report.id())));
        reports.values()
                .removeIf(report -> report instanceof Report.JobProgress
                        && answersPulls
                        && state.tasks().stream().noneMatch(task -> task.id().equals(report.id())));
        int before = reports.size();
        boolean changed = false;
        for (Task task : state.tasks()) {
            if (task instanceof Task.Preflight && answersPreflights) {
                reports.putIfAbsent(task.id(), preflightResult(task));
            } else if (task instanceof Task.ResolveSpec lookup && answersLookups) {
                Action action = lookup.spec().action();
                reports.putIfAbsent(
                        task.id(),
                        new Report.ResolvedSpec(
                                CLUSTER,
                                task.id(),
                                null,
                                action.unresolvedChannel().isPresent()
                                        ? action.resolvedTo(channels.getOrDefault(
                                                action.unresolvedChannel().get(), channelNames))
                                        : action,
                                Map.of(),
                                missing));
            } else if (task instanceof Task.ReviewPodDeletion && answersReviews) {
                reports.putIfAbsent(task.id(), new Report.PodDeletionReview(CLUSTER, task.id(), podDeletionProblem));
            } else if (task instanceof Task.EvaluateGates evaluation && answersGateEvaluations) {
                changed |= evaluateGates(evaluation);
            } else if (task instanceof Task.SaveSnapshot save) {
                changed |= putReport(new Report.SnapshotProgress(
                        CLUSTER,
                        save.id(),
                        snapshots,
                        "saved-" + save.id(),
                        List.of("file:///saved"),
                        snapshots == Report.SnapshotProgress.Status.FAILED
                                ? Reason.of(ReasonCode.SNAPSHOT_FAILED, "no space")
                                        .withRemedy("`slipway rollout waive --check snapshot-failed`")
                                : null));
            } else if (task instanceof Task.SetDueTaint taint && answersTaints) {
                node(taint.node()).tainted(Taint.DUE, taint.installation(), Taint.PREFER_NO_SCHEDULE);
                changed = true;
            } else if (task instanceof Task.LabelNode label && answersLabels) {
                label.labels().forEach(node(label.node())::labelled);
                changed = true;
            } else if (task instanceof Task.PullImage pull && answersPulls) {
                reports.putIfAbsent(task.id(), hostReport(task, pull.node()));
            } else if (task instanceof Task.CheckHost check && answersPulls) {
                reports.putIfAbsent(task.id(), hostReport(task, check.node()));
            } else if (task instanceof Task.CheckRestart && answersPulls) {
                reports.putIfAbsent(task.id(), new Report.JobProgress(CLUSTER, task.id(), true, null, null));
            } else if (task instanceof Task.CheckPassword check && answersChecks) {
                reports.putIfAbsent(
                        task.id(),
                        new Report.PasswordCheckResult(
                                CLUSTER, task.id(), check.nodeUid(), checkOf(check.node()), null, null));
            }
        }
        return changed || reports.size() > before;
    }
}
