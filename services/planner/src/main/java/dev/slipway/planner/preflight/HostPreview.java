package dev.slipway.planner.preflight;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.spec.ReleaseCatalogue;
import dev.slipway.contracts.spec.VersionRules;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges an upgrade's nodes by what is known of their hosts already. Old facts only warn, because the host may have been
 * repaired since, and each node is checked again before its cordon.
 */
public record HostPreview(NodeSelection selection, KnownHosts hosts, VersionRules installed, Instant now) {
    private static final Duration MAX_BLOCKING_AGE = Duration.ofHours(1);

    /** Nodes that have the same problem share one finding. */
    public List<Finding> findings() {
        ReleaseCatalogue catalogue =
                ReleaseRules.of(installed, selection.spec()).catalogue();
        return selection.spec().action().target().stream()
                .flatMap(target -> selection.nodesToProcess().stream()
                        .filter(node -> node.distribution() == target.distribution())
                        .flatMap(node -> findingsOf(new HostChecks(node, hosts.orUnchecked(node), catalogue, target))))
                .collect(Collectors.groupingBy(
                        finding -> List.of(
                                finding.severity(),
                                finding.reason().code(),
                                String.valueOf(finding.reason().remedy())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(HostPreview::merged)
                .toList();
    }

    /** Returns the names of the nodes whose hosts have facts of any age. */
    public Set<String> checkedNodes() {
        return selection.nodesToProcess().stream()
                .filter(node -> hosts.factsOf(node).isPresent())
                .map(Node::name)
                .collect(Collectors.toSet());
    }

    public boolean hasFreshFactsOfAll() {
        return selection.nodesToProcess().stream().map(hosts::orUnchecked).allMatch(this::isFresh);
    }

    private Stream<Finding> findingsOf(HostChecks checks) {
        List<Finding> ofFacts = new ArrayList<>(checks.ofHost());
        if (HostChecks.usesStockImage(selection.groupSpecOf(checks.node()))) {
            checks.installPath().ifPresent(ofFacts::add);
            checks.rpm().ifPresent(ofFacts::add);
        }
        return Stream.concat(
                checks.ofOptions().stream(),
                ofFacts.stream().map(finding -> isFresh(checks.check()) ? finding : dated(finding, checks.check())));
    }

    private boolean isFresh(HostCheck check) {
        Instant at = check.checkedAt();
        return check.facts() != null && at != null && !at.plus(MAX_BLOCKING_AGE).isBefore(now);
    }

    private static Finding dated(Finding finding, HostCheck check) {
        Reason reason = finding.reason();
        return Finding.warning(new Reason(
                reason.code(),
                "as of " + LocalDate.ofInstant(Objects.requireNonNull(check.checkedAt()), ZoneOffset.UTC) + ", "
                        + reason.message(),
                reason.objects(),
                reason.remedy() + "; `slipway node check` looks again"));
    }

    private static Finding merged(List<Finding> alike) {
        Reason reason = Reason.summaryOf(alike.stream().map(Finding::reason).toList());
        return alike.getFirst().severity() == Finding.Severity.BLOCKER
                ? Finding.blocker(reason.withRemedy(reason.remedy() + ", then `slipway node check`"))
                : Finding.warning(reason);
    }
}
