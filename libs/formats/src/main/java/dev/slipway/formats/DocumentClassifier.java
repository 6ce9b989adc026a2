package dev.slipway.formats;

import dev.slipway.contracts.MessageText;
import dev.slipway.formats.rancher.ImportedCluster;
import dev.slipway.formats.rancher.ProvisionedCluster;
import dev.slipway.formats.rollout.CampaignReader;
import dev.slipway.formats.rollout.RequestedRollout;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.formats.rules.RuleDocuments;
import dev.slipway.formats.rules.RuleReader;
import dev.slipway.formats.suc.PlanTranslator;
import dev.slipway.formats.text.TypoSuggestion;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.formats.yaml.YamlField;
import dev.slipway.formats.yaml.YamlReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sorts documents by kind, unpacks Lists and Fleet Bundles, and reports the documents that it skips. */
final class DocumentClassifier {
    private static final Map<String, List<String>> KINDS = Map.of(
            RolloutReader.API_VERSION,
            List.of(
                    RolloutReader.KIND,
                    CampaignReader.KIND,
                    RuleDocuments.POLICY,
                    RuleDocuments.FREEZE,
                    RuleDocuments.SETTINGS),
            PlanTranslator.API_VERSION,
            List.of(PlanTranslator.KIND),
            ProvisionedCluster.API_VERSION,
            List.of("Cluster"),
            ImportedCluster.API_VERSION,
            List.of("Cluster"));

    private final YamlReader reader;
    private final List<RequestedRollout> requested = new ArrayList<>();
    private final List<CampaignReader.Found> campaigns = new ArrayList<>();
    private final List<YamlField> plans = new ArrayList<>();
    private final RuleReader rules = new RuleReader();
    private final InputSecrets secrets = new InputSecrets();
    private final Map<String, Integer> fileOrder = new HashMap<>();

    DocumentClassifier(YamlReader reader) {
        this.reader = reader;
    }

    void classify(SourceText source) {
        fileOrder.putIfAbsent(source.name(), fileOrder.size());
        reader.read(source).forEach(document -> classify(document, true));
    }

    /**
     * Returns the rollouts in input order. Those that come from Plans go together, at the position of the first Plan.
     */
    List<RequestedRollout> rollouts(PlanTranslator.Scope scope) {
        List<RequestedRollout> all = new ArrayList<>(requested);
        Comparator<YamlField> inInput = Comparator.comparingInt(
                        (YamlField field) -> fileOrder.getOrDefault(field.source(), 0))
                .thenComparingInt(YamlField::line);
        all.addAll(
                (int) requested.stream()
                        .filter(other -> plans.isEmpty() || inInput.compare(other.document(), plans.getFirst()) < 0)
                        .count(),
                PlanTranslator.read(plans, scope));
        return all;
    }

    List<CampaignReader.Found> campaigns() {
        return campaigns;
    }

    RuleReader rules() {
        return rules;
    }

    InputSecrets secrets() {
        return secrets;
    }

    static void skip(YamlField document, String why) {
        YamlField metadata = document.get("metadata");
        String name = metadata.isMapping() ? metadata.get("name").raw().orElse("") : "";
        document.note("skipped "
                + MessageText.excerpt(document.get("kind").raw().orElse("a document with no kind") + " " + name, 120)
                + why);
    }

    private void classify(YamlField document, boolean opensBundles) {
        if (!document.isMapping()) {
            document.note("skipped a document that is not a Kubernetes object");
            return;
        }
        String apiVersion = document.get("apiVersion").raw().orElse("");
        String kind = document.get("kind").raw().orElse("");
        switch (apiVersion + " " + kind) {
            case RolloutReader.API_VERSION + " Rollout" ->
                RolloutReader.read(document).ifPresent(requested::add);
            case RolloutReader.API_VERSION + " Campaign" ->
                CampaignReader.read(document).ifPresent(campaigns::add);
            case RolloutReader.API_VERSION + " " + RuleDocuments.POLICY -> rules.addPolicy(document);
            case RolloutReader.API_VERSION + " " + RuleDocuments.FREEZE -> rules.addFreeze(document);
            case RolloutReader.API_VERSION + " " + RuleDocuments.SETTINGS -> rules.addSettings(document);
            case ProvisionedCluster.API_VERSION + " Cluster" ->
                ProvisionedCluster.read(document).ifPresent(requested::add);
            case ImportedCluster.API_VERSION + " Cluster" ->
                ImportedCluster.read(document).ifPresent(requested::add);
            case PlanTranslator.API_VERSION + " Plan" -> plans.add(document);
            case "v1 Secret" -> secrets.add(document);
            default -> {
                if (kind.endsWith("List") && document.keys().contains("items")) {
                    document.get("items").items().forEach(item -> classify(item, opensBundles));
                } else if (apiVersion.startsWith("kustomize.config.k8s.io/")
                        || (apiVersion.isEmpty() && kind.equals("Kustomization"))) {
                    document.error(
                            "this is a kustomization, and " + UnrenderedSources.advice("kubectl kustomize FOLDER"));
                } else if (opensBundles && kind.equals("Bundle") && apiVersion.startsWith("fleet.cattle.io/")) {
                    FleetBundles.open(document, reader).forEach(inner -> classify(inner, false));
                } else {
                    skipUnlessMisspelt(document, apiVersion, kind);
                }
            }
        }
    }

    /**
     * Reports a misspelled kind or apiVersion as an error, because a Plan that is skipped over a typo is easy to miss.
     */
    private static void skipUnlessMisspelt(YamlField document, String apiVersion, String kind) {
        List<String> kinds = KINDS.getOrDefault(apiVersion, List.of());
        String expectedKind =
                kinds.isEmpty() ? null : TypoSuggestion.to(kind, kinds).orElse(kinds.getFirst());
        List<String> versions = KINDS.keySet().stream()
                .filter(version -> KINDS.getOrDefault(version, List.of()).contains(kind))
                .sorted()
                .toList();
        Optional<String> expectedVersion = apiVersion.isEmpty()
                ? versions.stream().findFirst()
                : versions.stream()
                        .filter(version -> apiVersion.startsWith(version.substring(0, version.indexOf('/') + 1)))
                        .findFirst()
                        .or(() -> TypoSuggestion.to(apiVersion, versions));
        if (expectedKind != null
                && (!expectedKind.equals("Cluster")
                        || kind.isEmpty()
                        || TypoSuggestion.to(kind, List.of(expectedKind)).isPresent())) {
            document.get("kind")
                    .error("Slipway knows no such kind in " + apiVersion + "; did you mean " + expectedKind + "?");
        } else if (expectedVersion.isPresent()) {
            document.get("apiVersion")
                    .error("Slipway knows no " + kind + " of this version" + TypoSuggestion.hint(expectedVersion));
        } else {
            skip(document, "");
        }
    }
}
