package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.OPERATE;

import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.gateway.commands.CampaignCommandService;
import dev.slipway.gateway.commands.RolloutCommandService;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.ChangeForm;
import dev.slipway.gateway.web.model.Confirmation;
import dev.slipway.gateway.web.model.Link;
import dev.slipway.gateway.web.model.PageModel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's forms that amend a rollout or a campaign. */
@RestController
@Requires(OPERATE)
final class AmendmentPageController {
    private final FleetReadModel readModel;
    private final RolloutCommandService rollouts;
    private final CampaignCommandService campaigns;

    AmendmentPageController(
            FleetReadModel readModel, RolloutCommandService rollouts, CampaignCommandService campaigns) {
        this.readModel = readModel;
        this.rollouts = rollouts;
        this.campaigns = campaigns;
    }

    @GetMapping("/rollouts/{id}/amend")
    void rolloutForm(@PathVariable String id, PageRenderer renderer) throws IOException {
        renderer.show(ChangeForm.amending(rollout(id, renderer)));
    }

    @PostMapping("/rollouts/{id}/amend/preview")
    void previewRollout(@PathVariable String id, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(form);
        Amendment amendment = new AmendmentForm(fields).rollout();
        renderer.show(previewOf(
                rollouts.previewAmendment(id, amendment, fields.commandContextWithReason(renderer.caller())),
                Link.to("/rollouts", id, "amend"),
                fields.confirmationOf(amendment)));
    }

    @PostMapping("/rollouts/{id}/amend")
    void amendRollout(@PathVariable String id, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        FormFields fields = new FormFields(form);
        rollouts.amend(
                rollout(id, renderer).id(),
                fields.request(Amendment.class),
                fields.commandContextWithReason(renderer.caller()));
        renderer.redirect(Link.rollout(id));
    }

    @GetMapping("/campaigns/{id}/amend")
    void campaignForm(@PathVariable String id, PageRenderer renderer) throws IOException {
        renderer.show(ChangeForm.amending(campaign(id, renderer)));
    }

    @PostMapping("/campaigns/{id}/amend/preview")
    void previewCampaign(@PathVariable String id, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(form);
        CampaignAmendment amendment = new AmendmentForm(fields).campaign();
        renderer.show(previewOf(
                campaigns.previewAmendment(id, amendment, fields.commandContextWithReason(renderer.caller())),
                Link.to("/campaigns", id, "amend"),
                fields.confirmationOf(amendment)));
    }

    @PostMapping("/campaigns/{id}/amend")
    void amendCampaign(@PathVariable String id, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        FormFields fields = new FormFields(form);
        campaigns.amend(
                campaign(id, renderer).id(),
                fields.request(CampaignAmendment.class),
                fields.commandContextWithReason(renderer.caller()));
        renderer.redirect(Link.campaign(id));
    }

    private static PageModel previewOf(Preview preview, Link action, Confirmation confirmation) {
        Plan plan = preview.plan();
        return new PageModel.ChangePreview(
                "Apply the amendment",
                preview.message(),
                plan == null ? List.of() : plan.findings(),
                action,
                confirmation);
    }

    private Rollout rollout(String id, PageRenderer renderer) {
        return readModel.read(renderer.caller(), fleet -> fleet.rollout(id));
    }

    private Campaign campaign(String id, PageRenderer renderer) {
        return readModel.read(renderer.caller(), fleet -> fleet.campaigns().named(id));
    }
}
