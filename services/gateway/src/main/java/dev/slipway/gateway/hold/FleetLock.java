package dev.slipway.gateway.hold;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.command.HoldCommands;
import dev.slipway.gateway.view.Fleet;
import dev.slipway.gateway.view.Views;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;

/** FleetLock's two verbs, as holds. Each returns only on success, and otherwise throws a {@link FleetLockError} or a refusal. */
final class FleetLock {
    /** Each looks at the views whenever they change. One more is answered at once, and keeps its place all the same. */
    private static final int MAX_OPEN_REQUESTS = 500;

    private static final Requester REQUESTER = new Requester("fleetlock", null);

    private final Views views;
    private final HoldCommands commands;
    private final FleetLockSettings settings;
    private final Semaphore open = new Semaphore(MAX_OPEN_REQUESTS);

    FleetLock(Views views, HoldCommands commands, FleetLockSettings settings) {
        this.views = views;
        this.commands = commands;
        this.settings = settings;
    }

    /** The client reboots on success, and may not ask again for minutes, so the request is kept open for the drain. */
    void lock(String clusterId, FleetLockClient client) throws InterruptedException {
        Node node = nodeOf(clusterId, client)
                .orElseThrow(() -> new FleetLockError(
                        FleetLockError.Kind.UNKNOWN_NODE,
                        "no node of the cluster has the name, machine id or Zincati id " + client.id()));
        Hold asked = commands.hold(
                clusterId,
                node.name(),
                settings.requestFor(client),
                settings.poll().plus(settings.grace()),
                REQUESTER);
        if (open.tryAcquire()) {
            try {
                views.await(
                        fleet -> Optional.of(latest(fleet, asked)).filter(hold -> isDecided(fleet, hold)),
                        settings.poll());
            } finally {
                open.release();
            }
        }
        Optional<Reason> objection = views.read(fleet -> objection(fleet, latest(fleet, asked)));
        if (objection.isPresent()) {
            throw FleetLockError.of(objection.get());
        }
    }

    /** Zincati does this at each start, and looks for no update until it succeeds, so having nothing to give back is success. */
    void unlock(String clusterId, FleetLockClient client) throws InterruptedException {
        List<String> nodes = views.read(fleet -> fleet.holdsOf(fleet.cluster(clusterId))).stream()
                .filter(hold -> hold.state().isWanted() && hold.holder().equals(client.holder()))
                .map(Hold::node)
                .toList();
        for (String node : nodes) {
            // A clone that has just booted must not give back a node that is about to go down.
            nodeOf(clusterId, client);
            commands.release(clusterId, node, new ReleaseRequest(false, null, client.holder()), REQUESTER);
        }
    }

    /** Throws if the id stands for several. */
    private Optional<Node> nodeOf(String clusterId, FleetLockClient client) {
        List<Node> nodes = client.among(views.read(fleet -> fleet.nodesOf(fleet.cluster(clusterId))));
        if (nodes.size() > 1) {
            throw new FleetLockError(
                    FleetLockError.Kind.AMBIGUOUS_NODE,
                    Words.list(nodes.stream().map(Node::name).toList())
                            + " share one machine id, so it is not known which is asking; give each its own /etc/machine-id");
        }
        return nodes.stream().findFirst();
    }

    private static Hold latest(Fleet fleet, Hold asked) {
        return fleet.holdWithId(asked.clusterId(), asked.id())
                .orElseThrow(() -> new FleetLockError(
                        FleetLockError.Kind.UNAVAILABLE, "the hold on " + asked.node() + " is no longer on record"));
    }

    /** Whether there is no use in keeping the client waiting. */
    private static boolean isDecided(Fleet fleet, Hold hold) {
        Wait waiting = hold.waiting();
        return !hold.state().isWanted()
                || (waiting != null
                        && Set.of(ReasonCode.WINDOW_CLOSED, ReasonCode.FROZEN, ReasonCode.CORDON_LIFTED)
                                .contains(waiting.reason().code()))
                || objection(fleet, hold).isEmpty();
    }

    /** Why the node may not reboot now. Minutes may have passed since its hand-over, so the cluster is looked at again. */
    static Optional<Reason> objection(Fleet fleet, Hold hold) {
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
        if (node.filter(Node::cordoned).isEmpty()) {
            return Optional.of(Reason.of(
                    ReasonCode.CORDON_LIFTED, hold.node() + " is held, but does not show as cordoned for it"));
        }
        return node.filter(Node::isServer).stream()
                .flatMap(server -> fleet.nodesOf(cluster).stream())
                .filter(peer ->
                        peer.isServer() && !peer.name().equals(hold.node()) && (!peer.isHealthy() || peer.cordoned()))
                .findFirst()
                .map(peer -> Reason.of(
                        ReasonCode.OTHER_SERVER_OUT,
                        "only 1 server may be out, and " + peer.name() + " "
                                + peer.ailment().orElse("is cordoned")));
    }
}
