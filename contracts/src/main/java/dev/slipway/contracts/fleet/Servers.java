package dev.slipway.contracts.fleet;

import java.util.List;
import java.util.stream.Stream;

/** Names a cluster's servers in selectors, which cannot say "or". */
public final class Servers {
    private static final String ETCD = "node-role.kubernetes.io/etcd";
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private Servers() {}

    /** One, or two where no one label is on every server: the etcd members, then the rest. */
    public static List<Selector> selectors(List<Node> nodes) {
        List<Node> servers = nodes.stream().filter(Node::isServer).toList();
        return Stream.of(CONTROL_PLANE, ETCD)
                .filter(label ->
                        servers.stream().allMatch(server -> server.labels().containsKey(label)))
                .findFirst()
                .map(List::of)
                .orElse(List.of(ETCD, CONTROL_PLANE + ",!" + ETCD))
                .stream()
                .map(Selector::parse)
                .toList();
    }
}
