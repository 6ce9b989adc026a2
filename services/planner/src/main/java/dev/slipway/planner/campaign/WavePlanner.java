package dev.slipway.planner.campaign;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.Campaign.WaveState;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.Wave;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.planner.rollout.ScheduleBlock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Assigns a campaign's clusters to waves. */
final class WavePlanner {
    private record AssignedWave(WaveState wave, List<Cluster> clusters) {}

    private final CampaignSpec spec;
    private final Set<String> busy;
    private final TargetResolver targets;
    private final FleetRules rules;
    private final Instant now;
    private final ClusterWindows windows;
    private final List<Cluster> upToDate;
    private final List<Cluster> due;
    private final List<AssignedWave> assigned = new ArrayList<>();
    private final List<Finding> findings;

    /** The clusters that are in no wave yet, the readiest first. */
    private final Set<Cluster> unassigned;

    /** An empty wave is dropped, and the next wave inherits its need for approval. The first wave inherits the installation's. */
    private boolean approvalCarriedOver;

    /** {@code selected} must be sorted by name. {@code busy} has the ids of the clusters with an unfinished rollout. */
    WavePlanner(
            CampaignSpec spec,
            List<Cluster> selected,
            Set<String> busy,
            TargetResolver targets,
            FleetRules rules,
            Instant now) {
        this.rules = rules;
        this.approvalCarriedOver = rules.settings().requireApproval();
        this.busy = busy;
        this.spec = spec;
        this.targets = targets;
        this.now = now;
        this.windows = new ClusterWindows(spec.rollout(), now);
        this.upToDate = selected.stream().filter(targets::isUpToDate).toList();
        this.due = selected.stream()
                .filter(cluster -> !targets.isUpToDate(cluster))
                .toList();
        this.findings = targets.findings();
        this.unassigned = new LinkedHashSet<>(byReadiness(roundRobin(due, this::limitedLabels)));
        if (!due.isEmpty()) {
            assignWaves();
            warn();
        }
    }

    CampaignPlan plan() {
        return new CampaignPlan(
                assigned.stream()
                        .map(each -> new CampaignPlan.PlannedWave(
                                each.wave.name(),
                                each.wave.canary(),
                                each.wave.soak(),
                                each.wave.approval(),
                                each.clusters.stream().map(this::entryOf).toList()))
                        .toList(),
                upToDate.stream().map(Cluster::name).toList(),
                findings,
                targets.targets(due),
                fingerprint());
    }

    /**
     * Covers which clusters go first, because the operator accepts their risk with the plan. The later waves are left
     * out: they follow the clusters' health, which in a large fleet changes faster than anyone can confirm a plan.
     */
    private String fingerprint() {
        Set<String> first = assigned.stream()
                .limit(1)
                .flatMap(wave -> wave.clusters.stream())
                .map(Cluster::id)
                .collect(Collectors.toSet());
        return ShortId.of(Stream.concat(
                        due.stream()
                                .map(cluster -> cluster.id()
                                        + targets.versionFor(cluster)
                                        + labelFingerprint(cluster)
                                        + first.contains(cluster.id()))
                                .sorted(),
                        targets.releases().stream().map(Version::toString))
                .toArray(String[]::new));
    }

    List<WaveState> waves() {
        return assigned.stream().map(AssignedWave::wave).toList();
    }

    List<CampaignMember> members(String campaignId) {
        List<CampaignMember> members = new ArrayList<>();
        BiConsumer<Cluster, Optional<String>> addMember = (cluster, wave) -> members.add(new CampaignMember(
                campaignId,
                cluster.id(),
                cluster.name(),
                limitedLabels(cluster),
                wave.orElse(null),
                members.size() + 1,
                targets.versionFor(cluster),
                wave.isPresent() ? CampaignMember.State.PENDING : CampaignMember.State.UP_TO_DATE,
                null,
                null,
                0,
                false,
                null,
                now,
                List.of(),
                Map.of()));
        assigned.forEach(
                each -> each.clusters.forEach(cluster -> addMember.accept(cluster, Optional.of(each.wave.name()))));
        upToDate.forEach(cluster -> addMember.accept(cluster, Optional.empty()));
        return members;
    }

    private void assignWaves() {
        List<String> names = spec.waveNames();
        if (!spec.skipCanary()) {
            assignCanary(names.getFirst());
        }
        for (int index = 0; index < spec.waves().size(); index++) {
            Wave wave = spec.waves().get(index);
            String name = names.get(index + 1);
            if (!addWave(name, wave, false, admittedBy(wave)) && wave.selector() != null) {
                findings.add(Finding.warning(Reason.of(
                        ReasonCode.WAVE_EMPTY,
                        "no cluster with the labels " + wave.selector() + " is left for the wave " + name)));
            }
        }
        addWave(CampaignSpec.REST, new Wave(null, null, null, null, false), false, List.copyOf(unassigned));
    }

    /** A canary proves only what it is built from, so the canaries are first those that cover the fleet's variety. */
    private void assignCanary(String name) {
        Wave canary = spec.canary();
        CanaryCoverage coverage = new CanaryCoverage(targets::versionFor);
        List<Cluster> admitted = admittedBy(canary);
        // Waiting for a cluster that cannot start would hold up the campaign, which is worth it only for a whole
        // version.
        List<Cluster> candidates = coverage.fewestCovering(
                admitted,
                cluster -> cluster.problem() == null
                        && rules.freezeOn(cluster, null, now).isEmpty()
                        && windows.scheduleBlockOf(cluster)
                                .map(block -> block.endsBefore(now.plus(spec.expiresAfter())))
                                .orElse(true));
        if (canary.size() != null || canary.selector() != null) {
            candidates = roundRobin(
                    Stream.concat(candidates.stream(), admitted.stream())
                            .distinct()
                            .toList(),
                    cluster -> String.valueOf(targets.versionFor(cluster)));
        }
        if (addWave(name, canary, true, candidates)) {
            coverage.gapOf(assigned.getFirst().clusters, due)
                    .map(Finding::warning)
                    .ifPresent(findings::add);
        } else {
            boolean proven = upToDate.stream().anyMatch(cluster -> canary.matches(cluster.labels()));
            findings.add(
                    proven
                            ? Finding.warning(Reason.of(
                                    ReasonCode.NO_CANARY,
                                    "the canary clusters are up to date already, so the first wave starts at once"))
                            : Finding.blocker(Reason.of(
                                            ReasonCode.NO_CANARY,
                                            "none of the campaign's clusters has the canary's labels "
                                                    + canary.selector())
                                    .withRemedy("label one, or change the canary")));
        }
    }

    /** Adds a wave from the candidates, and returns false if it would be empty. */
    private boolean addWave(String name, Wave wave, boolean canary, List<Cluster> candidates) {
        List<Cluster> taken = candidates.stream()
                .limit(wave.size() == null ? Long.MAX_VALUE : wave.size().outOf(due.size()))
                .toList();
        approvalCarriedOver |= wave.approval();
        if (!taken.isEmpty()) {
            taken.forEach(unassigned::remove);
            assigned.add(new AssignedWave(
                    new WaveState(
                            name,
                            canary,
                            taken.size(),
                            requireNonNullElse(wave.soak(), spec.soak()),
                            approvalCarriedOver,
                            null,
                            null,
                            null),
                    taken));
            approvalCarriedOver = false;
        }
        return !taken.isEmpty();
    }

    private List<Cluster> admittedBy(Wave wave) {
        return unassigned.stream()
                .filter(cluster -> wave.matches(cluster.labels()))
                .toList();
    }

    private void warn() {
        for (AssignedWave each : assigned) {
            warnOf(
                    each.clusters,
                    cluster -> cluster.problem() != null,
                    ReasonCode.CLUSTER_UNREACHABLE,
                    names -> names + " cannot be reached"
                            + (each.wave.canary()
                                    ? ", and the campaign waits for its canary"
                                    : ", and " + CampaignText.of(each.wave) + " will not wait"));
        }
        warnOf(
                due,
                cluster -> rules.freezeOn(cluster, null, now).isPresent(),
                ReasonCode.FROZEN,
                names -> "a fleet freeze stops " + names + ", and the campaign will wait for its end");
        warnOf(
                due,
                cluster -> busy.contains(cluster.id()),
                ReasonCode.QUEUED,
                names -> "a cluster runs one rollout at a time, so the campaign will wait for the unfinished one in "
                        + names);
        new TreeSet<>(spec.concurrencyPerLabel().keySet())
                .forEach(key -> warnOf(
                        due,
                        cluster -> !cluster.labels().containsKey(key),
                        ReasonCode.LABEL_MISSING,
                        names -> "the label " + key + " is missing on " + names
                                + "; all clusters without it share one concurrency limit"));
    }

    private void warnOf(
            List<Cluster> clusters, Predicate<Cluster> concerned, ReasonCode code, UnaryOperator<String> sentence) {
        List<String> names =
                clusters.stream().filter(concerned).map(Cluster::name).toList();
        if (!names.isEmpty()) {
            findings.add(Finding.warning(CampaignText.aboutClusters(code, names, sentence)));
        }
    }

    private Optional<ScheduleBlock> blockOf(Cluster cluster) {
        return rules.freezeOn(cluster, null, now)
                .map(freeze -> ScheduleBlock.of(freeze, null, now))
                .or(() -> windows.scheduleBlockOf(cluster));
    }

    private List<Cluster> byReadiness(List<Cluster> clusters) {
        return clusters.stream()
                .sorted(Comparator.comparing((Cluster cluster) -> cluster.problem() != null)
                        .thenComparing(cluster ->
                                blockOf(cluster).map(ScheduleBlock::recheckAt).orElse(now))
                        .thenComparing(cluster ->
                                cluster.nodes().ready() < cluster.nodes().total()))
                .toList();
    }

    /**
     * Orders the clusters round-robin by group. A wave drawn from one site could not use its concurrency under a
     * per-label limit.
     */
    private static List<Cluster> roundRobin(List<Cluster> clusters, Function<Cluster, Object> group) {
        Map<Object, Integer> counts = new HashMap<>();
        Map<String, Integer> turns = new HashMap<>();
        clusters.forEach(cluster -> turns.put(cluster.id(), counts.merge(group.apply(cluster), 1, Integer::sum)));
        return clusters.stream()
                .sorted(Comparator.comparingInt(cluster -> turns.getOrDefault(cluster.id(), 0)))
                .toList();
    }

    private Map<String, String> limitedLabels(Cluster cluster) {
        Map<String, String> labels = new HashMap<>(cluster.labels());
        labels.keySet().retainAll(spec.concurrencyPerLabel().keySet());
        return labels;
    }

    /** Describes what the cluster's labels decide. */
    private String labelFingerprint(Cluster cluster) {
        return Stream.concat(Stream.of(spec.canary()), spec.waves().stream())
                        .map(wave -> wave.matches(cluster.labels()))
                        .toList()
                        .toString()
                + new TreeMap<>(limitedLabels(cluster));
    }

    private CampaignPlan.Entry entryOf(Cluster cluster) {
        Optional<Reason> wait = Optional.ofNullable(cluster.problem())
                .map(Wait::reason)
                .or(() -> blockOf(cluster).map(ScheduleBlock::reason));
        return new CampaignPlan.Entry(
                cluster.name(),
                cluster.versions().stream().findFirst().map(Version::toString).orElse(null),
                targets.versionFor(cluster),
                wait.map(Reason::code).orElse(busy.contains(cluster.id()) ? ReasonCode.QUEUED : null));
    }
}
