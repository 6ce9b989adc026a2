package dev.slipway.planner.preflight;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.ReleaseCatalogue;
import dev.slipway.contracts.spec.ReleaseCatalogue.EtcdStopOver;
import dev.slipway.contracts.spec.ReleaseCatalogue.Hazard;
import dev.slipway.contracts.spec.VersionRules.StopOver;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One direct upgrade of some nodes to one release, checked against the release rules.
 *
 * @param nodes the nodes to upgrade; those that have reached the release already are dropped
 * @param previous the release of the previous hop, if there is one
 */
record UpgradeHop(List<NodeRelease> nodes, @Nullable Version previous, Version to, ReleaseRules rules) {
    private static final int MAX_TEXT = 300;

    UpgradeHop {
        nodes = nodes.stream()
                .map(node -> previous == null ? node : node.after(previous))
                .filter(node -> !node.hasReached(to))
                .toList();
    }

    /** Returns the largest number of minor versions that a node would cross. */
    int minors() {
        return nodes.stream()
                .mapToInt(node -> node.version().minorsBehind(to))
                .max()
                .orElse(0);
    }

    boolean isPossible() {
        return minors() <= 1 && missedIntermediateVersion().isEmpty();
    }

    Optional<Reason> missedIntermediateVersion() {
        return missedIntermediateEtcd()
                .or(() -> rules.stopOvers().stream()
                        .flatMap(rule -> missed(rule).stream())
                        .findFirst());
    }

    Optional<Reason> missedIntermediateEtcd() {
        return rules.catalogue().etcdStopOvers().stream()
                .flatMap(rule -> missed(rule).stream())
                .findFirst();
    }

    /**
     * Reports a hop to a release that was built earlier. K3s's upgrade image refuses it. RKE2's does not, but Slipway
     * never chooses such a hop itself.
     */
    Optional<Finding> builtEarlier() {
        List<NodeRelease> later = where(node -> rules.index().isFromLaterMonth(node.version(), to));
        return later.stream()
                .max(Comparator.comparing(node -> entryOf(node.version()).date()))
                .map(newest -> {
                    boolean k3s = to.distribution() == Distribution.K3S;
                    boolean ofIntermediateHop = newest.version().equals(previous);
                    Reason reason = blame(
                                    later,
                                    ReasonCode.TARGET_BUILT_EARLIER,
                                    to + " (" + entryOf(to).date() + ") was built before " + newest.version()
                                            + (ofIntermediateHop
                                                    ? ", which the upgrade path has to pass through"
                                                    : ", which " + newest.name() + " runs")
                                            + (k3s
                                                    ? "; K3s's upgrade image refuses a build from an earlier month"
                                                    : "; it may take etcd and the bundled add-ons back to older versions"))
                            .withRemedy("choose " + firstBuiltSince(newest.version()));
                    return k3s || ofIntermediateHop ? Finding.blocker(reason) : Finding.warning(reason);
                });
    }

    List<Finding> hazards(HazardScope scope) {
        return rules.catalogue().hazards().stream()
                .flatMap(hazard -> reasonFor(hazard, scope).stream())
                .map(Finding::warning)
                .toList();
    }

    private Optional<Reason> reasonFor(Hazard hazard, HazardScope scope) {
        List<NodeRelease> affected = where(node -> (hazard.etcd() == null || node.etcdMember())
                && (hazard.hosts() == null || !scope.checkedNodes().contains(node.name()))
                && has(hazard, to, null)
                && !has(hazard, node.version(), node.observedEtcd()));
        if (affected.isEmpty()) {
            return Optional.empty();
        }
        String message = "with " + to + ", " + MessageText.excerpt(hazard.message(), MAX_TEXT);
        String remedy = hazard.remedy() == null ? null : MessageText.excerpt(hazard.remedy(), MAX_TEXT);
        List<String> installed = scope.addOns();
        if (hazard.addOns().isEmpty() || installed == null) {
            String check = "`slipway node check` tells whether this concerns a host";
            return Optional.of(new Reason(
                    ReasonCode.RELEASE_HAZARD,
                    message,
                    refsTo(affected),
                    hazard.hosts() == null ? remedy : (remedy == null ? "" : remedy + "; ") + check));
        }
        return hazard.addOns().stream()
                .filter(installed::contains)
                .findFirst()
                .map(chart -> new Reason(
                        ReasonCode.ADD_ON_CHANGED,
                        "the cluster has the chart " + chart + ", and " + message,
                        List.of(new ObjectRef("HelmChart", "kube-system", chart)),
                        remedy));
    }

    private Optional<Reason> missed(StopOver rule) {
        Version needed = rule.version();
        if (needed.distribution() != to.distribution() || needed.minorsBehind(to) <= 0) {
            return Optional.empty();
        }
        List<NodeRelease> held = where(node -> !node.hasReached(needed) && (node.etcdMember() || !rule.etcdOnly()));
        return held.stream()
                .findFirst()
                .map(first -> intermediateVersionRequired(
                                held,
                                needed + " or a later " + needed.minorName() + " before " + to
                                        + MessageText.reasonSuffix(rule.reason()))
                        .withRemedy("upgrade to that first"));
    }

    private Optional<Reason> missed(EtcdStopOver rule) {
        Version needed = rule.etcd();
        Optional<Version> next = rules.etcdIn(to).filter(etcd -> needed.minorsBehind(etcd) > 0);
        List<NodeRelease> held = where(node -> next.isPresent()
                && node.etcdMember()
                && etcdOf(node.version(), node.observedEtcd())
                        .filter(etcd -> etcd.hasOlderKubernetesThan(needed))
                        .isPresent());
        return held.stream()
                .findFirst()
                .map(first -> intermediateVersionRequired(
                                held,
                                "etcd " + needed + " or a later " + needed.minorName() + " before " + to
                                        + (entryOf(to).version().equals(to)
                                                ? ", which has"
                                                : ", which is taken to have")
                                        + " etcd " + next.orElseThrow().minorName() + "; " + first.name()
                                        + (first.observedEtcd() == null ? " has " : " shows ")
                                        + etcdOf(first.version(), first.observedEtcd())
                                                .orElseThrow()
                                        + (rule.reason() == null
                                                ? ""
                                                : " (" + MessageText.excerpt(rule.reason(), MAX_TEXT) + ")"))
                        .withRemedy("upgrade to a release with that etcd first"
                                + (first.observedEtcd() == null ? "" : ", or change the servers' etcd-image")));
    }

    private static Reason intermediateVersionRequired(List<NodeRelease> held, String what) {
        List<String> names = held.stream().map(NodeRelease::name).distinct().toList();
        return blame(
                held,
                ReasonCode.STOP_OVER_REQUIRED,
                MessageText.list(names) + (names.size() == 1 ? " has" : " have") + " to run " + what);
    }

    private boolean has(Hazard hazard, Version release, @Nullable Version observedEtcd) {
        return !hazard.isFixedIn(release)
                && (hazard.isListedFor(release)
                        || isAtLeast(etcdOf(release, observedEtcd), hazard.etcd())
                        || isAtLeast(
                                rules.index().nearestTo(release).map(ReleaseCatalogue.Release::containerd),
                                hazard.containerd()));
    }

    private static boolean isAtLeast(Optional<Version> component, @Nullable Version first) {
        return first != null
                && component
                        .filter(version -> !version.hasOlderKubernetesThan(first))
                        .isPresent();
    }

    private Optional<Version> etcdOf(Version release, @Nullable Version shown) {
        return Optional.ofNullable(shown).or(() -> rules.etcdIn(release));
    }

    private String firstBuiltSince(Version running) {
        return rules.index().versionsOf(to.distribution()).stream()
                .filter(other -> other.minorsBehind(to) == 0
                        && other.compareTo(to) > 0
                        && !rules.index().isFromLaterMonth(running, other)
                        && rules.denialOf(other).isEmpty())
                .min(Comparator.naturalOrder())
                .map(first -> first + " or later")
                .orElse("a release of " + to.minorName() + " that is no older than " + running);
    }

    private ReleaseCatalogue.Release entryOf(Version release) {
        return rules.index().nearestTo(release).orElseThrow();
    }

    private List<NodeRelease> where(Predicate<NodeRelease> test) {
        return nodes.stream().filter(test).toList();
    }

    private static Reason blame(List<NodeRelease> responsible, ReasonCode code, String message) {
        return Reason.of(code, message).about(refsTo(responsible));
    }

    private static List<ObjectRef> refsTo(List<NodeRelease> responsible) {
        return responsible.stream().map(node -> ObjectRef.node(node.name())).toList();
    }
}
