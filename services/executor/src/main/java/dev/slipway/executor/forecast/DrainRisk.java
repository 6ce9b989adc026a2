package dev.slipway.executor.forecast;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One risk of draining a node. The first object of the reason is its subject.
 *
 * @param blocks whether the drain cannot finish while the risk lasts
 */
public record DrainRisk(Reason reason, boolean blocks) {
    /** These risks usually end by themselves, so they do not refuse a rollout. */
    private static final Set<ReasonCode> TEMPORARY =
            Set.of(ReasonCode.UNHEALTHY_PODS, ReasonCode.AWAITED_PODS, ReasonCode.POD_FINALIZER);

    static DrainRisk of(ReasonCode code, boolean blocks, String message, String remedy, List<ObjectRef> objects) {
        return new DrainRisk(new Reason(code, message, objects, remedy), blocks);
    }

    /**
     * Returns one blocker for each object, because each needs its own fix, and one warning for each reason code. An
     * object counts once, however many pods and nodes it affects.
     */
    public static List<Finding> summarize(List<DrainRisk> risks) {
        record Kind(Finding.Severity severity, ReasonCode code) {}
        Map<Kind, List<Reason>> byKind = risks.stream()
                .collect(Collectors.groupingBy(
                        risk -> new Kind(risk.severity(), risk.reason.code()),
                        LinkedHashMap::new,
                        Collectors.mapping(DrainRisk::reason, Collectors.toList())));
        return byKind.entrySet().stream()
                .flatMap(kind -> (kind.getKey().severity() == Finding.Severity.BLOCKER
                                ? Reason.oneForEachSubject(kind.getValue())
                                : List.of(Reason.summaryOf(kind.getValue())))
                        .stream().map(reason -> new Finding(kind.getKey().severity(), reason)))
                .toList();
    }

    private Finding.Severity severity() {
        return blocks && !TEMPORARY.contains(reason.code()) ? Finding.Severity.BLOCKER : Finding.Severity.WARNING;
    }
}
