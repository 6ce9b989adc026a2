package dev.slipway.planner.rollout;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainOptionsBuilder;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.JobOptionsBuilder;
import dev.slipway.contracts.spec.NodeGroupBuilder;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Applies the settings in a cluster's policy to a spec. The stored spec stays as it was asked for, so a change of the policy applies at once. */
public final class ClusterSettings {
    private ClusterSettings() {}

    public static RolloutSpec appliedTo(RolloutSpec spec, Cluster cluster) {
        Policy policy = cluster.policy();
        AlertGate alerts = spec.gates().alerts() != null ? spec.gates().alerts() : policy.alerts();
        RolloutSpec local = inLocalTime(spec, policy);
        if (alerts == null
                && policy.registry() == null
                && policy.pullSecrets().isEmpty()
                && policy.drainRules().isEmpty()
                && policy.waivers().isEmpty()) {
            return local;
        }
        Gates gates = spec.gates();
        return local.withDrains(drain -> appliedTo(drain, policy)).toBuilder()
                .waivers(Stream.concat(spec.waivers().stream(), policy.waivers().stream())
                        .toList())
                .gates(new Gates(
                        alerts == null ? null : alerts.forCluster(cluster.name()),
                        gates.conditions(),
                        gates.timeout(),
                        gates.approveIrreversible()))
                .jobs(JobOptionsBuilder.builder(spec.jobs().orRegistry(policy.registry()))
                        .pullSecrets(
                                joined(policy.pullSecrets(), spec.jobs().pullSecrets(), JobOptions.MAX_PULL_SECRETS))
                        .build())
                .build();
    }

    /** The cluster's rules go first, so that no request can evict what the cluster's owner wants left alone. */
    public static DrainOptions appliedTo(DrainOptions drain, Policy policy) {
        return DrainOptionsBuilder.builder(drain)
                .rules(joined(policy.drainRules(), drain.rules(), DrainOptions.MAX_RULES))
                .build();
    }

    public static RolloutSpec inLocalTime(RolloutSpec spec, Policy policy) {
        ZoneId zone = policy.timeZone();
        if (zone == null || !hasLocalWindow(spec)) {
            return spec;
        }
        UnaryOperator<Schedule> local = schedule -> new Schedule(
                schedule.windows().stream()
                        .map(window -> window.inClusterZone(zone))
                        .toList(),
                schedule.freezes(),
                schedule.soak());
        return spec.toBuilder()
                .schedule(local.apply(spec.schedule()))
                .build()
                .withGroups(group -> group.schedule() == null
                        ? group
                        : NodeGroupBuilder.builder(group)
                                .schedule(local.apply(group.schedule()))
                                .build());
    }

    /** Returns why the spec and the cluster's settings do not fit together, if they do not. */
    public static Optional<Reason> refusalOf(RolloutSpec spec, Policy policy) {
        if (policy.timeZone() == null && hasLocalWindow(spec)) {
            return Optional.of(
                    Reason.of(
                                    ReasonCode.INVALID_REQUEST,
                                    "a window is in local time, and the cluster's policy has no time zone")
                            .withRemedy(
                                    "give it one with the flag --time-zone of `slipway cluster set`, or name a zone in the window"));
        }
        boolean tooMany =
                policy.pullSecrets().size() + spec.jobs().pullSecrets().size() > JobOptions.MAX_PULL_SECRETS
                        || spec.effectiveGroups().stream()
                                .anyMatch(group -> policy.drainRules().size()
                                                + group.drain().rules().size()
                                        > DrainOptions.MAX_RULES);
        return Optional.of(Reason.of(
                        ReasonCode.INVALID_REQUEST,
                        "together with the cluster's own, there may be " + DrainOptions.MAX_RULES + " drain rules and "
                                + JobOptions.MAX_PULL_SECRETS + " pull secrets at most"))
                .filter(unused -> tooMany);
    }

    private static boolean hasLocalWindow(RolloutSpec spec) {
        return spec.effectiveGroups().stream()
                .flatMap(group -> group.windows().stream())
                .anyMatch(Window::isLocal);
    }

    /** A request that would pass the limit is refused, so only a later change of the policy can reach it. */
    private static <T> List<T> joined(List<T> first, List<T> more, int limit) {
        return Stream.concat(first.stream(), more.stream())
                .distinct()
                .limit(limit)
                .toList();
    }
}
