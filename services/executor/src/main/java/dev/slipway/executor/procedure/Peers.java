package dev.slipway.executor.procedure;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.token.Token;
import java.util.Optional;

/** The planner's view trails the cluster, so a server's peers are read live before each thing that takes it out. */
final class Peers {
    private Peers() {}

    /** Why the node must not go just now. */
    static Optional<Reason> objection(Node node, Token.Work work, Evidence evidence) {
        if (!node.isServer()) {
            return Optional.empty();
        }
        return evidence.otherServers().stream()
                .flatMap(peer -> whyOut(peer, work).stream()
                        .map(why -> Reason.of(
                                        ReasonCode.OTHER_SERVER_OUT,
                                        "only 1 server may be out, and " + peer.name() + " " + why)
                                .about(ObjectRef.node(peer.name()))
                                .withRemedy("bring " + peer.name() + " back into service, or abort the rollout")))
                .findFirst();
    }

    private static Optional<String> whyOut(Node peer, Token.Work work) {
        if (peer.hasOpenMark()) {
            return Optional.of("holds a drain token");
        }
        if (peer.cordoned() && !work.toleratedCordons().contains(peer.name())) {
            return Optional.of("was cordoned by someone else");
        }
        return peer.ailment();
    }
}
