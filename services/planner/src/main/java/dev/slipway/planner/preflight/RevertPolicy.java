package dev.slipway.planner.preflight;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.ObservedEtcd;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.contracts.token.RevertOrder;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Decides where a node's old binary is a safe way back, and so where an upgrade arms the revert guard. */
public record RevertPolicy(RolloutSpec spec, ReleaseRules rules) {

    /** A server can take minutes to start, however short the node timeout is. */
    private static final Duration SHORTEST_DEFAULT = Duration.ofMinutes(5);

    public static RevertPolicy of(RolloutSpec spec, VersionRules installed) {
        return new RevertPolicy(spec, ReleaseRules.of(installed, spec));
    }

    /**
     * Says why the binary alone is no safe way back after the node has gone from one release to the other, or is empty if
     * it is. An agent holds no cluster data. A server's datastore may not be readable by an older minor version.
     */
    public Optional<String> whyUnsafe(Node node, Version from, Version to) {
        if (!node.isServer()) {
            return Optional.empty();
        }
        if (from.minorsBehind(to) != 0) {
            return Optional.of("a server that goes from Kubernetes " + from.minorName() + " to " + to.minorName()
                    + " needs a restore to go back");
        }
        if (!node.has(NodeRole.ETCD)) {
            return Optional.empty();
        }
        Optional<Version> before = observedEtcd(node, from).or(() -> rules.etcdIn(from));
        Optional<Version> after = observedEtcd(node, to).or(() -> rules.etcdIn(to));
        if (before.isEmpty() || after.isEmpty()) {
            return Optional.of("the release catalogue does not say whether etcd changes its minor version");
        }
        return before.get().minorsBehind(after.get()) == 0
                ? Optional.empty()
                : Optional.of("a server that goes from etcd " + before.get().minorName() + " to "
                        + after.get().minorName() + " needs a restore to go back");
    }

    /** Says why the guard is not armed for this upgrade of the node, or is empty if it is. */
    public Optional<String> whyNotArmed(Node node, Version from, Version to) {
        if (Boolean.FALSE.equals(spec.revert())) {
            return Optional.of("reverts are turned off");
        }
        if (to.distribution() == Distribution.OTHER) {
            return Optional.of("only RKE2 and K3s can be reverted");
        }
        return spec.effectiveGroupFor(node).filter(HostChecks::usesStockImage).isEmpty()
                ? Optional.of("Slipway does not know what a custom image or command changes on a node")
                : whyUnsafe(node, from, to);
    }

    /** Returns the order for the node's drain token, if its Job is to arm the guard. */
    public Optional<RevertOrder> orderFor(Node node, Token.Work work) {
        Duration twoThirds = work.timeout().multipliedBy(2).dividedBy(3);
        Duration after = requireNonNullElse(spec.revertAfter(), Collections.max(List.of(twoThirds, SHORTEST_DEFAULT)));
        // Once the new binary is installed, there is no old one to save.
        return node.version()
                .filter(unused ->
                        !work.recipe().onlyRestarts() && !work.action().isDoneOn(node))
                .flatMap(from -> work.action()
                        .target()
                        .filter(to -> whyNotArmed(node, from, to).isEmpty())
                        .map(to -> new RevertOrder(
                                from,
                                to,
                                after,
                                work.recipe().image(work.action()).orElseThrow(),
                                work.recipe().jobs())));
    }

    private Optional<Version> observedEtcd(Node node, Version release) {
        return requireNonNullElse(spec.observedEtcd(), List.<ObservedEtcd>of()).stream()
                .filter(seen ->
                        seen.node().equals(node.name()) && seen.release().equals(release))
                .map(ObservedEtcd::etcd)
                .findFirst();
    }
}
