package dev.slipway.registry.password;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.internal.KeptPassword;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Sealed;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import dev.slipway.platform.cluster.PasswordHash;
import dev.slipway.platform.cluster.PasswordSecrets;
import dev.slipway.platform.secrets.Cipher;
import dev.slipway.platform.secrets.WrongKeyException;
import dev.slipway.registry.identity.Dossier;
import dev.slipway.registry.identity.Readmissions;
import dev.slipway.registry.identity.Register;
import dev.slipway.registry.identity.Remedies;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works with the passwords of one cluster for one step. Whatever it says of a Secret, it has just read from the cluster. */
public final class Keeper {
    private final Register register;
    private final SecretStore secrets;
    private final Cipher cipher;
    private final Scrypt scrypt;

    public Keeper(Register register, ClusterApi api, Cipher cipher, Scrypt scrypt) {
        this.register = register;
        this.secrets = new SecretStore(api, register);
        this.cipher = cipher;
        this.scrypt = scrypt;
    }

    /** Returns only if the password is the node's. */
    public void verify(String node, String password) {
        boolean revoked = register.find(node)
                .flatMap(Dossier::kept)
                .filter(kept -> kept.enrollment().revoked()
                        && MessageDigest.isEqual(
                                open(kept).getBytes(StandardCharsets.UTF_8), password.getBytes(StandardCharsets.UTF_8)))
                .isPresent();
        if (revoked) {
            throw new Refusal(Remedies.revoked(node));
        }
        PasswordSecrets.Stored stored = secrets.read(node)
                .orElseThrow(() -> new Refusal(
                        register.find(node).flatMap(Dossier::node).isEmpty()
                                ? Register.unknown(node)
                                : Reason.of(
                                                ReasonCode.SECRET_MISSING,
                                                node
                                                        + " has no password Secret to check against, so a server would take any password")
                                        .about(ObjectRef.node(node))));
        PasswordHash hash = stored.hash();
        if (hash == null) {
            throw new Refusal(Objects.requireNonNull(stored.description().problem()));
        }
        if (!scrypt.matches(password, hash)) {
            throw new Refusal(
                    Reason.of(ReasonCode.PASSWORD_MISMATCH, "the password does not match the Secret of " + node)
                            .about(stored.description().ref()));
        }
    }

    /** An enrolled node gets back in with its enrolled password only, so that a rotated one stays out. */
    public Readmissions.Repaired repair(Readmissions.Repair repair) {
        Dossier dossier = repair.dossier();
        try {
            Optional<PasswordHash> offered = offerIn(repair.examination());
            KeptPassword kept = dossier.kept().orElse(null);
            if (kept != null) {
                if (kept.enrollment().revoked()) {
                    throw new Refusal(Remedies.revoked(dossier.name()));
                }
                if (offered.filter(hash -> !scrypt.matches(open(kept), hash)).isPresent()) {
                    throw new Refusal(Reason.of(
                                    ReasonCode.PASSWORD_MISMATCH,
                                    dossier.name()
                                            + " has another password than the one that it is enrolled with; nothing was changed")
                            .about(ObjectRef.node(dossier.name()))
                            .withRemedy("write the one from `slipway identity enroll " + dossier.name()
                                    + "` to /etc/rancher/node/password on the node, and readmit it again"));
                }
                align(dossier, kept, true);
            } else if (offered.isPresent()) {
                secrets.replace(dossier, offered.get());
            } else {
                secrets.read(dossier.name()).ifPresent(stored -> secrets.delete(stored.description()));
                return new Readmissions.Repaired.Removed();
            }
            return new Readmissions.Repaired.Replaced();
        } catch (Refusal refusal) {
            return new Readmissions.Repaired.Refused(refusal.reason());
        } catch (ClusterException e) {
            return new Readmissions.Repaired.Refused(e.reason());
        }
    }

    /**
     * Makes the Secret take the kept password, and returns why it does not, if it does not.
     *
     * @param evenIfJoined a node that has joined, even one that is down just now, may not have the password yet, and would be locked out by a restart
     */
    Optional<Reason> align(Dossier dossier, KeptPassword kept, boolean evenIfJoined) {
        Optional<PasswordSecrets.Stored> stored = secrets.read(dossier.name());
        boolean inStep = takes(stored, kept);
        if (!inStep && dossier.node().isPresent() && !evenIfJoined) {
            dossier.keep(kept.withOutdatedHash(fingerprintOf(stored)));
            return Optional.of(Remedies.outdatedSecret(kept));
        }
        if (!inStep) {
            secrets.replace(dossier, scrypt.hash(open(kept)));
        }
        dossier.keep(kept.withOutdatedHash(null));
        return Optional.empty();
    }

    /**
     * The Secret gets a hash that no password has, whatever it held: it may take an earlier enrolled password, and deleting it
     * would let any claim the name.
     */
    void lockOut(Dossier dossier, KeptPassword revoked) {
        PasswordHash lock = PasswordHash.unmatched();
        secrets.replace(dossier, lock);
        dossier.know(PasswordCheck.mismatch(
                dossier.name(), "its password was revoked", register.now(), PasswordSecrets.fingerprint(lock.text())));
        dossier.keep(revoked.withOutdatedHash(null));
    }

    String open(KeptPassword kept) {
        return open(kept.password(), kept.key());
    }

    public String open(Sealed sealed, String purpose) {
        try {
            return cipher.open(sealed, purpose);
        } catch (WrongKeyException e) {
            throw new Refusal(Reason.of(
                            ReasonCode.CREDENTIALS_REFUSED,
                            "the password is damaged, or was encrypted under another key than the registry has")
                    .withRemedy("give every service the same SLIPWAY_ENCRYPTION_KEY"));
        }
    }

    Sealed seal(String node, String password) {
        return cipher.seal(password, KeptPassword.keyOf(register.clusterId(), node));
    }

    private boolean takes(Optional<PasswordSecrets.Stored> stored, KeptPassword kept) {
        return stored.map(PasswordSecrets.Stored::hash)
                .filter(hash -> scrypt.matches(open(kept), hash))
                .isPresent();
    }

    private Optional<PasswordHash> offerIn(Report.@Nullable Checked examination) {
        if (examination == null || examination.offered() == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(PasswordHash.parse(open(examination.offered(), examination.id())));
        } catch (PasswordHash.Unusable e) {
            throw new Refusal(Reason.of(e.code(), "the hash that the node gave " + e.getMessage()));
        }
    }

    private static @Nullable String fingerprintOf(Optional<PasswordSecrets.Stored> stored) {
        return stored.map(found -> found.description().fingerprint()).orElse(null);
    }
}
