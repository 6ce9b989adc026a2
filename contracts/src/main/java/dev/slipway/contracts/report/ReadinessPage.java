package dev.slipway.contracts.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clusters that one request had time to check, sorted by name.
 *
 * @param total how many clusters the request selects in all
 * @param next the value to send as {@code after} for the remaining clusters; absent if there are none
 */
public record ReadinessPage(
        List<ClusterReadiness> items, int total, @Nullable String next) {
    public ReadinessPage {
        items = List.copyOf(items);
    }
}
