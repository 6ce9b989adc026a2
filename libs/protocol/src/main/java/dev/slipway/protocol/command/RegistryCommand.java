package dev.slipway.protocol.command;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.protocol.Ciphertext;
import java.time.Instant;

/** A command for the registry. The revision in its answer is that of the cluster's roster. */
public sealed interface RegistryCommand extends Command {
    /**
     * The cluster that a command is for.
     *
     * @param revision the revision that the caller saw. The registry does not decide on an older one
     */
    record Scope(String clusterId, long revision) {}

    Scope scope();

    @Override
    default String partitionKey() {
        return scope().clusterId();
    }

    /** Is answered once the identities reflect the cluster's Nodes, Secrets and Events. */
    @MessageType(value = "internal.identity.refresh.v1", on = Topic.REGISTRY_COMMANDS)
    record Refresh(Header header, Scope scope) implements RegistryCommand {}

    /** Is answered once the checks have been requested from the executor. */
    @MessageType(value = "internal.identity.check.v1", on = Topic.REGISTRY_COMMANDS)
    record Check(Header header, Scope scope, CheckRequest request) implements RegistryCommand {}

    /** Is accepted if the password matches. The password is encrypted for this command's id. */
    @MessageType(value = "internal.identity.verify.v1", on = Topic.REGISTRY_COMMANDS)
    record Verify(Header header, Scope scope, String node, Ciphertext password) implements RegistryCommand {}

    /** Is answered once the readmission has begun. */
    @MessageType(value = "internal.identity.readmit.v1", on = Topic.REGISTRY_COMMANDS)
    record Readmit(Header header, Scope scope, String node, ReadmitRequest request) implements RegistryCommand {}

    /** Enrolls the node, and returns its password in a {@link PasswordReply}. */
    @MessageType(value = "internal.identity.enroll.v1", on = Topic.REGISTRY_COMMANDS)
    record Enroll(Header header, Scope scope, String node, EnrollRequest request) implements RegistryCommand {}

    /** Returns the stored password for a repeated {@link Enroll}, and never generates one. */
    @MessageType(value = "internal.identity.recall.v1", on = Topic.REGISTRY_COMMANDS)
    record Recall(Header header, Scope scope, String node) implements RegistryCommand {}

    /** Issues a ticket with this command's id, enrolling the node if needed. The answer gives the node's full name. */
    @MessageType(value = "internal.identity.issue-ticket.v1", on = Topic.REGISTRY_COMMANDS)
    record IssueTicket(Header header, Scope scope, String node, boolean withNodeId, Instant expiresAt)
            implements RegistryCommand {}

    /** Exchanges a ticket for the password, which is returned in a {@link PasswordReply}. */
    @MessageType(value = "internal.identity.redeem.v1", on = Topic.REGISTRY_COMMANDS)
    record Redeem(Header header, Scope scope, String node, String ticketId) implements RegistryCommand {}

    @MessageType(value = "internal.identity.revoke.v1", on = Topic.REGISTRY_COMMANDS)
    record Revoke(Header header, Scope scope, String node, String reason) implements RegistryCommand {}

    @MessageType(value = "internal.identity.forget.v1", on = Topic.REGISTRY_COMMANDS)
    record Forget(Header header, Scope scope, String node, String reason) implements RegistryCommand {}
}
