package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.report.ClusterVersions;
import dev.slipway.contracts.report.ReadinessPage;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.ReadinessService;
import dev.slipway.gateway.http.Paging;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.SortOrder;
import dev.slipway.gateway.security.Requires;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The API routes that report on many clusters at once. */
@RestController
@RequestMapping("/api/v1")
public final class ReportController {
    private final FleetReadModel readModel;
    private final ReadinessService readiness;

    ReportController(FleetReadModel readModel, ReadinessService readiness) {
        this.readModel = readModel;
        this.readiness = readiness;
    }

    @PostMapping("/readiness")
    @Requires(OPERATE)
    ReadinessPage readiness(
            @StrictBody CampaignRequest request, @RequestParam @Nullable String after, CommandContext context)
            throws InterruptedException {
        return readiness.check(request, after, context);
    }

    @GetMapping("/reports/versions")
    @Requires(VIEW)
    Items<ClusterVersions> versions(
            @RequestParam(defaultValue = "") Selector selector, Paging paging, @AuthenticationPrincipal Caller caller) {
        Instant now = Instant.now();
        return readModel.read(caller, fleet -> {
            Items<Cluster> page = paging.page(
                    SortOrder.CLUSTERS,
                    sortKey -> fleet.clustersAfter(sortKey).filter(cluster -> selector.matches(cluster.labels())));
            return new Items<>(
                    page.items().stream()
                            .map(cluster -> fleet.versionsOf(cluster, now))
                            .toList(),
                    page.next());
        });
    }
}
