package dev.slipway.planner.preflight;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.ObservedEtcd;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the hops that an upgrade needs to reach its target, and checks them against the release rules. */
public final class UpgradePath {
    /** A target that is more minor versions away is probably a typo. */
    private static final int MAX_MINORS = 12;

    private final Version target;
    private final ReleaseRules rules;
    private final UpgradeHop straight;

    /** The etcd members that are not part of the rollout. */
    private final List<NodeRelease> otherMembers;

    private UpgradePath(Version target, List<NodeRelease> nodes, List<NodeRelease> otherMembers, ReleaseRules rules) {
        this.otherMembers = otherMembers;
        this.target = target;
        this.rules = rules;
        this.straight = new UpgradeHop(
                nodes.stream()
                        .filter(node -> node.version().distribution() == target.distribution())
                        .toList(),
                null,
                target,
                rules);
    }

    /** Returns empty for an action that has no target version. */
    public static Optional<UpgradePath> of(NodeSelection selection, VersionRules installed) {
        List<Node> going = selection.nodesToProcess();
        return of(
                selection.spec(),
                going,
                selection.view().nodes(node -> node.has(NodeRole.ETCD) && !going.contains(node)),
                installed);
    }

    public static Optional<UpgradePath> of(
            RolloutSpec spec, List<Node> going, List<Node> otherMembers, VersionRules installed) {
        return spec.action()
                .target()
                .map(target -> new UpgradePath(
                        target,
                        releasesOf(going, spec),
                        releasesOf(otherMembers, spec),
                        ReleaseRules.of(installed, spec)));
    }

    /**
     * Creates the path for a cluster of which only the running versions are known. Any of them may belong to an etcd
     * member.
     */
    public static UpgradePath from(List<Version> running, Version target, ReleaseRules rules) {
        return new UpgradePath(
                target,
                running.stream()
                        .map(version -> new NodeRelease("a node", version, true, null))
                        .toList(),
                List.of(),
                rules);
    }

    /** Returns the path as it would be if no node were an etcd member. */
    public UpgradePath withoutEtcd() {
        return new UpgradePath(
                target,
                straight.nodes().stream()
                        .map(node -> new NodeRelease(node.name(), node.version(), false, null))
                        .toList(),
                List.of(),
                rules);
    }

    public Version target() {
        return target;
    }

    /**
     * Returns the minor versions to pass through, as channel names. The oldest node's own minor is included only if a
     * required intermediate version may lie in it.
     */
    public List<String> intermediateMinors() {
        return minorsFrom(
                straight.minors() - (straight.missedIntermediateVersion().isPresent() ? 0 : 1));
    }

    /** Returns the minor versions strictly between the two, as channel names. */
    public static List<String> minorsBetween(Version from, Version to) {
        return minorsBefore(to, from.minorsBehind(to) > MAX_MINORS ? 0 : from.minorsBehind(to) - 1);
    }

    /**
     * Returns the hops, ending with the target. Empty if the upgrade can go straight there, or if there is no path.
     *
     * @param pinned the releases that the channels name, which are preferred to the catalogue's where they are safe
     */
    public List<Version> hopsThrough(List<Version> pinned) {
        return straight.isPossible() || isTooLong() ? List.of() : search(pinned).hops();
    }

    /**
     * Explains why there is no path, if the upgrade needs one.
     *
     * @param channelProblem why a channel named no release, if one did not
     */
    public Optional<Reason> whyNoPath(List<Version> pinned, @Nullable Reason channelProblem) {
        if (isTooLong()) {
            return Optional.of(Reason.of(
                            ReasonCode.SKIPPED_MINOR, target + " is too many minor versions away for one upgrade path")
                    .withRemedy("check the version, or go part of the way first"));
        }
        UpgradePathSearch search = search(pinned);
        if (straight.isPossible() || !search.hops().isEmpty()) {
            return Optional.empty();
        }
        return minorsFrom(straight.minors() - 1).stream()
                .filter(minor -> !search.knowsAReleaseOf(minor))
                .findFirst()
                .map(minor -> requireNonNullElse(
                        channelProblem,
                        Reason.of(
                                        ReasonCode.CHANNEL_NOT_FOUND,
                                        "the upgrade path to " + target + " passes through " + minor
                                                + ", of which no release is known")
                                .withRemedy("list that channel in the --channels-file")))
                .or(() -> Optional.of(straight.missedIntermediateVersion()
                        .orElseGet(() -> Reason.of(
                                ReasonCode.STOP_OVER_REQUIRED,
                                "every upgrade path to " + target + " misses a required intermediate version"))
                        .withRemedy("no known release is a suitable intermediate version; add one to the catalogue with"
                                + " --version-rules, or go part of the way first")));
    }

    /** Checks these hops against the rules. An empty list means one hop straight to the target. */
    public List<Finding> findings(List<Version> hops) {
        return findings(hops, HazardScope.UNKNOWN);
    }

    /** Like {@link #findings(List)}, without the hazards that are known not to concern the cluster. */
    public List<Finding> findings(List<Version> hops, HazardScope scope) {
        List<Finding> findings = new ArrayList<>();
        Version previous = null;
        for (Version release : hops.isEmpty() ? List.of(target) : hops) {
            UpgradeHop hop = new UpgradeHop(straight.nodes(), previous, release, rules);
            if (!hop.nodes().isEmpty()) {
                rules.denialOf(release).ifPresent(denial -> findings.add(Finding.blocker(denied(release, denial))));
                hop.missedIntermediateVersion().map(Finding::blocker).ifPresent(findings::add);
                hop.builtEarlier().ifPresent(findings::add);
                findings.addAll(hop.hazards(scope));
                previous = release;
            }
        }
        if (straight.nodes().stream().anyMatch(NodeRelease::etcdMember)) {
            new UpgradeHop(otherMembers, null, target, rules)
                    .missedIntermediateEtcd()
                    .map(
                            reason -> Finding.blocker(
                                    reason.withRemedy(
                                            "this also applies to etcd members outside the rollout: upgrade them first, or widen the selector")))
                    .ifPresent(findings::add);
        }
        if (!straight.nodes().isEmpty() && rules.index().isNewerThanListed(target)) {
            findings.add(Finding.warning(notListed()));
        }
        return findings;
    }

    /**
     * Gives each blocker that {@code --route} would avoid a remedy that names the path, or that says why the path would
     * be refused too.
     */
    public List<Finding> withPathRemedies(List<Finding> findings, List<Version> pinned) {
        List<Version> hops = findings.stream().anyMatch(UpgradePath::isAvoidedByHops) ? hopsThrough(pinned) : List.of();
        if (hops.isEmpty()) {
            return findings;
        }
        String remedy = Finding.firstBlocker(findings(hops))
                .map(against -> "--route would be refused too, as " + against.message() + "; " + against.remedy())
                .orElseGet(() -> hops.stream()
                        .map(Version::toString)
                        .collect(Collectors.joining(", then ", "the upgrade path is ", "; --route takes it")));
        return findings.stream()
                .map(finding -> isAvoidedByHops(finding)
                        ? new Finding(finding.severity(), finding.reason().withRemedy(remedy))
                        : finding)
                .toList();
    }

    private static boolean isAvoidedByHops(Finding finding) {
        ReasonCode code = finding.reason().code();
        return code == ReasonCode.SKIPPED_MINOR || code == ReasonCode.STOP_OVER_REQUIRED;
    }

    private boolean isTooLong() {
        return straight.minors() > MAX_MINORS;
    }

    private UpgradePathSearch search(List<Version> pinned) {
        return new UpgradePathSearch(target, straight.nodes(), rules, pinned);
    }

    /** Returns the minor versions from {@code back} before the target's up to the one just before it. */
    private List<String> minorsFrom(int back) {
        return minorsBefore(target, isTooLong() ? 0 : back);
    }

    private static List<String> minorsBefore(Version target, int back) {
        return IntStream.range(target.minor() - back, target.minor())
                .mapToObj(minor -> "v" + target.major() + "." + minor)
                .toList();
    }

    private Reason denied(Version release, VersionRules.Denial denial) {
        boolean isTarget = release.equals(target);
        return Reason.of(
                        ReasonCode.VERSION_DENIED,
                        release + (isTarget ? "" : ", which is on the upgrade path,") + " is on the deny list"
                                + MessageText.reasonSuffix(denial.reason()))
                .about(new ObjectRef("Version", null, release.toString()))
                .withRemedy(
                        isTarget
                                ? "choose another version"
                                : "choose a later target, or name another release of " + release.minorName()
                                        + " in the --channels-file or the catalogue");
    }

    private Reason notListed() {
        return Reason.of(
                        ReasonCode.CHECK_INCOMPLETE,
                        target + " is newer than the release catalogue, so it is judged as if it contained what "
                                + rules.index().nearestTo(target).orElseThrow().version() + " does")
                .about(new ObjectRef("Version", null, target.toString()))
                .withRemedy("read its release notes, and add it to the catalogue with --version-rules");
    }

    private static List<NodeRelease> releasesOf(List<Node> nodes, RolloutSpec spec) {
        return nodes.stream()
                .flatMap(node -> node.version().stream()
                        .map(version -> new NodeRelease(
                                node.name(), version, node.has(NodeRole.ETCD), observedEtcd(spec, node))))
                .toList();
    }

    private static @Nullable Version observedEtcd(RolloutSpec spec, Node node) {
        return requireNonNullElse(spec.observedEtcd(), List.<ObservedEtcd>of()).stream()
                .filter(seen ->
                        seen.node().equals(node.name()) && node.version().equals(Optional.of(seen.release())))
                .map(ObservedEtcd::etcd)
                .findFirst()
                .orElse(null);
    }
}
