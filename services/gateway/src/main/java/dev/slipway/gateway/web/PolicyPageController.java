package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;
import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.gateway.commands.PolicyCommandService;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.ChangeForm;
import dev.slipway.gateway.web.model.Link;
import dev.slipway.gateway.web.model.PageModel;
import dev.slipway.gateway.web.model.PolicyPageModel;
import dev.slipway.gateway.web.model.RuleDialogs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's pages and dialogs for upgrade policies and pins. */
@RestController
@Requires(OPERATE)
final class PolicyPageController {
    private static final String PIN_PATH = "/clusters/{name}/{verb:pin|unpin}";

    private final FleetReadModel readModel;
    private final PolicyCommandService commands;

    PolicyPageController(FleetReadModel readModel, PolicyCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping("/policies")
    @Requires(VIEW)
    void list(PageRenderer renderer) throws IOException, InterruptedException {
        renderer.showLive(() -> new PageModel.Policies(
                readModel.read(renderer.caller(), fleet -> fleet.policies().all())));
    }

    @GetMapping("/policies/{name}")
    @Requires(VIEW)
    void show(@PathVariable String name, @RequestParam Map<String, String> query, PageRenderer renderer)
            throws IOException, InterruptedException {
        renderer.showLive(() -> PolicyPageModel.of(
                policy(name, renderer),
                renderer.caller(),
                new FormFields(query).page().orElse(1)));
    }

    /** It is not under {@code /policies}, where any word may be a policy's name. */
    @GetMapping("/set-policy")
    @Requires(ADMINISTER)
    void form(PageRenderer renderer) throws IOException {
        renderer.show(ChangeForm.settingAPolicy());
    }

    @PostMapping("/set-policy/preview")
    @Requires(ADMINISTER)
    void preview(@RequestParam Map<String, String> form, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(form);
        UpgradePolicySpec spec = new RuleForms(fields).policy();
        RuleChange change = commands.change(
                new PolicyCommand.SetPolicy(spec, true, null, null),
                fields.commandContextWithReason(renderer.caller()));
        renderer.show(new PageModel.ChangePreview(
                "Set the policy", change.message(), List.of(), Link.to("/set-policy"), fields.confirmationOf(spec)));
    }

    @PostMapping("/set-policy")
    @Requires(ADMINISTER)
    void set(@RequestParam Map<String, String> form, PageRenderer renderer) throws InterruptedException {
        UpgradePolicySpec spec = new FormFields(form).request(UpgradePolicySpec.class);
        change(form, renderer, reason -> new PolicyCommand.SetPolicy(spec, false, reason.orElse(null), null));
        renderer.redirect(Link.policy(requireNonNull(spec.name())));
    }

    @GetMapping("/policies/{name}/remove")
    @Requires(ADMINISTER)
    void confirmRemoval(@PathVariable String name, PageRenderer renderer) throws IOException {
        renderer.show(RuleDialogs.removePolicy(policy(name, renderer).policy().name()));
    }

    @PostMapping("/policies/{name}/remove")
    @Requires(ADMINISTER)
    void remove(@PathVariable String name, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        change(form, renderer, reason -> new PolicyCommand.RemovePolicy(name, reason.orElse(null), null));
        renderer.redirect(Link.to("/policies"));
    }

    @GetMapping("/policies/{name}/unpin")
    void confirmUnpinAll(@PathVariable String name, PageRenderer renderer) throws IOException {
        renderer.show(RuleDialogs.unpinAll(policy(name, renderer).policy().name()));
    }

    @PostMapping("/policies/{name}/unpin")
    void unpinAll(@PathVariable String name, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        change(form, renderer, reason -> new PolicyCommand.Unpin(null, name, reason.orElse(null), null));
        renderer.redirect(Link.policy(name));
    }

    @GetMapping(PIN_PATH)
    void confirmPin(@PathVariable String name, @PathVariable String verb, PageRenderer renderer) throws IOException {
        Cluster cluster = readModel.read(renderer.caller(), fleet -> fleet.cluster(name));
        renderer.show(
                verb.equals("pin")
                        ? RuleDialogs.pin(cluster.id(), cluster.name())
                        : RuleDialogs.unpin(cluster.id(), cluster.name()));
    }

    @PostMapping(PIN_PATH)
    void pin(
            @PathVariable String name,
            @PathVariable String verb,
            @RequestParam Map<String, String> form,
            PageRenderer renderer)
            throws InterruptedException {
        Cluster cluster = readModel.read(renderer.caller(), fleet -> fleet.cluster(name));
        change(
                form,
                renderer,
                reason -> verb.equals("pin")
                        ? new PolicyCommand.Pin(cluster.id(), reason.orElse(""), null)
                        : new PolicyCommand.Unpin(cluster.id(), null, reason.orElse(null), null));
        renderer.redirect(readModel
                .read(fleet -> fleet.policies().standingOf(cluster))
                .map(PolicyCluster::policy)
                .map(Link::policy)
                .orElse(Link.cluster(cluster.id())));
    }

    private void change(
            Map<String, String> form, PageRenderer renderer, Function<Optional<String>, PolicyCommand> withReason)
            throws InterruptedException {
        FormFields fields = new FormFields(form);
        commands.change(
                ApiRefusal.unlessValid(() -> withReason.apply(fields.text("reason"))),
                fields.commandContext(renderer.caller()));
    }

    private PolicyDetail policy(String name, PageRenderer renderer) {
        return readModel.read(renderer.caller(), fleet -> fleet.policies().named(name));
    }
}
