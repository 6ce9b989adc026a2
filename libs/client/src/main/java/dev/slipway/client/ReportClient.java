package dev.slipway.client;

import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ClusterVersions;
import dev.slipway.contracts.report.ReadinessPage;
import dev.slipway.contracts.report.ReadinessReport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Calls the routes that report on many clusters. */
public record ReportClient(GatewayClient gateway) {
    public List<ClusterVersions> versions(Selector clusters) {
        return gateway.list(GatewayClient.within("reports/versions", null, clusters), ClusterVersions.class);
    }

    /** Checks each of the campaign's clusters. While some remain, {@code onProgress} receives how many are done, and of how many. */
    public ReadinessReport readiness(CampaignSpec spec, BiConsumer<Integer, Integer> onProgress) {
        List<ClusterReadiness> all = new ArrayList<>();
        String next = null;
        do {
            ReadinessPage page = gateway.call(
                    "POST", GatewayClient.after("readiness", next), new CampaignRequest(spec), ReadinessPage.class);
            all.addAll(page.items());
            next = page.next();
            if (next != null) {
                onProgress.accept(all.size(), page.total());
            }
        } while (next != null);
        return ReadinessReport.of(all);
    }
}
