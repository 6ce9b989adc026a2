package dev.slipway.gateway.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.refusal.Authorization;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.runtime.crypto.Cipher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Adds, changes and removes clusters. It also makes the checks that span clusters or services, which the inventory
 * cannot make.
 */
public final class ClusterCommandService {

    /** {@code isNew} is false if the cluster was already known and only got new credentials. */
    public record Added(Cluster cluster, boolean isNew) {}

    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;
    private final Cipher cipher;

    public ClusterCommandService(CommandDispatcher dispatcher, FleetReadModel readModel, Cipher cipher) {
        this.dispatcher = dispatcher;
        this.readModel = readModel;
        this.cipher = cipher;
    }

    public Added add(AddClusterRequest request, CommandContext context) throws InterruptedException {
        InventoryCommand.AddCluster command = toCommand(dispatcher.header(context.requester()), request, context);
        Event.CommandAccepted answer = register(context, command);
        Cluster cluster = awaitCluster(command, answer, context);
        // When a request is repeated, the name is already held by the cluster that the first request added.
        return new Added(
                cluster,
                !cluster.id().equals(command.nameHeldBy())
                        || cluster.addedAt().equals(answer.about().at()));
    }

    public Cluster update(String nameOrId, UpdateClusterRequest request, CommandContext context)
            throws InterruptedException {
        InventoryCommand command = toCommand(dispatcher.header(context.requester()), nameOrId, request, context);
        return awaitCluster(command, dispatcher.send(command, context.key()), context);
    }

    public void remove(String nameOrId, boolean force, CommandContext context) throws InterruptedException {
        Cluster cluster = requireRemovable(nameOrId, force, context);
        var command = new InventoryCommand.RemoveCluster(dispatcher.header(context.requester()), cluster.id());
        Event.CommandAccepted answer = dispatcher.send(command, context.key());
        if (CommandDispatcher.isRepeated(command, answer)
                && cluster.addedAt().isAfter(answer.about().at())) {
            // The cluster was added again after the first request, so it stays.
            return;
        }
        // Compare the time as well, because someone may have added the cluster again by now.
        dispatcher.awaitInReadModel(fleet -> Optional.of(cluster)
                .filter(removed -> fleet.clusterWithId(removed.id())
                        .filter(known -> known.addedAt().equals(removed.addedAt()))
                        .isEmpty()));
    }

    public InventoryCommand.AddCluster toCommand(
            Command.Header header, AddClusterRequest request, CommandContext context) {
        context.require(RequiredOperations.of(request));
        String nameHolderId = idOfClusterNamed(request.name()).orElse(null);
        Map<String, String> labels = new HashMap<>();
        if (nameHolderId != null) {
            labels.putAll(readModel
                    .read(context.caller(), fleet -> fleet.clusterWithId(nameHolderId))
                    .orElseThrow(() -> nameTaken(request.name()))
                    .labels());
        }
        labels.putAll(request.labels());
        requireVisibleWith(labels, context);
        return new InventoryCommand.AddCluster(
                header,
                request.name(),
                cipher.encrypt(request.kubeconfig(), Ciphertext.UPLOAD),
                request.labels(),
                request.policy(),
                nameHolderId);
    }

    public InventoryCommand toCommand(
            Command.Header header, String nameOrId, UpdateClusterRequest request, CommandContext context) {
        context.require(RequiredOperations.of(request));
        Cluster cluster = readModel.read(context.caller(), fleet -> fleet.cluster(nameOrId));
        String name = request.name();
        if (name != null
                && !name.equals(cluster.name())
                && idOfClusterNamed(name).isPresent()) {
            throw nameTaken(name);
        }
        Map<String, String> labels = new HashMap<>(cluster.labels());
        request.removeLabels().forEach(labels::remove);
        labels.putAll(request.setLabels());
        requireVisibleWith(labels, context);
        return new InventoryCommand.UpdateCluster(
                header, cluster.id(), name, request.setLabels(), request.removeLabels(), request.policy());
    }

    public InventoryCommand toRemoveCommand(
            Command.Header header, String nameOrId, boolean force, CommandContext context) {
        return new InventoryCommand.RemoveCluster(
                header, requireRemovable(nameOrId, force, context).id());
    }

    private Cluster requireRemovable(String nameOrId, boolean force, CommandContext context) {
        context.require(RequiredOperations.ofClusterRemoval(force));
        Cluster cluster = readModel.read(context.caller(), fleet -> fleet.cluster(nameOrId));
        List<String> unfinished = readModel.read(fleet -> fleet.unfinishedIn(cluster)).stream()
                .map(Rollout::id)
                .toList();
        if (!force && !unfinished.isEmpty()) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.ROLLOUT_UNFINISHED,
                            cluster.name() + " has an unfinished rollout: " + MessageText.list(unfinished))
                    .about(unfinished.stream().map(ObjectRef::rollout).toList())
                    .withRemedy("let it finish or abort it. A forced removal leaves any node that is out as it is"));
        }
        List<String> held = readModel.read(fleet -> fleet.holdsOf(cluster)).stream()
                .filter(hold -> !hold.state().isFinished())
                .map(Hold::node)
                .toList();
        if (!force && !held.isEmpty()) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.NODE_HELD,
                            cluster.name() + " has an unfinished hold on " + MessageText.list(held))
                    .about(held.stream().map(ObjectRef::node).toList())
                    .withRemedy("release it first. A forced removal leaves any node that is out as it is"));
        }
        return cluster;
    }

    private static void requireVisibleWith(Map<String, String> labels, CommandContext context) {
        if (!context.caller().clusters().matches(labels)) {
            throw Authorization.outOfScope(context.caller(), "labels that would move a cluster outside that limit");
        }
    }

    private static ApiRefusal nameTaken(String name) {
        return new ApiRefusal(Reason.of(ReasonCode.NAME_TAKEN, "another cluster is already named " + name)
                .withRemedy("choose another name"));
    }

    /**
     * Replaces the inventory's refusal for a limited caller, because it names a cluster that the caller may not be
     * allowed to see.
     */
    private Event.CommandAccepted register(CommandContext context, InventoryCommand.AddCluster command)
            throws InterruptedException {
        try {
            return dispatcher.send(command, context.key());
        } catch (ApiRefusal refusal) {
            if (context.caller().isLimited() && refusal.problem().reason().code() == ReasonCode.ALREADY_ADDED) {
                throw new ApiRefusal(Reason.of(
                        ReasonCode.ALREADY_ADDED,
                        "this cluster is already in the inventory under another name, or a copy of it is"));
            }
            throw refusal;
        }
    }

    /** Cluster names are global, so this ignores the caller's cluster selector. */
    private Optional<String> idOfClusterNamed(String name) {
        return readModel.read(fleet -> fleet.clustersNamed(name)).stream()
                .map(Cluster::id)
                .findFirst();
    }

    private Cluster awaitCluster(InventoryCommand command, Event.CommandAccepted answer, CommandContext context)
            throws InterruptedException {
        String id = requireNonNull(answer.about().clusterId(), "the inventory's answer names no cluster");
        return dispatcher.awaitInReadModel(command, answer, context, fleet -> fleet.clusterAt(id, answer.revision()));
    }
}
