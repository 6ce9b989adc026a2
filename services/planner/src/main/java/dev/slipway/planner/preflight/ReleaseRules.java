package dev.slipway.planner.preflight;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.ObservedEtcd;
import dev.slipway.contracts.spec.ReleaseCatalogue;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.protocol.task.ControlPlaneFacts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The version rules that apply to one rollout: Slipway's built-in rules, the installation's and those in its spec. */
public final class ReleaseRules {
    private final List<VersionRules> sources;
    private final ReleaseCatalogue catalogue;
    private final ReleaseIndex index;

    private ReleaseRules(VersionRules installed, VersionRules asked) {
        this.sources = List.of(installed, asked);
        this.catalogue = requireNonNullElse(installed.catalogueWith(asked), ReleaseCatalogue.EMPTY);
        this.index = new ReleaseIndex(catalogue.releases());
    }

    public static ReleaseRules of(VersionRules installed, RolloutSpec spec) {
        return new ReleaseRules(installed, spec.versionRules());
    }

    /**
     * Checks a spec's catalogue against the one that it extends. The spec may have come through the API, and only the
     * planner has both.
     */
    public static Optional<Reason> contradiction(VersionRules installed, RolloutSpec spec) {
        return Optional.ofNullable(spec.versionRules().catalogue())
                .flatMap(unused -> ReleaseCatalogue.contradictionAmong(
                        of(installed, spec).catalogue.releases()))
                .map(found -> Reason.of(ReasonCode.INVALID_REQUEST, "in the release catalogue, " + found.message())
                        .withRemedy("correct versionRules.catalogue"));
    }

    /** Returns the etcd members that report a different etcd version than the catalogue gives for their release. */
    public List<ObservedEtcd> deviationsIn(ControlPlaneFacts controlPlane, List<Node> nodes) {
        return nodes.stream()
                .filter(node -> node.has(NodeRole.ETCD))
                .flatMap(node -> node.version().stream()
                        .flatMap(release -> Stream.ofNullable(
                                        controlPlane.etcdVersions().get(node.name()))
                                .filter(shown -> !etcdIn(release).equals(Optional.of(shown)))
                                .map(shown -> new ObservedEtcd(node.name(), release, shown))))
                .toList();
    }

    Optional<Version> etcdIn(Version release) {
        return index.nearestTo(release).map(ReleaseCatalogue.Release::etcd);
    }

    Optional<VersionRules.Denial> denialOf(Version release) {
        return sources.stream()
                .flatMap(rules -> rules.deny().stream())
                .filter(denial -> denial.covers(release))
                .findFirst();
    }

    List<VersionRules.StopOver> stopOvers() {
        return sources.stream().flatMap(rules -> rules.stopOvers().stream()).toList();
    }

    public ReleaseCatalogue catalogue() {
        return catalogue;
    }

    ReleaseIndex index() {
        return index;
    }
}
