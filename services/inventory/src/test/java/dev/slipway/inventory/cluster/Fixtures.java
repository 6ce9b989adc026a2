package dev.slipway.inventory.cluster;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand.RegisterCluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;

final class Fixtures {
    static final String ID = "id-1";
    /** A cluster that is added now starts at revision 1. */
    static final Instant NOW = Instant.ofEpochMilli(1);

    static final Command.Header HEADER =
            new Command.Header("command-1", new Requester("ada", "CHG-7"), NOW.plusSeconds(30));
    static final Ciphertext ENCRYPTED = new Ciphertext("key", "text");
    static final Reason DOWN = Reason.of(ReasonCode.CLUSTER_UNREACHABLE, "the connection was refused");

    private Fixtures() {}

    static Node node(String name) {
        return node(name, "uid-" + name, null);
    }

    static Node node(String name, String uid, Mark mark) {
        return new Node(ID, name, uid, List.of(), "v1.33.1+k3s1", null, true, null, false, mark, Map.of(), 0);
    }

    static NodeWatchState seen(Node... nodes) {
        return new NodeWatchState.Seen(List.of(nodes));
    }

    static InventoryDecision register(
            ClusterSnapshot known,
            String name,
            Map<String, String> labels,
            PolicyPatch policy,
            NodeWatchState watchState) {
        var command = new RegisterCluster(HEADER, ID, name, ENCRYPTED, labels, policy);
        return InventoryCommandHandler.register(known, command, () -> "https://edge.test:6443", false, watchState, NOW);
    }

    /** The cluster {@code edge}, just added with the nodes {@code a} and {@code b}. */
    static ClusterSnapshot edge() {
        return register(null, "edge", Map.of("tier", "test"), null, seen(node("a"), node("b")))
                .snapshot();
    }
}
