package dev.slipway.gateway.fleetlock;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.HoldCommandService;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;

/**
 * Implements FleetLock's lock and unlock as node holds. Each method returns only on success, and otherwise throws a
 * {@link FleetLockError} or an {@link ApiRefusal}.
 */
final class FleetLock {
    /**
     * Each waiting request queries the read model after every change. A request over this limit is answered at once,
     * and its hold stays in the queue.
     */
    private static final int MAX_OPEN_REQUESTS = 500;

    /** How long the node topic may lag behind the cluster topic. */
    private static final Duration NODE_TOPIC_LAG = Duration.ofSeconds(5);

    /** The planner refuses a release with these codes when the client holds nothing. */
    private static final Set<ReasonCode> NOTHING_TO_RELEASE =
            Set.of(ReasonCode.NODE_HELD, ReasonCode.WRONG_STATE, ReasonCode.NODE_NOT_FOUND);

    /** Waits with these reasons last longer than a request can stay open. */
    private static final Set<ReasonCode> LONG_WAITS =
            Set.of(ReasonCode.WINDOW_CLOSED, ReasonCode.FROZEN, ReasonCode.PASSWORD_MISMATCH);

    private final FleetReadModel readModel;
    private final HoldCommandService commands;
    private final FleetLockSettings settings;
    private final Semaphore openRequests = new Semaphore(MAX_OPEN_REQUESTS);

    FleetLock(FleetReadModel readModel, HoldCommandService commands, FleetLockSettings settings) {
        this.readModel = readModel;
        this.commands = commands;
        this.settings = settings;
    }

    /**
     * The client reboots on success, and may not retry for minutes after a failure, so the request stays open during
     * the drain.
     */
    void lock(String clusterId, FleetLockClient client, Requester requester) throws InterruptedException {
        Node node = atMostOne(client.matchingNodes(nodesOf(clusterId)))
                .orElseThrow(() -> new FleetLockError(
                        FleetLockError.Kind.UNKNOWN_NODE,
                        "no node of the cluster has the name, machine id or Zincati id " + client.id()));
        Hold requested = commands.hold(
                clusterId,
                node.name(),
                settings.requestFor(client),
                settings.poll().plus(settings.grace()),
                CommandContext.preauthorized(requester));
        if (openRequests.tryAcquire()) {
            try {
                readModel.await(
                        fleet -> Optional.of(latest(fleet, requested)).filter(hold -> isDecided(fleet, hold)),
                        settings.poll());
            } finally {
                openRequests.release();
            }
        }
        Optional<Reason> blocker =
                readModel.read(fleet -> rebootBlocker(fleet, latest(fleet, requested), Instant.now()));
        if (blocker.isPresent()) {
            throw FleetLockError.of(blocker.get());
        }
    }

    /**
     * Zincati unlocks at every start and checks for no update until that succeeds, so holding nothing counts as
     * success. It never repeats a successful unlock, so the planner must decide: this gateway's records may be stale or
     * lost.
     */
    void unlock(String clusterId, FleetLockClient client, Requester requester) throws InterruptedException {
        List<Node> nodes = nodesOf(clusterId);
        List<Node> candidates = client.matchingNodes(nodes);
        Set<String> names = new TreeSet<>();
        readModel.read(fleet -> fleet.holdsOf(fleet.cluster(clusterId))).stream()
                .filter(hold -> hold.state().isWanted() && hold.holder().equals(client.holder()))
                .forEach(hold -> names.add(hold.node()));
        nodes.stream().filter(node -> isMarkedFor(node, client)).forEach(node -> names.add(node.name()));
        if (candidates.size() == 1 || !names.isEmpty()) {
            // A freshly booted clone with the same machine id must not release a node that is about to reboot.
            atMostOne(candidates).ifPresent(node -> names.add(node.name()));
        }
        for (String node : names) {
            try {
                commands.release(
                        clusterId,
                        node,
                        new ReleaseRequest(false, null, client.holder()),
                        CommandContext.preauthorized(requester));
            } catch (ApiRefusal refusal) {
                if (!NOTHING_TO_RELEASE.contains(refusal.problem().reason().code())) {
                    throw refusal;
                }
            }
        }
    }

    private static boolean isMarkedFor(Node node, FleetLockClient client) {
        return Optional.ofNullable(node.mark())
                .filter(mark -> !mark.isClosed())
                .map(Mark::claim)
                .filter(claim -> claim.holder().equals(client.holder()))
                .isPresent();
    }

    /** Waits until the read model has all of the cluster's nodes. Otherwise a valid id could be reported as unknown. */
    private List<Node> nodesOf(String clusterId) throws InterruptedException {
        return readModel
                .await(fleet -> fleet.clusterAt(clusterId, 0).map(fleet::nodesOf), NODE_TOPIC_LAG)
                .orElseThrow(() -> new FleetLockError(
                        FleetLockError.Kind.UNAVAILABLE, "this gateway does not show all of the cluster's nodes yet"));
    }

    /** Throws if the client's id matches several nodes. */
    private static Optional<Node> atMostOne(List<Node> nodes) {
        if (nodes.size() > 1) {
            throw new FleetLockError(
                    FleetLockError.Kind.AMBIGUOUS_NODE,
                    MessageText.list(nodes.stream().map(Node::name).toList())
                            + " share one machine id, so the gateway cannot tell which of them is asking; give each its own /etc/machine-id");
        }
        return nodes.stream().findFirst();
    }

    private static Hold latest(FleetQueries fleet, Hold requested) {
        return fleet.holdWithId(requested.clusterId(), requested.id())
                .orElseThrow(() -> new FleetLockError(
                        FleetLockError.Kind.UNAVAILABLE,
                        "the hold on " + requested.node() + " is no longer on record"));
    }

    /** Returns whether further waiting would not change the answer. */
    private static boolean isDecided(FleetQueries fleet, Hold hold) {
        return !hold.state().isWanted()
                || reportsLiftedCordon(hold)
                || rebootBlocker(fleet, hold, Instant.now())
                        .map(reason -> LONG_WAITS.contains(reason.code()))
                        .orElse(true);
    }

    private static boolean reportsLiftedCordon(Hold hold) {
        return hold.waiting() != null && hold.waiting().reason().code() == ReasonCode.CORDON_LIFTED;
    }

    /**
     * Returns why the node may not reboot now. Minutes may have passed since the hand-over, so the cluster is checked
     * again.
     */
    private static Optional<Reason> rebootBlocker(FleetQueries fleet, Hold hold, Instant now) {
        Reason notYet = Reason.of(
                ReasonCode.NODE_HELD,
                hold.node() + " is not drained; its hold is " + hold.state().wireName());
        if (hold.state() != Hold.State.HELD) {
            return Optional.ofNullable(hold.cause())
                    .or(() -> Optional.ofNullable(hold.waiting()).map(Wait::reason))
                    .or(() -> Optional.of(notYet));
        }
        Cluster cluster = fleet.cluster(hold.clusterId());
        Optional<Node> node = fleet.nodeNamed(cluster.id(), hold.node()).filter(hold::isHandedOverOn);
        if (cluster.problem() != null) {
            return Optional.of(cluster.problem().reason());
        }
        if (reportsLiftedCordon(hold)
                || node.filter(hold::isHeldButUncordonedOn).isPresent()) {
            return Optional.of(hold.cordonLiftedReason());
        }
        if (node.isEmpty()) {
            return Optional.of(Reason.of(ReasonCode.NODE_HELD, hold.node() + " does not show as handed over yet"));
        }
        return fleet.identitiesOf(cluster).items().stream()
                .filter(identity -> hold.nodeUid().equals(identity.nodeUid()))
                .findFirst()
                .flatMap(Identity::lockout)
                .or(() -> cluster.policy().closureAt(now).map(Schedule.Closure::reason))
                .or(() -> otherServerOut(fleet.nodesOf(cluster), node.get()));
    }

    private static Optional<Reason> otherServerOut(List<Node> nodes, Node node) {
        return nodes.stream()
                .filter(peer -> node.isServer()
                        && peer.isServer()
                        && !peer.name().equals(node.name())
                        && (!peer.isHealthy() || peer.cordoned()))
                .findFirst()
                .map(peer -> Reason.of(
                        ReasonCode.OTHER_SERVER_OUT,
                        "only 1 server may be out, and " + peer.name() + " "
                                + peer.healthProblem().orElse("is cordoned")));
    }
}
