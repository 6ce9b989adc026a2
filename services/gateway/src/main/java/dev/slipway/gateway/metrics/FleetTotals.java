package dev.slipway.gateway.metrics;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the values of the fleet's gauges. Cardinality is bounded: label values come from enums, except for versions
 * and the names of clusters in trouble, which are capped.
 */
final class FleetTotals {
    /** Only this many of the most common versions get their own series, because a kubelet can report any text. */
    static final int MAX_VERSIONS = 20;

    static final String OTHER_VERSIONS = "other";

    /** How many clusters each gauge names. */
    static final int MAX_NAMED_CLUSTERS = 20;

    /** No cluster can have this name. */
    static final String OTHER_CLUSTERS = "(others)";

    private static final Set<FleetGauge> BY_CLUSTER =
            EnumSet.range(FleetGauge.CLUSTER_UNREACHABLE, FleetGauge.CLUSTER_HOLDS_OVERDUE);

    /** The key of the single value of a gauge without a label. */
    static final String NO_LABEL = "";

    /** A person chose these waits, so they do not count as stuck. */
    private static final Set<ReasonCode> DELIBERATE = Set.of(ReasonCode.OPERATOR_REQUEST, ReasonCode.APPROVAL_NEEDED);

    private enum ClusterState implements WireName {
        UNREACHABLE,
        STUCK,
        BUSY,
        IDLE
    }

    private final Map<FleetGauge, Map<String, Long>> valuesByGauge = new EnumMap<>(FleetGauge.class);
    private final Map<String, Long> versions = new HashMap<>();
    private final Instant now;

    FleetTotals(List<ClusterStatus> clusters, List<Campaign> campaigns, Instant now) {
        this.now = now;
        // Gauges with few label values start at zero, so that alerts and graphs can distinguish "none" from "unknown".
        startAtZero(FleetGauge.CLUSTERS, Stream.of(ClusterState.values()));
        startAtZero(FleetGauge.TOKENS, EnumSet.range(TokenStep.CORDON, TokenStep.CLOSING).stream());
        startAtZero(FleetGauge.TOKEN_AGE, Stream.of(Token.Kind.values()));
        startAtZero(FleetGauge.ROLLOUTS, Stream.of(Rollout.State.values()).filter(state -> !state.isFinished()));
        startAtZero(
                FleetGauge.ROLLOUT_NODES, EnumSet.range(RolloutNode.State.PENDING, RolloutNode.State.SKIPPED).stream());
        startAtZero(FleetGauge.HOLDS, Stream.of(Hold.State.values()).filter(state -> !state.isFinished()));
        startAtZero(FleetGauge.CAMPAIGNS, Stream.of(Campaign.State.values()).filter(state -> !state.isFinished()));
        Stream.of(FleetGauge.values()).filter(gauge -> gauge.label == null).forEach(gauge -> add(gauge, 0));

        BY_CLUSTER.forEach(gauge -> valuesOf(gauge).put(OTHER_CLUSTERS, 0L));
        // The oldest trouble is named first, so that a newcomer does not take the series of an alert that is firing.
        clusters.stream()
                .sorted(Comparator.comparing(FleetTotals::inTroubleSince)
                        .thenComparing(status -> status.cluster().name()))
                .forEach(this::count);
        campaigns.stream().filter(campaign -> !campaign.state().isFinished()).forEach(campaign -> {
            add(FleetGauge.CAMPAIGNS, campaign.state(), 1);
            count(campaign.waiting());
        });
        countVersions();
    }

    /** Returns the gauge's values, keyed by label value. */
    Map<String, Long> valuesOf(FleetGauge gauge) {
        return valuesByGauge.computeIfAbsent(gauge, unused -> new HashMap<>());
    }

    private void count(ClusterStatus status) {
        NodeSummary nodes = status.cluster().nodes();
        nodes.versions().forEach((version, count) -> versions.merge(version, (long) count, Long::sum));
        add(FleetGauge.NODES_UNREADY, nodes.total() - nodes.ready());

        status.stuck()
                .forEach(blocker -> add(FleetGauge.HOLDUPS, blocker.reason().code(), 1));
        List<Blocker> unintended = status.stuck().stream()
                .filter(blocker -> !DELIBERATE.contains(blocker.reason().code()))
                .toList();
        add(FleetGauge.CLUSTERS, stateOf(status, unintended), 1);
        long stuckRollouts = unintended.stream()
                .map(Blocker::rolloutId)
                .filter(Objects::nonNull)
                .distinct()
                .count();
        add(FleetGauge.ROLLOUTS_STUCK, stuckRollouts);
        addForCluster(FleetGauge.CLUSTER_ROLLOUTS_STUCK, status, stuckRollouts);
        addForCluster(FleetGauge.CLUSTER_UNREACHABLE, status, status.cluster().problem() == null ? 0 : 1);
        status.rollouts()
                .forEach(rollout -> addForCluster(
                        FleetGauge.CLUSTER_NODES_FAILED,
                        status,
                        rollout.progress().failed()));

        status.rollouts().forEach(this::count);
        for (Token token : status.tokens()) {
            add(FleetGauge.TOKENS, token.step(), 1);
            recordAge(FleetGauge.TOKEN_AGE, token.kind(), token.grantedAt());
            // A hold reports its token's wait too, and the wait must be counted only once.
            count(status.holds().stream().anyMatch(hold -> token.id().equals(hold.tokenId())) ? null : token.waiting());
        }
        for (Hold hold : status.holds()) {
            add(FleetGauge.HOLDS, hold.state(), 1);
            count(hold.waiting());
            if (hold.state() == Hold.State.HELD
                    && hold.dueAt().filter(due -> !now.isBefore(due)).isPresent()) {
                add(FleetGauge.HOLDS_OVERDUE, 1);
                addForCluster(FleetGauge.CLUSTER_HOLDS_OVERDUE, status, 1);
            }
        }
    }

    private void count(Rollout rollout) {
        Rollout.Progress nodes = rollout.progress();
        add(FleetGauge.ROLLOUTS, rollout.state(), 1);
        add(FleetGauge.ROLLOUT_NODES, RolloutNode.State.DONE, nodes.done());
        add(FleetGauge.ROLLOUT_NODES, RolloutNode.State.ACTIVE, nodes.active());
        add(FleetGauge.ROLLOUT_NODES, RolloutNode.State.FAILED, nodes.failed());
        add(FleetGauge.ROLLOUT_NODES, RolloutNode.State.SKIPPED, nodes.skipped());
        add(
                FleetGauge.ROLLOUT_NODES,
                RolloutNode.State.PENDING,
                nodes.total() - nodes.done() - nodes.active() - nodes.failed() - nodes.skipped());
        count(rollout.waiting());
    }

    private void count(@Nullable Wait wait) {
        if (wait != null) {
            add(FleetGauge.WAITS, wait.reason().code(), 1);
            recordAge(FleetGauge.WAIT_AGE, wait.reason().code(), wait.since());
        }
    }

    /** Ties are broken by name, so that every replica reports the same versions. */
    private void countVersions() {
        Set<String> named = versions.keySet().stream()
                .filter(version -> Version.tryParse(version).isPresent() && version.equals(version.strip()))
                .sorted(Comparator.comparingLong((String version) -> -versions.getOrDefault(version, 0L))
                        .thenComparing(Comparator.reverseOrder()))
                .limit(MAX_VERSIONS)
                .collect(Collectors.toSet());
        versions.forEach((version, count) ->
                valuesOf(FleetGauge.NODES).merge(named.contains(version) ? version : OTHER_VERSIONS, count, Long::sum));
    }

    private static ClusterState stateOf(ClusterStatus status, List<Blocker> unintended) {
        if (status.cluster().problem() != null) {
            return ClusterState.UNREACHABLE;
        }
        if (!unintended.isEmpty()) {
            return ClusterState.STUCK;
        }
        return status.rollouts().isEmpty()
                        && status.holds().isEmpty()
                        && status.tokens().isEmpty()
                ? ClusterState.IDLE
                : ClusterState.BUSY;
    }

    private static Instant inTroubleSince(ClusterStatus status) {
        Wait problem = status.cluster().problem();
        return problem != null
                ? problem.since()
                : status.stuck().stream()
                        .map(Blocker::since)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(Instant.MAX);
    }

    private void addForCluster(FleetGauge gauge, ClusterStatus status, long amount) {
        if (amount > 0) {
            Map<String, Long> values = valuesOf(gauge);
            String name = status.cluster().name();
            values.merge(
                    values.containsKey(name) || values.size() <= MAX_NAMED_CLUSTERS ? name : OTHER_CLUSTERS,
                    amount,
                    Long::sum);
        }
    }

    private void startAtZero(FleetGauge gauge, Stream<? extends WireName> values) {
        values.forEach(value -> add(gauge, value, 0));
    }

    private void add(FleetGauge gauge, long amount) {
        valuesOf(gauge).merge(NO_LABEL, amount, Long::sum);
    }

    private void add(FleetGauge gauge, WireName value, long amount) {
        valuesOf(gauge).merge(value.wireName(), amount, Long::sum);
    }

    private void recordAge(FleetGauge gauge, WireName value, Instant since) {
        valuesOf(gauge)
                .merge(
                        value.wireName(),
                        Math.max(0, Duration.between(since, now).toSeconds()),
                        Math::max);
    }
}
