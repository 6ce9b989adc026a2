package dev.slipway.registry.password;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Enrollment;
import dev.slipway.contracts.identity.Identity.Change;
import dev.slipway.contracts.identity.NodeName;
import dev.slipway.contracts.identity.PasswordSecret;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.mapping.PasswordHash;
import dev.slipway.protocol.command.RegistryCommand;
import dev.slipway.protocol.state.StoredPassword;
import dev.slipway.registry.identity.IdentityReasons;
import dev.slipway.registry.identity.MutableIdentities;
import dev.slipway.registry.identity.MutableIdentity;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Creates, hands out and revokes the passwords that Slipway stores. Slipway's own record changes first and the Secret
 * afterwards, as far as the cluster allows, because a site's machines must get their passwords while its API server is
 * still down.
 *
 * @param commit makes the decisions so far durable
 * @param confirmOwnership returns normally only if no other replica has taken the cluster over
 */
public record Enrollments(
        MutableIdentities identities, NodePasswordService passwordService, Runnable commit, Runnable confirmOwnership) {
    static final int MAX_PER_CLUSTER = 10_000;
    static final int MAX_OPEN_TICKETS = 10;

    private static final int PASSWORD_BYTES = 16;
    private static final int NODE_ID_BYTES = 4;

    public NodePassword enroll(String name, EnrollRequest request, Requester by) {
        MutableIdentity identity = identityFor(name, request.withNodeId());
        return handOut(identity, currentOrNewPassword(identity, request, by), false, commit);
    }

    /** Returns the stored password and never creates one, so that a late retry cannot undo a revocation. */
    public NodePassword recall(String name) {
        MutableIdentity identity = enrolledAs(name)
                .filter(found -> found.storedPassword()
                        .filter(storedPassword -> !storedPassword.enrollment().revoked())
                        .isPresent())
                .orElseThrow(() -> new RegistryRefusal(Reason.of(
                                ReasonCode.PASSWORD_REVOKED,
                                "the password that " + name + " was given has since been revoked")
                        .withRemedy("to make a new one, enroll it under a new idempotency key")));
        return handOut(identity, identity.storedPassword().orElseThrow(), false, commit);
    }

    /** Returns the node's full name. */
    public String issueTicket(RegistryCommand.IssueTicket command) {
        MutableIdentity identity = identityFor(command.node(), command.withNodeId());
        Map<String, Instant> open = new HashMap<>(
                identity.storedPassword().map(StoredPassword::tickets).orElse(Map.of()));
        open.values().removeIf(expiry -> !expiry.isAfter(identities.now()));
        if (open.size() >= MAX_OPEN_TICKETS) {
            throw new RegistryRefusal(Reason.of(
                            ReasonCode.QUEUE_FULL,
                            identity.name() + " has " + MAX_OPEN_TICKETS + " open tickets already")
                    .withRemedy("use one, or void them all with `slipway identity enroll " + identity.name()
                            + " --rotate`"));
        }
        open.put(command.header().id(), command.expiresAt());
        identity.storePassword(currentOrNewPassword(
                        identity,
                        new EnrollRequest(false, command.withNodeId()),
                        command.header().requester())
                .withTickets(open));
        return identity.name();
    }

    /**
     * The machine is about to write the password and start, so the Secret is updated even if a Node of that name is
     * Ready.
     */
    public NodePassword redeem(String name, String ticketId) {
        StoredPassword storedPassword = identities
                .find(name)
                .flatMap(MutableIdentity::storedPassword)
                .filter(found ->
                        found.tickets().getOrDefault(ticketId, Instant.MIN).isAfter(identities.now()))
                .orElseThrow(() -> new RegistryRefusal(Reason.of(
                                ReasonCode.TICKET_REFUSED,
                                "the ticket has been used, has expired, or was for a password that is rotated or revoked")
                        .withRemedy("get another with `slipway identity ticket " + name + "`")));
        Map<String, Instant> left = new HashMap<>(storedPassword.tickets());
        left.remove(ticketId);
        // The password is already durable. The ticket is used up only with the answer, so that a crash leaves it valid.
        return handOut(identities.findOrCreate(name), storedPassword.withTickets(left), true, confirmOwnership);
    }

    /** Returns why the Secret may still accept the password, if it may. */
    public Optional<Reason> revoke(String name, String reason, Requester by) {
        MutableIdentity identity =
                identities.find(name).orElseThrow(() -> new RegistryRefusal(MutableIdentities.unknown(name)));
        StoredPassword storedPassword = identity.storedPassword()
                .orElseThrow(() -> new RegistryRefusal(Reason.of(
                        ReasonCode.WRONG_STATE,
                        name + " is not enrolled, so Slipway has no password of its to revoke")));
        if (!storedPassword.enrollment().revoked()) {
            storedPassword = storedPassword.revoked(identities.now());
            identity.record(
                    Change.REVOKED,
                    by.title() + " revoked the password of " + name + ": " + MessageText.excerpt(reason, 1024),
                    by);
        }
        StoredPassword revoked = storedPassword.withOutdatedHash(
                identity.secret().map(PasswordSecret::fingerprint).orElse(null));
        identity.storePassword(revoked);
        commit.run();
        return attempt(revoked, () -> {
            passwordService.lockOut(identity, revoked);
            return Optional.empty();
        });
    }

    /**
     * Frees a name that has no Node. An enrolled name is reserved on purpose, such as while its machine is reinstalled, so its password must be revoked first.
     */
    public void forget(String name, String reason, Requester by) {
        MutableIdentity identity =
                identities.find(name).orElseThrow(() -> new RegistryRefusal(MutableIdentities.unknown(name)));
        if (identity.node().isPresent()) {
            throw new RegistryRefusal(IdentityReasons.stillANode(name));
        }
        if (identity.storedPassword()
                .filter(stored -> !stored.enrollment().revoked())
                .isPresent()) {
            throw new RegistryRefusal(
                    Reason.of(ReasonCode.WRONG_STATE, name + " is enrolled, so its name is kept for its machine")
                            .about(ObjectRef.node(name))
                            .withRemedy("if that is gone for good, first run `slipway identity revoke " + name
                                    + " --reason TEXT`"));
        }
        confirmOwnership.run();
        passwordService.deleteOrphanedSecret(name);
        identity.forget();
        identity.record(
                Change.FORGOTTEN,
                by.title() + " freed the name " + name + ": " + MessageText.excerpt(reason, 1024),
                by);
    }

    private NodePassword handOut(
            MutableIdentity identity, StoredPassword storedPassword, boolean evenIfJoined, Runnable beforeTheSecret) {
        String password = passwordService.decrypt(storedPassword);
        identity.storePassword(storedPassword);
        beforeTheSecret.run();
        return new NodePassword(
                identity.name(),
                password,
                storedPassword.enrollment().nodeId(),
                attempt(storedPassword, () -> passwordService.syncSecret(identity, storedPassword, evenIfJoined))
                        .orElse(null));
    }

    private static Optional<Reason> attempt(StoredPassword storedPassword, Supplier<Optional<Reason>> change) {
        Reason cause;
        try {
            return change.get();
        } catch (ClusterException e) {
            cause = e.reason();
        } catch (RegistryRefusal refusal) {
            cause = refusal.reason();
        }
        Reason outdated = IdentityReasons.outdatedSecret(storedPassword);
        return Optional.of(new Reason(
                outdated.code(),
                "the Secret of " + storedPassword.node() + " could not be updated: " + cause.message(),
                outdated.objects(),
                outdated.remedy()));
    }

    /** Returns the stored password, or else a new one, which invalidates the open tickets. */
    private StoredPassword currentOrNewPassword(MutableIdentity identity, EnrollRequest request, Requester by) {
        String name = identity.name();
        Optional<StoredPassword> current = identity.storedPassword()
                .filter(storedPassword -> !storedPassword.enrollment().revoked());
        if (current.isPresent() && !request.rotate()) {
            return current.get();
        }
        identity.record(
                current.isPresent() ? Change.ROTATED : Change.ENROLLED,
                by.title() + (current.isPresent() ? " rotated the password of " : " enrolled ") + name,
                by);
        boolean hasId = request.withNodeId()
                || nodeIdOf(identity).isPresent()
                || identity.node()
                        .map(Node::machine)
                        .filter(MachineIds::withNodeId)
                        .isPresent();
        String stem = NodeName.withoutId(name);
        return new StoredPassword(
                identities.clusterId(),
                name,
                passwordService.encrypt(name, PasswordHash.randomHex(PASSWORD_BYTES)),
                new Enrollment(
                        identities.now(),
                        false,
                        hasId && !stem.equals(name) ? name.substring(stem.length() + 1) : null),
                identity.secret().map(PasswordSecret::fingerprint).orElse(null),
                Map.of());
    }

    /**
     * A machine that runs with {@code --with-node-id} is known by its name and its id, and gets the same id each time.
     */
    private MutableIdentity identityFor(String requested, boolean withNodeId) {
        Optional<MutableIdentity> known = enrolledAs(requested);
        if (known.isEmpty() && enrolled().count() >= MAX_PER_CLUSTER) {
            throw new RegistryRefusal(
                    Reason.of(ReasonCode.QUEUE_FULL, "the cluster has " + MAX_PER_CLUSTER + " enrolled nodes already"));
        }
        boolean needsId = withNodeId && NodeName.withoutId(requested).equals(requested);
        if (known.isPresent() && needsId && known.get().name().equals(requested)) {
            throw new RegistryRefusal(Reason.of(ReasonCode.WRONG_STATE, requested + " is enrolled without a node id")
                    .withRemedy("leave out --with-node-id"));
        }
        return known.orElseGet(() ->
                identities.findOrCreate(needsId ? requested + "-" + PasswordHash.randomHex(NODE_ID_BYTES) : requested));
    }

    private Optional<MutableIdentity> enrolledAs(String requested) {
        return enrolled()
                .filter(identity -> identity.name().equals(requested)
                        || identity.name()
                                .equals(requested + "-" + nodeIdOf(identity).orElse("")))
                .findFirst();
    }

    private Stream<MutableIdentity> enrolled() {
        return identities.all().stream()
                .filter(identity -> identity.storedPassword().isPresent());
    }

    private static Optional<String> nodeIdOf(MutableIdentity identity) {
        return identity.storedPassword()
                .map(storedPassword -> storedPassword.enrollment().nodeId());
    }
}
