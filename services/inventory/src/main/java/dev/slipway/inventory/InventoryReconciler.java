package dev.slipway.inventory;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.inventory.cluster.ClusterNaming;
import dev.slipway.inventory.cluster.ClusterSnapshot;
import dev.slipway.inventory.cluster.InventoryAnswers;
import dev.slipway.inventory.cluster.InventoryCommandHandler;
import dev.slipway.inventory.cluster.InventoryDecision;
import dev.slipway.inventory.cluster.NodeWatchState;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.command.InventoryCommand.AddCluster;
import dev.slipway.protocol.command.InventoryCommand.ConfirmName;
import dev.slipway.protocol.command.InventoryCommand.RegisterCluster;
import dev.slipway.protocol.command.InventoryCommand.RemoveCluster;
import dev.slipway.protocol.command.InventoryCommand.UpdateCluster;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maintains one cluster's records in the inventory. A cluster that is being added has no id until it has answered, so
 * that command runs in a reconciler that is keyed by the name and stores nothing.
 */
final class InventoryReconciler implements Reconciler {

    private final KeyedActor actor;
    private final KubeconfigAdmission admission;
    private final Supplier<NodeWatch> watches;
    private final TokenRenewal renewal;
    private final CommandAdmission commands = new CommandAdmission("inventory", List.of());

    /** A duplicate command gets the same answer again. */
    private final Map<String, Event.Answer> answers = new HashMap<>();

    private final ClusterNaming naming = new ClusterNaming();
    private NodeWatch watch;

    InventoryReconciler(
            KeyedActor actor, KubeconfigAdmission admission, Supplier<NodeWatch> watches, TokenRenewal renewal) {
        this.renewal = renewal;
        this.actor = actor;
        this.admission = admission;
        this.watches = watches;
        watch = watches.get();
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        if (command instanceof InventoryCommand inventoryCommand) {
            handle(inventoryCommand);
        }
        NodeWatchState watchState = watch.currentState(credentials());
        ClusterSnapshot snapshot = snapshot();
        Optional<Instant> renewAt = snapshot == null ? Optional.empty() : observe(snapshot, watchState);
        return Stream.concat(renewAt.stream(), naming.forgetOldOffers(Instant.now()).stream())
                .min(Comparator.naturalOrder());
    }

    /** Publishes what the watch shows, and renews the token. Returns when the token next needs attention. */
    private Optional<Instant> observe(ClusterSnapshot snapshot, NodeWatchState watchState) {
        ClusterCredentials stored =
                Optional.ofNullable(credentials()).map(watch::withAlternates).orElse(null);
        Reason warning = snapshot.cluster().tokenWarning();
        // A copy of an installation must not keep its own access alive.
        TokenRenewal.Outcome token = actor.isOnStandby()
                ? new TokenRenewal.Outcome(stored, warning, Optional.empty())
                : renewal.step(stored, warning, watchState, watch::requestToken, Instant.now());
        publish(snapshot.observe(watchState, token.warning(), Instant.now()), token.credentials());
        if (!Objects.equals(stored, token.credentials())) {
            // The next reconcile hands the new token to the watch.
            actor.wake();
        }
        return token.requeueAt();
    }

    private void handle(InventoryCommand command) {
        Instant now = Instant.now();
        Event.Answer earlier = answers.get(command.header().id());
        if (earlier != null) {
            publishMessage(earlier);
        } else if (commands.admit(command, Stream.empty(), now, reason -> refuse(command, reason, now))) {
            switch (command) {
                case AddCluster add -> publishMessage(admission.identify(add, naming));
                case ConfirmName confirm -> publishMessage(ClusterNaming.confirm(snapshot(), confirm, now));
                case RegisterCluster register -> register(register);
                case UpdateCluster update -> publish(InventoryCommandHandler.update(snapshot(), update, now));
                case RemoveCluster remove -> publish(InventoryCommandHandler.remove(snapshot(), remove, now));
            }
        }
    }

    /** The running watch continues until the offered credentials are known to work. */
    private void register(RegisterCluster command) {
        ClusterCredentials offered = admission.choose(credentials(), command);
        NodeWatch candidate = watches.get();
        try {
            NodeWatchState watchState =
                    candidate.awaitFirstResult(offered, command.header().expiresAt());
            InventoryDecision decision = InventoryCommandHandler.register(
                    snapshot(),
                    command,
                    () -> admission.serverOf(offered),
                    !offered.equals(credentials()),
                    watchState,
                    Instant.now());
            if (decision.isAccepted()) {
                publish(decision, offered);
                renewal.reset();
                NodeWatch replaced = watch;
                watch = candidate;
                candidate = replaced;
            } else {
                publish(decision);
            }
        } finally {
            candidate.close();
        }
    }

    private void refuse(InventoryCommand command, Reason reason, Instant now) {
        // A ConfirmName is about another cluster than this one.
        publishMessage(
                InventoryAnswers.refuse(command, command instanceof ConfirmName ? null : snapshot(), reason, now));
    }

    private void publishMessage(Message message) {
        publish(new InventoryDecision(snapshot(), List.of(message)));
    }

    private void publish(InventoryDecision decision) {
        publish(decision, credentials());
    }

    /**
     * The cluster record is written last, so that a reader of all three topics usually has the rest when it arrives.
     */
    private void publish(InventoryDecision decision, @Nullable ClusterCredentials credentials) {
        List<StateRecord> documents = new ArrayList<>();
        ClusterSnapshot snapshot = decision.snapshot();
        if (snapshot != null) {
            Stream.ofNullable(credentials).forEach(documents::add);
            documents.addAll(snapshot.nodes());
            documents.add(snapshot.cluster());
        }
        actor.publish(documents, decision.messages());
        decision.answer().ifPresent(this::remember);
    }

    private void remember(Event.Answer answer) {
        answers.put(answer.commandId(), answer);
        commands.markAnswered(answer.commandId());
        answers.keySet().retainAll(commands.answeredIds());
    }

    private @Nullable ClusterSnapshot snapshot() {
        return actor.store()
                .one(Cluster.class)
                .map(cluster -> new ClusterSnapshot(cluster, actor.store().all(Node.class)))
                .orElse(null);
    }

    private @Nullable ClusterCredentials credentials() {
        return actor.store().one(ClusterCredentials.class).orElse(null);
    }

    @Override
    public void close() {
        watch.close();
    }
}
