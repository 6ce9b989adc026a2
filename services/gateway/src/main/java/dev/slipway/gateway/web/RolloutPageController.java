package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.RolloutCommandService;
import dev.slipway.gateway.http.ControlRoutes;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.ConfirmationDialog;
import dev.slipway.gateway.web.model.Link;
import dev.slipway.gateway.web.model.PageModel;
import dev.slipway.gateway.web.model.RolloutPageModel;
import dev.slipway.gateway.web.timeline.RolloutTimeline;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's pages that show, start and control rollouts. */
@RestController
@Requires(OPERATE)
final class RolloutPageController {

    private static final String CONTROL_PATH = "/rollouts/{id}/" + ControlRoutes.ROLLOUT_IN_WEB_UI;

    private static final String EVICT_PATH = "/rollouts/{id}/evict";

    private final FleetReadModel readModel;
    private final RolloutCommandService commands;
    private final TimelineCache timelines;

    RolloutPageController(FleetReadModel readModel, RolloutCommandService commands, TimelineCache timelines) {
        this.readModel = readModel;
        this.commands = commands;
        this.timelines = timelines;
    }

    @GetMapping("/rollouts")
    @Requires(VIEW)
    void list(@RequestParam Map<String, String> query, PageRenderer renderer) throws IOException, InterruptedException {
        renderer.showLive(() -> PageModel.Rollouts.of(
                readModel.read(renderer.caller(), FleetQueries::rollouts),
                new FormFields(query).page().orElse(1)));
    }

    @GetMapping("/rollouts/{id}")
    @Requires(VIEW)
    void show(@PathVariable String id, @RequestParam Map<String, String> query, PageRenderer renderer)
            throws IOException, InterruptedException {
        Caller caller = renderer.caller();
        renderer.showLive(() -> {
            RolloutTimeline timeline = timelines.of(rollout(id, caller), caller);
            return readModel.read(caller, fleet -> {
                Instant now = Instant.now();
                Rollout rollout = fleet.rollout(id);
                List<Blocker> stuck = fleet.clusterWithId(rollout.clusterId())
                        .map(cluster -> fleet.statusOf(cluster, now).stuck())
                        .orElse(List.of());
                return RolloutPageModel.of(
                        fleet.detailOf(rollout),
                        stuck,
                        timeline,
                        new FormFields(query).page().orElse(null),
                        now);
            });
        });
    }

    @GetMapping("/clusters/{name}/start")
    void form(@PathVariable String name, PageRenderer renderer) throws IOException {
        renderer.show(new PageModel.NewRollout(readModel.read(renderer.caller(), fleet -> fleet.cluster(name))));
    }

    @PostMapping("/clusters/{name}/preview")
    void preview(@PathVariable String name, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws IOException, InterruptedException {
        Cluster cluster = readModel.read(renderer.caller(), fleet -> fleet.cluster(name));
        FormFields fields = new FormFields(form);
        Plan plan = commands.preview(
                cluster.id(),
                new RolloutRequest(new StartForm(fields).rollout()),
                fields.commandContext(renderer.caller()));
        // Pin the versions that the plan shows, because the channel may change before the user clicks.
        RolloutRequest pinned = new RolloutRequest(plan.spec()).withReleases(plan.route());
        renderer.show(new PageModel.RolloutPreview(cluster, plan, fields.confirmationOf(pinned)));
    }

    @PostMapping("/clusters/{name}/start")
    void start(@PathVariable String name, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        Cluster cluster = readModel.read(renderer.caller(), fleet -> fleet.cluster(name));
        FormFields fields = new FormFields(form);
        Rollout rollout = commands.start(
                        cluster.id(),
                        fields.request(RolloutRequest.class),
                        fields.commandContextWithReason(renderer.caller()))
                .rollout();
        renderer.redirect(rollout == null ? Link.cluster(cluster.id()) : Link.rollout(rollout.id()));
    }

    @GetMapping(CONTROL_PATH)
    void confirm(
            @PathVariable String id,
            @PathVariable String verb,
            @RequestParam Map<String, String> query,
            PageRenderer renderer)
            throws IOException {
        renderer.show(ConfirmationDialog.about(
                rollout(id, renderer.caller()), new FormFields(query).control(RolloutControl.parser(), verb)));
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
                fields.control(RolloutControl.parser(), verb),
                fields.text("reason").orElse(null),
                fields.commandContext(renderer.caller()));
        renderer.redirect(Link.rollout(id));
    }

    @GetMapping(EVICT_PATH)
    @Requires(ADMINISTER)
    void confirmEviction(@PathVariable String id, @RequestParam Map<String, String> query, PageRenderer renderer)
            throws IOException {
        confirm(id, "evict", query, renderer);
    }

    @PostMapping(EVICT_PATH)
    @Requires(ADMINISTER)
    void evict(@PathVariable String id, @RequestParam Map<String, String> form, PageRenderer renderer)
            throws InterruptedException {
        control(id, "evict", form, renderer);
    }

    private Rollout rollout(String id, Caller caller) {
        return readModel.read(caller, fleet -> fleet.rollout(id));
    }
}
