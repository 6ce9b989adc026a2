package dev.slipway.simulation;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the fleet invariants against the clusters' own ledgers and hosts, and against what operators were told. */
final class FleetInvariants {
    /** How long a change may take to reach a planner whose cache lags as far as the model lets it. */
    private static final Duration PROPAGATION = Duration.ofMillis(LaggingView.MAX_LAG + 2_000);

    private final Scheduler scheduler;
    private final List<CampaignCluster> clusters;
    private final Duration minAge;
    private final Duration ringSoak;
    private final int perSite;
    private final Map<String, FleetFreeze> freezes = new HashMap<>();
    private final Set<String> knownTokens = new HashSet<>();
    private final Map<String, Instant> unpinnedAt = new HashMap<>();
    private Instant publishedAt = Instant.MAX;
    private Instant stagingUpgradedAt = Instant.MAX;

    FleetInvariants(
            Scheduler scheduler, List<CampaignCluster> clusters, Duration minAge, Duration ringSoak, int perSite) {
        this.scheduler = scheduler;
        this.clusters = clusters;
        this.minAge = minAge;
        this.ringSoak = ringSoak;
        this.perSite = perSite;
    }

    void published() {
        publishedAt = Collections.min(List.of(publishedAt, scheduler.instant()));
    }

    void afterEveryStep() {
        Map<String, List<String>> busyByPlace = new HashMap<>();
        for (CampaignCluster site : clusters) {
            List<String> tokens = site.openTokens();
            tokens.stream().filter(token -> knownTokens.add(site.name + token)).forEach(token -> requireNoFreeze(site));
            if (!tokens.isEmpty()) {
                busyByPlace
                        .computeIfAbsent(site.place, unused -> new ArrayList<>())
                        .add(site.name);
            }
        }
        busyByPlace
                .values()
                .forEach(busy -> SafetyInvariants.require(
                        busy.size() <= perSite, "F2", () -> busy + " have nodes out at one site"));
        if (stagingUpgradedAt.equals(Instant.MAX) && clusters.getFirst().isUpgraded()) {
            stagingUpgradedAt = scheduler.instant();
        }
    }

    void committed(Message message) {
        switch (message) {
            case Event.FreezeAdded added -> freezes.put(added.freeze().id(), added.freeze());
            case Event.FreezeExempted exempted -> freezes.put(exempted.freeze().id(), exempted.freeze());
            case Event.FreezeLifted lifted -> freezes.remove(lifted.freeze().id());
            case Event.ClusterUnpinned unpinned ->
                unpinnedAt.put(unpinned.about().clusterId(), scheduler.instant());
            case CampaignPlannerCommand.StartCampaign start ->
                clusters.stream()
                        .filter(site -> start.policyTargets().containsKey(site.name))
                        .forEach(this::checkPolicyStart);
            default -> {}
        }
    }

    private void requireNoFreeze(CampaignCluster site) {
        Instant now = scheduler.instant();
        for (FleetFreeze freeze : freezes.values()) {
            boolean binds = freeze.createdAt().plus(PROPAGATION).isBefore(now)
                    && (freeze.spec().until() == null
                            || now.isBefore(freeze.spec().until()))
                    && freeze.spec().clusters().matches(site.installation.labels)
                    && site.rollouts().stream().noneMatch(rollout -> freeze.exempts(rollout.id()));
            SafetyInvariants.require(!binds, "F1", () -> site.name + " takes a node out under " + freeze);
        }
    }

    private void checkPolicyStart(CampaignCluster site) {
        Instant now = scheduler.instant();
        SafetyInvariants.require(
                !now.minus(minAge).isBefore(publishedAt), "F3", () -> site.name + " gets a release that is too new");
        SafetyInvariants.require(
                site.equals(clusters.getFirst()) || !now.minus(ringSoak).isBefore(stagingUpgradedAt),
                "F3",
                () -> site.name + " gets a release that staging has not run for long enough");
        site.rollouts().stream()
                .filter(rollout -> rollout.finishedAt() != null
                        && rollout.spec().action().target().isPresent())
                .max(Comparator.comparing(Rollout::finishedAt))
                .filter(last -> last.state() == Rollout.State.ABORTED
                        && last.finishedAt().plus(PROPAGATION).isBefore(now))
                .ifPresent(aborted -> SafetyInvariants.require(
                        unpinnedAt.getOrDefault(site.name, Instant.MIN).isAfter(aborted.finishedAt()),
                        "F4",
                        () -> site.name + " is upgraded again after the abort of " + aborted.id()));
    }
}
