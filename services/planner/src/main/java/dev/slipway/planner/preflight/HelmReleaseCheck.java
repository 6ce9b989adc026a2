package dev.slipway.planner.preflight;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.protocol.task.HelmReleases;
import java.util.List;
import java.util.Optional;

/** Finds the Helm releases that could no longer be upgraded on the target. Their pods keep running, so it only warns. */
public record HelmReleaseCheck(HelmReleases helm, Version target, ReleaseRules rules) {

    public List<Finding> findings() {
        return Reason.oneForEachSubject(helm.releases().stream()
                        .flatMap(release -> problemOf(release).map(problem -> reasonAbout(release, problem)).stream())
                        .toList())
                .stream()
                .map(Finding::warning)
                .toList();
    }

    private Optional<String> problemOf(HelmReleases.Release release) {
        List<String> removed = release.apis().stream()
                .filter(api -> rules.catalogue().removals().stream()
                        .anyMatch(removal ->
                                removal.isListedFor(target) && removal.apis().contains(api)))
                .toList();
        if (!removed.isEmpty()) {
            return Optional.of("has " + MessageText.list(removed) + " in its stored manifest, which "
                    + target.minorName() + " no longer serves");
        }
        return Optional.ofNullable(release.kubeVersion())
                .filter(range -> !KubeVersionRange.allows(range, target))
                .map(range -> "has the kubeVersion '" + range + "', which excludes " + target);
    }

    private static Reason reasonAbout(HelmReleases.Release release, String problem) {
        ObjectRef ref = new ObjectRef("HelmRelease", release.namespace(), release.name());
        return Reason.of(
                        ReasonCode.HELM_RELEASE_INCOMPATIBLE,
                        "the Helm release " + ref.path() + " (" + release.chart() + ") " + problem)
                .about(ref)
                .withRemedy(
                        "upgrade the chart before the cluster; otherwise its pods keep running, but `helm upgrade` can fail");
    }
}
