package dev.slipway.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.spec.JobSecret;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.rollout.CampaignReader;
import dev.slipway.formats.rollout.RequestedRollout;
import dev.slipway.formats.rules.RuleDocuments;
import dev.slipway.formats.suc.PlanTranslator;
import dev.slipway.formats.yaml.Diagnostic;
import dev.slipway.formats.yaml.Diagnostics;
import dev.slipway.formats.yaml.Placeholders;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.formats.yaml.YamlField;
import dev.slipway.formats.yaml.YamlReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rollouts, campaigns and rules that a set of files asks for. If there is any error, there are none.
 *
 * @param rollouts the rollouts, in the order in which to run them
 */
public record TranslatedInput(
        List<TranslatedRollout> rollouts,
        List<CampaignSpec> campaigns,
        RuleDocuments rules,
        List<Diagnostic> diagnostics) {
    /**
     * The request for one rollout.
     *
     * @param cluster the name of the target cluster, if the document gives one
     * @param after the names of the earlier rollouts that must succeed before this one runs
     */
    public record TranslatedRollout(@Nullable String cluster, RolloutRequest request, List<String> after) {
        public TranslatedRollout withRequest(RolloutRequest other) {
            return new TranslatedRollout(cluster, other, after);
        }
    }

    /** Reads no clock and no file. {@code now} is used to warn of upcoming daylight saving changes. */
    public static TranslatedInput of(List<SourceText> sources, Map<String, String> values, Instant now) {
        return of(sources, values, PlanTranslator.Scope.FILES, now);
    }

    /** Translates sources that hold all Plans of one namespace. */
    public static TranslatedInput ofNamespace(List<SourceText> sources, Instant now) {
        return of(sources, Map.of(), PlanTranslator.Scope.NAMESPACE, now);
    }

    private static TranslatedInput of(
            List<SourceText> sources, Map<String, String> values, PlanTranslator.Scope scope, Instant now) {
        Diagnostics diagnostics = new Diagnostics();
        Placeholders placeholders = new Placeholders(values);
        DocumentClassifier classifier = new DocumentClassifier(new YamlReader(diagnostics, placeholders));
        sources.forEach(classifier::classify);
        List<RequestedRollout> requested = classifier.rollouts(scope);
        Set<List<String>> names = new HashSet<>();
        List<TranslatedRollout> orders = new ArrayList<>();
        for (RequestedRollout each : requested) {
            if (!names.add(List.of(
                    requireNonNullElse(each.cluster(), ""),
                    requireNonNull(each.spec().name())))) {
                each.document()
                        .error("an earlier document makes a rollout named "
                                + each.spec().name() + " too, and one would supersede the other");
            }
            warnOfClockChanges(each.spec(), each.document(), now);
            List<JobSecret> secrets = classifier.secrets().namedBy(each.spec());
            each.document()
                    .attempt(() -> new TranslatedRollout(
                            each.cluster(), new RolloutRequest(each.spec(), secrets, false, List.of()), each.after()))
                    .ifPresent(orders::add);
        }
        List<CampaignSpec> campaigns = campaignsOf(classifier, now);
        classifier
                .rules()
                .policies()
                .forEach(policy -> checkCampaign(policy.spec().campaign(), policy.document(), classifier, now));
        RuleDocuments rules = classifier.rules().finish();
        classifier.secrets().noteUnused();
        if (diagnostics.errors() == 0) {
            String input = sources.size() == 1 ? sources.getFirst().name() : "the input";
            placeholders
                    .unused()
                    .forEach(name -> diagnostics.add(new Diagnostic(
                            Diagnostic.Severity.WARNING,
                            input,
                            0,
                            "",
                            "nothing that Slipway reads has the placeholder " + MessageText.excerpt(name, 80))));
            if (requested.isEmpty() && campaigns.isEmpty() && rules.isEmpty()) {
                diagnostics.error(
                        input,
                        0,
                        "it holds no Rollout, Campaign, Plan or Cluster to run, and no UpgradePolicy, Freeze or FleetSettings");
            }
        }
        return diagnostics.errors() == 0
                ? new TranslatedInput(orders, campaigns, rules, diagnostics.all())
                : new TranslatedInput(List.of(), List.of(), RuleDocuments.NONE, diagnostics.all());
    }

    public List<Diagnostic> errors() {
        return diagnostics.stream()
                .filter(diagnostic -> diagnostic.severity() == Diagnostic.Severity.ERROR)
                .toList();
    }

    private static List<CampaignSpec> campaignsOf(DocumentClassifier classifier, Instant now) {
        Set<String> names = new HashSet<>();
        for (CampaignReader.Found each : classifier.campaigns()) {
            if (!names.add(requireNonNull(each.spec().name()))) {
                each.document()
                        .error("an earlier document makes a campaign named "
                                + each.spec().name() + " too");
            }
            checkCampaign(each.spec(), each.document(), classifier, now);
        }
        return classifier.campaigns().stream().map(CampaignReader.Found::spec).toList();
    }

    private static void checkCampaign(
            CampaignSpec spec, YamlField document, DocumentClassifier classifier, Instant now) {
        if (!classifier.secrets().namedBy(spec.rollout()).isEmpty()) {
            document.error("a campaign carries no Secrets: create those that its pod names in each cluster");
        }
        warnOfClockChanges(spec.rollout(), document, now);
    }

    private static void warnOfClockChanges(RolloutSpec spec, YamlField document, Instant now) {
        spec.effectiveGroups().stream()
                .flatMap(groupSpec -> groupSpec.windows().stream())
                .distinct()
                .flatMap(window -> window.clockChanges(now).stream())
                .forEach(document::warn);
    }
}
