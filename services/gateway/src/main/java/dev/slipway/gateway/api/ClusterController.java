package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.ClusterCommandService;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.http.Paging;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.SortOrder;
import dev.slipway.gateway.security.Requires;
import java.net.URI;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The API routes that add, change, remove and list clusters, and report their status. */
@RestController
@RequestMapping("/api/v1")
public final class ClusterController {

    private final FleetReadModel readModel;
    private final ClusterCommandService commands;

    ClusterController(FleetReadModel readModel, ClusterCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping("/clusters")
    @Requires(VIEW)
    Items<Cluster> list(
            @RequestParam(defaultValue = "") Selector selector,
            @RequestParam @Nullable String q,
            @RequestParam @Nullable String version,
            Paging paging,
            @AuthenticationPrincipal Caller caller) {
        Predicate<Cluster> wanted = ListFilters.clusters(selector, q, version);
        return readModel.read(
                caller,
                fleet -> paging.page(
                        SortOrder.CLUSTERS,
                        sortKey -> fleet.clustersAfter(sortKey).filter(wanted)));
    }

    @PostMapping("/clusters")
    @Requires(ADMINISTER)
    ResponseEntity<Cluster> add(@StrictBody AddClusterRequest request, CommandContext context)
            throws InterruptedException {
        ClusterCommandService.Added added = commands.add(request, context);
        return added.isNew()
                ? ResponseEntity.created(
                                URI.create("/api/v1/clusters/" + added.cluster().id()))
                        .body(added.cluster())
                : ResponseEntity.ok(added.cluster());
    }

    @GetMapping("/clusters/{cluster}")
    @Requires(VIEW)
    Cluster show(@PathVariable String cluster, @AuthenticationPrincipal Caller caller) {
        return readModel.read(caller, fleet -> fleet.cluster(cluster));
    }

    @PatchMapping("/clusters/{cluster}")
    @Requires(ADMINISTER)
    Cluster update(@PathVariable String cluster, @StrictBody UpdateClusterRequest request, CommandContext context)
            throws InterruptedException {
        return commands.update(cluster, request, context);
    }

    @DeleteMapping("/clusters/{cluster}")
    @Requires(ADMINISTER)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void remove(
            @PathVariable String cluster, @RequestParam(defaultValue = "false") boolean force, CommandContext context)
            throws InterruptedException {
        commands.remove(cluster, force, context);
    }

    @GetMapping("/status")
    @Requires(VIEW)
    Items<ClusterStatus> status(
            @RequestParam @Nullable String cluster,
            @RequestParam(defaultValue = "") Selector selector,
            @RequestParam @Nullable String q,
            @RequestParam @Nullable String version,
            @RequestParam @Nullable Boolean attention,
            @RequestParam @Nullable Boolean busy,
            Paging paging,
            @AuthenticationPrincipal Caller caller) {
        Predicate<Cluster> wanted = ListFilters.clusters(selector, q, version);
        Instant now = Instant.now();
        return readModel.read(
                caller,
                fleet -> paging.page(
                        SortOrder.CLUSTERS,
                        ClusterStatus::cluster,
                        sortKey -> (cluster == null
                                        ? fleet.clustersAfter(sortKey)
                                        : SortOrder.CLUSTERS.after(sortKey, Stream.of(fleet.cluster(cluster))))
                                .filter(wanted)
                                .map(each -> fleet.statusOf(each, now))
                                .filter(status -> ListFilters.matches(
                                                attention, !status.stuck().isEmpty())
                                        && ListFilters.matches(busy, isBusy(status)))));
    }

    private static boolean isBusy(ClusterStatus status) {
        return !status.rollouts().isEmpty()
                || !status.holds().isEmpty()
                || !status.tokens().isEmpty();
    }
}
