package dev.slipway.planner.policy;

import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.policy.ChannelHistory;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.protocol.state.FleetCheckpoint;
import dev.slipway.protocol.task.ChannelQuery;
import java.util.List;
import java.util.stream.Stream;

/** Everything that the planner stores for the upgrade policies. */
public record PolicyState(
        List<UpgradePolicy> policies,
        List<PolicyCluster> clusters,
        List<ChannelHistory> channels,
        List<ChannelQuery> queries,
        List<String> answered) {
    public static final PolicyState BLANK = new PolicyState(List.of(), List.of(), List.of(), List.of(), List.of());

    /** Returns the records in write order, so that whoever reads a policy already has its clusters. */
    public List<StateRecord> records() {
        return Stream.of(
                        queries,
                        channels,
                        clusters,
                        policies,
                        List.of(new FleetCheckpoint(UpgradePolicy.OWNER, answered)))
                .<StateRecord>flatMap(List::stream)
                .toList();
    }
}
