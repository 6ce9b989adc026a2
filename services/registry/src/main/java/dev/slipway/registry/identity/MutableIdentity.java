package dev.slipway.registry.identity;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Identity.Change;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.identity.PasswordSecret;
import dev.slipway.contracts.identity.Readmission;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.protocol.state.StoredPassword;
import dev.slipway.protocol.task.PasswordCheckRequest;
import dev.slipway.protocol.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The working copy of one identity, with its stored password and its requested check. */
public final class MutableIdentity {
    private final MutableIdentities identities;
    private final String name;
    private final List<Identity.Entry> history = new ArrayList<>();

    /** The Node as the inventory shows it now. */
    public @Nullable Node node;

    @Nullable
    String nodeUid;

    @Nullable
    MachineIds machine;

    public @Nullable PasswordSecret secret;

    @Nullable
    PasswordCheck check;

    @Nullable
    Readmission readmission;

    @Nullable
    PasswordCheckRequest checkRequest;

    List<Reason> findings = List.of();

    private @Nullable StoredPassword storedPassword;

    MutableIdentity(MutableIdentities identities, String name) {
        this.identities = identities;
        this.name = name;
    }

    void load(Identity stored) {
        nodeUid = stored.nodeUid();
        machine = stored.machine();
        secret = stored.secret();
        check = stored.check();
        readmission = stored.readmission();
        findings = stored.findings();
        history.addAll(stored.history());
    }

    public String name() {
        return name;
    }

    public Optional<Node> node() {
        return Optional.ofNullable(node);
    }

    public Optional<PasswordSecret> secret() {
        return Optional.ofNullable(secret);
    }

    public boolean isRunning() {
        return node != null && node.ready();
    }

    public Optional<StoredPassword> storedPassword() {
        return Optional.ofNullable(storedPassword);
    }

    public void storePassword(StoredPassword password) {
        storedPassword = password;
    }

    /** Drops what would reserve the name or wait for its machine. The Secret is left to the caller. */
    public void forget() {
        storedPassword = null;
        readmission = null;
        checkRequest = null;
    }

    /** Sets a check result that is certain without running a Job. */
    public void setCheckResult(PasswordCheck result) {
        check = result;
    }

    public void record(Change change, String message, Requester by) {
        addHistoryEntry(new Identity.Entry(identities.now(), change, message, null));
        identities.addEvent(new Event.IdentityChanged(identities.about(by).onNode(name), message, change));
    }

    /** Adds to the history without an event. */
    void addHistoryEntry(Identity.Entry entry) {
        history.add(entry);
        if (history.size() > Identity.MAX_HISTORY) {
            history.removeFirst();
        }
    }

    List<Identity.Entry> history() {
        return history;
    }

    Optional<Identity.Entry> latest(Predicate<Change> which) {
        return history.reversed().stream()
                .filter(entry -> which.test(entry.change()))
                .findFirst();
    }

    /** Requests a check of the Node that has the name now, replacing any earlier request. */
    void requestCheck(Requester by, @Nullable String image, boolean offer) {
        Node target = Objects.requireNonNull(node);
        String id = "i-" + ShortId.of(target.uid(), identities.now().toString(), Boolean.toString(offer));
        checkRequest = new PasswordCheckRequest(new Task.CheckPassword(
                target.clusterId(),
                id,
                name,
                target.uid(),
                identities.about(by).onNode(name),
                image,
                JobOptions.NONE.orRegistry(identities.defaultRegistry()),
                offer));
    }

    boolean isBeingReadmitted() {
        return readmission != null && !readmission.isFinished();
    }

    Identity.State state() {
        if (node != null) {
            return Identity.State.ACTIVE;
        }
        return secret != null
                        || (storedPassword != null
                                && !storedPassword.enrollment().revoked())
                ? Identity.State.RESERVED
                : Identity.State.RETIRED;
    }

    Identity identity() {
        return new Identity(
                identities.clusterId(),
                name,
                state(),
                nodeUid,
                machine,
                secret,
                check,
                checkRequest != null,
                storedPassword == null ? null : storedPassword.enrollment(),
                readmission,
                findings,
                history,
                node == null ? null : node.isServer());
    }
}
