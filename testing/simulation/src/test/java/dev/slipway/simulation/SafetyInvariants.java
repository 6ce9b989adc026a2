package dev.slipway.simulation;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.task.Task;
import dev.slipway.simulation.ModelCluster.Cordon;
import dev.slipway.simulation.ModelCluster.NodeObject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Checks the safety invariants against the model's ground truth. It shares no logic with the planner or the executor.
 * P1 to P9 are the promises in docs/design.md.
 */
final class SafetyInvariants {
    /** One reconcile of a token, with the time, the resource version and the Node at its start. */
    record Reconcile(Token token, long beganAt, long since, NodeObject node) {}

    private final ModelWorld world;
    private final ModelCluster cluster;
    private final Map<String, RolloutSpec> specs = new HashMap<>();
    private final Map<String, Token> opened = new HashMap<>();
    private final Map<String, Version> reachedByUid = new HashMap<>();

    /** Pairs of a Node's UID and a version that it has gone back to. */
    private final Set<List<Object>> wentBack = new HashSet<>();

    private final Set<String> resumed = new HashSet<>();

    /** The workers that an operator has skipped, by rollout. */
    private final Map<String, Set<String>> leftOut = new HashMap<>();

    /** The results of the password checks, by rollout and Node. True means locked out. */
    private final Map<List<String>, Set<Boolean>> checks = new HashMap<>();
    /** The restarts that really happened, as pairs of rollout and node. */
    private final Set<List<String>> restarted = new HashSet<>();

    private final Set<String> replaced = new HashSet<>();

    /**
     * Tokens that an operator overrode, and the UIDs of Nodes that an operator deleted. The invariants no longer cover
     * them.
     */
    private final Set<String> exempt = new HashSet<>();

    /** The documented limit: tokens whose cordon was in flight while the ledger was lost. Their Jobs still count. */
    private final Set<String> lateCordons = new HashSet<>();

    /** Rollouts whose pause or abort the ledger has recorded, and the installation of each. */
    private final Map<String, ModelInstallation> stopped = new HashMap<>();

    /** The token of each hold that has been handed over and not yet released, by holder. */
    private final Map<String, Token> handedOver = new TreeMap<>();

    private final Set<String> released = new HashSet<>();

    /** The worker limit at the time that each hold was granted, by token id. */
    private final Map<String, Integer> limitsOfHolds = new HashMap<>();

    private long stoppedAsOfLoss;

    /** If Kafka is restored as well, the two can agree by chance. */
    private boolean etcdWasRestored;

    SafetyInvariants(ModelWorld world) {
        this.world = world;
        this.cluster = world.cluster;
    }

    static void require(boolean holds, String invariant, Supplier<String> violation) {
        if (!holds) {
            throw new AssertionError(invariant + ": " + violation.get());
        }
    }

    /**
     * P1. The hosts that Slipway has cordoned, handed over or taken down, or may restart at any moment, are within the
     * node budget.
     */
    void afterEveryStep() {
        Map<String, Token> servers = new TreeMap<>();
        Map<String, Token> workers = new TreeMap<>();
        Consumer<Token> takenOut = token -> {
            if (token != null && !isExempt(token)) {
                (world.kubelets.hosts.get(token.node()).roles.isEmpty() ? workers : servers).put(token.node(), token);
            }
        };
        for (NodeObject node : cluster.nodes.values()) {
            if (node.cordon() == Cordon.SLIPWAY
                    && !lateCordons.contains(node.mark().token())) {
                takenOut.accept(opened.get(node.mark().token()));
            }
        }
        handedOver.values().forEach(takenOut);
        cluster.jobs.values().forEach(job -> takenOut.accept(job.mayAct() ? job.token() : null));
        world.kubelets.hosts.values().forEach(host -> takenOut.accept(host.downFor));
        require(servers.size() <= 1, "P1", () -> "Slipway has these servers out at once: " + servers.keySet());
        require(
                workers.size() <= 1
                        || workers.values().stream().anyMatch(token -> workerLimit(token.entry()) >= workers.size()),
                "P1",
                () -> "Slipway has these workers out at once: " + workers.keySet());
    }

    /** P1, P4 and P5, for each grant. The planner is judged by the nodes as it saw them. */
    void ledgerWritten(ModelInstallation writer, Ledger before, Ledger after, List<Node> shown, PlannerState known) {
        world.note("the ledger becomes ", after);
        forgetStopsIfTheLedgerWasLost();
        stopped.values().removeIf(installation -> !installation.equals(writer));
        for (Ledger.Entry grant : after.tokens()) {
            if (!before.lists(grant.id()) && specs.containsKey(grant.holder())) {
                require(
                        !stopped.containsKey(grant.holder()),
                        "P4",
                        () -> grant.holder() + " was stopped, and has taken " + grant.node());
                require(
                        checks.getOrDefault(List.of(grant.holder(), grant.nodeUid()), Set.of())
                                .contains(false),
                        "P5",
                        () -> grant.node() + " is granted with no check, or only with checks that it failed");
                checkNodeBudget(grant, after, shown, grant.holder());
                checkSkew(grant, shown);
                checkNotReverted(grant, shown, known);
                if (world.kubelets.hosts.get(grant.node()).roles.isEmpty()) {
                    checkCharts(grant.holder(), shown, grant.node() + " is granted");
                }
            } else if (!before.lists(grant.id()) && grant.holder().startsWith("h-")) {
                String running = known.rollouts().stream()
                        .filter(rollout -> rollout.state() == Rollout.State.RUNNING)
                        .map(Rollout::id)
                        .findFirst()
                        .orElse(null);
                limitsOfHolds.put(grant.id(), running == null ? 1 : workerLimit(running));
                checkNodeBudget(grant, after, shown, running);
            }
        }
    }

    void checked(Task.CheckPassword task, boolean foundWrong) {
        checks.computeIfAbsent(List.of(task.about().rolloutId(), task.nodeUid()), unused -> new HashSet<>())
                .add(foundWrong);
    }

    void restarted(Token token) {
        restarted.add(List.of(token.holder(), token.node()));
    }

    /**
     * P1. A revert restarts its host, so its token must still be in the ledger, where it keeps any other server from
     * going out.
     */
    void onRevert(Token token) {
        require(
                isExempt(token)
                        || cluster.ledgerLostAt > 0
                        || cluster.lease.ledger().lists(token.id()),
                "P1",
                () -> token.node() + " reverts itself after " + token.id() + " was released");
    }

    void onCordon(Reconcile reconcile, NodeObject node) {
        Token token = reconcile.token;
        opened.put(token.id(), token);
        if (cluster.ledgerLostAt > reconcile.since) {
            lateCordons.add(token.id());
        }
        if (token.loan() != null) {
            // A mark that was lost is written again for a node that is out already.
            if (token.step() != TokenStep.HELD) {
                checkPeers(reconcile, "cordoned");
            }
            return;
        }
        String image = token.work().action().imageReference().orElse(ModelWorld.PAUSE_IMAGE);
        boolean hasImage = world.kubelets.hosts.get(node.name()).images.contains(image);
        // A restore can bring back a replaced host's Node, and the new host is then mistaken for the old one.
        require(
                hasImage || (replaced.contains(node.name()) && exempt.contains(node.uid())),
                "P2",
                () -> node.name() + " is cordoned without its image");
        checkPeers(reconcile, "cordoned");
    }

    void onJobResume(Reconcile reconcile) {
        Token token = reconcile.token;
        require(resumed.add(token.id()), "P2", () -> token.id() + " runs a second Job");
        require(
                token.work()
                        .action()
                        .target()
                        .map(target -> reconcile.node.status().version().compareTo(target) < 0)
                        .orElse(true),
                "P4",
                () -> token.node() + " gets a Job though it showed "
                        + reconcile.node.status().version());
        checkPeers(reconcile, "restarted");
        require(
                !reconcile.node.isServer() || !world.charts.hasBeenRunningSince(reconcile.beganAt),
                "P8",
                () -> token.node() + " restarts under a Helm pod that is running");
    }

    /**
     * P3. A hold that is reported as handed over is marked so in the cluster, unless it was overridden or etcd was
     * restored.
     */
    void onHandOverReported(String holder, String name) {
        NodeObject node = cluster.nodes.get(name);
        Token token = opened.values().stream()
                .filter(each ->
                        each.loan() != null && each.loan().claim().holder().equals(holder))
                .filter(each -> isExempt(each)
                        || (node != null
                                && node.mark() != null
                                && node.mark().token().equals(each.id())
                                && node.mark().step() == TokenStep.HELD))
                .max(Comparator.comparingLong(Token::sequence))
                .orElse(null);
        require(
                token != null || etcdWasRestored,
                "P3",
                () -> holder + " is told that it has " + name + ", which is " + node);
        if (token != null && !etcdWasRestored) {
            handedOver.put(holder, token);
        }
    }

    /** Returns null unless the holder has a node. */
    Token tokenOf(String holder) {
        return handedOver.get(holder);
    }

    void onHoldReleased(String holder) {
        handedOver.remove(holder);
        released.add(holder);
    }

    void onUncordon(NodeObject node) {
        require(
                node.cordon() != Cordon.ADMIN,
                "P7",
                () -> "an administrator's cordon on " + node.name() + " is lifted");
    }

    /** P3. A node that is reported as done was observed so in the cluster, and a finished rollout never changes. */
    void committed(ModelInstallation installation, PlannerState before, PlannerState after) {
        after.rollouts().forEach(rollout -> specs.putIfAbsent(rollout.id(), rollout.spec()));
        List<Rollout> underWay = after.rollouts().stream()
                .filter(rollout ->
                        rollout.startedAt() != null && !rollout.state().isFinished())
                .toList();
        List<Rollout> byAge = underWay.stream()
                .sorted(Comparator.comparing(Rollout::startedAt))
                .toList();
        for (int index = 1; index < byAge.size(); index++) {
            Rollout earlier = byAge.get(index - 1);
            RolloutSpec later = byAge.get(index).spec();
            boolean mayGoAhead = later.action() instanceof Action.Revert
                    ? earlier.state() != Rollout.State.RUNNING
                    : later.goesFirst();
            require(
                    mayGoAhead
                            && after.tokens().stream()
                                    .noneMatch(token -> token.work() != null
                                            && token.holder().equals(earlier.id())),
                    "P1",
                    () -> "two rollouts are under way");
        }
        for (RolloutNode member : after.nodes()) {
            Action action = specs.get(member.rolloutId()).action();
            require(
                    member.state() != RolloutNode.State.DONE
                            || (action instanceof Action.Revert revert
                                    && wentBack.contains(List.of(member.uid(), revert.version())))
                            || action.target()
                                    .map(target ->
                                            reachedByUid.get(member.uid()).compareTo(target) >= 0)
                                    .orElseGet(() -> restarted.contains(List.of(member.rolloutId(), member.name()))),
                    "P3",
                    () -> member.name() + " is called done, and never had " + action);
        }
        for (Rollout old : before.rollouts()) {
            Optional<Rollout> now = after.rollouts().stream()
                    .filter(rollout -> rollout.id().equals(old.id()))
                    .findFirst();
            require(
                    old.state().isFinished() ? now.orElse(old).equals(old) : now.isPresent(),
                    "P3",
                    () -> old.id() + " was " + old.state() + ", and is now " + now);
        }
        forgetStopsIfTheLedgerWasLost();
        if (!etcdWasRestored
                && before.checkpoint().stopsOwed() > 0
                && after.checkpoint().stopsOwed() == 0
                && cluster.lease != null
                && cluster.lease.ledger().installation().equals(installation.id)
                && cluster.lease.ledger().sequence() == after.checkpoint().sequence()) {
            after.rollouts().stream()
                    .filter(rollout -> rollout.startedAt() != null && rollout.state() != Rollout.State.RUNNING)
                    .forEach(rollout -> stopped.put(rollout.id(), installation));
        }
    }

    void happened(Event event) {
        String rollout = event.about().rolloutId();
        switch (event) {
            case Event.RolloutResumed resumed -> stopped.remove(rollout);
            case Event.TokenOverridden overridden -> exempt.add(overridden.tokenId());
            case Event.RolloutStarted started
            when started.spec().skipUnready() ->
                leftOutOf(rollout).addAll(started.baseline().excused());
            case Event.NodeSkipped skipped
            when skipped.reason().code() == ReasonCode.OPERATOR_REQUEST ->
                leftOutOf(rollout).add(event.about().node());
            default -> {}
        }
    }

    /** P1, P3 and P4. A node is handed over drained, and taken back only after its holder has released it. */
    void checkHandOver(Reconcile reconcile, Mark before, Mark after) {
        Token token = reconcile.token;
        if (before == null || !before.token().equals(token.id()) || token.loan() == null || isExempt(token)) {
            return;
        }
        if (after.step() == TokenStep.HELD) {
            checkPeers(reconcile, "handed over");
            require(
                    !token.loan().drain().enabled() || world.kubelets.hosts.get(token.node()).pods == 0,
                    "P3",
                    () -> token.node() + " is handed over with its pods");
        } else if (before.step() == TokenStep.HELD) {
            String holder = token.loan().claim().holder();
            require(
                    released.contains(holder) || etcdWasRestored,
                    "P4",
                    () -> token.node() + " is taken away from " + holder);
        }
    }

    /** P3. A server returns to service only if its API server has its kubelet's version. */
    void checkReturnToService(Reconcile reconcile, Mark mark) {
        boolean returnsToService = mark.isClosed()
                && (mark.outcome() == TokenOutcome.VERIFIED || mark.outcome() == TokenOutcome.UNVERIFIED);
        ModelHost host = world.kubelets.hosts.get(reconcile.token.node());
        require(
                !returnsToService
                        || !host.hasOldApiServer()
                        || !host.version.equals(reconcile.node.status().version()),
                "P3",
                () -> host.name + " is given back with an old API server");
    }

    void reported(NodeObject node) {
        reachedByUid.merge(node.uid(), node.status().version(), BinaryOperator.maxBy(Comparator.naturalOrder()));
        if (!reachedByUid.get(node.uid()).equals(node.status().version())) {
            wentBack.add(List.of(node.uid(), node.status().version()));
        }
    }

    void nodeDeleted(NodeObject node) {
        exempt.add(node.uid());
    }

    void hostReplaced(String name) {
        replaced.add(name);
    }

    /** The cluster has forgotten which Jobs ran, and who took a machine down. */
    void etcdRestored() {
        etcdWasRestored = true;
        resumed.clear();
        handedOver.clear();
        world.kubelets.hosts.values().forEach(host -> host.downFor = null);
    }

    private boolean isExempt(Token token) {
        return exempt.contains(token.id()) || exempt.contains(token.nodeUid());
    }

    /** P2. Only an operator's retry upgrades a node that has been reverted. */
    private void checkNotReverted(Ledger.Entry grant, List<Node> shown, PlannerState known) {
        boolean reverted = shown.stream()
                .filter(node -> node.uid().equals(grant.nodeUid())
                        && node.mark() != null
                        && node.mark().guard() != null)
                .anyMatch(
                        node -> node.kubeletVersion().equals(node.mark().guard().from())
                                && Set.of(RevertGuard.State.REVERTED, RevertGuard.State.UPGRADED)
                                        .contains(node.mark().guard().state()));
        require(
                !reverted
                        || !(specs.get(grant.holder()).action() instanceof Action.Upgrade)
                        || known.nodes().stream()
                                .anyMatch(member -> member.rolloutId().equals(grant.holder())
                                        && member.uid().equals(grant.nodeUid())
                                        && member.attempt() > 1),
                "P2",
                () -> grant.node() + " was reverted, and is upgraded without a retry");
    }

    /** {@code rollout} is the running rollout, or null. */
    private void checkNodeBudget(Ledger.Entry grant, Ledger ledger, List<Node> shown, String rollout) {
        boolean server = !world.kubelets.hosts.get(grant.node()).roles.isEmpty();
        List<String> out = shown.stream()
                .filter(node -> node.roles().isEmpty() != server)
                .filter(node ->
                        ledger.tokens().stream().anyMatch(token -> token.node().equals(node.name()))
                                || ((!node.ready() || node.voter() == EtcdVoterStatus.UNHEALTHY)
                                        && (server || !leftOutOf(rollout).contains(node.name()))))
                .map(Node::name)
                .toList();
        require(
                out.size() <= (server ? 1 : workerLimit(grant)),
                "P1",
                () -> "the grant for " + grant.node() + " leaves these out: " + out);
        if (world.usesAuto && !grant.isHold() && out.size() > 1) {
            world.count("auto took a second worker");
            require(
                    out.stream().map(ModelDatabases::on).distinct().count() == out.size(),
                    "P1",
                    () -> "the grant for " + grant.node() + " takes two members of one database out: " + out);
        }
    }

    /** P8. Once the API servers are on a rollout's target, its chart has to have been rolled out. */
    private void checkCharts(String rollout, List<Node> shown, String action) {
        specs.get(rollout)
                .action()
                .target()
                .ifPresent(target -> require(
                        world.charts.hasRolledOut(target)
                                || shown.stream()
                                        .anyMatch(node -> node.roles().contains(NodeRole.CONTROL_PLANE)
                                                && !node.kubeletVersion().equals(target.toString()))
                                || shown.stream().noneMatch(node -> node.roles().contains(NodeRole.CONTROL_PLANE))
                                || world.kubelets.hosts.values().stream().anyMatch(ModelHost::hasOldApiServer),
                        "P8",
                        () -> action + " before the chart of " + target + " is rolled out"));
    }

    private void checkSkew(Ledger.Entry grant, List<Node> shown) {
        boolean server = !world.kubelets.hosts.get(grant.node()).roles.isEmpty();
        String minor = specs.get(grant.holder())
                .action()
                .target()
                .map(target -> target.toString().substring(0, "v1.34".length()))
                .orElse("");
        require(
                server
                        || shown.stream()
                                .noneMatch(node -> node.roles().contains(NodeRole.CONTROL_PLANE)
                                        && node.kubeletVersion().compareTo(minor) < 0),
                "P1",
                () -> grant.node() + " goes ahead of an API server");
    }

    /**
     * P1. No other server is out. A peer that failed during this reconcile is exempt, because nothing could have seen
     * that in time.
     */
    private void checkPeers(Reconcile reconcile, String action) {
        if (reconcile.node.isServer() && cluster.ledgerLostAt <= reconcile.since) {
            List<String> tolerated = reconcile.token.loan() != null
                    ? reconcile.token.loan().toleratedCordons()
                    : reconcile.token.work().toleratedCordons();
            for (NodeObject peer : cluster.nodes.values()) {
                boolean unhealthy = !peer.status().isHealthy() && peer.unhealthySince() <= reconcile.since;
                boolean cordoned = peer.cordon() != Cordon.NONE
                        && peer.version() <= reconcile.since
                        && !tolerated.contains(peer.name());
                boolean out = peer.isServer() && !peer.name().equals(reconcile.token.node()) && (unhealthy || cordoned);
                require(
                        !out,
                        "P1",
                        () -> reconcile.token.node() + " is " + action + " while " + peer.name() + " is out");
            }
        }
    }

    /** Only the ledger carries a stop across a restore of Kafka. */
    private void forgetStopsIfTheLedgerWasLost() {
        if (stoppedAsOfLoss != cluster.ledgerLostAt) {
            stoppedAsOfLoss = cluster.ledgerLostAt;
            stopped.clear();
        }
    }

    private Set<String> leftOutOf(String rolloutId) {
        return leftOut.computeIfAbsent(rolloutId, id -> new HashSet<>());
    }

    private int workerLimit(Ledger.Entry token) {
        return token.isHold() ? limitsOfHolds.get(token.id()) : workerLimit(token.holder());
    }

    private int workerLimit(String rolloutId) {
        String asked = specs.get(rolloutId).workerConcurrency().toString();
        long workers = world.kubelets.hosts.values().stream()
                .filter(host -> host.roles.isEmpty())
                .count();
        return asked.equals("auto") ? (int) Math.max(1, workers / 4) : Integer.parseInt(asked);
    }
}
