package dev.slipway.registry;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.RegistryCommand;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.protocol.state.StoredPassword;
import dev.slipway.protocol.task.PasswordCheckRequest;
import dev.slipway.protocol.task.Report;
import dev.slipway.registry.identity.MutableIdentities;
import dev.slipway.registry.identity.Readmissions;
import dev.slipway.registry.identity.RegistryState;
import dev.slipway.registry.identity.RequestedChecks;
import dev.slipway.registry.informer.RegistryInformers;
import dev.slipway.registry.password.Enrollments;
import dev.slipway.registry.password.NodePasswordService;
import dev.slipway.registry.password.RegistryRefusal;
import dev.slipway.registry.password.Scrypt;
import dev.slipway.runtime.RequeueTimer;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import dev.slipway.runtime.reconciler.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one cluster's identities up to date and handles its commands. A cluster that is removed from the inventory
 * keeps its identities and enrolled passwords, in case it is added again.
 */
final class RegistryReconciler implements Reconciler {
    /** How often findings that depend on the time are evaluated. Nothing is written unless one changes. */
    private static final Duration RESYNC_INTERVAL = Duration.ofMinutes(10);

    /** A reconcile visits every node, so a large cluster collects changes for a while between two of them. */
    private static final Duration DELAY_PER_NODE = Duration.ofNanos(500_000);

    private static final Duration MAX_DELAY = Duration.ofSeconds(1);
    private static final int MAX_WAITING = 100;

    private final KeyedActor actor;
    private final RegistryInformers informers;
    private final Cipher cipher;
    private final Scrypt scrypt;

    /** Commands that arrived before the cluster state that they depend on. After a crash they are delivered again. */
    private final List<RegistryCommand> waiting = new ArrayList<>();

    private final CommandAdmission admission = new CommandAdmission("registry", List.of());

    private final RequeueTimer requeueTimer = new RequeueTimer();

    RegistryReconciler(KeyedActor actor, RegistryInformers informers, Cipher cipher, Scrypt scrypt) {
        this.actor = actor;
        this.informers = informers;
        this.cipher = cipher;
        this.scrypt = scrypt;
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        if (command instanceof RegistryCommand requested
                && admission.admit(requested, waiting.stream(), Instant.now(), reason -> refuse(requested, reason))) {
            waiting.add(requested);
            actor.defer();
        }
        if (waiting.isEmpty() && !requeueTimer.hasElapsed()) {
            return Optional.of(Instant.now().plus(requeueTimer.remaining()));
        }
        refuseExpiredAndExcess();
        StateStore store = actor.store();
        Cluster cluster = store.one(Cluster.class).orElse(null);
        ClusterApi api = informers
                .connect(store.one(ClusterCredentials.class).orElse(null))
                .orElse(null);
        List<Node> nodes = store.all(Node.class);
        List<Instant> requeueTimes = new ArrayList<>();
        // While one of the inventory's topics is ahead of the other, a node could look deleted.
        if (cluster != null && api != null && NodeSummary.of(nodes).equals(cluster.nodes())) {
            informers
                    .observe(
                            nodes,
                            store.all(Report.PasswordCheckResult.class).stream()
                                    .filter(Report::isFinal)
                                    .toList())
                    .ifPresent(observed -> {
                        MutableIdentities identities = new MutableIdentities(state(), cluster, observed, Instant.now());
                        applyChanges(identities, new NodePasswordService(identities, api, cipher, scrypt), cluster);
                        Readmissions.nextDeadline(identities).ifPresent(requeueTimes::add);
                        requeueTimer.start(
                                Collections.min(List.of(DELAY_PER_NODE.multipliedBy(nodes.size()), MAX_DELAY)));
                    });
            requeueTimes.add(Instant.now().plus(RESYNC_INTERVAL));
        }
        waiting.forEach(pending -> requeueTimes.add(pending.header().expiresAt()));
        return requeueTimes.stream().min(Comparator.naturalOrder());
    }

    @Override
    public void close() {
        informers.close();
    }

    private void applyChanges(MutableIdentities identities, NodePasswordService passwordService, Cluster cluster) {
        RequestedChecks.withdrawFinished(identities, actor::mustNotResume);
        RegistryCommandHandler handler = new RegistryCommandHandler(
                identities,
                passwordService,
                new Enrollments(identities, passwordService, () -> commit(identities), actor::confirmOwnership),
                cipher);
        for (RegistryCommand command : List.copyOf(waiting)) {
            if (command.scope().revision() <= cluster.revision()) {
                waiting.remove(command);
                answer(handler, command);
            }
        }
        List<Readmissions.Repair> repairs = Readmissions.advance(identities, actor::mustNotResume);
        commit(identities);
        for (Readmissions.Repair repair : repairs) {
            actor.confirmOwnership();
            Readmissions.repaired(identities, repair.identity(), passwordService.repair(repair));
            commit(identities);
        }
    }

    private void answer(RegistryCommandHandler handler, RegistryCommand command) {
        MutableIdentities identities = handler.identities();
        try {
            RegistryCommandHandler.Result done = handler.handle(command);
            EventContext about = identities.about(command.header().requester());
            MutableIdentities.Outcome outcome = identities.finish();
            List<Message> messages = new ArrayList<>(outcome.events());
            Stream.ofNullable(done.passwordReply()).forEach(messages::add);
            messages.add(new Event.CommandAccepted(
                    done.node() == null ? about : about.onNode(done.node()),
                    done.message(),
                    command.header().id(),
                    Objects.requireNonNull(outcome.state().roster()).revision(),
                    null));
            actor.publish(outcome.state().records(), messages);
            admission.markAnswered(command.header().id());
        } catch (RegistryRefusal refusal) {
            refuse(command, refusal.reason());
        } catch (ClusterException e) {
            refuse(command, e.reason());
        }
    }

    private void refuseExpiredAndExcess() {
        for (RegistryCommand command : List.copyOf(waiting)) {
            refusalOfWaiting(command.header(), waiting.indexOf(command), Instant.now())
                    .ifPresent(reason -> {
                        waiting.remove(command);
                        refuse(command, reason);
                    });
        }
    }

    /** Returns why a command cannot keep waiting behind {@code ahead} others. */
    static Optional<Reason> refusalOfWaiting(Command.Header header, int ahead, Instant now) {
        if (header.hasExpired(now)) {
            return Optional.of(CommandAdmission.expired("registry"));
        }
        if (ahead >= MAX_WAITING) {
            return Optional.of(Reason.of(
                            ReasonCode.TOO_MANY_COMMANDS,
                            MAX_WAITING + " commands already wait for the registry to reconcile this cluster")
                    .withRemedy("send it again in a moment"));
        }
        return Optional.empty();
    }

    private void refuse(RegistryCommand command, Reason reason) {
        String name = actor.store().one(Cluster.class).map(Cluster::name).orElse(actor.key());
        EventContext about = EventContext.cluster(
                Instant.now(), actor.key(), name, command.header().requester());
        actor.publish(
                state().records(),
                List.of(new Event.CommandRefused(
                        about,
                        reason.message(),
                        command.header().id(),
                        RemedyCommands.inCluster(name).complete(reason),
                        null)));
        admission.markAnswered(command.header().id());
    }

    private void commit(MutableIdentities identities) {
        MutableIdentities.Outcome outcome = identities.finish();
        actor.publish(outcome.state().records(), outcome.events());
    }

    private RegistryState state() {
        StateStore store = actor.store();
        return new RegistryState(
                store.one(Roster.class).orElse(null),
                store.all(Identity.class),
                store.all(StoredPassword.class),
                store.all(PasswordCheckRequest.class));
    }
}
