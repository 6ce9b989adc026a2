package dev.slipway.cli.flags;

import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainRule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flags that say what a drain does with certain pods. */
@HelpSection(HelpSection.Subject.DRAIN)
final class PodRuleFlags {
    @Option(
            names = "--leave-pods",
            paramLabel = "SELECTOR",
            description = "Leave the pods with these labels running on their nodes. May be repeated.")
    private List<Selector> left = new ArrayList<>();

    @Option(
            names = "--wait-for-pods",
            paramLabel = "SELECTOR",
            description = "Wait for the pods with these labels to finish, instead of evicting them. May be repeated.")
    private List<Selector> awaited = new ArrayList<>();

    @Option(
            names = "--evict-pods",
            paramLabel = "SELECTOR",
            description =
                    "Evict the pods with these labels, even if they are unmanaged, have an emptyDir volume or are annotated against eviction. May be repeated.")
    private List<Selector> evicted = new ArrayList<>();

    /** Puts the least disruptive rules first, so that they win if several match a pod. */
    List<DrainRule> rules() {
        return Stream.of(
                        rules(DrainRule.Treatment.LEAVE, left),
                        rules(DrainRule.Treatment.WAIT, awaited),
                        rules(DrainRule.Treatment.EVICT, evicted))
                .flatMap(List::stream)
                .toList();
    }

    static List<DrainRule> rules(DrainRule.Treatment treatment, List<Selector> selectors) {
        return selectors.stream()
                .map(selector -> new DrainRule(treatment, null, selector, null))
                .toList();
    }
}
