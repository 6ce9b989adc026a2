package dev.slipway.executor.disruption;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.contracts.rollout.WorkloadDisruption;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Counts one rollout's evictions and outages. It does no I/O and reads no clock.
 *
 * <p>A workload is exposed while it has a ready pod on a node that the rollout has out. An outage begins when an exposed workload has no ready pod left, and lasts until it has one again, on whichever node and however much later. One tracker sees all of a rollout's nodes, and its whole state is in its report, so neither parallel drains nor a takeover count an outage twice.
 */
final class DisruptionTracker {
    /** With the longest names, this many take about half of a Kafka record. */
    static final int MAX_REPORTED = 500;

    /** The pods are observed every second, so a longer silence means that this process was stalled. */
    static final Duration MAX_SILENCE = Duration.ofSeconds(5);

    private static final class Tracked {
        int pods;
        int evictions;
        int outages;
        Duration downtime = Duration.ZERO;
        boolean ongoing;
        boolean exposed;

        @Nullable
        Instant movingSince;

        Tracked() {}

        Tracked(Report.TrackedWorkload stored) {
            WorkloadDisruption measured = stored.measured();
            pods = measured.pods();
            evictions = measured.evictions();
            outages = measured.outages();
            downtime = measured.downtime();
            ongoing = measured.ongoing();
            exposed = stored.exposed();
            movingSince = stored.movingSince();
        }

        Report.TrackedWorkload toRecord(ObjectRef workload) {
            return new Report.TrackedWorkload(
                    new WorkloadDisruption(
                            workload, pods, evictions, outages, downtime.truncatedTo(ChronoUnit.MILLIS), ongoing),
                    exposed,
                    movingSince);
        }
    }

    private final Map<ObjectRef, Tracked> workloads = new HashMap<>();
    private DisruptionTotals unlisted;

    /** The time of the last observation, if anything could have happened since. */
    private @Nullable Instant busyAt;

    private boolean watching;

    DisruptionTracker(Report.DisruptionProgress stored) {
        stored.workloads().forEach(each -> workloads.put(each.measured().workload(), new Tracked(each)));
        unlisted = stored.unlisted();
        busyAt = stored.observedUntil();
    }

    /** {@code grantedAt} is when the pod's node got its drain token. */
    void evicted(ObservedPod pod, Instant grantedAt) {
        Tracked workload = workloads.computeIfAbsent(pod.workload(), unused -> new Tracked());
        if (workload.movingSince == null) {
            // Kubernetes gives a pod's creation in whole seconds.
            workload.movingSince = grantedAt.truncatedTo(ChronoUnit.SECONDS);
        }
        if (workload.pods == 0 || pod.created().isBefore(workload.movingSince)) {
            workload.pods++;
        }
        workload.evictions++;
        // The watch may never have shown this pod on a node that is out.
        workload.exposed |= pod.isReady();
    }

    /** Takes in all of the cluster's pods, and the names of the nodes that the rollout has out. */
    void observe(List<ObservedPod> pods, Set<String> out, Instant now) {
        Instant last = busyAt == null || busyAt.isAfter(now) ? now : busyAt;
        boolean afterGap = !watching || Duration.between(last, now).compareTo(MAX_SILENCE) > 0;
        if (afterGap) {
            unlisted = unlisted.plus(DisruptionTotals.unobservedFor(Duration.between(last, now)));
        }
        Set<ObjectRef> exposed = new HashSet<>();
        Map<ObjectRef, Instant> readySince = new HashMap<>();
        for (ObservedPod pod : pods) {
            if (pod.readySince() != null) {
                readySince.merge(pod.workload(), pod.readySince(), BinaryOperator.minBy(Comparator.naturalOrder()));
                if (out.contains(pod.node())) {
                    exposed.add(pod.workload());
                }
            }
        }
        exposed.forEach(ref -> workloads.computeIfAbsent(ref, unused -> new Tracked()));
        workloads.forEach((ref, workload) -> {
            Instant ready = readySince.get(ref);
            if (workload.ongoing) {
                // After a gap, only the pod's own timestamp tells when the outage ended.
                Instant end = ready != null && afterGap && ready.isBefore(now) ? ready : now;
                workload.downtime =
                        workload.downtime.plus(end.isAfter(last) ? Duration.between(last, end) : Duration.ZERO);
            }
            if (ready != null) {
                workload.ongoing = false;
                workload.exposed = exposed.contains(ref);
            } else if (workload.exposed && !workload.ongoing) {
                workload.ongoing = true;
                workload.outages++;
            }
        });
        workloads.values().removeIf(workload -> !workload.exposed && workload.evictions == 0 && workload.outages == 0);
        watching = true;
        busyAt = isBusy(out) ? now : null;
    }

    /** Notes that the pods cannot be watched. The gap is accounted for once they can be again, or in a report before that. */
    void lostWatch(Set<String> out, Instant now) {
        watching = false;
        if (busyAt == null && isBusy(out)) {
            busyAt = now;
        } else if (busyAt != null && !isBusy(out)) {
            unlisted = unlisted.plus(
                    DisruptionTotals.unobservedFor(Duration.between(busyAt, now).abs()));
            busyAt = null;
        }
    }

    /** Whether a node is out, or a workload has yet to be seen in safety. */
    boolean isBusy(Set<String> out) {
        return !out.isEmpty() || workloads.values().stream().anyMatch(workload -> workload.exposed);
    }

    List<ObjectRef> ongoingOutages() {
        return workloads.entrySet().stream()
                .filter(each -> each.getValue().ongoing)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Ends the outage of a workload that its owner has deleted or scaled to zero. If no drain had touched it, there was none. */
    void noLongerWanted(ObjectRef ref) {
        workloads.computeIfPresent(ref, (unused, workload) -> {
            workload.ongoing = false;
            workload.exposed = false;
            return workload.evictions == 0 && workload.outages == 1 ? null : workload;
        });
    }

    /** The workloads that a successor needs most are kept: those that are down, and then those that are exposed. */
    Report.DisruptionProgress report(Task.MeasureDisruption task) {
        List<Report.TrackedWorkload> all = workloads.entrySet().stream()
                .map(each -> each.getValue().toRecord(each.getKey()))
                .sorted(Comparator.comparing(
                                (Report.TrackedWorkload each) -> each.measured().outages() == 0)
                        .thenComparing(each -> each.measured().outages() == 0 && !each.exposed())
                        .thenComparing(Report.TrackedWorkload::measured, WorkloadDisruption.WORST_FIRST))
                .toList();
        return new Report.DisruptionProgress(
                task.clusterId(),
                task.id(),
                all.stream().limit(MAX_REPORTED).toList(),
                all.stream()
                        .skip(MAX_REPORTED)
                        .map(each -> each.measured().totals())
                        .reduce(unlisted, DisruptionTotals::plus),
                busyAt,
                task.finishingSince());
    }
}
