package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.RuleCommandService;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.Link;
import dev.slipway.gateway.web.model.RuleDialogs;
import dev.slipway.gateway.web.model.RulesPageModel;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's page and dialogs for the fleet's freezes, denied versions and settings. */
@RestController
@Requires(OPERATE)
final class RulePageController {
    private final FleetReadModel readModel;
    private final RuleCommandService commands;

    RulePageController(FleetReadModel readModel, RuleCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping("/rules")
    @Requires(VIEW)
    void show(@RequestParam Map<String, String> query, PageRenderer renderer) throws IOException, InterruptedException {
        Caller caller = renderer.caller();
        renderer.showLive(() -> RulesPageModel.of(
                readModel.read(caller, fleet -> fleet.rules().all()),
                caller,
                new FormFields(query).page().orElse(1),
                Instant.now()));
    }

    @GetMapping("/freezes/new")
    void confirmFreeze(PageRenderer renderer) throws IOException {
        renderer.show(RuleDialogs.addFreeze());
    }

    @PostMapping("/freezes/new")
    void addFreeze(@RequestParam Map<String, String> form, PageRenderer renderer) throws InterruptedException {
        change(
                form,
                renderer,
                fields -> new RuleCommand.AddFreeze(new RuleForms(fields).freeze(Instant.now()), false, null));
    }

    @GetMapping("/freezes/{id}/lift")
    void confirmLift(@PathVariable String id, PageRenderer renderer) throws IOException {
        renderer.show(RuleDialogs.lift(freeze(id, renderer), renderer.caller()));
    }

    @PostMapping("/freezes/{id}/lift")
    void lift(@PathVariable String id, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        change(
                form,
                renderer,
                fields -> new RuleCommand.LiftFreeze(id, fields.text("reason").orElse(null), null));
    }

    @GetMapping("/freezes/{id}/exempt")
    @Requires(ADMINISTER)
    void confirmExemption(@PathVariable String id, PageRenderer renderer) throws IOException {
        renderer.show(RuleDialogs.exempt(freeze(id, renderer)));
    }

    @PostMapping("/freezes/{id}/exempt")
    @Requires(ADMINISTER)
    void exempt(@PathVariable String id, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        change(
                form,
                renderer,
                fields -> new RuleCommand.ExemptRollout(
                        freeze(id, renderer).id(),
                        fields.text("rollout").orElse(""),
                        fields.text("reason").orElse(""),
                        null));
    }

    @GetMapping("/versions/deny")
    void confirmDenial(PageRenderer renderer) throws IOException {
        renderer.show(RuleDialogs.deny());
    }

    @PostMapping("/versions/deny")
    void deny(@RequestParam Map<String, String> form, PageRenderer renderer) throws InterruptedException {
        change(
                form,
                renderer,
                fields -> new RuleCommand.DenyVersion(
                        new RuleForms(fields).version(), fields.text("reason").orElse(""), null));
    }

    @GetMapping("/versions/allow")
    void confirmAllowing(@RequestParam Map<String, String> query, PageRenderer renderer) throws IOException {
        Version version = new RuleForms(new FormFields(query)).version();
        DeniedVersion denied = readModel
                .read(fleet -> fleet.rules().denialNaming(version))
                .orElseThrow(() -> new ApiRefusal(Reason.of(ReasonCode.RULE_NOT_FOUND, version + " is not denied")
                        .withRemedy("see the denied ones on the Rules page")));
        renderer.show(RuleDialogs.allow(denied, renderer.caller()));
    }

    @PostMapping("/versions/allow")
    void allow(@RequestParam Map<String, String> form, PageRenderer renderer) throws InterruptedException {
        change(
                form,
                renderer,
                fields -> new RuleCommand.AllowVersion(
                        new RuleForms(fields).version(), fields.text("reason").orElse(null), null));
    }

    @GetMapping("/rules/settings")
    @Requires(ADMINISTER)
    void confirmSettings(PageRenderer renderer) throws IOException {
        renderer.show(RuleDialogs.settings(readModel.read(fleet -> fleet.rules().settings())));
    }

    @PostMapping("/rules/settings")
    @Requires(ADMINISTER)
    void setSettings(@RequestParam Map<String, String> form, PageRenderer renderer) throws InterruptedException {
        change(
                form,
                renderer,
                fields -> new RuleCommand.SetSettings(
                        new RuleForms(fields).settings(),
                        false,
                        fields.text("reason").orElse(null),
                        null));
    }

    private void change(Map<String, String> form, PageRenderer renderer, Function<FormFields, RuleCommand> request)
            throws InterruptedException {
        FormFields fields = new FormFields(form);
        commands.change(ApiRefusal.unlessValid(() -> request.apply(fields)), fields.commandContext(renderer.caller()));
        renderer.redirect(Link.to("/rules"));
    }

    private FleetFreeze freeze(String id, PageRenderer renderer) {
        return readModel.read(renderer.caller(), fleet -> fleet.rules().freeze(id));
    }
}
