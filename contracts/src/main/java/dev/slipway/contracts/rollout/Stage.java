package dev.slipway.contracts.rollout;

import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.NodeRole;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A part of a rollout that starts only when the previous part has finished. The order is etcd members, other servers,
 * then workers. Each of those goes group by group, and a group's workers go zone by zone.
 *
 * @param zone empty for servers, and for workers that have no zone
 */
public record Stage(Tier tier, int rank, String zone) implements Comparable<Stage> {
    private static final Comparator<Stage> ORDER =
            Comparator.comparing(Stage::tier).thenComparingInt(Stage::rank).thenComparing(Stage::zone);

    public enum Tier implements WireName {
        ETCD_MEMBERS,
        OTHER_SERVERS,
        WORKERS
    }

    public static Stage of(List<NodeRole> roles, int rank, @Nullable String zone) {
        if (roles.isEmpty()) {
            return new Stage(Tier.WORKERS, rank, Objects.requireNonNullElse(zone, ""));
        }
        return new Stage(roles.contains(NodeRole.ETCD) ? Tier.ETCD_MEMBERS : Tier.OTHER_SERVERS, rank, "");
    }

    @Override
    public int compareTo(Stage other) {
        return ORDER.compare(this, other);
    }
}
