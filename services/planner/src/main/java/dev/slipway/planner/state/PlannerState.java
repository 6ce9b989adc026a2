package dev.slipway.planner.state;

import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.state.PlannerCheckpoint;
import dev.slipway.protocol.state.RolloutSecrets;
import dev.slipway.protocol.task.Task;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the planner stores for a cluster. */
public record PlannerState(
        PlannerCheckpoint checkpoint,
        List<Rollout> rollouts,
        List<RolloutNode> nodes,
        List<Hold> holds,
        List<Token> tokens,
        List<Task> tasks,
        List<RolloutSecrets> secrets,
        List<HostCheck> hosts,
        @Nullable NodeBudgetUsage budgetUsage,
        @Nullable SlotClaim claim) {

    public static PlannerState blank(String clusterId) {
        return new PlannerState(
                PlannerCheckpoint.blank(clusterId),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                null);
    }

    /** Whether anything is pending or in progress that the fleet's rules could concern. */
    public boolean hasUnfinishedWork() {
        return rollouts.stream().anyMatch(rollout -> !rollout.state().isFinished())
                || holds.stream().anyMatch(hold -> !hold.state().isFinished())
                || !checkpoint.undecided().isEmpty()
                || !checkpoint.deferred().isEmpty()
                || checkpoint.staging() != null
                || (claim != null && claim.isOpen());
    }

    /** Returns the state records in the order to write them, so that whoever reads a rollout already has its nodes. */
    public List<StateRecord> records() {
        List<PlannerCheckpoint> worthKeeping =
                checkpoint.equals(PlannerCheckpoint.blank(checkpoint.clusterId())) ? List.of() : List.of(checkpoint);
        return Stream.of(
                        secrets,
                        Stream.ofNullable(budgetUsage).toList(),
                        tokens,
                        holds,
                        tasks,
                        hosts,
                        nodes,
                        rollouts,
                        Stream.ofNullable(claim).toList(),
                        worthKeeping)
                .<StateRecord>flatMap(List::stream)
                .toList();
    }
}
