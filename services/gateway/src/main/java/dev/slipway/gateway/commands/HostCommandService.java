package dev.slipway.gateway.commands;

import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks the planner to check nodes' hosts. */
public final class HostCommandService {
    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;

    public HostCommandService(CommandDispatcher dispatcher, FleetReadModel readModel) {
        this.dispatcher = dispatcher;
        this.readModel = readModel;
    }

    /** Returns the checks once each has started or already ended, so that none shows an earlier result as its own. */
    public List<HostCheck> check(String nameOrId, CheckRequest request, CommandContext context)
            throws InterruptedException {
        context.require(RequiredOperations.ofHostCheck());
        Cluster cluster = readModel.read(context.caller(), fleet -> fleet.cluster(nameOrId));
        Set<String> chosen = request.nodes().isEmpty()
                ? readModel.read(fleet -> fleet.nodesOf(cluster)).stream()
                        .map(Node::name)
                        .collect(Collectors.toSet())
                : Set.copyOf(request.nodes());
        var command = new PlannerCommand.CheckHosts(
                dispatcher.header(context.requester()), cluster.id(), cluster.revision(), request);
        Event.CommandAccepted answer = dispatcher.send(command, context.key());
        return dispatcher.awaitInReadModel(fleet -> {
            List<HostCheck> checks = fleet.hostsOf(cluster).stream()
                    .filter(check -> chosen.contains(check.node())
                            && isCurrent(check, answer.about().at()))
                    .toList();
            long expected = fleet.nodesOf(cluster).stream()
                    .filter(node -> chosen.contains(node.name()))
                    .count();
            // A node that has joined since the first of two equal requests has no check.
            return checks.size() == expected || CommandDispatcher.isRepeated(command, answer)
                    ? Optional.of(checks)
                    : Optional.empty();
        });
    }

    private static boolean isCurrent(HostCheck check, Instant requestedAt) {
        return check.pending()
                || (check.checkedAt() != null && !check.checkedAt().isBefore(requestedAt));
    }
}
