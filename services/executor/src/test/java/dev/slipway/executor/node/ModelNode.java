package dev.slipway.executor.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Hooks;
import dev.slipway.contracts.spec.JobTemplate;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.gates.rules.HelmPod;
import dev.slipway.executor.node.JobFacts.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A fake node with its Job, the other servers and a clock. It answers the state machine's reads, and carries out its
 * actions.
 */
final class ModelNode implements NodeReader {
    static final String OLD = "v1.33.5+rke2r1";
    static final String NEW = "v1.33.7+rke2r3";
    static final Duration SETTLE = Duration.ofSeconds(60);
    static final Duration TIMEOUT = Duration.ofMinutes(15);

    /** Every read and write, in order. */
    final List<String> calls = new ArrayList<>();

    Token token = token(SETTLE);
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    ReconcileMemory memory = ReconcileMemory.fresh(now);

    List<NodeRole> roles = List.of(NodeRole.ETCD);
    boolean exists = true;
    List<Ledger.Entry> ledger = List.of(token.entry());
    boolean isCordonedByAnotherClient;
    boolean ready = true;
    boolean cordoned;
    String version = OLD;
    Mark mark;
    List<Node> peers = List.of();
    List<StaticPod> staticPods = List.of();
    List<HelmPod> helmPods = List.of();
    Supplier<Instant> heartbeat = () -> now;
    DrainProgress drain = new DrainProgress.Drained();
    Phase job = Phase.ABSENT;
    Phase disarmJob = Phase.ABSENT;
    List<String> disarmOutput = List.of();
    String jobUid = "first";
    boolean livePods;
    boolean surgedPods;
    boolean wasKilled;
    String bootId = "first";
    final Map<String, String> annotations = new HashMap<>();
    private Node heardNode;
    private JobFacts heardJob;
    Runnable afterJobRead = () -> {};

    static Token token(Duration settle) {
        return token(settle, new Action.Upgrade(Version.parse(NEW), null));
    }

    static Token token(Duration settle, Action action) {
        return token(settle, action, false);
    }

    static Token token(Duration settle, Action action, boolean skipsCordon) {
        return new Token(
                "t1",
                "c",
                "edge",
                "us",
                1,
                "n",
                "uid",
                Token.Kind.ROLLOUT,
                "r",
                null,
                Requester.SLIPWAY,
                Instant.EPOCH,
                settle,
                new Token.Work(
                        action,
                        1,
                        DrainOptions.DEFAULT,
                        TIMEOUT,
                        List.of("tolerated"),
                        JobTemplate.DEFAULT,
                        Hooks.NONE,
                        List.of(),
                        skipsCordon,
                        false,
                        null),
                null,
                null,
                TokenStep.CORDON,
                null,
                List.of(),
                null);
    }

    static Node server(String name, boolean ready, boolean cordoned, Mark mark) {
        return new Node("c", name, "uid", List.of(NodeRole.ETCD), OLD, null, ready, null, cordoned, mark, Map.of(), 0);
    }

    /** Reconciles until the action is to wait, fail or stop, and returns that action. */
    NodeAction run() {
        for (int turns = 0; turns < 30; turns++) {
            Optional<NodeAction> last = result();
            if (last.isPresent()) {
                return last.get();
            }
        }
        throw new AssertionError("the procedure does not come to rest: " + calls);
    }

    NodeAction runAfter(Duration time) {
        now = now.plus(time);
        return run();
    }

    /** Advances the clock past the settle time and the kubelet's next Lease renewal. */
    NodeAction settle() {
        runAfter(SETTLE);
        return runAfter(Duration.ofSeconds(1));
    }

    /** Reconciles once, and returns the action if it changed nothing. */
    Optional<NodeAction> result() {
        StepResult result = NodeStateMachine.next(token, memory, this, now);
        memory = result.memory();
        switch (result.action()) {
            case NodeAction.WriteMark(Mark next, NodeAction.Cordon cordon, NodeAction.Annotations changed) -> {
                annotations.keySet().removeAll(changed.removed());
                annotations.putAll(changed.set());
                calls.add(
                        mark != null && mark.step() == next.step()
                                ? "note job"
                                : "mark " + next.step().wireName());
                mark = next;
                cordoned = cordon == NodeAction.Cordon.LEAVE ? cordoned : cordon == NodeAction.Cordon.SET;
            }
            case NodeAction.Evict evict -> {
                memory = memory.with(drain);
                calls.add("evict");
                return drain instanceof DrainProgress.Waiting ? Optional.of(evict) : Optional.empty();
            }
            case NodeAction.CreateJob create -> {
                memory = memory.withJobCreated();
                changeJob("create", Phase.SUSPENDED);
            }
            case NodeAction.ResumeJob resume -> changeJob("resume", Phase.RUNNING);
            case NodeAction.DeleteJob delete -> changeJob("delete", Phase.ABSENT);
            case NodeAction.DetachPods detach -> {
                calls.add("detach");
                surgedPods = true;
                memory = memory.with(new DrainProgress.Waiting(null));
            }
            case NodeAction.ReattachPods reattach -> {
                calls.add("reattach");
                surgedPods = false;
            }
            case NodeAction.CreateDisarmJob create -> {
                calls.add(create.runsNewVersion() ? "disarm verified" : "disarm");
                disarmJob = Phase.PENDING;
            }
            case NodeAction.DeleteDisarmJob delete -> disarmJob = Phase.ABSENT;
            case NodeAction.DeletePods delete -> livePods = false;
            default -> {
                return Optional.of(result.action());
            }
        }
        return Optional.empty();
    }

    void runUntil(Phase phase) {
        while (job != phase) {
            assertThat(result()).isEmpty();
        }
    }

    void finishUpgrade() {
        job = Phase.SUCCEEDED;
        version = NEW;
    }

    void crash() {
        memory = ReconcileMemory.fresh(now);
    }

    void recall() {
        token = token.withoutWork();
    }

    List<String> writes() {
        return calls.stream().filter(call -> !call.startsWith("read")).toList();
    }

    @Override
    public Optional<Node> node() {
        calls.add("read node");
        return Optional.of(new Node(
                        "c",
                        "n",
                        "uid",
                        roles,
                        version,
                        null,
                        ready,
                        null,
                        cordoned,
                        mark,
                        Map.of(),
                        new MachineIds("m", "s", bootId, "", false),
                        null,
                        null,
                        List.of(),
                        List.of(),
                        0,
                        null,
                        null))
                .filter(node -> exists);
    }

    @Override
    public boolean hasSurgedPods() {
        return surgedPods;
    }

    @Override
    public Map<String, String> annotations() {
        return annotations;
    }

    @Override
    public boolean isCordonedByAnotherClient() {
        return isCordonedByAnotherClient;
    }

    @Override
    public List<Ledger.Entry> ledger() {
        calls.add("read ledger");
        return ledger;
    }

    @Override
    public List<Node> otherServers() {
        calls.add("read peers");
        return peers;
    }

    @Override
    public Optional<Node> cachedNode() {
        return Optional.ofNullable(heardNode);
    }

    @Override
    public JobFacts cachedJob() {
        return heardJob;
    }

    /** Freezes the informers' cache at the cluster's current state. */
    void freezeCache() {
        heardNode = node().orElseThrow();
        heardJob = job();
        calls.clear();
    }

    @Override
    public JobFacts job() {
        calls.add("read job");
        afterJobRead.run();
        return new JobFacts(
                new ObjectRef("Job", "slipway-system", "j"),
                job == Phase.ABSENT ? null : jobUid,
                job,
                livePods,
                wasKilled,
                false,
                "",
                job == Phase.FAILED ? List.of("no space left") : List.of());
    }

    @Override
    public Optional<Instant> heartbeat() {
        return Optional.ofNullable(heartbeat.get());
    }

    @Override
    public List<StaticPod> staticPods() {
        return staticPods;
    }

    @Override
    public List<HelmPod> helmPods() {
        return helmPods;
    }

    private void changeJob(String call, Phase next) {
        calls.add(call);
        job = next;
    }

    @Override
    public DisarmFacts disarmJob() {
        return new DisarmFacts(
                new JobFacts(
                        new ObjectRef("Job", "slipway-system", "disarm"),
                        null,
                        disarmJob,
                        false,
                        false,
                        false,
                        "",
                        List.of()),
                disarmOutput);
    }
}
