package dev.slipway.contracts.command;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request to the registry. None of these returns a password or a ticket, because the answer is public. */
public sealed interface IdentityCommand extends PublicCommand, PublicCommand.ForCluster {

    @MessageType(value = "identity.refresh.v1", on = Topic.COMMANDS)
    record Refresh(String cluster, @Nullable String externalRef) implements IdentityCommand {}

    @MessageType(value = "identity.check.v1", on = Topic.COMMANDS)
    record Check(
            String cluster,
            List<String> nodes,
            @Nullable String image,
            @Nullable String externalRef) implements IdentityCommand {}

    /** Checks a password. The command is accepted if the password matches. */
    @MessageType(value = "identity.verify.v1", on = Topic.COMMANDS)
    record Verify(
            String cluster,
            String node,
            String password,
            @Nullable String externalRef) implements IdentityCommand {
        /** Leaves out the password. */
        @Override
        public String toString() {
            return "Verify[" + node + "]";
        }
    }

    @MessageType(value = "identity.readmit.v1", on = Topic.COMMANDS)
    record Readmit(
            String cluster,
            String node,
            String reason,
            @Nullable Duration patience,
            @Nullable String image,
            @Nullable String externalRef)
            implements IdentityCommand {}

    /** Generates or rotates the node's password, which can then be fetched through the HTTP API. */
    @MessageType(value = "identity.enroll.v1", on = Topic.COMMANDS)
    record Enroll(
            String cluster,
            String node,
            boolean rotate,
            boolean withNodeId,
            @Nullable String externalRef) implements IdentityCommand {}

    @MessageType(value = "identity.revoke.v1", on = Topic.COMMANDS)
    record Revoke(
            String cluster,
            String node,
            String reason,
            @Nullable String externalRef) implements IdentityCommand {}

    /** Deletes the password Secret of a name that has no Node. */
    @MessageType(value = "identity.forget.v1", on = Topic.COMMANDS)
    record Forget(
            String cluster,
            String node,
            String reason,
            @Nullable String externalRef) implements IdentityCommand {}
}
