package dev.slipway.gateway.web;

import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.Wave;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.spec.Hooks;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.text.Durations;
import dev.slipway.formats.text.UpgradeTargets;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds a spec from the web UI's form for starting a rollout or a campaign. The forms offer the common options; files
 * and the CLI offer the rest.
 */
record StartForm(FormFields fields) {

    RolloutSpec rollout() {
        if (targets().size() > 1) {
            throw ApiRefusal.invalid("To: a cluster takes one version or channel");
        }
        return eachCluster();
    }

    CampaignSpec campaign() {
        boolean approval = fields.isChecked("approveWaves");
        List<Wave> waves = new ArrayList<>(fields.read(
                        "waves",
                        "Waves",
                        text -> words(text).stream()
                                .map(size -> new Wave(null, Concurrency.parse(size), null, null, approval))
                                .toList())
                .orElse(List.of()));
        if (approval) {
            // The implicit last wave would not wait for approval.
            waves.add(new Wave("last", null, null, null, true));
        }
        return ApiRefusal.unlessValid(() -> CampaignSpec.withDefaults(
                fields.text("name").orElse(null),
                fields.read("clusters", "Clusters", Selector::parse).orElse(null),
                fields.text("clusterNames").map(StartForm::words).orElse(null),
                eachCluster(),
                targets().stream().skip(1).map(UpgradeTargets::version).toList(),
                null,
                false,
                waves,
                fields.read("concurrency", "Clusters at once", Concurrency::parse)
                        .orElse(null),
                null,
                fields.read("soak", "Soak", Durations::parse).orElse(null),
                0,
                null,
                null));
    }

    private RolloutSpec eachCluster() {
        return ApiRefusal.unlessValid(() -> RolloutSpec.builder(action())
                .selector(fields.read("nodes", "Nodes", Selector::parse).orElse(Selector.EVERYTHING))
                .workerConcurrency(fields.read("workers", "Workers at once", Concurrency::parse)
                        .orElse(Concurrency.ONE))
                .settle(fields.read("settle", "Settle", Durations::parse).orElse(null))
                .skipUnready(fields.isChecked("skipUnready"))
                .urgent(fields.isChecked("urgent"))
                .stageImages(fields.isChecked("stageImages"))
                .drain(DrainOptions.DEFAULT.withEmptyDir(false, fields.isChecked("deleteEmptyDirData")))
                .hooks(new Hooks(List.of(), List.of(), fields.isChecked("approveEach"), null))
                .gates(new Gates(null, List.of(), null, fields.isChecked("approveIrreversible")))
                .build());
    }

    private Action action() {
        return switch (fields.text("action").orElse("")) {
            case "restart-service" -> new Action.RestartService(null);
            case "rotate-certificates" -> new Action.RotateCertificates(null);
            case "upgrade" ->
                UpgradeTargets.upgrade(
                        targets().stream()
                                .findFirst()
                                .orElseThrow(() -> ApiRefusal.invalid("To: an upgrade needs a version or a channel")),
                        null);
            default -> throw ApiRefusal.invalid("Action: choose one");
        };
    }

    /** The field is hidden for other actions, so its value is ignored. */
    private List<String> targets() {
        return fields.text("target")
                .filter(unused -> fields.text("action").equals(Optional.of("upgrade")))
                .map(StartForm::words)
                .orElse(List.of());
    }

    static List<String> words(String text) {
        return Stream.of(text.split("[\\s,]+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
