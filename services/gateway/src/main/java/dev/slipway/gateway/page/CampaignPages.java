package dev.slipway.gateway.page;

import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.CampaignControlRequest;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.CampaignVerb;
import dev.slipway.gateway.access.Requires;
import dev.slipway.gateway.command.CampaignCommands;
import dev.slipway.gateway.page.sheet.CampaignSheet;
import dev.slipway.gateway.page.sheet.Link;
import dev.slipway.gateway.page.sheet.Question;
import dev.slipway.gateway.page.sheet.Sheet;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.gateway.view.Views;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Watching, starting and steering campaigns. */
@RestController
@Requires(OPERATE)
final class CampaignPages {

    private static final String STEER = "/campaigns/{id}/{verb:pause|resume|abort|retry|skip|approve}";

    private final Views views;
    private final CampaignCommands commands;

    CampaignPages(Views views, CampaignCommands commands) {
        this.views = views;
        this.commands = commands;
    }

    @GetMapping("/campaigns")
    @Requires(VIEW)
    void list(@RequestParam Map<String, String> query, Screen screen) throws IOException, InterruptedException {
        screen.follow(() -> Sheet.Campaigns.of(
                views.read(screen.caller(), fleet -> fleet.campaigns().all()),
                new Fields(query).page().orElse(1)));
    }

    @GetMapping("/campaigns/{id}")
    @Requires(VIEW)
    void show(@PathVariable String id, @RequestParam Map<String, String> query, Screen screen)
            throws IOException, InterruptedException {
        screen.follow(() ->
                CampaignSheet.of(detail(id, screen), new Fields(query).page().orElse(1)));
    }

    @GetMapping("/campaigns/new")
    void form(@RequestParam(defaultValue = "") String clusters, Screen screen) throws IOException {
        screen.show(new Sheet.NewCampaign(clusters));
    }

    @PostMapping("/campaigns/preview")
    void preview(@RequestParam Map<String, String> form, Screen screen) throws IOException, InterruptedException {
        Fields fields = new Fields(form);
        CampaignSpec spec = new StartForm(fields).campaign();
        CampaignPlan plan = commands.preview(new CampaignRequest(spec), fields.asker(screen.caller()));
        CampaignRequest frozen = new CampaignRequest(spec, false, plan.fingerprint());
        screen.show(new Sheet.CampaignPreview(
                spec,
                plan,
                Json.MAPPER.writeValueAsString(frozen),
                fields.text("externalRef").orElse("")));
    }

    @PostMapping("/campaigns/new")
    void start(@RequestParam Map<String, String> form, Screen screen) throws InterruptedException {
        Fields fields = new Fields(form);
        Campaign campaign = commands.start(fields.request(CampaignRequest.class), fields.asker(screen.caller()))
                .campaign();
        screen.goTo(campaign == null ? Link.to("/campaigns") : Link.campaign(campaign.id()));
    }

    @GetMapping(STEER)
    void ask(
            @PathVariable String id,
            @PathVariable String verb,
            @RequestParam @Nullable String cluster,
            @RequestParam @Nullable String wave,
            Screen screen)
            throws IOException {
        CampaignDetail detail = detail(id, screen);
        CampaignMember member = cluster == null
                ? null
                : detail.members().stream()
                        .filter(each -> each.clusterId().equals(cluster))
                        .findFirst()
                        .orElseThrow(() -> Refusal.invalid("cluster: none of this campaign's has that id"));
        screen.show(Question.about(detail.campaign(), Fields.named(verb, CampaignVerb.values()), member, wave));
    }

    @PostMapping(STEER)
    void steer(
            @PathVariable String id, @PathVariable String verb, @RequestParam Map<String, String> form, Screen screen)
            throws InterruptedException {
        Fields fields = new Fields(form);
        CampaignControlRequest request = Fields.checked(() -> new CampaignControlRequest(
                fields.text("cluster").orElse(null),
                fields.text("wave").orElse(null),
                fields.text("reason").orElse(null)));
        commands.control(
                id,
                Fields.named(verb, CampaignVerb.values()),
                request,
                fields.isTicked(Question.HALTED),
                fields.asker(screen.caller()));
        screen.goTo(Link.campaign(id));
    }

    private CampaignDetail detail(String id, Screen screen) {
        return views.read(
                screen.caller(),
                fleet -> fleet.campaigns().detailOf(fleet.campaigns().named(id)));
    }
}
