package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.gateway.commands.CampaignCommandService;
import dev.slipway.gateway.http.ControlRoutes;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.CampaignPageModel;
import dev.slipway.gateway.web.model.ConfirmationDialog;
import dev.slipway.gateway.web.model.Link;
import dev.slipway.gateway.web.model.PageModel;
import java.io.IOException;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's pages that show, start and control campaigns. */
@RestController
@Requires(OPERATE)
final class CampaignPageController {

    private static final String CONTROL_PATH = "/campaigns/{id}/" + ControlRoutes.CAMPAIGN;

    private final FleetReadModel readModel;
    private final CampaignCommandService commands;

    CampaignPageController(FleetReadModel readModel, CampaignCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping("/campaigns")
    @Requires(VIEW)
    void list(@RequestParam Map<String, String> query, PageRenderer renderer) throws IOException, InterruptedException {
        renderer.showLive(() -> PageModel.Campaigns.of(
                readModel.read(renderer.caller(), fleet -> fleet.campaigns().all()),
                new FormFields(query).page().orElse(1)));
    }

    @GetMapping("/campaigns/{id}")
    @Requires(VIEW)
    void show(@PathVariable String id, @RequestParam Map<String, String> query, PageRenderer renderer)
            throws IOException, InterruptedException {
        renderer.showLive(() -> readModel.read(
                renderer.caller(),
                fleet -> CampaignPageModel.of(
                        fleet.campaigns().detailOf(fleet.campaigns().named(id)),
                        fleet::clusterWithId,
                        new FormFields(query).page().orElse(1))));
    }

    @GetMapping("/campaigns/new")
    void form(@RequestParam Map<String, String> query, PageRenderer renderer) throws IOException {
        renderer.show(PageModel.NewCampaign.of(
                readModel.read(renderer.caller(), FleetPageController::rows), new FormFields(query).fleetFilter()));
    }

    @PostMapping("/campaigns/preview")
    void preview(@RequestParam Map<String, String> form, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(form);
        CampaignSpec spec = new StartForm(fields).campaign();
        CampaignPlan plan = commands.preview(new CampaignRequest(spec), fields.commandContext(renderer.caller()));
        // Whoever starts a plan that has work wants it done, even if an earlier campaign had the same name.
        CampaignRequest pinned = new CampaignRequest(spec, true, plan.fingerprint());
        renderer.show(new PageModel.CampaignPreview(spec, plan, fields.confirmationOf(pinned)));
    }

    @PostMapping("/campaigns/new")
    void start(@RequestParam Map<String, String> form, PageRenderer renderer) throws InterruptedException {
        FormFields fields = new FormFields(form);
        Campaign campaign = commands.start(
                        fields.request(CampaignRequest.class), fields.commandContextWithReason(renderer.caller()))
                .campaign();
        renderer.redirect(campaign == null ? Link.to("/campaigns") : Link.campaign(campaign.id()));
    }

    @GetMapping(CONTROL_PATH)
    void confirm(
            @PathVariable String id,
            @PathVariable String verb,
            @RequestParam Map<String, String> query,
            PageRenderer renderer)
            throws IOException {
        CampaignDetail detail = detail(id, renderer);
        CampaignControl control = new FormFields(query).control(CampaignControl.parser(), verb);
        String cluster = control.arguments().get("cluster");
        CampaignMember member = cluster == null
                ? null
                : detail.members().stream()
                        .filter(each -> each.clusterId().equals(cluster))
                        .findFirst()
                        .orElseThrow(() -> ApiRefusal.invalid("cluster: none of this campaign's has that id"));
        renderer.show(ConfirmationDialog.about(detail.campaign(), control, member));
    }

    @PostMapping(CONTROL_PATH)
    void control(
            @PathVariable String id,
            @PathVariable String verb,
            @RequestParam Map<String, String> form,
            PageRenderer renderer)
            throws InterruptedException {
        FormFields fields = new FormFields(form);
        commands.control(
                id,
                fields.control(CampaignControl.parser(), verb),
                fields.text("reason").orElse(null),
                fields.isChecked(ConfirmationDialog.HALTED),
                fields.commandContext(renderer.caller()));
        renderer.redirect(Link.campaign(id));
    }

    private CampaignDetail detail(String id, PageRenderer renderer) {
        return readModel.read(
                renderer.caller(),
                fleet -> fleet.campaigns().detailOf(fleet.campaigns().named(id)));
    }
}
