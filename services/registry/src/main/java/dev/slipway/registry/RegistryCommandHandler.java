package dev.slipway.registry;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.protocol.command.PasswordReply;
import dev.slipway.protocol.command.RegistryCommand;
import dev.slipway.registry.identity.MutableIdentities;
import dev.slipway.registry.identity.Readmissions;
import dev.slipway.registry.identity.RequestedChecks;
import dev.slipway.registry.password.Enrollments;
import dev.slipway.registry.password.NodePasswordService;
import dev.slipway.registry.password.RegistryRefusal;
import dev.slipway.runtime.crypto.Cipher;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies one command to a cluster's identities, and describes the result. */
record RegistryCommandHandler(
        MutableIdentities identities, NodePasswordService passwordService, Enrollments enrollments, Cipher cipher) {
    /** {@code passwordReply} holds a password if the command asked for one. */
    record Result(
            @Nullable String node, String message, @Nullable PasswordReply passwordReply) {
        Result(@Nullable String node, String message) {
            this(node, message, null);
        }
    }

    /** Throws a {@link RegistryRefusal} or a {@link ClusterException} if the command failed and changed nothing. */
    Result handle(RegistryCommand command) {
        Requester by = command.header().requester();
        return switch (command) {
            case RegistryCommand.Refresh refresh -> new Result(null, "the identities are up to date");
            case RegistryCommand.Check check -> {
                require(RequestedChecks.request(identities, check.request(), by));
                yield new Result(null, "the passwords are being checked");
            }
            case RegistryCommand.Verify verify -> {
                passwordService.verify(
                        verify.node(),
                        passwordService.decrypt(
                                verify.password(), verify.header().id()));
                yield new Result(verify.node(), "the password matches the Secret of " + verify.node());
            }
            case RegistryCommand.Readmit readmit -> {
                require(Readmissions.begin(identities, readmit.node(), readmit.request(), by));
                yield new Result(readmit.node(), readmit.node() + " is being readmitted");
            }
            case RegistryCommand.Enroll enroll ->
                withPasswordReply(command, enrollments.enroll(enroll.node(), enroll.request(), by));
            case RegistryCommand.Recall recall -> withPasswordReply(command, enrollments.recall(recall.node()));
            case RegistryCommand.IssueTicket issue -> {
                String node = enrollments.issueTicket(issue);
                yield new Result(node, "a ticket for " + node + " is valid until " + issue.expiresAt());
            }
            case RegistryCommand.Redeem redeem ->
                withPasswordReply(command, enrollments.redeem(redeem.node(), redeem.ticketId()));
            case RegistryCommand.Forget forget -> {
                enrollments.forget(forget.node(), forget.reason(), by);
                yield new Result(forget.node(), "the name " + forget.node() + " is free");
            }
            case RegistryCommand.Revoke revoke ->
                new Result(
                        revoke.node(),
                        "the password of " + revoke.node() + " is revoked"
                                + enrollments
                                        .revoke(revoke.node(), revoke.reason(), by)
                                        .map(problem -> ", but " + problem.message())
                                        .orElse(""));
        };
    }

    private Result withPasswordReply(RegistryCommand command, NodePassword password) {
        String id = command.header().id();
        return new Result(
                password.node(),
                "the password of " + password.node() + " was handed out to "
                        + command.header().requester().title(),
                new PasswordReply(
                        identities.clusterId(), id, cipher.encrypt(Json.MAPPER.writeValueAsString(password), id)));
    }

    private static void require(Optional<Reason> refusal) {
        if (refusal.isPresent()) {
            throw new RegistryRefusal(refusal.get());
        }
    }
}
