package dev.slipway.gateway.page;

import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.ControlRequest;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.internal.PlannerCommand.Verb;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.access.Requires;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.command.RolloutCommands;
import dev.slipway.gateway.page.sheet.Link;
import dev.slipway.gateway.page.sheet.Question;
import dev.slipway.gateway.page.sheet.RolloutSheet;
import dev.slipway.gateway.page.sheet.Sheet;
import dev.slipway.gateway.page.timeline.Trail;
import dev.slipway.gateway.view.Fleet;
import dev.slipway.gateway.view.Views;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Watching, starting and steering rollouts. */
@RestController
@Requires(OPERATE)
final class RolloutPages {

    private static final String STEER = "/rollouts/{id}/{verb:pause|resume|abort|retry|skip|approve|reject|waive}";

    private final Views views;
    private final RolloutCommands commands;
    private final Trails trails;

    RolloutPages(Views views, RolloutCommands commands, Trails trails) {
        this.views = views;
        this.commands = commands;
        this.trails = trails;
    }

    @GetMapping("/rollouts")
    @Requires(VIEW)
    void list(@RequestParam Map<String, String> query, Screen screen) throws IOException, InterruptedException {
        screen.follow(() -> Sheet.Rollouts.of(
                views.read(screen.caller(), Fleet::rollouts),
                new Fields(query).page().orElse(1)));
    }

    @GetMapping("/rollouts/{id}")
    @Requires(VIEW)
    void show(@PathVariable String id, @RequestParam Map<String, String> query, Screen screen)
            throws IOException, InterruptedException {
        Caller caller = screen.caller();
        screen.follow(() -> {
            Trail trail = trails.of(rollout(id, caller), caller);
            return views.read(caller, fleet -> {
                Instant now = Instant.now();
                Rollout rollout = fleet.rollout(id);
                RolloutSheet.Setting setting = fleet.clusterWithId(rollout.clusterId())
                        .map(cluster -> new RolloutSheet.Setting(
                                fleet.statusOf(cluster, now).stuck(), fleet.nodesOf(cluster), cluster.policy()))
                        .orElse(RolloutSheet.Setting.GONE);
                return RolloutSheet.of(
                        fleet.detailOf(rollout),
                        setting,
                        trail,
                        new Fields(query).page().orElse(null),
                        now);
            });
        });
    }

    @GetMapping("/clusters/{name}/start")
    void form(@PathVariable String name, Screen screen) throws IOException {
        screen.show(new Sheet.NewRollout(views.read(screen.caller(), fleet -> fleet.cluster(name))));
    }

    @PostMapping("/clusters/{name}/preview")
    void preview(@PathVariable String name, @RequestParam Map<String, String> form, Screen screen)
            throws IOException, InterruptedException {
        Cluster cluster = views.read(screen.caller(), fleet -> fleet.cluster(name));
        Fields fields = new Fields(form);
        Plan plan = commands.preview(
                cluster.id(), new RolloutRequest(new StartForm(fields).rollout()), fields.asker(screen.caller()));
        // With the versions that the plan shows, though the channel may have moved on by the click.
        RolloutRequest frozen = new RolloutRequest(plan.spec()).withReleases(plan.route());
        screen.show(new Sheet.RolloutPreview(
                cluster,
                plan,
                Json.MAPPER.writeValueAsString(frozen),
                fields.text("externalRef").orElse("")));
    }

    @PostMapping("/clusters/{name}/start")
    void start(@PathVariable String name, @RequestParam Map<String, String> form, Screen screen)
            throws InterruptedException {
        Cluster cluster = views.read(screen.caller(), fleet -> fleet.cluster(name));
        Fields fields = new Fields(form);
        Rollout rollout = commands.start(
                        cluster.id(), fields.request(RolloutRequest.class), fields.asker(screen.caller()))
                .rollout();
        screen.goTo(rollout == null ? Link.cluster(cluster.id()) : Link.rollout(rollout.id()));
    }

    @GetMapping(STEER)
    void ask(@PathVariable String id, @PathVariable String verb, @RequestParam Map<String, String> query, Screen screen)
            throws IOException {
        Fields fields = new Fields(query);
        screen.show(Question.about(
                rollout(id, screen.caller()),
                Fields.named(verb, Verb.values()),
                fields.text("node").orElse(null),
                fields.text("hook").orElse(null),
                fields.choice("check", ReasonCode.values()).orElse(null)));
    }

    @PostMapping(STEER)
    void steer(
            @PathVariable String id, @PathVariable String verb, @RequestParam Map<String, String> form, Screen screen)
            throws InterruptedException {
        Fields fields = new Fields(form);
        ControlRequest request = Fields.checked(() -> new ControlRequest(
                fields.text("node").orElse(null),
                fields.text("hook").orElse(null),
                null,
                fields.choice("check", ReasonCode.values()).orElse(null),
                fields.text("reason").orElse(null)));
        commands.control(id, Fields.named(verb, Verb.values()), request, fields.asker(screen.caller()));
        screen.goTo(Link.rollout(id));
    }

    private Rollout rollout(String id, Caller caller) {
        return views.read(caller, fleet -> fleet.rollout(id));
    }
}
