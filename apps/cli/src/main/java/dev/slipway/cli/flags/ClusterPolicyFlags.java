package dev.slipway.cli.flags;

import static dev.slipway.cli.flags.PolicyFlags.NONE;
import static dev.slipway.cli.flags.PolicyFlags.parsed;
import static dev.slipway.cli.flags.PolicyFlags.unlessNone;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.client.Failure;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.cluster.PolicyPatchBuilder;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.formats.text.ScheduleSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags for the whole of a cluster's policy: its limits, and the settings that it adds to each rollout. */
@HelpSection(HelpSection.Subject.POLICY)
@SuppressWarnings({"NullableOptional", "NullOptional"}) // In a patch, a missing field differs from an empty one.
public final class ClusterPolicyFlags {
    @Mixin
    private PolicyFlags limits = new PolicyFlags();

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE|none",
            description =
                    "Read windows in the zone local as this time zone, such as Europe/Berlin. The value none removes it.")
    private @Nullable String timeZone;

    @Option(
            names = "--registry",
            paramLabel = "HOST|none",
            description =
                    "Pull the rancher/ images from this registry mirror, unless a rollout names its own. The value none removes it.")
    private @Nullable String registry;

    @Option(
            names = "--pull-secret",
            paramLabel = "NAME|none",
            description =
                    "Pull images with this Secret too. It replaces the cluster's pull secrets, and none removes them. May be repeated.")
    private List<String> pullSecrets = new ArrayList<>();

    @Option(
            names = "--leave-pods",
            paramLabel = "SELECTOR|none",
            description =
                    "Leave the pods with these labels running in every drain. It replaces the cluster's rules of this kind, and none removes them. May be repeated.")
    private List<String> left = new ArrayList<>();

    @Option(
            names = "--wait-for-pods",
            paramLabel = "SELECTOR|none",
            description =
                    "Wait for the pods with these labels to finish in every drain. It replaces the cluster's rules of this kind, and none removes them. May be repeated.")
    private List<String> awaited = new ArrayList<>();

    @Option(
            names = "--evict-pods",
            paramLabel = "SELECTOR|none",
            description =
                    "Evict the pods with these labels in every drain, even if they would block it. It replaces the cluster's rules of this kind, and none removes them. May be repeated.")
    private List<String> evicted = new ArrayList<>();

    @Option(
            names = "--waive",
            split = ",",
            paramLabel = "CHECK|none",
            description =
                    "Waive this check or gate in every rollout. It replaces the cluster's waivers, and none removes them. Needs --reason.")
    private List<String> waived = new ArrayList<>();

    @Option(
            names = "--prometheus",
            paramLabel = "URL|none",
            description =
                    "Start no node while this Prometheus has an alert firing, unless a rollout has its own alert gate. The value none removes the gate.")
    private @Nullable String prometheus;

    @Option(
            names = "--alerts",
            paramLabel = "SELECTOR|none",
            description =
                    "Count only the alerts with these labels. With none, all count but Watchdog and InfoInhibitor.")
    private @Nullable String alerts;

    @Option(
            names = "--alerts-cluster-label",
            paramLabel = "LABEL|none",
            description =
                    "Count only the alerts in which this label has the cluster's name. The value none removes that condition.")
    private @Nullable String clusterLabel;

    @Mixin
    private ReasonFlag reason = new ReasonFlag();

    public @Nullable String reason() {
        return reason.text();
    }

    /** Whether a flag names only a part of the drain rules or of the alert gate, each of which a patch replaces as a whole. */
    public boolean dependsOnCurrentPolicy() {
        return hasDrainRules() || hasAlerts();
    }

    /** Returns the patch for a new cluster, or null if no flag is given. It refuses bad values. */
    public @Nullable PolicyPatch patch() {
        return patchFor(Policy.NONE);
    }

    /** Like {@link #patch}, but keeps the parts of the current drain rules and alert gate that no flag names. */
    public @Nullable PolicyPatch patchFor(Policy current) {
        PolicyPatch patch =
                Failure.checked(() -> PolicyPatchBuilder.builder(requireNonNullElse(limits.patch(), PolicyPatch.NONE))
                        .timeZone(timeZone == null ? null : unlessNone(timeZone).map(ScheduleSyntax::zone))
                        .registry(registry == null ? null : unlessNone(registry))
                        .pullSecrets(pullSecrets.isEmpty() ? null : parsed(pullSecrets, name -> name))
                        .drainRules(hasDrainRules() ? drainRules(current.drainRules()) : null)
                        .waivers(waived.isEmpty() ? null : parsed(waived, this::waiver))
                        .alerts(hasAlerts() ? alertGate(Optional.ofNullable(current.alerts())) : null)
                        .build());
        return patch.equals(PolicyPatch.NONE) ? null : patch;
    }

    private boolean hasDrainRules() {
        return !left.isEmpty() || !awaited.isEmpty() || !evicted.isEmpty();
    }

    private boolean hasAlerts() {
        return prometheus != null || alerts != null || clusterLabel != null;
    }

    /** The first matching rule wins, so a new rule goes ahead of those that disrupt more. The others keep their order. */
    private List<DrainRule> drainRules(List<DrainRule> current) {
        List<DrainRule> rules = new ArrayList<>(current);
        replace(rules, DrainRule.Treatment.EVICT, evicted, Set.of(DrainRule.Treatment.LEAVE, DrainRule.Treatment.WAIT));
        replace(rules, DrainRule.Treatment.WAIT, awaited, Set.of(DrainRule.Treatment.LEAVE));
        replace(rules, DrainRule.Treatment.LEAVE, left, Set.of());
        return rules;
    }

    private static void replace(
            List<DrainRule> rules,
            DrainRule.Treatment treatment,
            List<String> selectors,
            Set<DrainRule.Treatment> gentler) {
        if (!selectors.isEmpty()) {
            rules.removeIf(rule -> rule.action() == treatment);
            int place = (int) rules.stream()
                    .takeWhile(rule -> gentler.contains(rule.action()))
                    .count();
            rules.addAll(place, PodRuleFlags.rules(treatment, parsed(selectors, Selector::parse)));
        }
    }

    private Waiver waiver(String check) {
        return new Waiver(
                FlagConverters.check(check).code(),
                Optional.ofNullable(reason.text()).orElseThrow(() -> Failure.badInput("--waive needs --reason")));
    }

    private Optional<AlertGate> alertGate(Optional<AlertGate> current) {
        Optional<String> url = prometheus == null ? current.map(AlertGate::url) : unlessNone(prometheus);
        if (url.isEmpty() && Stream.of(alerts, clusterLabel).anyMatch(given -> given != null && !given.equals(NONE))) {
            throw Failure.badInput("--alerts and --alerts-cluster-label need a Prometheus")
                    .withRemedy("give its URL with --prometheus");
        }
        Optional<Selector> selector = alerts == null
                ? current.map(AlertGate::selector)
                : unlessNone(alerts).map(Selector::parse);
        Optional<String> label = clusterLabel == null ? current.map(AlertGate::clusterLabel) : unlessNone(clusterLabel);
        return url.map(given -> new AlertGate(given, selector.orElse(null), label.orElse(null)));
    }
}
