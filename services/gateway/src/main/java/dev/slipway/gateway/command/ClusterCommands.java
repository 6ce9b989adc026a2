package dev.slipway.gateway.command;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.internal.InventoryCommand;
import dev.slipway.contracts.internal.Sealed;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.gateway.view.Views;
import dev.slipway.platform.secrets.Cipher;
import java.util.List;
import java.util.Optional;

/** What the gateway asks of the inventory. It checks what spans clusters or services, which the inventory cannot see. */
public final class ClusterCommands {

    /** A cluster is not new when it was known already, and only got new credentials. */
    public record Added(Cluster cluster, boolean isNew) {}

    private final Dispatcher dispatcher;
    private final Views views;
    private final Cipher cipher;

    public ClusterCommands(Dispatcher dispatcher, Views views, Cipher cipher) {
        this.dispatcher = dispatcher;
        this.views = views;
        this.cipher = cipher;
    }

    public Added add(AddClusterRequest request, Requester requester) throws InterruptedException {
        String holder = holderOf(request.name()).orElse(null);
        Cluster cluster = change(new InventoryCommand.AddCluster(
                dispatcher.header(requester),
                request.name(),
                cipher.seal(request.kubeconfig(), Sealed.UPLOAD),
                request.labels(),
                request.policy(),
                holder));
        return new Added(cluster, !cluster.id().equals(holder));
    }

    public Cluster update(String nameOrId, UpdateClusterRequest request, Requester requester)
            throws InterruptedException {
        Cluster cluster = views.read(fleet -> fleet.cluster(nameOrId));
        String name = request.name();
        if (name != null && !name.equals(cluster.name()) && holderOf(name).isPresent()) {
            throw new Refusal(Reason.of(ReasonCode.NAME_TAKEN, "another cluster is already named " + name)
                    .withRemedy("choose another name"));
        }
        return change(new InventoryCommand.UpdateCluster(
                dispatcher.header(requester),
                cluster.id(),
                name,
                request.setLabels(),
                request.removeLabels(),
                request.policy()));
    }

    public void remove(String nameOrId, boolean force, Requester requester) throws InterruptedException {
        Cluster cluster = views.read(fleet -> fleet.cluster(nameOrId));
        List<String> unfinished = views.read(fleet -> fleet.unfinishedIn(cluster)).stream()
                .map(Rollout::id)
                .toList();
        if (!force && !unfinished.isEmpty()) {
            throw new Refusal(Reason.of(
                            ReasonCode.ROLLOUT_UNFINISHED,
                            cluster.name() + " has an unfinished rollout: " + Words.list(unfinished))
                    .about(unfinished.stream().map(ObjectRef::rollout).toList())
                    .withRemedy("let it finish or abort it. A forced removal leaves any node that is out as it is"));
        }
        List<String> held = views.read(fleet -> fleet.holdsOf(cluster)).stream()
                .filter(hold -> !hold.state().isFinished())
                .map(Hold::node)
                .toList();
        if (!force && !held.isEmpty()) {
            throw new Refusal(
                    Reason.of(ReasonCode.NODE_HELD, cluster.name() + " has an unfinished hold on " + Words.list(held))
                            .about(held.stream().map(ObjectRef::node).toList())
                            .withRemedy("release it first. A forced removal leaves any node that is out as it is"));
        }
        dispatcher.ask(new InventoryCommand.RemoveCluster(dispatcher.header(requester), cluster.id()));
        // Someone may have added it again by now.
        dispatcher.onceShown(fleet -> Optional.of(cluster)
                .filter(removed -> fleet.clusterWithId(removed.id())
                        .filter(known -> known.addedAt().equals(removed.addedAt()))
                        .isEmpty()));
    }

    private Optional<String> holderOf(String name) {
        return views.read(fleet -> fleet.clustersNamed(name)).stream()
                .map(Cluster::id)
                .findFirst();
    }

    private Cluster change(InventoryCommand command) throws InterruptedException {
        Event.CommandAccepted answer = dispatcher.ask(command);
        String id = requireNonNull(answer.about().clusterId(), "the inventory's answer names no cluster");
        return dispatcher.onceShown(fleet -> fleet.clusterAt(id, answer.revision()));
    }
}
