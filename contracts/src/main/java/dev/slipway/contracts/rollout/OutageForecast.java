package dev.slipway.contracts.rollout;

import dev.slipway.contracts.MessageText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The outages of all drains of a plan, as the CLI and the web UI show them.
 *
 * @param count how many workloads would have one, whether or not they are listed
 */
public record OutageForecast(int count, List<ExpectedOutage> listed) {
    /** Returns empty if no drain was forecast, because "none expected" would then be a guess. */
    public static Optional<OutageForecast> of(Plan plan) {
        List<DrainForecast> drains = plan.nodes().stream()
                .flatMap(node -> Stream.ofNullable(node.drain()))
                .toList();
        return drains.isEmpty()
                ? Optional.empty()
                : Optional.of(new OutageForecast(
                        drains.stream().mapToInt(DrainForecast::outages).sum(),
                        drains.stream().flatMap(drain -> drain.down().stream()).toList()));
    }

    public String summary() {
        return count == 0
                ? "none expected from the drains"
                : MessageText.count(count, "workload") + " will be without a ready pod for a time";
    }
}
