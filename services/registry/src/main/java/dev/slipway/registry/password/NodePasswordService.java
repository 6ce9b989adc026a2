package dev.slipway.registry.password;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.PasswordSecretReader;
import dev.slipway.kubernetes.mapping.PasswordHash;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.state.StoredPassword;
import dev.slipway.protocol.task.Report;
import dev.slipway.registry.identity.IdentityReasons;
import dev.slipway.registry.identity.MutableIdentities;
import dev.slipway.registry.identity.MutableIdentity;
import dev.slipway.registry.identity.Readmissions;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.crypto.WrongKeyException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Verifies and repairs one cluster's node passwords during one reconcile. It always reads a Secret live from the
 * cluster.
 */
public final class NodePasswordService {
    private final MutableIdentities identities;
    private final PasswordSecretWriter secrets;
    private final Cipher cipher;
    private final Scrypt scrypt;

    public NodePasswordService(MutableIdentities identities, ClusterApi api, Cipher cipher, Scrypt scrypt) {
        this.identities = identities;
        this.secrets = new PasswordSecretWriter(api, identities);
        this.cipher = cipher;
        this.scrypt = scrypt;
    }

    /** Throws a {@link RegistryRefusal} unless the password is the node's. */
    public void verify(String node, String password) {
        boolean revoked = identities
                .find(node)
                .flatMap(MutableIdentity::storedPassword)
                .filter(storedPassword -> storedPassword.enrollment().revoked()
                        && MessageDigest.isEqual(
                                decrypt(storedPassword).getBytes(StandardCharsets.UTF_8),
                                password.getBytes(StandardCharsets.UTF_8)))
                .isPresent();
        if (revoked) {
            throw new RegistryRefusal(IdentityReasons.revoked(node));
        }
        PasswordSecretReader.Stored stored = secrets.read(node)
                .orElseThrow(() -> new RegistryRefusal(
                        identities.find(node).flatMap(MutableIdentity::node).isEmpty()
                                ? MutableIdentities.unknown(node)
                                : Reason.of(
                                                ReasonCode.SECRET_MISSING,
                                                node
                                                        + " has no password Secret to check against, so a server would take any password")
                                        .about(ObjectRef.node(node))));
        PasswordHash hash = stored.hash();
        if (hash == null) {
            throw new RegistryRefusal(
                    Objects.requireNonNull(stored.description().problem()));
        }
        if (!scrypt.matches(password, hash)) {
            throw new RegistryRefusal(
                    Reason.of(ReasonCode.PASSWORD_MISMATCH, "the password does not match the Secret of " + node)
                            .about(stored.description().ref()));
        }
    }

    /** An enrolled node is readmitted only with its enrolled password, so that a rotated one stays locked out. */
    public Readmissions.Repaired repair(Readmissions.Repair repair) {
        MutableIdentity identity = repair.identity();
        try {
            Optional<PasswordHash> offered = offeredHash(repair.examination());
            StoredPassword storedPassword = identity.storedPassword().orElse(null);
            if (storedPassword != null) {
                if (storedPassword.enrollment().revoked()) {
                    throw new RegistryRefusal(IdentityReasons.revoked(identity.name()));
                }
                if (offered.filter(hash -> !scrypt.matches(decrypt(storedPassword), hash))
                        .isPresent()) {
                    throw new RegistryRefusal(Reason.of(
                                    ReasonCode.PASSWORD_MISMATCH,
                                    identity.name()
                                            + " has another password than the one that it is enrolled with; nothing was changed")
                            .about(ObjectRef.node(identity.name()))
                            .withRemedy("write the one from `slipway identity enroll " + identity.name()
                                    + "` to /etc/rancher/node/password on the node, and readmit it again"));
                }
                syncSecret(identity, storedPassword, true);
            } else if (offered.isPresent()) {
                secrets.replace(identity, offered.get());
            } else {
                secrets.read(identity.name()).ifPresent(stored -> secrets.delete(stored.description()));
                return new Readmissions.Repaired.Removed();
            }
            return new Readmissions.Repaired.Replaced();
        } catch (RegistryRefusal refusal) {
            return new Readmissions.Repaired.Refused(refusal.reason());
        } catch (ClusterException e) {
            return new Readmissions.Repaired.Refused(e.reason());
        }
    }

    /**
     * Makes the Secret accept the stored password, or returns why it does not.
     *
     * @param evenIfJoined whether to replace the Secret of a node that has joined. Such a node, even if it is down, may
     *     not have the password yet, and a restart would lock it out
     */
    Optional<Reason> syncSecret(MutableIdentity identity, StoredPassword storedPassword, boolean evenIfJoined) {
        Optional<PasswordSecretReader.Stored> stored = secrets.read(identity.name());
        boolean upToDate = accepts(stored, storedPassword);
        if (!upToDate && identity.node().isPresent() && !evenIfJoined) {
            identity.storePassword(storedPassword.withOutdatedHash(fingerprintOf(stored)));
            return Optional.of(IdentityReasons.outdatedSecret(storedPassword));
        }
        if (!upToDate) {
            secrets.replace(identity, scrypt.hash(decrypt(storedPassword)));
        }
        identity.storePassword(storedPassword.withOutdatedHash(null));
        return Optional.empty();
    }

    /**
     * Gives the Secret a hash that matches no password, whatever it held. It may accept an earlier enrolled password,
     * and deleting it would let any machine claim the name.
     */
    void lockOut(MutableIdentity identity, StoredPassword revoked) {
        PasswordHash lock = PasswordHash.unmatched();
        secrets.replace(identity, lock);
        identity.setCheckResult(PasswordCheck.mismatch(
                identity.name(),
                "its password was revoked",
                identities.now(),
                PasswordSecretReader.fingerprint(lock.text())));
        identity.storePassword(revoked.withOutdatedHash(null));
    }

    /** The Node is read live, and after the Secret, because the inventory may not have seen one that has just joined. */
    void deleteOrphanedSecret(String node) {
        Optional<PasswordSecretReader.Stored> stored = secrets.read(node);
        if (secrets.hasNode(node)) {
            throw new RegistryRefusal(IdentityReasons.stillANode(node));
        }
        stored.ifPresent(found -> secrets.delete(found.description()));
    }

    public String decrypt(StoredPassword storedPassword) {
        return decrypt(storedPassword.password(), storedPassword.key());
    }

    public String decrypt(Ciphertext encrypted, String purpose) {
        try {
            return cipher.decrypt(encrypted, purpose);
        } catch (WrongKeyException e) {
            throw new RegistryRefusal(Reason.of(
                            ReasonCode.CREDENTIALS_REFUSED,
                            "the password is damaged, or was encrypted under another key than the registry has")
                    .withRemedy("give every service the same SLIPWAY_ENCRYPTION_KEY"));
        }
    }

    Ciphertext encrypt(String node, String password) {
        return cipher.encrypt(password, StoredPassword.keyOf(identities.clusterId(), node));
    }

    private boolean accepts(Optional<PasswordSecretReader.Stored> stored, StoredPassword storedPassword) {
        return stored.map(PasswordSecretReader.Stored::hash)
                .filter(hash -> scrypt.matches(decrypt(storedPassword), hash))
                .isPresent();
    }

    private Optional<PasswordHash> offeredHash(Report.@Nullable PasswordCheckResult examination) {
        if (examination == null || examination.offered() == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(PasswordHash.parse(decrypt(examination.offered(), examination.id())));
        } catch (PasswordHash.Unusable e) {
            throw new RegistryRefusal(Reason.of(e.code(), "the hash that the node gave " + e.getMessage()));
        }
    }

    private static @Nullable String fingerprintOf(Optional<PasswordSecretReader.Stored> stored) {
        return stored.map(found -> found.description().fingerprint()).orElse(null);
    }
}
