package dev.slipway.planner.tasks;

import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.planner.state.MutablePlannerState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps what the Jobs find on the nodes' hosts. */
public final class HostCheckTasks {

    private HostCheckTasks() {}

    /** Forgets the hosts whose Nodes are gone. */
    public static void update(MutablePlannerState state) {
        state.hosts()
                .removeIf(check -> state.input().cluster() == null
                        || state.view()
                                .filter(view ->
                                        view.node(check.node(), check.nodeUid()).isEmpty())
                                .isPresent());
    }

    /** Takes in the facts from an upgrade's image pull. */
    static void afterPull(MutablePlannerState state, RolloutNode member, Version target, @Nullable HostFacts facts) {
        state.view()
                .flatMap(view -> view.node(member.name(), member.uid()))
                .ifPresent(node -> state.hosts()
                        .put(new HostCheck(
                                node.clusterId(),
                                node.name(),
                                node.uid(),
                                node.kubeletVersion(),
                                state.input().now(),
                                false,
                                facts,
                                target,
                                List.of())));
    }
}
