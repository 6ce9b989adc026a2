package dev.slipway.server.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.api.LabelValidation;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one Secret says about a cluster.
 *
 * @param labels the cluster's labels, without its version's owner
 * @param versionOwner who sets the cluster's version, if the Secret tells
 */
record ClusterSecret(
        String name,
        Kubeconfig kubeconfig,
        Map<String, String> labels,
        @Nullable String versionOwner) {
    static final String ARGO_CD_LABEL = "argocd.argoproj.io/secret-type";
    static final String KUBECONFIG_LABEL = "slipway.dev/secret-type";
    static final String TYPE = "cluster";
    private static final String NAME_LABEL = "slipway.dev/cluster-name";
    private static final List<String> KUBECONFIG_KEYS = List.of("kubeconfig", "value");

    /** Opens no file and runs no command. Throws {@link IllegalArgumentException} with a message that quotes no credential. */
    static ClusterSecret read(Secret secret, SecretSource source) {
        Map<String, String> given = secret.getMetadata().getLabels();
        boolean ofArgoCd = TYPE.equals(given.get(ARGO_CD_LABEL));
        Kubeconfig kubeconfig;
        try {
            kubeconfig = (ofArgoCd
                            ? ArgoCdConfig.toKubeconfig(
                                    required(secret, List.of("server")), required(secret, List.of("config")))
                            : Kubeconfig.parse(required(secret, KUBECONFIG_KEYS), null))
                    .requireSelfContained();
        } catch (KubeconfigException e) {
            throw new IllegalArgumentException(e.problem());
        }
        String name = Optional.ofNullable(given.get(NAME_LABEL))
                .or(() -> text(secret, "name").filter(unused -> ofArgoCd))
                .orElse(secret.getMetadata().getName().replaceFirst("-kubeconfig$", ""));
        Map<String, String> labels = new HashMap<>(given);
        labels.keySet().removeIf(key -> key.equals(ARGO_CD_LABEL) || key.startsWith("slipway.dev/"));
        labels.putAll(source.labels());
        return new ClusterSecret(
                checked(name),
                kubeconfig,
                LabelValidation.check(labels),
                VersionOwners.ofSecret(given, kubeconfig.server()));
    }

    /** Returns the cluster's labels. What the Secret says of the version's owner goes before what the Nodes show. */
    Map<String, String> labelsWith(@Nullable String ownerOnNodes) {
        Map<String, String> all = new HashMap<>(labels);
        Optional.ofNullable(versionOwner != null ? versionOwner : ownerOnNodes)
                .filter(owner -> !owner.equals(VersionOwners.NONE))
                .ifPresent(owner -> all.put(VersionOwners.LABEL, owner));
        return all;
    }

    private static String checked(String name) {
        try {
            return Cluster.checkName(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + ". The label " + NAME_LABEL + " gives it another");
        }
    }

    private static String required(Secret secret, List<String> keys) {
        return keys.stream()
                .flatMap(key -> text(secret, key).stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the Secret has no key " + String.join(" or ", keys)));
    }

    private static Optional<String> text(Secret secret, String key) {
        return Optional.ofNullable(secret.getData().get(key))
                .map(data -> new String(Base64.getDecoder().decode(data), UTF_8).stripTrailing())
                .filter(text -> !text.isEmpty());
    }
}
