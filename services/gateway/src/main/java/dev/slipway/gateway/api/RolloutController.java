package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.CALL_BACK;
import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.ControlRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.RolloutCommandService;
import dev.slipway.gateway.http.ControlRoutes;
import dev.slipway.gateway.http.Paging;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.SortOrder;
import dev.slipway.gateway.readmodel.TextSearch;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The API routes that plan, start, list and control rollouts. */
@RestController
@RequestMapping("/api/v1")
public final class RolloutController {

    private final FleetReadModel readModel;
    private final RolloutCommandService commands;

    RolloutController(FleetReadModel readModel, RolloutCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @PostMapping("/clusters/{cluster}/plans")
    @Requires(OPERATE)
    Plan preview(@PathVariable String cluster, @StrictBody RolloutRequest request, CommandContext context)
            throws InterruptedException {
        return commands.preview(cluster, request, context);
    }

    @PostMapping("/clusters/{cluster}/rollouts")
    @Requires(OPERATE)
    ResponseEntity<StartResult> start(
            @PathVariable String cluster, @StrictBody RolloutRequest request, CommandContext context)
            throws InterruptedException {
        StartResult result = commands.start(cluster, request, context);
        Rollout rollout = result.rollout();
        return rollout == null
                ? ResponseEntity.ok(result)
                : ResponseEntity.accepted()
                        .location(URI.create("/api/v1/rollouts/" + rollout.id()))
                        .body(result);
    }

    @GetMapping("/rollouts")
    @Requires(VIEW)
    Items<Rollout> list(
            @RequestParam @Nullable String cluster,
            @RequestParam(defaultValue = "") Selector selector,
            @RequestParam @Nullable String campaign,
            @RequestParam(defaultValue = "") Set<Rollout.State> state,
            @RequestParam @Nullable String q,
            Paging paging,
            @AuthenticationPrincipal Caller caller) {
        TextSearch search = TextSearch.of(q);
        return readModel.read(caller, fleet -> {
            String campaignId =
                    campaign == null ? null : fleet.campaigns().named(campaign).id();
            return paging.page(
                    SortOrder.ROLLOUTS,
                    sortKey -> (cluster == null
                                    ? fleet.rolloutsAfter(sortKey)
                                    : SortOrder.ROLLOUTS.after(
                                            sortKey, fleet.rolloutsOf(fleet.cluster(cluster)).stream()))
                            .filter(rollout -> ListFilters.matchesAny(state, rollout.state())
                                    && ListFilters.matches(
                                            campaignId, rollout.requester().campaignId())
                                    && selector.matches(fleet.clusterWithId(rollout.clusterId())
                                            .map(Cluster::labels)
                                            .orElse(Map.of()))
                                    && search.matches(() -> searchTextsOf(rollout))));
        });
    }

    @GetMapping("/rollouts/{id}")
    @Requires(VIEW)
    RolloutDetail show(@PathVariable String id, @AuthenticationPrincipal Caller caller) {
        return readModel.read(caller, fleet -> fleet.detailOf(fleet.rollout(id)));
    }

    @PostMapping("/rollouts/{id}/previews/" + ControlRoutes.ROLLOUT)
    @Requires(OPERATE)
    Preview previewControl(
            @PathVariable String id,
            @PathVariable String verb,
            @StrictBody ControlRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.previewControl(
                id, ApiRefusal.unlessValid(() -> request.toControl(verb)), request.reason(), context);
    }

    @PostMapping("/rollouts/{id}/" + ControlRoutes.ROLLOUT_BY_OPERATOR)
    @Requires(OPERATE)
    RolloutDetail control(
            @PathVariable String id,
            @PathVariable String verb,
            @StrictBody ControlRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.control(id, ApiRefusal.unlessValid(() -> request.toControl(verb)), request.reason(), context);
    }

    @PostMapping("/rollouts/{id}/previews/amend")
    @Requires(OPERATE)
    Preview previewAmendment(@PathVariable String id, @StrictBody Amendment amendment, CommandContext context)
            throws InterruptedException {
        return commands.previewAmendment(id, amendment, context);
    }

    @PostMapping("/rollouts/{id}/amend")
    @Requires(OPERATE)
    RolloutDetail amend(@PathVariable String id, @StrictBody Amendment amendment, CommandContext context)
            throws InterruptedException {
        return commands.amend(id, amendment, context);
    }

    @PostMapping("/rollouts/{id}/evict")
    @Requires(ADMINISTER)
    RolloutDetail evict(@PathVariable String id, @StrictBody ControlRequest request, CommandContext context)
            throws InterruptedException {
        return control(id, "evict", request, context);
    }

    /** The agent role may answer a hook, but may not approve a node or see the rollout. */
    @PostMapping("/rollouts/{id}/{verb:approve|reject}")
    @Requires(CALL_BACK)
    ResponseEntity<RolloutDetail> approveOrReject(
            @PathVariable String id,
            @PathVariable String verb,
            @StrictBody ControlRequest request,
            CommandContext context)
            throws InterruptedException {
        RolloutDetail detail = control(id, verb, request, context);
        return context.caller().may(VIEW)
                ? ResponseEntity.ok(detail)
                : ResponseEntity.noContent().build();
    }

    private static Stream<?> searchTextsOf(Rollout rollout) {
        return Stream.of(
                rollout.id(),
                rollout.clusterName(),
                rollout.spec().name(),
                rollout.spec().action().target().orElse(null),
                rollout.requester().name(),
                rollout.requester().externalRef());
    }
}
