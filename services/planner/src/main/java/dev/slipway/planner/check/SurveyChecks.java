package dev.slipway.planner.check;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.planner.ledger.Holder;
import java.util.ArrayList;
import java.util.List;

/** Judges the evidence that the executor gathered from inside the cluster. */
final class SurveyChecks {
    private SurveyChecks() {}

    static List<Finding> of(Report.Surveyed survey, DrainOptions drain, String installation) {
        List<Finding> findings = new ArrayList<>();
        if (!survey.missingPermissions().isEmpty()) {
            findings.add(Finding.blocker(Reason.of(
                            ReasonCode.PERMISSION_MISSING,
                            "the kubeconfig's user may not " + String.join(", ", survey.missingPermissions()))
                    .withRemedy("grant that, or use another kubeconfig")));
        }
        if (survey.unmanaged().count() > 0) {
            Reason reason = about(survey.unmanaged(), ReasonCode.UNMANAGED_PODS, "no controller would bring back ");
            findings.add(
                    drain.evictUnmanaged()
                            ? Finding.warning(reason)
                            : Finding.blocker(
                                    reason.withRemedy("remove such pods, or let them go with --evict-unmanaged")));
        }
        if (survey.emptyDir().count() > 0) {
            Reason reason = about(survey.emptyDir(), ReasonCode.EMPTYDIR_DATA, "a drain loses the emptyDir data of ");
            findings.add(
                    drain.protectEmptyDir()
                            ? Finding.blocker(reason.withRemedy("move such pods, or leave out --protect-emptydir"))
                            : Finding.warning(reason));
        }
        Holder.parse(survey.leaseHolder())
                .filter(holder -> !holder.installation().equals(installation))
                .ifPresent(holder -> findings.add(Finding.warning(holder.isInTheWay())));
        return findings;
    }

    private static Reason about(Report.Pods pods, ReasonCode code, String opening) {
        List<String> names = pods.sample().stream().map(ObjectRef::path).toList();
        return Reason.of(code, opening + (pods.count() == 1 ? "pod " : "pods ") + Words.list(names, pods.count()))
                .about(pods.sample());
    }
}
