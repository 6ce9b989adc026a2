package dev.slipway.gateway.page;

import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.gateway.access.Requires;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.page.sheet.ClusterRow;
import dev.slipway.gateway.page.sheet.ClusterSheet;
import dev.slipway.gateway.page.sheet.Condition;
import dev.slipway.gateway.page.sheet.FleetSheet;
import dev.slipway.gateway.view.Fleet;
import dev.slipway.gateway.view.Views;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The fleet, and one cluster of it. */
@RestController
@Requires(VIEW)
final class FleetPages {

    private final Views views;

    FleetPages(Views views) {
        this.views = views;
    }

    @GetMapping("/")
    void fleet(@RequestParam Map<String, String> query, Screen screen) throws IOException, InterruptedException {
        Fields fields = new Fields(query);
        FleetSheet.Filter filter = new FleetSheet.Filter(
                query.getOrDefault("q", ""),
                query.getOrDefault("selector", ""),
                fields.choice("state", Condition.values()).orElse(null),
                fields.text("version").orElse(""));
        Caller caller = screen.caller();
        screen.follow(() -> FleetSheet.of(
                views.read(caller, FleetPages::rows),
                views.read(caller, fleet -> fleet.campaigns().all()),
                filter,
                fields.page().orElse(1)));
    }

    @GetMapping("/clusters/{name}")
    void cluster(@PathVariable String name, @RequestParam Map<String, String> query, Screen screen)
            throws IOException, InterruptedException {
        screen.follow(() -> views.read(screen.caller(), fleet -> {
            Instant now = Instant.now();
            Cluster cluster = fleet.cluster(name);
            ClusterStatus status = fleet.statusOf(cluster, now);
            RolloutDetail begun = status.rollouts().stream()
                    .filter(rollout -> rollout.startedAt() != null)
                    .findFirst()
                    .map(fleet::detailOf)
                    .orElse(null);
            return ClusterSheet.of(
                    status,
                    fleet.nodesOf(cluster),
                    fleet.identitiesOf(cluster),
                    begun,
                    fleet.rolloutsOf(cluster),
                    new Fields(query).page().orElse(1),
                    now);
        }));
    }

    private static List<ClusterRow> rows(Fleet fleet) {
        Instant now = Instant.now();
        return fleet.clusters().stream()
                .map(cluster -> ClusterRow.of(fleet.statusOf(cluster, now), fleet.identitiesOf(cluster)))
                .toList();
    }
}
