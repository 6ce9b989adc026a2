package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.report.ClusterVersions;
import dev.slipway.gateway.commands.ReadinessService;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.ReadinessPageModel;
import dev.slipway.gateway.web.model.VersionsPageModel;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's version report and readiness check. */
@RestController
@Requires(OPERATE)
final class ReportPageController {
    private final FleetReadModel readModel;
    private final ReadinessService readiness;

    ReportPageController(FleetReadModel readModel, ReadinessService readiness) {
        this.readModel = readModel;
        this.readiness = readiness;
    }

    @GetMapping("/versions")
    @Requires(VIEW)
    void versions(@RequestParam Map<String, String> query, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(query);
        Selector selector =
                fields.read("selector", "Label selector", Selector::parse).orElse(Selector.EVERYTHING);
        renderer.showLive(() -> {
            Instant now = Instant.now();
            List<ClusterVersions> lines = readModel.read(
                    renderer.caller(),
                    fleet -> fleet.clustersAfter("")
                            .filter(cluster -> selector.matches(cluster.labels()))
                            .map(cluster -> fleet.versionsOf(cluster, now))
                            .toList());
            return VersionsPageModel.of(
                    lines, selector.toString(), fields.page().orElse(1));
        });
    }

    /** It has a path of its own, because a mapping by parameter makes Spring consume the body of a FleetLock request. */
    @PostMapping("/campaigns/check")
    void checkForm(@RequestParam Map<String, String> form, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(form);
        check(new CampaignRequest(new StartForm(fields).campaign()), fields, renderer);
    }

    @PostMapping("/campaigns/readiness")
    void checkTheRest(@RequestParam Map<String, String> form, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(form);
        check(fields.request(CampaignRequest.class), fields, renderer);
    }

    private void check(CampaignRequest request, FormFields fields, PageRenderer renderer)
            throws IOException, InterruptedException {
        renderer.show(new ReadinessPageModel(
                readiness.check(request, fields.text("after").orElse(null), fields.commandContext(renderer.caller())),
                Json.MAPPER.writeValueAsString(request)));
    }
}
