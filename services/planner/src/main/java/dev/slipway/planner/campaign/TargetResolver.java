package dev.slipway.planner.campaign;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.ChannelNames;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.preflight.ReleaseRules;
import dev.slipway.planner.preflight.UpgradePath;
import dev.slipway.planner.preflight.VersionChecks;
import dev.slipway.planner.rollout.ClusterSettings;
import dev.slipway.protocol.command.CampaignPlannerCommand.StartCampaign;
import dev.slipway.protocol.task.ChannelQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves each cluster's target version, and checks it as far as the inventory allows. Each channel is queried once,
 * however many clusters follow it.
 */
final class TargetResolver {
    private final CampaignContext context;
    private final StartCampaign request;
    private final CampaignSpec spec;
    private final Action action;
    private final Map<String, Action> actions = new HashMap<>();
    private final Set<Version> releases =
            new TreeSet<>(Comparator.<Version>naturalOrder().thenComparing(Version::toString));
    private final Map<String, Optional<ChannelQuery.Answer>> answers = new HashMap<>();
    private final Map<Finding, List<String>> clustersByFinding = new LinkedHashMap<>();

    private TargetResolver(CampaignContext context, StartCampaign request) {
        this.context = context;
        this.request = request;
        this.spec = request.request().spec();
        this.action = spec.rollout().action();
    }

    /** Returns empty until every channel is resolved. */
    static Optional<TargetResolver> of(CampaignContext context, StartCampaign request, List<Cluster> clusters) {
        TargetResolver targets = new TargetResolver(context, request);
        clusters.forEach(targets::resolveAndCheck);
        return Optional.of(targets)
                .filter(unused -> targets.answers.values().stream().allMatch(Optional::isPresent));
    }

    @Nullable
    String versionFor(Cluster cluster) {
        return switch (actions.get(cluster.id())) {
            case Action.Upgrade upgrade -> upgrade.versionOrChannel();
            case Action.Job job -> job.version();
            case Action.Restart restart -> null;
            case null -> null;
        };
    }

    /** A cluster that is ahead of its target is left alone, like one that has reached it. */
    boolean isUpToDate(Cluster cluster) {
        return Optional.ofNullable(actions.get(cluster.id()))
                .flatMap(Action::target)
                .filter(cluster::hasReached)
                .isPresent();
    }

    /** Returns the distinct targets of the clusters that have work. */
    List<String> targets(List<Cluster> due) {
        return due.stream()
                .flatMap(cluster -> Stream.ofNullable(versionFor(cluster)))
                .distinct()
                .sorted()
                .toList();
    }

    List<Version> releases() {
        return List.copyOf(releases);
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        clustersByFinding.forEach((finding, names) -> {
            Reason reason = finding.reason();
            Reason withClusters = new Reason(
                    reason.code(),
                    MessageText.list(names) + ": " + reason.message(),
                    names.stream().map(ObjectRef::cluster).toList(),
                    reason.remedy());
            findings.add(new Finding(finding.severity(), withClusters));
        });
        return findings;
    }

    private void resolveAndCheck(Cluster cluster) {
        List<Version> running = cluster.versions();
        if (running.isEmpty()) {
            addBlocker(
                    cluster,
                    Reason.of(ReasonCode.UNSUPPORTED_NODE, "no node reports a version")
                            .withRemedy("leave the cluster out by its labels"));
            return;
        }
        Optional<Reason> unsupported = VersionChecks.tooOld("its newest node", running.getLast())
                .or(() -> ReleaseRules.contradiction(context.fleet().versionRules(), spec.rollout()));
        if (unsupported.isPresent()) {
            addBlocker(cluster, unsupported.get());
            return;
        }
        resolve(cluster, running.getLast()).ifPresent(resolved -> {
            actions.put(cluster.id(), resolved);
            if (!isUpToDate(cluster)) {
                resolved.target().ifPresent(target -> check(cluster, running, target));
                RolloutSpec rollout = spec.rolloutTo(versionFor(cluster));
                ClusterSettings.refusalOf(rollout, cluster.policy())
                        .or(() -> context.fleet().jobPolicy().refusal(ClusterSettings.appliedTo(rollout, cluster)))
                        .ifPresent(refusal -> addBlocker(cluster, refusal));
            }
        });
    }

    private Optional<Action> resolve(Cluster cluster, Version running) {
        Version chosen = request.policyTargets().get(cluster.id());
        if (chosen != null) {
            return Optional.of(action.resolvedTo(chosen.toString()));
        }
        Optional<String> channel = action.unresolvedChannel();
        if (channel.isPresent()) {
            String subject = action instanceof Action.Upgrade
                    ? running.distribution() + ChannelNames.nameOf(channel.get(), running)
                    : "job";
            return ask(subject, action, running).flatMap(answer -> {
                Optional.ofNullable(answer.problem()).ifPresent(problem -> addBlocker(cluster, problem));
                return Optional.of(answer.action())
                        .filter(named -> answer.problem() == null
                                && fits(
                                        cluster,
                                        running,
                                        named.target().stream().toList()));
            });
        }
        List<Version> given = Stream.concat(action.target().stream(), spec.versions().stream())
                .toList();
        if (!fits(cluster, running, given)) {
            return Optional.empty();
        }
        return Optional.of(given.stream()
                .filter(version -> version.distribution() == running.distribution())
                .findFirst()
                .map(version -> action.resolvedTo(version.toString()))
                .orElse(action));
    }

    private boolean fits(Cluster cluster, Version running, List<Version> targets) {
        boolean fits = targets.isEmpty()
                || targets.stream().anyMatch(target -> target.distribution() == running.distribution());
        if (!fits) {
            addBlocker(
                    cluster,
                    Reason.of(
                                    ReasonCode.WRONG_DISTRIBUTION,
                                    "the campaign has no version for "
                                            + running.distribution().title())
                            .withRemedy("give one for each distribution, or a channel's name, or narrow the selector"));
        }
        return fits;
    }

    private UpgradePath pathFor(Cluster cluster, List<Version> running, Version target) {
        UpgradePath path = UpgradePath.from(
                running, target, ReleaseRules.of(context.fleet().versionRules(), spec.rollout()));
        // Only a K3s cluster with one server can use SQLite. Asking about no others spares most fleets from loading
        // their Nodes.
        boolean usesSqlite = target.distribution() == Distribution.K3S
                && cluster.nodes().servers() == 1
                && context.fleet().usesSqlite().test(cluster.id());
        return usesSqlite ? path.withoutEtcd() : path;
    }

    private void check(Cluster cluster, List<Version> running, Version target) {
        VersionChecks.ownedElsewhere(cluster).ifPresent(refusal -> addBlocker(cluster, refusal));
        if (spec.hasCustomImage()
                && releases.stream().anyMatch(other -> other.distribution() != target.distribution())) {
            addBlocker(
                    cluster,
                    Reason.of(ReasonCode.WRONG_DISTRIBUTION, "one upgrade image cannot serve two distributions")
                            .withRemedy("give jobs.registry in its place, or run a campaign for each"));
        }
        Optional<Reason> denial = context.fleet().rules().refusalOf(Stream.of(target));
        if (denial.isPresent()) {
            addDespiteWaivers(cluster, Finding.blocker(denial.get()));
            return;
        }
        releases.add(target);
        UpgradePath path = pathFor(cluster, running, target);
        List<Version> hops = spec.rollout().route() ? findHops(cluster, path) : List.of();
        List<Finding> findings = new ArrayList<>();
        if (!spec.rollout().route() && running.getFirst().minorsBehind(target) > 1) {
            findings.add(Finding.blocker(Reason.of(
                            ReasonCode.SKIPPED_MINOR,
                            target + " would skip a minor version from "
                                    + running.getFirst().minorName())
                    .withRemedy("give --route, or go part of the way first")));
        }
        findings.addAll(path.findings(hops));
        for (Finding finding : path.withPathRemedies(findings, List.of())) {
            boolean keepsSeverity =
                    finding.severity() != Finding.Severity.BLOCKER || isCertain(finding.reason(), cluster, path, hops);
            addFinding(cluster, keepsSeverity ? finding : Finding.warning(finding.reason()));
        }
    }

    /**
     * The inventory's summary does not tell which node runs which version, nor which nodes of a K3s cluster are etcd
     * members. A blocker that depends on that is only a warning here, and the cluster's own preflight decides.
     */
    private boolean isCertain(Reason reason, Cluster cluster, UpgradePath path, List<Version> hops) {
        if (reason.code() == ReasonCode.VERSION_DENIED && hops.isEmpty()) {
            return true;
        }
        boolean takesEveryNode = spec.rollout().selector().equals(Selector.EVERYTHING)
                && spec.rollout().groups().isEmpty();
        boolean etcdIsKnown = path.target().distribution() == Distribution.RKE2
                && cluster.versions().size() == 1;
        UpgradePath withoutEtcd = path.withoutEtcd();
        return takesEveryNode
                && (etcdIsKnown
                        || reason.code() == ReasonCode.SKIPPED_MINOR
                        || withoutEtcd.findings(hops.isEmpty() ? hops : withoutEtcd.hopsThrough(releases())).stream()
                                .anyMatch(other -> other.reason().code() == reason.code()));
    }

    /** Finds the hops and pins them in the campaign's releases, which each cluster's rollout prefers. */
    private List<Version> findHops(Cluster cluster, UpgradePath path) {
        Version target = path.target();
        List<ChannelQuery.Answer> found = path.intermediateMinors().stream()
                .filter(minor -> request.policyTargets().isEmpty())
                .flatMap(minor ->
                        ask(target.distribution() + " stop " + minor, new Action.Upgrade(null, minor, null), target)
                                .stream())
                .toList();
        List<Version> latest = Stream.concat(
                        found.stream().flatMap(answer -> answer.action().target().stream()),
                        request.policyHops().stream().filter(hop -> hop.distribution() == target.distribution()))
                .toList();
        List<Version> hops = path.hopsThrough(latest);
        releases.addAll(latest);
        releases.addAll(hops);
        if (hops.isEmpty()) {
            Reason problem = found.stream()
                    .flatMap(answer -> Stream.ofNullable(answer.problem()))
                    .findFirst()
                    .orElse(null);
            path.withoutEtcd().whyNoPath(latest, problem).ifPresent(reason -> addBlocker(cluster, reason));
        }
        return hops;
    }

    private Optional<ChannelQuery.Answer> ask(String subject, Action wanted, Version running) {
        return answers.computeIfAbsent(subject, unused -> context.ask(request, subject, wanted, running));
    }

    private void addBlocker(Cluster cluster, Reason reason) {
        addFinding(cluster, Finding.blocker(reason));
    }

    private void addFinding(Cluster cluster, Finding finding) {
        ReasonCode code = finding.reason().code();
        boolean waived = spec.rollout().waives(code)
                || cluster.policy().waivers().stream().anyMatch(waiver -> waiver.check() == code);
        addDespiteWaivers(cluster, waived ? new Finding(Finding.Severity.WAIVED, finding.reason()) : finding);
    }

    private void addDespiteWaivers(Cluster cluster, Finding finding) {
        clustersByFinding.computeIfAbsent(finding, unused -> new ArrayList<>()).add(cluster.name());
    }
}
