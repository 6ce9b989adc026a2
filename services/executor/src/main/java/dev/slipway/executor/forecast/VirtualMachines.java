package dev.slipway.executor.forecast;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.ExpectedOutage;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PodFacts;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * KubeVirt's virtual machines. A webhook answers the evictions of their pods, and since KubeVirt 1.6 no PDB shows what
 * it will answer.
 *
 * @param instances keyed by the {@link PodFacts#workload} of their pods
 * @param unreadable why some of them could not be read, if so
 */
public record VirtualMachines(
        Map<ObjectRef, Instance> instances, @Nullable String unreadable) {
    public static final String KIND = "VirtualMachineInstance.kubevirt.io";
    public static final VirtualMachines NONE = new VirtualMachines(Map.of(), null);
    public static final String REMEDY =
            "stop the virtual machine, make it migratable, or let it be shut down with the evictionStrategy LiveMigrateIfPossible";

    private static final Duration COMPLETION_TIMEOUT_PER_GIB = Duration.ofSeconds(150);
    private static final long THOUSANDTHS_PER_GIB = 1000L << 30;

    /**
     * One VirtualMachineInstance.
     *
     * @param evictionStrategy its own, or else the cluster's; empty if neither has one, which means {@code None}
     * @param whyNot the message of its condition {@code LiveMigratable}; may be empty
     */
    public record Instance(String evictionStrategy, boolean migratable, String whyNot) {}

    /**
     * Returns the longest that KubeVirt lets these pods' machines take with its defaults. It migrates two off a node at
     * a time, so all but the largest count half.
     */
    public static Duration migrationTime(List<PodRequirements> pods) {
        LongSummaryStatistics gibibytes = pods.stream()
                .mapToLong(each -> Math.ceilDiv(each.requests().getOrDefault("memory", 0L), THOUSANDTHS_PER_GIB))
                .summaryStatistics();
        return pods.isEmpty()
                ? Duration.ZERO
                : COMPLETION_TIMEOUT_PER_GIB
                        .multipliedBy(gibibytes.getSum() + gibibytes.getMax())
                        .dividedBy(2);
    }

    public static boolean runsIn(PodFacts pod) {
        return pod.workload() != null && pod.workload().kind().equals(KIND) && !pod.isFinished() && !pod.terminating();
    }

    /**
     * Returns the risk of draining the pod. {@code hasTarget} is whether another node could run the migration's target
     * pod.
     */
    public Optional<DrainRisk> riskOf(PodFacts pod, DrainOptions options, boolean hasTarget) {
        ObjectRef ref = pod.workload();
        if (ref == null || !runsIn(pod) || !pod.drainAction(options).isRemoval()) {
            return Optional.empty();
        }
        String name = "the virtual machine " + ref.path();
        List<ObjectRef> objects = List.of(ref, pod.ref());
        if (pod.drainAction(options) == PodFacts.DrainAction.DELETED) {
            return risk(
                    false,
                    "a drain shuts down " + name
                            + ", because it deletes its pod and only an eviction starts a migration",
                    "let the drain evict that pod, or keep it with --leave-pods",
                    objects);
        }
        Instance instance = instances.get(ref);
        if (instance == null) {
            return Optional.ofNullable(unreadable)
                    .map(why -> DrainRisk.of(
                            ReasonCode.CHECK_INCOMPLETE,
                            false,
                            "it is not known whether " + name + " can migrate: " + why,
                            "apply `slipway cluster manifest` again, or allow `list` on KubeVirt's virtualmachineinstances and kubevirts",
                            objects));
        }
        String strategy = instance.evictionStrategy;
        String cannot = " cannot migrate" + (instance.whyNot.isEmpty() ? "" : ": " + instance.whyNot);
        if (strategy.equals("External")) {
            return Optional.empty();
        } else if (!strategy.startsWith("LiveMigrate")) {
            return risk(
                    false,
                    "a drain shuts down " + name + ", whose evictionStrategy is None",
                    "give it the evictionStrategy LiveMigrateIfPossible, or keep it with --leave-pods",
                    objects);
        } else if (!instance.migratable) {
            return strategy.equals("LiveMigrate")
                    ? risk(true, "KubeVirt refuses to evict " + name + ", which" + cannot, REMEDY, objects)
                    : risk(
                            false,
                            "a drain shuts down " + name + ", which" + cannot,
                            "make it migratable, or keep it with --leave-pods",
                            objects);
        }
        return hasTarget
                ? Optional.empty()
                : risk(
                        true,
                        name + " has to migrate, and no other node would take it",
                        "make room for it on another node, or stop it",
                        objects);
    }

    /** Of the risks from {@link #riskOf}, those that do not block the drain are shutdowns. */
    static Optional<ExpectedOutage> outageOf(DrainRisk risk) {
        Reason reason = risk.reason();
        return risk.blocks() || reason.code() != ReasonCode.VM_NOT_MIGRATABLE
                ? Optional.empty()
                : Optional.of(new ExpectedOutage(
                        reason.objects().getFirst(),
                        "it is shut down instead of migrated",
                        String.valueOf(reason.remedy())));
    }

    private static Optional<DrainRisk> risk(boolean blocks, String message, String remedy, List<ObjectRef> objects) {
        return Optional.of(DrainRisk.of(ReasonCode.VM_NOT_MIGRATABLE, blocks, message, remedy, objects));
    }
}
