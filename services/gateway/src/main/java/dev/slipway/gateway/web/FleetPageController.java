package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.ClusterPageModel;
import dev.slipway.gateway.web.model.ClusterRow;
import dev.slipway.gateway.web.model.FleetFilter;
import dev.slipway.gateway.web.model.FleetPageModel;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's fleet page and cluster page. */
@RestController
@Requires(VIEW)
final class FleetPageController {

    private final FleetReadModel readModel;

    FleetPageController(FleetReadModel readModel) {
        this.readModel = readModel;
    }

    @GetMapping("/")
    void fleet(@RequestParam Map<String, String> query, PageRenderer renderer)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(query);
        FleetFilter filter = fields.fleetFilter();
        Caller caller = renderer.caller();
        renderer.showLive(() -> FleetPageModel.of(
                readModel.read(caller, FleetPageController::rows),
                readModel.read(caller, fleet -> fleet.campaigns().all()),
                readModel.read(caller, fleet -> fleet.rules().activeFreezes(Instant.now())),
                filter,
                fields.page().orElse(1)));
    }

    @GetMapping("/clusters/{name}")
    void cluster(@PathVariable String name, @RequestParam Map<String, String> query, PageRenderer renderer)
            throws IOException, InterruptedException {
        renderer.showLive(() -> readModel.read(renderer.caller(), fleet -> {
            Instant now = Instant.now();
            Cluster cluster = fleet.cluster(name);
            ClusterStatus status = fleet.statusOf(cluster, now);
            return ClusterPageModel.of(
                    status,
                    fleet.nodesOf(cluster),
                    fleet.identitiesOf(cluster),
                    fleet.budgetUsageOf(cluster),
                    fleet.rolloutsOf(cluster),
                    new FormFields(query).page().orElse(1),
                    now);
        }));
    }

    static List<ClusterRow> rows(FleetQueries fleet) {
        Instant now = Instant.now();
        return fleet.clusters().stream()
                .map(cluster -> ClusterRow.of(fleet.statusOf(cluster, now), fleet.identitiesOf(cluster)))
                .toList();
    }
}
