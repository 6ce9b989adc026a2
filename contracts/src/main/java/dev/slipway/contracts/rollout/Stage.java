package dev.slipway.contracts.rollout;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A part of a rollout that starts only when the one before it is over: etcd members, other servers, then workers zone by
 * zone.
 *
 * @param zone empty for servers, and for workers that have none
 */
public record Stage(Group group, String zone) implements Comparable<Stage> {
    /** The order in which nodes go. */
    public static final Comparator<Node> ORDER =
            Comparator.comparing((Node node) -> of(node.roles(), node.zone())).thenComparing(Node::name);

    public enum Group {
        ETCD_MEMBERS,
        OTHER_SERVERS,
        WORKERS
    }

    public static Stage of(List<Role> roles, @Nullable String zone) {
        if (roles.isEmpty()) {
            return new Stage(Group.WORKERS, Objects.requireNonNullElse(zone, ""));
        }
        return new Stage(roles.contains(Role.ETCD) ? Group.ETCD_MEMBERS : Group.OTHER_SERVERS, "");
    }

    @Override
    public int compareTo(Stage other) {
        return Comparator.comparing(Stage::group).thenComparing(Stage::zone).compare(this, other);
    }
}
