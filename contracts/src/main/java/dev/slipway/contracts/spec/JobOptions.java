package dev.slipway.contracts.spec;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Validation;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Options for every Job of a rollout.
 *
 * @param namespace the namespace of the Jobs and of the objects that they refer to; defaults to {@code slipway-system}
 * @param registry the prefix for {@code rancher/} images; defaults to the servers' {@code system-default-registry}
 * @param prePull further images that a node must pull before it is cordoned
 * @param skipRuntimeImage whether an RKE2 upgrade skips pulling {@code rancher/rke2-runtime} and the control plane's
 *     images in advance
 */
@GenerateBuilder
public record JobOptions(
        @Nullable String namespace,
        @Nullable String registry,
        List<String> pullSecrets,
        List<String> prePull,
        boolean skipRuntimeImage) {
    public static final String OWN_NAMESPACE = "slipway-system";
    public static final int MAX_PULL_SECRETS = 20;
    public static final JobOptions NONE = new JobOptions(null, null, List.of(), List.of(), false);

    private static final Pattern REGISTRY =
            Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,252}(?::\\d{1,5})?(?:/[a-z0-9][a-z0-9._/-]{0,127})?(?<!/)");

    public JobOptions {
        Validation.objectName("a namespace", namespace);
        pullSecrets = checkRegistry(registry, pullSecrets);
        prePull = Validation.atMost(200, "images to pull ahead", prePull);
        prePull.forEach(Images::check);
    }

    /** Checks a registry together with the names of its pull secrets, and returns a copy of the names. */
    public static List<String> checkRegistry(@Nullable String registry, List<String> pullSecrets) {
        if (registry != null && !isRegistry(registry)) {
            throw new IllegalArgumentException("'" + MessageText.excerpt(registry, 80)
                    + "' is not a registry: expected one like registry.example.com:5000");
        }
        List<String> names = Validation.atMost(MAX_PULL_SECRETS, "pull secrets", pullSecrets);
        names.forEach(name -> Validation.objectName("a Secret's name", name));
        return names;
    }

    public static boolean isRegistry(String text) {
        return REGISTRY.matcher(text).matches();
    }

    public String namespaceOrDefault() {
        return requireNonNullElse(namespace, OWN_NAMESPACE);
    }

    /** Falls back to the cluster's registry if none is set. */
    public JobOptions orRegistry(@Nullable String ofTheCluster) {
        return JobOptionsBuilder.builder(this)
                .registry(registry != null ? registry : ofTheCluster)
                .build();
    }
}
