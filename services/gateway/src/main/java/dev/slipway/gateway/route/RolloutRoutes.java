package dev.slipway.gateway.route;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.ControlRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.internal.PlannerCommand;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.command.RolloutCommands;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.view.Views;
import java.net.URI;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Planning, starting and steering rollouts. */
@RestController
@RequestMapping("/api/v1")
public final class RolloutRoutes {

    private final Views views;
    private final RolloutCommands commands;

    RolloutRoutes(Views views, RolloutCommands commands) {
        this.views = views;
        this.commands = commands;
    }

    @PostMapping("/clusters/{cluster}/plans")
    Plan preview(@PathVariable String cluster, @StrictBody RolloutRequest request, Requester requester)
            throws InterruptedException {
        return commands.preview(cluster, request, requester);
    }

    @PostMapping("/clusters/{cluster}/rollouts")
    ResponseEntity<StartResult> start(
            @PathVariable String cluster, @StrictBody RolloutRequest request, Requester requester)
            throws InterruptedException {
        StartResult result = commands.start(cluster, request, requester);
        Rollout rollout = result.rollout();
        return rollout == null
                ? ResponseEntity.ok(result)
                : ResponseEntity.accepted()
                        .location(URI.create("/api/v1/rollouts/" + rollout.id()))
                        .body(result);
    }

    @GetMapping("/rollouts")
    Items<Rollout> list(@RequestParam @Nullable String cluster) {
        return new Items<>(
                views.read(fleet -> cluster == null ? fleet.rollouts() : fleet.rolloutsOf(fleet.cluster(cluster))));
    }

    @GetMapping("/rollouts/{id}")
    RolloutDetail show(@PathVariable String id) {
        return views.read(fleet -> fleet.detailOf(fleet.rollout(id)));
    }

    @PostMapping("/rollouts/{id}/previews/{verb:pause|resume|abort|retry|skip|approve|reject|evict|waive}")
    Preview previewControl(
            @PathVariable String id, @PathVariable String verb, @StrictBody ControlRequest request, Requester requester)
            throws InterruptedException {
        return commands.previewControl(
                id, PlannerCommand.Verb.valueOf(verb.toUpperCase(Locale.ROOT)), request, requester);
    }

    @PostMapping("/rollouts/{id}/{verb:pause|resume|abort|retry|skip|approve|reject|evict|waive}")
    RolloutDetail control(
            @PathVariable String id, @PathVariable String verb, @StrictBody ControlRequest request, Requester requester)
            throws InterruptedException {
        return commands.control(id, PlannerCommand.Verb.valueOf(verb.toUpperCase(Locale.ROOT)), request, requester);
    }
}
