package dev.slipway.gateway.commands;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.ForgetRequest;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.api.RevokeRequest;
import dev.slipway.contracts.api.Ticket;
import dev.slipway.contracts.api.TicketRequest;
import dev.slipway.contracts.api.Verification;
import dev.slipway.contracts.api.VerifyRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.NodeNameResolver;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.RegistryCommand;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.runtime.crypto.Cipher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands to the registry. It caches no password and no verification result, so every replica gives the same
 * answer.
 */
public final class IdentityCommandService {
    private static final Requester TICKET_HOLDER = new Requester("ticket", null);

    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;
    private final Cipher cipher;
    private final PasswordTickets tickets;
    private final JobPolicy jobPolicy;

    public IdentityCommandService(
            CommandDispatcher dispatcher,
            FleetReadModel readModel,
            Cipher cipher,
            PasswordTickets tickets,
            JobPolicy jobPolicy) {
        this.jobPolicy = jobPolicy;
        this.dispatcher = dispatcher;
        this.readModel = readModel;
        this.cipher = cipher;
        this.tickets = tickets;
    }

    public Identities refresh(String nameOrId, CommandContext context) throws InterruptedException {
        return sendAndAwaitIdentities(
                toRefreshCommand(dispatcher.header(context.requester()), nameOrId, context), context);
    }

    /** Returns the identities whose check has started or already finished. */
    public Identities check(String nameOrId, CheckRequest request, CommandContext context) throws InterruptedException {
        RegistryCommand.Check command = toCommand(dispatcher.header(context.requester()), nameOrId, request, context);
        List<String> names = command.request().nodes();
        Identities all = sendAndAwaitIdentities(command, context);
        return new Identities(
                all.roster(),
                all.items().stream()
                        .filter(identity -> names.isEmpty()
                                ? identity.state() == Identity.State.ACTIVE
                                : names.contains(identity.name()))
                        .toList());
    }

    public Verification verify(String nameOrId, String requested, VerifyRequest request, CommandContext context)
            throws InterruptedException {
        RegistryCommand.Verify command =
                toCommand(dispatcher.header(context.requester()), nameOrId, requested, request, context);
        String node = command.node();
        try {
            return new Verification(node, true, dispatcher.send(command).message());
        } catch (ApiRefusal refusal) {
            Reason reason = refusal.problem().reason();
            if (reason.code() != ReasonCode.PASSWORD_MISMATCH && reason.code() != ReasonCode.PASSWORD_REVOKED) {
                throw refusal;
            }
            return new Verification(node, false, reason.message());
        }
    }

    public Identity readmit(String nameOrId, String requested, ReadmitRequest request, CommandContext context)
            throws InterruptedException {
        RegistryCommand.Readmit command =
                toCommand(dispatcher.header(context.requester()), nameOrId, requested, request, context);
        return NodeNameResolver.find(sendAndAwaitIdentities(command, context), command.node());
    }

    public NodePassword enroll(String nameOrId, String requested, EnrollRequest request, CommandContext context)
            throws InterruptedException {
        RegistryCommand.Enroll command =
                toCommand(dispatcher.header(context.requester()), nameOrId, requested, request, context);
        Optional<NodePassword> first = passwordFrom(command, context.key());
        return first.isPresent()
                ? first.get()
                : passwordFrom(
                                new RegistryCommand.Recall(
                                        dispatcher.header(context.requester()), command.scope(), command.node()),
                                null)
                        .orElseThrow();
    }

    public Identity revoke(String nameOrId, String requested, RevokeRequest request, CommandContext context)
            throws InterruptedException {
        RegistryCommand.Revoke command =
                toCommand(dispatcher.header(context.requester()), nameOrId, requested, request, context);
        return NodeNameResolver.find(sendAndAwaitIdentities(command, context), command.node());
    }

    public Identity forget(String nameOrId, String requested, ForgetRequest request, CommandContext context)
            throws InterruptedException {
        RegistryCommand.Forget command =
                toCommand(dispatcher.header(context.requester()), nameOrId, requested, request, context);
        return NodeNameResolver.find(sendAndAwaitIdentities(command, context), command.node());
    }

    public Ticket issue(String nameOrId, String requested, TicketRequest request, CommandContext context)
            throws InterruptedException {
        Cluster cluster = clusterFor(context, RequiredOperations.ofPasswordRequest("issuing a ticket"), nameOrId);
        Duration validity = Objects.requireNonNullElse(request.validFor(), TicketRequest.DEFAULT_VALIDITY);
        var command = new RegistryCommand.IssueTicket(
                dispatcher.header(context.requester()),
                scopeOf(cluster),
                resolve(cluster, requested),
                request.withNodeId(),
                Instant.now().plus(validity));
        Event.CommandAccepted answer = dispatcher.send(command, context.key());
        String node = Objects.requireNonNull(answer.about().node());
        Instant expiresAt = CommandDispatcher.isRepeated(command, answer)
                ? answer.about().at().plus(validity)
                : command.expiresAt();
        return new Ticket(
                node,
                tickets.write(new PasswordTickets.Claims(
                        cluster.id(),
                        node,
                        answer.commandId(),
                        expiresAt,
                        answer.about().at())),
                expiresAt);
    }

    public NodePassword redeem(String ticket) throws InterruptedException {
        PasswordTickets.Claims claims = tickets.read(ticket, Instant.now());
        Cluster cluster = readModel.read(fleet -> fleet.cluster(claims.clusterId()));
        return passwordFrom(
                        new RegistryCommand.Redeem(
                                dispatcher.header(TICKET_HOLDER), scopeOf(cluster), claims.node(), claims.id()),
                        null)
                .orElseThrow();
    }

    public RegistryCommand toRefreshCommand(Command.Header header, String nameOrId, CommandContext context) {
        Cluster cluster = clusterFor(context, RequiredOperations.ofRegistryQuery("refreshing identities"), nameOrId);
        return new RegistryCommand.Refresh(header, scopeOf(cluster));
    }

    public RegistryCommand.Check toCommand(
            Command.Header header, String nameOrId, CheckRequest request, CommandContext context) {
        Cluster cluster = clusterFor(context, RequiredOperations.ofRegistryQuery("checking identities"), nameOrId);
        requireAllowed(request.image());
        List<String> names =
                request.nodes().stream().map(node -> resolve(cluster, node)).toList();
        return new RegistryCommand.Check(header, scopeOf(cluster), new CheckRequest(names, request.image()));
    }

    public RegistryCommand.Verify toCommand(
            Command.Header header, String nameOrId, String node, VerifyRequest request, CommandContext context) {
        Cluster cluster = clusterFor(context, RequiredOperations.ofPasswordRequest("verifying a password"), nameOrId);
        return new RegistryCommand.Verify(
                header, scopeOf(cluster), resolve(cluster, node), cipher.encrypt(request.password(), header.id()));
    }

    public RegistryCommand.Readmit toCommand(
            Command.Header header, String nameOrId, String node, ReadmitRequest request, CommandContext context) {
        Cluster cluster = clusterFor(context, RequiredOperations.ofPasswordRequest("readmitting a node"), nameOrId);
        requireAllowed(request.image());
        return new RegistryCommand.Readmit(header, scopeOf(cluster), resolve(cluster, node), request);
    }

    public RegistryCommand.Enroll toCommand(
            Command.Header header, String nameOrId, String node, EnrollRequest request, CommandContext context) {
        Cluster cluster =
                clusterFor(context, RequiredOperations.ofPasswordRequest("making a node's password"), nameOrId);
        return new RegistryCommand.Enroll(header, scopeOf(cluster), resolve(cluster, node), request);
    }

    public RegistryCommand.Revoke toCommand(
            Command.Header header, String nameOrId, String node, RevokeRequest request, CommandContext context) {
        Cluster cluster =
                clusterFor(context, RequiredOperations.ofPasswordRequest("revoking a node's password"), nameOrId);
        return new RegistryCommand.Revoke(header, scopeOf(cluster), resolve(cluster, node), request.reason());
    }

    public RegistryCommand.Forget toCommand(
            Command.Header header, String nameOrId, String node, ForgetRequest request, CommandContext context) {
        Cluster cluster = clusterFor(context, RequiredOperations.ofPasswordRequest("forgetting a node"), nameOrId);
        return new RegistryCommand.Forget(header, scopeOf(cluster), resolve(cluster, node), request.reason());
    }

    private Cluster clusterFor(CommandContext context, RequiredOperations required, String nameOrId) {
        context.require(required);
        return readModel.read(context.caller(), fleet -> fleet.cluster(nameOrId));
    }

    private void requireAllowed(@Nullable String image) {
        jobPolicy.refusalOfScriptImage(image).ifPresent(reason -> {
            throw new ApiRefusal(reason);
        });
    }

    private Optional<NodePassword> passwordFrom(RegistryCommand command, @Nullable IdempotencyKey key)
            throws InterruptedException {
        return dispatcher
                .sendForPassword(command, key)
                .map(reply -> Json.MAPPER.readValue(
                        cipher.decrypt(reply.password(), command.header().id()), NodePassword.class));
    }

    private Identities sendAndAwaitIdentities(RegistryCommand command, CommandContext context)
            throws InterruptedException {
        Cluster cluster = readModel.read(fleet -> fleet.cluster(command.scope().clusterId()));
        long revision = dispatcher.send(command, context.key()).revision();
        return dispatcher.awaitInReadModel(fleet -> fleet.identitiesAt(cluster, revision));
    }

    private String resolve(Cluster cluster, String requested) {
        return NodeNameResolver.resolve(readModel.read(fleet -> fleet.identitiesOf(cluster)), requested);
    }

    private static RegistryCommand.Scope scopeOf(Cluster cluster) {
        return new RegistryCommand.Scope(cluster.id(), cluster.revision());
    }
}
