package dev.slipway.contracts.identity;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.MachineIds;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is known about one node name in one cluster. It outlives the Nodes and machines that use the name.
 *
 * @param nodeUid the UID of the Node that has the name, or had it last
 * @param machine the machine behind that Node
 * @param check the latest password check. An inconclusive check does not replace a mismatch
 * @param checking whether a check was requested and has no result yet
 * @param findings the current problems, each with its remedy
 * @param history the latest 20 changes, oldest first
 * @param server whether the Node is a server, which a wrong password does not lock out; absent if there is no Node
 */
@MessageType(value = "identity.v1", on = Topic.IDENTITIES)
public record Identity(
        String clusterId,
        String name,
        State state,
        @Nullable String nodeUid,
        @Nullable MachineIds machine,
        @Nullable PasswordSecret secret,
        @Nullable PasswordCheck check,
        boolean checking,
        @Nullable Enrollment enrollment,
        @Nullable Readmission readmission,
        List<Reason> findings,
        List<Entry> history,
        @Nullable Boolean server)
        implements StateRecord {
    public static final int MAX_HISTORY = 20;

    public enum State implements WireName {
        /** A Node has the name. */
        ACTIVE,
        /** No Node has the name, but a Secret or an enrollment reserves it. */
        RESERVED,
        RETIRED
    }

    public enum Change implements WireName {
        /** Slipway saw a Node with this name for the first time. */
        SEEN,
        REBOOTED,
        /** The operating system was reinstalled on the same hardware. */
        REINSTALLED,
        /** Another machine has taken the name. */
        REPLACED,
        /** The same machine registered a new Node object. */
        REJOINED,
        /** A machine that had lost the name is back without having rebooted. */
        CONTESTED,
        RETIRED,
        SECRET_CHANGED,
        READMISSION_STARTED,
        READMITTED,
        READMISSION_FAILED,
        ENROLLED,
        ROTATED,
        REVOKED,
        /** An operator freed the name of a node that had left. */
        FORGOTTEN,
        @JsonEnumDefaultValue
        UNKNOWN;

        /** Whether the node may have started with another password, so that earlier checks no longer apply. */
        public boolean invalidatesPasswordCheck() {
            return this == REBOOTED || this == REINSTALLED || this == REPLACED || this == REJOINED || this == CONTESTED;
        }
    }

    /**
     * One change in an identity's history.
     *
     * @param machine present if the change concerns which machine has the name
     */
    public record Entry(
            Instant at,
            Change change,
            String message,
            @Nullable MachineIds machine) {}

    public Identity {
        findings = List.copyOf(findings);
        history = List.copyOf(history);
    }

    @Override
    public String key() {
        return clusterId + "/" + name;
    }

    /** Returns why a server would refuse the node, if that is known for the current Secret. */
    public Optional<Reason> lockout() {
        return Boolean.TRUE.equals(server) ? Optional.empty() : mismatch();
    }

    /**
     * Returns the mismatch between the node's password and the current Secret, whether or not it locks the node out.
     */
    public Optional<Reason> mismatch() {
        return knownMismatch()
                .map(reason -> Boolean.TRUE.equals(server) ? PasswordCheck.mismatchOfServer(name) : reason);
    }

    private Optional<Reason> knownMismatch() {
        if (state != State.ACTIVE) {
            return Optional.empty();
        }
        if (secret != null && secret.isMalformed()) {
            return Optional.of(PasswordCheck.lockout(
                    name, Objects.requireNonNull(secret.problem()).message()));
        }
        return currentCheck()
                .filter(last -> last.verdict() == PasswordCheck.Verdict.MISMATCH)
                .map(PasswordCheck::reason);
    }

    /**
     * Returns the latest check unless it compared with an earlier Secret. Without permission to watch Secrets, the
     * registry knows of no Secret, and the check counts.
     */
    public Optional<PasswordCheck> currentCheck() {
        return Optional.ofNullable(check)
                .filter(last -> !last.isConclusive()
                        || secret == null
                        || secret.fingerprint().equals(last.fingerprint()));
    }

    /** Whether the machine has restarted since this check, or its Secret has changed from the one that was compared. */
    public boolean hasChangedSince(PasswordCheck result) {
        boolean otherSecret = result.isConclusive()
                && !(secret != null && secret.fingerprint().equals(result.fingerprint()));
        return history.stream()
                .filter(entry -> entry.at().isAfter(result.at()))
                .anyMatch(entry -> entry.change().invalidatesPasswordCheck()
                        || (otherSecret && entry.change() == Change.SECRET_CHANGED));
    }
}
