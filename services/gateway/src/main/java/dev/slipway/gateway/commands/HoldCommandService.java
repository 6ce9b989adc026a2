package dev.slipway.gateway.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.api.ReleaseResult;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds and releases single nodes, and overrides their drain tokens. */
public final class HoldCommandService {
    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;

    public HoldCommandService(CommandDispatcher dispatcher, FleetReadModel readModel) {
        this.dispatcher = dispatcher;
        this.readModel = readModel;
    }

    /** Returns once the hold is queued, which is before the node is drained. */
    public Hold hold(String nameOrId, String node, HoldRequest request, CommandContext context)
            throws InterruptedException {
        return hold(nameOrId, node, request, null, context);
    }

    /** Like {@link #hold}. A {@code queueTimeout} limits how long the hold keeps its place in the queue. */
    public Hold hold(
            String nameOrId, String node, HoldRequest request, @Nullable Duration queueTimeout, CommandContext context)
            throws InterruptedException {
        PlannerCommand command =
                toCommand(dispatcher.header(context.requester()), nameOrId, node, request, queueTimeout, context);
        return awaitHold(command, dispatcher.send(command, context.key()), context);
    }

    /** Ends a hold, or overrides the node's drain token. Returns before the node is back in service. */
    public ReleaseResult release(String nameOrId, String node, ReleaseRequest request, CommandContext context)
            throws InterruptedException {
        PlannerCommand command = toCommand(dispatcher.header(context.requester()), nameOrId, node, request, context);
        String clusterId = command.clusterId();
        // A queued hold may get the node at once, and its new token must not be reported as part of this release.
        List<String> before = readModel.read(fleet -> fleet.tokensOn(clusterId, node)).stream()
                .map(Token::id)
                .toList();
        Event.CommandAccepted answer = dispatcher.send(command, context.key());
        Hold hold = answer.about().holdId() == null ? null : awaitHold(command, answer, context);
        if (CommandDispatcher.isRepeated(command, answer)) {
            // By now the node's tokens may belong to another hold or rollout.
            return new ReleaseResult(answer.message(), hold, List.of());
        }
        List<Token> closing = dispatcher.awaitInReadModel(fleet -> Optional.of(fleet.tokensOn(clusterId, node).stream()
                        .filter(token -> before.contains(token.id()))
                        .toList())
                .filter(tokens -> !request.override() || tokens.stream().allMatch(token -> token.override() != null)));
        return new ReleaseResult(answer.message(), hold, closing);
    }

    public PlannerCommand toCommand(
            Command.Header header,
            String nameOrId,
            String node,
            HoldRequest request,
            @Nullable Duration queueTimeout,
            CommandContext context) {
        context.require(RequiredOperations.of(request));
        Cluster cluster = readModel.read(context.caller(), fleet -> fleet.cluster(nameOrId));
        return new PlannerCommand.HoldNode(
                header, cluster.id(), cluster.revision(), validNodeName(node), request, queueTimeout);
    }

    public PlannerCommand toCommand(
            Command.Header header, String nameOrId, String node, ReleaseRequest request, CommandContext context) {
        context.require(RequiredOperations.of(request));
        Cluster cluster = readModel.read(context.caller(), fleet -> fleet.cluster(nameOrId));
        return request.override()
                ? new PlannerCommand.OverrideToken(
                        header, cluster.id(), validNodeName(node), requireNonNull(request.reason()))
                : new PlannerCommand.ReleaseNode(
                        header,
                        cluster.id(),
                        cluster.revision(),
                        validNodeName(node),
                        request.holder(),
                        request.reason());
    }

    private Hold awaitHold(PlannerCommand command, Event.CommandAccepted answer, CommandContext context)
            throws InterruptedException {
        String id = requireNonNull(answer.about().holdId(), "the planner's answer names no hold");
        return dispatcher.awaitInReadModel(
                command,
                answer,
                context,
                fleet ->
                        fleet.holdWithId(command.clusterId(), id).filter(hold -> hold.revision() >= answer.revision()));
    }

    private static String validNodeName(String node) {
        if (node.isBlank() || node.length() > 253) {
            throw ApiRefusal.invalid("node: a name has from 1 to 253 characters");
        }
        return node;
    }
}
