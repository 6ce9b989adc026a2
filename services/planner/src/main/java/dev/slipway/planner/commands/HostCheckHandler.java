package dev.slipway.planner.commands;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.HostCheckTasks;
import dev.slipway.protocol.command.PlannerCommand.CheckHosts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Handles requests to check hosts. Each waits until the planner has seen the cluster revision that its sender saw. */
public final class HostCheckHandler {
    /** Pending requests are all stored in one record, together with those for rollouts and holds. */
    private static final int MAX_PENDING_BYTES = 64 * 1024;

    /** An estimate of what a request takes besides its node names. */
    private static final int BYTES_PER_REQUEST = 1024;

    private HostCheckHandler() {}

    static void enqueue(MutablePlannerState state, CheckHosts command) {
        int bytes = Stream.concat(state.pending().hostChecks().stream(), Stream.of(command))
                .mapToInt(each ->
                        BYTES_PER_REQUEST + each.request().nodes().toString().length())
                .sum();
        if (bytes <= MAX_PENDING_BYTES) {
            state.pending().add(command);
        } else {
            Reason full = Reason.of(ReasonCode.QUEUE_FULL, "the waiting requests to check hosts name too many nodes");
            state.answers().refuse(command, full.withRemedy("name fewer nodes, or none to check them all"), null);
        }
    }

    public static void handlePending(MutablePlannerState state) {
        for (CheckHosts command : state.pending().hostChecks()) {
            if (command.header().hasExpired(state.input().now())) {
                state.answers().refuse(command, RolloutStartHandler.whyClusterUnknown(state), null);
            } else {
                state.view()
                        .filter(view -> view.cluster().revision() >= command.clusterRevision())
                        .ifPresent(view -> handle(state, view, command));
            }
            if (state.answers().hasAnswered(command)) {
                state.pending().remove(command);
            } else {
                state.requeueAt(command.header().expiresAt());
            }
        }
    }

    private static void handle(MutablePlannerState state, ClusterWithNodes view, CheckHosts command) {
        Set<String> names = new TreeSet<>(command.request().nodes());
        List<Node> chosen = view.nodes(node -> names.isEmpty() || names.contains(node.name()));
        NodeNames.names(chosen).forEach(names::remove);
        Optional<Reason> refusal = names.stream()
                .findFirst()
                .map(unknown -> Reason.of(
                                ReasonCode.NODE_NOT_FOUND, view.cluster().name() + " has no node '" + unknown + "'")
                        .withRemedy("see `slipway node list`"))
                .or(() -> state.input()
                        .jobPolicy()
                        .refusalOfScriptImage(command.request().image()))
                .or(() -> Optional.ofNullable(view.cluster().problem()).map(Wait::reason));
        if (refusal.isPresent()) {
            state.answers().refuse(command, refusal.get(), null);
        } else {
            new HostCheckTasks(state, view).request(chosen, command);
            state.answers().accept(command, "checking " + MessageText.count(chosen.size(), "host"), null);
        }
    }
}
