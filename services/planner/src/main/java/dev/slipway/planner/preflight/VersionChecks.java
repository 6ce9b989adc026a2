package dev.slipway.planner.preflight;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks that the action suits the selected nodes' versions, distribution and operating system. The stock RKE2 upgrade
 * image checks none of this.
 */
public final class VersionChecks {
    /** Older versions have no {@code policy/v1} Eviction, and run a suspended Job at once. */
    private static final Version OLDEST_SUPPORTED = Version.parse("v1.22.0");

    private VersionChecks() {}

    /**
     * The servers' version decides what the API can do. If the servers have no Nodes, the kubelets' versions are the
     * only evidence.
     */
    public static Optional<Reason> tooOld(ClusterWithNodes view) {
        List<Node> servers = view.nodes(Node::isServer);
        return (servers.isEmpty() ? view.nodes(node -> true) : servers)
                .stream()
                        .flatMap(node -> node
                                .version()
                                .flatMap(version -> tooOld(node.name(), version))
                                .map(reason -> reason.about(ObjectRef.node(node.name())))
                                .stream())
                        .findFirst();
    }

    public static Optional<Reason> tooOld(String who, Version version) {
        return Optional.of(version)
                .filter(running -> running.hasOlderKubernetesThan(OLDEST_SUPPORTED))
                .map(running -> Reason.of(
                                ReasonCode.VERSION_UNSUPPORTED,
                                "Slipway needs Kubernetes " + OLDEST_SUPPORTED.minorName() + " or later, and " + who
                                        + " runs " + running)
                        .withRemedy("upgrade the cluster to " + OLDEST_SUPPORTED.minorName()
                                + " by hand or with system-upgrade-controller first"));
    }

    /** Returns why Slipway may only observe this cluster's version, if another system sets it. */
    public static Optional<Reason> ownedElsewhere(Cluster cluster) {
        return Optional.ofNullable(cluster.labels().get(Cluster.VERSION_OWNER_LABEL))
                .filter(owner -> !owner.equals("none"))
                .map(owner -> Reason.of(
                                ReasonCode.VERSION_OWNED_ELSEWHERE,
                                "the cluster's version is set by " + owner + ", which would install its own again")
                        .withRemedy("upgrade it there. If that is no longer so, label its Secret "
                                + Cluster.VERSION_OWNER_LABEL + "=none"));
    }

    /** Returns why a running rollout must pause, if its target has been put on the deny list. */
    public static Optional<Reason> denial(Version target, VersionRules rules) {
        return rules.deny().stream()
                .filter(denial -> denial.covers(target))
                .findFirst()
                .map(
                        denial -> Reason.of(
                                        ReasonCode.VERSION_DENIED,
                                        target + " is on the deny list" + MessageText.reasonSuffix(denial.reason()))
                                .about(new ObjectRef("Version", null, target.toString()))
                                .withRemedy(
                                        "end the rollout with `slipway rollout abort`, or take the version off the list and use `slipway rollout resume`"));
    }

    /** Returns the first unwaived blocker for this one node. */
    public static Optional<Reason> blockerFor(RolloutSpec spec, Node node, VersionRules rules) {
        Stream<Finding> ofReleases = UpgradePath.of(spec, List.of(node), List.of(), rules).stream()
                .flatMap(route -> route.findings(List.of()).stream());
        return Stream.concat(of(spec, List.of(node)).stream(), ofReleases)
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER
                        && !spec.waives(finding.reason().code()))
                .map(Finding::reason)
                .findFirst();
    }

    static List<Finding> of(RolloutSpec spec, List<Node> selected) {
        return switch (spec.action()) {
            case Action.Upgrade upgrade -> ofUpgrade(spec, upgrade, selected);
            case Action.Job job ->
                unsupported(selected).map(Finding::blocker).stream().toList();
            case Action.Revert revert ->
                selected.stream()
                        .flatMap(node -> RevertChecks.refusal(revert, node).stream())
                        .map(Finding::blocker)
                        .toList();
            case Action.Restart restart ->
                Stream.concat(unsupported(selected).map(Finding::blocker).stream(), mayHaveNoService(selected).stream())
                        .toList();
        };
    }

    /**
     * This is only a warning, because a version string can hide its distribution. The probe decides before the node is
     * cordoned.
     */
    private static Optional<Finding> mayHaveNoService(List<Node> selected) {
        return Optional.of(selected.stream()
                        .filter(node -> node.version().isPresent() && node.distribution() == Distribution.OTHER)
                        .toList())
                .filter(mismatched -> !mismatched.isEmpty())
                .map(mismatched -> Finding.warning(NodeNames.reasonAbout(
                                mismatched,
                                ReasonCode.WRONG_DISTRIBUTION,
                                NodeNames.subject(mismatched, "seems", "seem")
                                        + " to run neither RKE2 nor K3s; the rollout pauses at a node that has no such service")
                        .withRemedy("leave it out with --selector")));
    }

    private static List<Finding> ofUpgrade(RolloutSpec spec, Action.Upgrade upgrade, List<Node> selected) {
        Version target = upgrade.target().orElseThrow();
        // After any of these blockers, comparing version numbers would only add noise.
        Optional<Reason> mismatch = unsupported(selected)
                .or(() -> wrongDistribution(selected, target))
                .or(() -> noImage(spec, upgrade));
        if (mismatch.isPresent()) {
            return List.of(Finding.blocker(mismatch.get()));
        }
        return Stream.concat(
                        beyondTarget(selected, target).stream(),
                        skippedMinor(selected, target).filter(unused -> !spec.route()).map(Finding::blocker).stream())
                .toList();
    }

    private static Optional<Reason> unsupported(List<Node> selected) {
        List<Node> windows = selected.stream()
                .filter(node -> "windows".equals(node.labels().get("kubernetes.io/os")))
                .toList();
        if (!windows.isEmpty()) {
            return Optional.of(NodeNames.reasonAbout(
                            windows,
                            ReasonCode.UNSUPPORTED_NODE,
                            NodeNames.subject(windows, "runs", "run") + " Windows, where Slipway's Jobs cannot")
                    .withRemedy("add --selector kubernetes.io/os=linux"));
        }
        List<Node> unreadable =
                selected.stream().filter(node -> node.version().isEmpty()).toList();
        if (!unreadable.isEmpty()) {
            return Optional.of(NodeNames.reasonAbout(
                            unreadable,
                            ReasonCode.UNSUPPORTED_NODE,
                            NodeNames.subject(unreadable, "reports", "report") + " no kubelet version that can be read")
                    .withRemedy("wait for the kubelet to report, or narrow the rollout with --selector"));
        }
        return Optional.empty();
    }

    private static Optional<Reason> wrongDistribution(List<Node> selected, Version target) {
        List<Node> mismatched = where(selected, version -> version.distribution() != target.distribution());
        return mismatched.stream()
                .findFirst()
                .map(node -> NodeNames.reasonAbout(
                                mismatched,
                                ReasonCode.WRONG_DISTRIBUTION,
                                target + " is " + target.distribution().title() + ", but " + node.name() + " runs "
                                        + node.kubeletVersion() + ", which is "
                                        + versionOf(node).distribution().title())
                        .withRemedy("give a version with the same kind of suffix as " + node.kubeletVersion()));
    }

    private static Optional<Reason> noImage(RolloutSpec spec, Action.Upgrade upgrade) {
        if (spec.effectiveGroups().stream()
                .allMatch(terms -> terms.jobTemplate(null).image(upgrade).isPresent())) {
            return Optional.empty();
        }
        return Optional.of(Reason.of(
                        ReasonCode.IMAGE_REQUIRED,
                        upgrade.version() + " is neither RKE2 nor K3s, so it has no stock upgrade image")
                .withRemedy("name an image that upgrades a node with --image"));
    }

    /**
     * A worker that is ahead of the target is left alone. If a server is ahead, or every node is, the target is a
     * downgrade.
     */
    private static Optional<Finding> beyondTarget(List<Node> selected, Version target) {
        List<Node> beyond =
                where(selected, version -> version.compareTo(target) > 0 && !version.equals(target.asReported()));
        if (beyond.isEmpty()) {
            return Optional.empty();
        }
        if (beyond.size() < selected.size() && beyond.stream().noneMatch(Node::isServer)) {
            return Optional.of(Finding.warning(NodeNames.reasonAbout(
                            beyond,
                            ReasonCode.AHEAD_OF_TARGET,
                            NodeNames.subject(beyond, "is", "are") + " already beyond " + target
                                    + " and will not be touched")
                    .withRemedy("take the servers at least that far, as no worker should be ahead of them")));
        }
        Node newest = Collections.max(beyond, Comparator.comparing(VersionChecks::versionOf));
        return Optional.of(Finding.blocker(NodeNames.reasonAbout(
                        beyond,
                        ReasonCode.DOWNGRADE,
                        target + " would be a downgrade: " + newest.name() + " runs " + newest.kubeletVersion())
                .withRemedy("give " + newest.kubeletVersion()
                        + " or later; going back takes an etcd snapshot from before the upgrade")));
    }

    private static Optional<Reason> skippedMinor(List<Node> selected, Version target) {
        List<Node> farBehind = where(
                selected,
                version -> version.major() < target.major()
                        || (version.major() == target.major() && version.minor() + 1 < target.minor()));
        return farBehind.stream()
                .min(Comparator.comparing(VersionChecks::versionOf))
                .map(oldest -> NodeNames.reasonAbout(
                                farBehind,
                                ReasonCode.SKIPPED_MINOR,
                                target + " would skip a minor version: " + oldest.name() + " runs "
                                        + oldest.kubeletVersion())
                        .withRemedy("upgrade to v" + versionOf(oldest).major() + "."
                                + (versionOf(oldest).minor() + 1) + " first"));
    }

    private static List<Node> where(List<Node> nodes, Predicate<Version> test) {
        return nodes.stream().filter(node -> test.test(versionOf(node))).toList();
    }

    private static Version versionOf(Node node) {
        return node.version().orElseThrow();
    }
}
