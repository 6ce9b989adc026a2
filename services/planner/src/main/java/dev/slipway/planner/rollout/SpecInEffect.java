package dev.slipway.planner.rollout;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.Waiver;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rollout's spec as it applies now: amended, with the later waivers and the cluster's settings, and narrowed to the current hop. */
final class SpecInEffect {
    private final RolloutSpec accepted;
    private final @Nullable Cluster cluster;
    private final List<Version> path;
    private final List<Waiver> addedWaivers;
    private @Nullable Amendment amendment;
    private @Nullable Version hop;
    private RolloutSpec spec;

    SpecInEffect(Rollout stored, @Nullable Cluster cluster) {
        this.cluster = stored.state().isFinished() ? null : cluster;
        accepted = stored.spec();
        path = stored.route();
        addedWaivers = new ArrayList<>(stored.waivers());
        amendment = stored.amendment();
        hop = stored.stop();
        spec = forHop();
    }

    RolloutSpec forCurrentHop() {
        return spec;
    }

    RolloutSpec forRemainingHops() {
        return whole().toBuilder().route(hop != null).build();
    }

    /** Returns the accepted spec with only the amendments applied. */
    RolloutSpec amended() {
        return amendment == null ? accepted : amendment.appliedTo(accepted);
    }

    @Nullable
    Version currentHop() {
        return hop;
    }

    List<Version> remainingHops() {
        return path.stream().dropWhile(each -> !each.equals(hop)).toList();
    }

    List<Waiver> addedWaivers() {
        return List.copyOf(addedWaivers);
    }

    @Nullable
    Amendment amendment() {
        return amendment;
    }

    /** Moves on to the next hop, and returns its target version. */
    Version advance() {
        Version next = remainingHops().get(1);
        hop = next;
        spec = forHop();
        return next;
    }

    void add(Waiver waiver) {
        addedWaivers.add(waiver);
        spec = forHop();
    }

    void amend(Amendment change) {
        amendment = amendment == null ? change : amendment.then(change);
        spec = forHop();
    }

    private RolloutSpec forHop() {
        RolloutSpec whole = whole();
        // An upgrade path with no intermediate version must not let a node that joins later skip a minor version.
        return hop != null
                ? whole.forHop(hop)
                : whole.route() ? whole.toBuilder().route(false).build() : whole;
    }

    private RolloutSpec whole() {
        RolloutSpec waived = addedWaivers.isEmpty()
                ? amended()
                : amended().toBuilder()
                        .waivers(Stream.concat(accepted.waivers().stream(), addedWaivers.stream())
                                .toList())
                        .build();
        return cluster == null ? waived : ClusterSettings.appliedTo(waived, cluster);
    }
}
