package dev.slipway.contracts.report;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The readiness of many clusters.
 *
 * @param causes the blockers by reason code, with the one that concerns the most clusters first
 */
public record ReadinessReport(List<ClusterReadiness> clusters, List<Cause> causes) {
    /** The blockers that have one reason code, sorted by cluster and namespace. */
    public record Cause(ReasonCode code, int clusters, List<Occurrence> occurrences) {}

    /**
     * One blocker in one namespace.
     *
     * @param namespace absent if no namespaced object is responsible
     * @param objects the responsible objects, without those of other namespaces
     */
    public record Occurrence(
            String cluster,
            @Nullable String namespace,
            List<ObjectRef> objects,
            String message,
            @Nullable String remedy) {}

    public static ReadinessReport of(List<ClusterReadiness> clusters) {
        Map<ReasonCode, List<Occurrence>> byCode = new TreeMap<>();
        clusters.forEach(each -> each.blockers()
                .forEach(blocker -> byCode.computeIfAbsent(blocker.code(), unused -> new ArrayList<>())
                        .addAll(occurrencesOf(each.cluster(), blocker))));
        Comparator<Occurrence> order =
                Comparator.comparing(Occurrence::cluster).thenComparing(each -> requireNonNullElse(each.namespace, ""));
        return new ReadinessReport(
                clusters,
                byCode.entrySet().stream()
                        .map(cause -> new Cause(
                                cause.getKey(),
                                (int) cause.getValue().stream()
                                        .map(Occurrence::cluster)
                                        .distinct()
                                        .count(),
                                cause.getValue().stream().sorted(order).toList()))
                        .sorted(Comparator.comparingInt(Cause::clusters).reversed())
                        .toList());
    }

    public long count(ClusterReadiness.State state) {
        return clusters.stream().filter(each -> each.state() == state).count();
    }

    public String summary() {
        return "Of " + MessageText.count(clusters.size(), "cluster") + ": " + count(ClusterReadiness.State.READY)
                + " ready, " + count(ClusterReadiness.State.UP_TO_DATE) + " up to date, "
                + count(ClusterReadiness.State.REFUSED) + " would be refused, "
                + count(ClusterReadiness.State.UNCHECKED) + " could not be checked";
    }

    private static List<Occurrence> occurrencesOf(String cluster, Reason blocker) {
        List<String> namespaces = blocker.objects().stream()
                .flatMap(object -> Stream.ofNullable(object.namespace()))
                .distinct()
                .toList();
        if (namespaces.isEmpty()) {
            return List.of(new Occurrence(cluster, null, blocker.objects(), blocker.message(), blocker.remedy()));
        }
        return namespaces.stream()
                .map(namespace -> new Occurrence(
                        cluster,
                        namespace,
                        blocker.objects().stream()
                                .filter(object -> namespace.equals(object.namespace()))
                                .toList(),
                        blocker.message(),
                        blocker.remedy()))
                .toList();
    }
}
