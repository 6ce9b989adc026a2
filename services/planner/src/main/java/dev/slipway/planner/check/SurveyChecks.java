package dev.slipway.planner.check;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.planner.budget.ClusterView;
import dev.slipway.planner.ledger.Holder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Judges the evidence that the executor gathered from inside the cluster. */
public final class SurveyChecks {
    private static final String AGENT_MANIFEST = "/server/manifests/rancher/cluster-agent.yaml";
    private static final String EMPTY_FILE_CHECKSUM = "e3b0c442";

    /** Rancher puts this on the nodes of an imported cluster, never on those of one that it provisions. */
    private static final String IMPORTED_LABEL = "upgrade.cattle.io/kubernetes-upgrade";

    private SurveyChecks() {}

    /** For the drain options that the survey was made with. */
    public static List<Finding> of(
            Report.Surveyed survey, DrainOptions drain, Preflight preflight, String installation) {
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
                            ? Finding.blocker(
                                    reason.withRemedy(
                                            "move such pods, or let them go: leave out --protect-emptydir, or allow it in the file's drain options"))
                            : Finding.warning(reason));
        }
        Holder.parse(survey.leaseHolder())
                .filter(holder -> !holder.installation().equals(installation))
                .ifPresent(holder -> findings.add(Finding.warning(holder.isInTheWay())));
        if (preflight.due().stream().anyMatch(Node::isServer)) {
            rancherAgent(survey, preflight.view()).ifPresent(findings::add);
        }
        return findings;
    }

    public static Optional<Finding> of(Report.Found found) {
        List<String> missing = found.missing().stream()
                .map(object -> object.kind() + " " + object.path())
                .toList();
        return missing.stream()
                .findFirst()
                .map(first -> Finding.blocker(Reason.of(
                                ReasonCode.OBJECT_MISSING,
                                "the Jobs need " + Words.list(missing) + ", which the cluster does not have")
                        .about(found.missing())
                        .withRemedy("create that first, or name the right namespace with --job-namespace")));
    }

    /** A server applies all its manifests when it starts. The Addon outlives its file, so this can be no more than a warning. */
    private static Optional<Finding> rancherAgent(Report.Surveyed survey, ClusterView view) {
        Report.Addon addon = survey.rancherAgent();
        if (addon == null
                || !addon.source().endsWith(AGENT_MANIFEST)
                || addon.checksum().startsWith(EMPTY_FILE_CHECKSUM)) {
            return Optional.empty();
        }
        boolean imported =
                !view.nodes(node -> node.labels().containsKey(IMPORTED_LABEL)).isEmpty();
        String message =
                "Rancher once wrote " + Words.excerpt(addon.source(), 300) + ", which a server applies at every start. "
                        + (imported ? "The cluster has been imported since, so" : "If the cluster was imported since,")
                        + " that puts dead credentials back, and Rancher reports \"Cluster agent is not connected\"";
        String remedy = (imported ? "" : "if Rancher still provisions this cluster, upgrade it there. Otherwise, ")
                + "on each server remove the file or create cluster-agent.yaml.skip beside it, then import the cluster again."
                + " Do not use --disable, which deletes the agent";
        return Optional.of(Finding.warning(Reason.of(ReasonCode.RANCHER_AGENT_MANIFEST, message)
                .about(Report.Addon.RANCHER_AGENT)
                .withRemedy(remedy)));
    }

    private static Reason about(Report.Pods pods, ReasonCode code, String opening) {
        List<String> names = pods.sample().stream().map(ObjectRef::path).toList();
        return Reason.of(code, opening + (pods.count() == 1 ? "pod " : "pods ") + Words.list(names, pods.count()))
                .about(pods.sample());
    }
}
