package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.report.ClusterVersions;
import dev.slipway.contracts.spec.Action;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out what deserves a look in one cluster although no work is stuck. It reads no other cluster's records. */
record ClusterFindings(FleetStore store, FleetQueries fleet, Cluster cluster, Instant now) {
    List<Reason> forStatus() {
        return Stream.of(
                        mixedVersions().stream(),
                        Stream.ofNullable(cluster.tokenWarning()),
                        freezes(),
                        fleet.policies().standingOf(cluster).flatMap(this::pin).stream())
                .flatMap(Function.identity())
                .toList();
    }

    ClusterVersions versions() {
        Optional<PolicyCluster> standing = fleet.policies().standingOf(cluster);
        Optional<Roster> roster = store.rosters.get(cluster.id());
        Optional<Version> oldest = cluster.versions().stream().findFirst();
        Optional<LocalDate> end =
                oldest.flatMap(version -> EndOfLife.of(version, fleet.rules().settings()));
        List<Reason> findings = new ArrayList<>();
        standing.flatMap(this::behindPolicy).ifPresent(findings::add);
        standing.flatMap(this::pin).ifPresent(findings::add);
        standing.filter(each -> each.state() == PolicyCluster.State.UNKNOWN)
                .map(PolicyCluster::note)
                .ifPresent(findings::add);
        mixedVersions().ifPresent(findings::add);
        findings.addAll(deniedVersions());
        end.filter(LocalDate.ofInstant(now, ZoneOffset.UTC)::isAfter)
                .ifPresent(date -> findings.add(Reason.of(
                                ReasonCode.END_OF_LIFE,
                                "the support of " + oldest.orElseThrow().minorName() + " ended on " + date)
                        .withRemedy(
                                "upgrade to a supported minor, or record your vendor's date in the fleet's settings")));
        expiring(ReasonCode.CERTIFICATE_EXPIRING, roster).ifPresent(findings::add);
        expiring(ReasonCode.CA_EXPIRING, roster).ifPresent(findings::add);
        return new ClusterVersions(
                cluster.name(),
                cluster.nodes().versions(),
                cluster.problem() != null,
                standing.map(PolicyCluster::policy).orElse(null),
                standing.map(PolicyCluster::target).orElse(null),
                end.orElse(null),
                roster.map(Roster::apiCertificateExpiresAt).orElse(null),
                findings);
    }

    /** The versions are expected to differ during an upgrade. */
    private Optional<Reason> mixedVersions() {
        Map<String, Integer> versions = cluster.nodes().versions();
        if (versions.size() < 2
                || fleet.unfinishedIn(cluster).stream()
                        .anyMatch(rollout -> rollout.spec().action() instanceof Action.Upgrade)) {
            return Optional.empty();
        }
        List<String> counts = versions.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Version.TEXT_ORDER))
                .map(each ->
                        MessageText.excerpt(each.getKey(), 80) + " on " + MessageText.count(each.getValue(), "node"))
                .toList();
        return Optional.of(
                Reason.of(ReasonCode.MIXED_VERSIONS, "its nodes run different versions: " + MessageText.list(counts))
                        .withRemedy("upgrade the cluster to the newest of them or a later one"));
    }

    private Stream<Reason> freezes() {
        return store.unliftedFreezes
                .all()
                .filter(freeze ->
                        freeze.isActiveAt(now) && freeze.spec().clusters().matches(cluster.labels()))
                .map(freeze -> freeze.waitReason(null));
    }

    private Optional<Reason> pin(PolicyCluster standing) {
        return Optional.ofNullable(standing.pin())
                .map(Wait::reason)
                .map(why -> new Reason(ReasonCode.CLUSTER_PINNED, why.message(), why.objects(), why.remedy()));
    }

    private Optional<Reason> behindPolicy(PolicyCluster standing) {
        Version target = standing.target();
        boolean behind = switch (standing.state()) {
            case BEHIND, UPGRADING -> true;
            case PINNED -> target != null && !cluster.hasReached(target);
            case CURRENT, UNKNOWN -> false;
        };
        if (!behind) {
            return Optional.empty();
        }
        Reason note = standing.note();
        return Optional.of(new Reason(
                ReasonCode.BEHIND_POLICY,
                "it is behind the policy " + standing.policy() + (target == null ? "" : ", which allows " + target)
                        + (note == null ? "" : ": " + note.message()),
                List.of(),
                note == null ? null : note.remedy()));
    }

    private List<Reason> deniedVersions() {
        return cluster.versions().stream()
                .flatMap(running -> store.deniedVersions
                        .all()
                        .filter(denied -> denied.asRule().covers(running))
                        .limit(1)
                        .map(denied -> denied.refusalOf(running)))
                .map(denial -> denial.withRemedy("upgrade the nodes that run it to another version"))
                .toList();
    }

    /** Merges the findings of all nodes, so that a large cluster has one line for each code. */
    private Optional<Reason> expiring(ReasonCode code, Optional<Roster> roster) {
        List<Reason> alike = Stream.concat(
                        roster.stream().flatMap(whole -> whole.findings().stream()),
                        store.identitiesWithFindings
                                .under(cluster.id())
                                .flatMap(identity -> identity.findings().stream()))
                .filter(finding -> finding.code() == code)
                .toList();
        return alike.isEmpty() ? Optional.empty() : Optional.of(Reason.summaryOf(alike));
    }
}
