package dev.slipway.planner.state;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.Report;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a decision reads apart from the planner's own state.
 *
 * @param standby whether nothing may be written to the cluster yet
 * @param versionRules the built-in rules together with the installation's
 * @param cluster absent if the inventory does not list it
 * @param standalone whether Slipway runs in standalone mode
 * @param fleet the freezes, denials and slots, from a cache that may lag
 */
public record PlannerInput(
        Instant now,
        String installation,
        boolean standby,
        JobPolicy jobPolicy,
        VersionRules versionRules,
        @Nullable Cluster cluster,
        List<Node> nodes,
        Identities identities,
        List<Report> reports,
        LeaseView lease,
        boolean standalone,
        FleetRules fleet) {
    public PlannerInput {
        versionRules = fleet.addedTo(versionRules);
    }

    public <T extends Report> Optional<T> report(Class<T> type, String id) {
        return reports.stream()
                .filter(report -> report.id().equals(id))
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }
}
