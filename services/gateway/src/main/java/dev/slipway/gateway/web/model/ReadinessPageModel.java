package dev.slipway.gateway.web.model;

import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ReadinessPage;
import dev.slipway.contracts.report.ReadinessReport;
import java.util.List;

/**
 * The readiness of the clusters that one request had time to check.
 *
 * @param request the JSON that the check of the remaining clusters sends again
 */
public record ReadinessPageModel(ReadinessPage page, ReadinessReport report, String request) implements PageModel {
    public ReadinessPageModel(ReadinessPage page, String request) {
        this(page, ReadinessReport.of(page.items()), request);
    }

    @Override
    public String title() {
        List<ClusterReadiness> items = page.items();
        return items.isEmpty() || items.size() == page.total()
                ? "Readiness"
                : "Readiness from " + items.getFirst().cluster() + " to "
                        + items.getLast().cluster();
    }

    public Badge verdict() {
        if (report.count(ClusterReadiness.State.REFUSED) > 0) {
            return new Badge("Not ready", Badge.Tone.BAD);
        }
        return report.count(ClusterReadiness.State.UNCHECKED) > 0
                ? new Badge("Incomplete", Badge.Tone.WARNING)
                : new Badge("Ready", Badge.Tone.GOOD);
    }
}
