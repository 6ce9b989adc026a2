package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.OPERATE;

import dev.slipway.contracts.api.ForgetRequest;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.HoldCommandService;
import dev.slipway.gateway.commands.IdentityCommandService;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.Link;
import dev.slipway.gateway.web.model.NodeControl;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's dialogs for the actions on one node. */
@RestController
@Requires(ADMINISTER)
final class NodePageController {
    private static final String RELEASE_PATH = "/clusters/{name}/nodes/{node}/{verb:release}";
    private static final String ADMIN_PATH = "/clusters/{name}/nodes/{node}/{verb:override|readmit|forget}";

    private final FleetReadModel readModel;
    private final HoldCommandService holds;
    private final IdentityCommandService identities;

    NodePageController(FleetReadModel readModel, HoldCommandService holds, IdentityCommandService identities) {
        this.readModel = readModel;
        this.holds = holds;
        this.identities = identities;
    }

    @GetMapping(RELEASE_PATH)
    @Requires(OPERATE)
    void confirmRelease(
            @PathVariable String name,
            @PathVariable String node,
            @RequestParam Map<String, String> query,
            PageRenderer renderer)
            throws IOException {
        renderer.show(NodeControl.RELEASE.dialog(
                cluster(name, renderer),
                node,
                new FormFields(query).text("holder").orElse(null)));
    }

    @PostMapping(RELEASE_PATH)
    @Requires(OPERATE)
    void release(
            @PathVariable String name,
            @PathVariable String node,
            @RequestParam Map<String, String> form,
            PageRenderer renderer)
            throws InterruptedException {
        control(name, node, NodeControl.RELEASE.wireName(), form, renderer);
    }

    @GetMapping(ADMIN_PATH)
    void confirm(@PathVariable String name, @PathVariable String node, @PathVariable String verb, PageRenderer renderer)
            throws IOException {
        renderer.show(FormFields.named(verb, NodeControl.values()).dialog(cluster(name, renderer), node, null));
    }

    @PostMapping(ADMIN_PATH)
    void control(
            @PathVariable String name,
            @PathVariable String node,
            @PathVariable String verb,
            @RequestParam Map<String, String> form,
            PageRenderer renderer)
            throws InterruptedException {
        String id = cluster(name, renderer).id();
        FormFields fields = new FormFields(form);
        Optional<String> reason = fields.text("reason");
        CommandContext context = fields.commandContext(renderer.caller());
        switch (FormFields.named(verb, NodeControl.values())) {
            case RELEASE ->
                holds.release(
                        id,
                        node,
                        ApiRefusal.unlessValid(() -> new ReleaseRequest(
                                false,
                                reason.orElse(null),
                                fields.text("holder").orElse(null))),
                        context);
            case OVERRIDE ->
                holds.release(
                        id,
                        node,
                        ApiRefusal.unlessValid(() -> new ReleaseRequest(true, reason.orElse(null), null)),
                        context);
            case READMIT ->
                identities.readmit(
                        id,
                        node,
                        ApiRefusal.unlessValid(() -> new ReadmitRequest(reason.orElse(""), null, null)),
                        context);
            case FORGET ->
                identities.forget(
                        id, node, ApiRefusal.unlessValid(() -> new ForgetRequest(reason.orElse(""))), context);
        }
        renderer.redirect(Link.cluster(id));
    }

    private Cluster cluster(String name, PageRenderer renderer) {
        return readModel.read(renderer.caller(), fleet -> fleet.cluster(name));
    }
}
