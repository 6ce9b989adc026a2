package dev.slipway.registry.password;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.PasswordSecret;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.PasswordSecretReader;
import dev.slipway.kubernetes.mapping.PasswordHash;
import dev.slipway.registry.identity.MutableIdentities;
import dev.slipway.registry.identity.MutableIdentity;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The only code that writes a password Secret. A write succeeds only if the Secret is still the one that was read. */
record PasswordSecretWriter(ClusterApi api, MutableIdentities identities) {
    /** A node that retries every few seconds can create a new Secret between our delete and our create. */
    private static final int ATTEMPTS = 3;

    /**
     * Checks the cluster's identity first, because the Secret would also look missing if the address led to another
     * cluster.
     */
    Optional<PasswordSecretReader.Stored> read(String node) {
        api.requireIdentity(identities.clusterId());
        return PasswordSecretReader.read(api, node).flatMap(PasswordSecretReader::of);
    }

    boolean hasNode(String name) {
        return api.read("get", "nodes", client -> client.nodes().withName(name).get() != null);
    }

    void delete(PasswordSecret secret) {
        DeleteOptions options = new DeleteOptionsBuilder()
                .withNewPreconditions()
                .withUid(secret.uid())
                .endPreconditions()
                .build();
        try {
            api.<@Nullable String>write(
                    "delete",
                    "secrets",
                    client -> client.raw(
                            "/api/v1/namespaces/" + PasswordSecret.NAMESPACE + "/secrets/" + secret.name(),
                            "DELETE",
                            options));
        } catch (ClusterException e) {
            if (!e.isStaleRead()) {
                throw e;
            }
        }
    }

    /**
     * The Secret is immutable, so it is deleted and created. A dry run comes first, so that a refused create does not
     * leave the node without one.
     */
    void replace(MutableIdentity identity, PasswordHash hash) {
        for (int attempt = 1; ; attempt++) {
            Optional<PasswordSecret> old = read(identity.name()).map(PasswordSecretReader.Stored::description);
            Secret wanted = manifest(identity, old, hash);
            if (old.isPresent()) {
                create(wanted, true);
                delete(old.get());
            }
            if (create(wanted, false)) {
                return;
            }
            if (attempt == ATTEMPTS) {
                throw new RegistryRefusal(Reason.of(
                                ReasonCode.NAME_CONTESTED,
                                "some machine keeps registering a password for " + identity.name())
                        .withRemedy("stop its service, and try again"));
            }
        }
    }

    /** Returns false if a Secret of that name exists. */
    private boolean create(Secret secret, boolean dryRun) {
        try {
            api.write(
                    "create",
                    "secrets",
                    client -> client.secrets()
                            .inNamespace(PasswordSecret.NAMESPACE)
                            .resource(secret)
                            .dryRun(dryRun)
                            .create());
            return true;
        } catch (ClusterException e) {
            if (e.kind() != ClusterException.Kind.CONFLICT) {
                throw e;
            }
            return false;
        }
    }

    /** The Secret gets the type that this cluster's servers write. Only the newer type is owned by its Node. */
    private Secret manifest(MutableIdentity identity, Optional<PasswordSecret> old, PasswordHash hash) {
        String product = old.or(this::anySecret)
                .map(secret -> secret.name().substring(secret.name().lastIndexOf('.') + 1))
                .or(() -> identities.all().stream()
                        .flatMap(other -> other.node().stream())
                        .map(Node::distribution)
                        .filter(known -> known != Distribution.OTHER)
                        .map(Distribution::wireName)
                        .findFirst())
                .orElseThrow(() -> new RegistryRefusal(Reason.of(
                        ReasonCode.WRONG_DISTRIBUTION,
                        "the cluster is neither RKE2 nor K3s, and has no node passwords")));
        String type = old.or(this::anySecret).map(PasswordSecret::type).orElse("Opaque");
        SecretBuilder secret = new SecretBuilder()
                .withNewMetadata()
                .withNamespace(PasswordSecret.NAMESPACE)
                .withName(PasswordSecretReader.nameFor(identity.name(), product))
                .endMetadata()
                .withType(type)
                .withImmutable(true)
                .addToData(
                        PasswordSecretReader.HASH,
                        Base64.getEncoder().encodeToString(hash.text().getBytes(StandardCharsets.UTF_8)));
        identity.node()
                .filter(node -> !type.equals("Opaque"))
                .ifPresent(node -> secret.editMetadata()
                        .addNewOwnerReference()
                        .withApiVersion("v1")
                        .withKind("Node")
                        .withName(node.name())
                        .withUid(node.uid())
                        .endOwnerReference()
                        .endMetadata());
        return secret.build();
    }

    private Optional<PasswordSecret> anySecret() {
        return identities.all().stream()
                .flatMap(identity -> identity.secret().stream())
                .max(Comparator.comparing(PasswordSecret::createdAt));
    }
}
