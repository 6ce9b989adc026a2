package dev.slipway.server.resources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The texts that {@code slipway crds} prints. */
public final class Manifests {
    private Manifests() {}

    /** Returns the CustomResourceDefinitions as YAML. */
    public static String definitions() {
        return read("crds.yaml");
    }

    /** Returns a merge patch for the ConfigMap argocd-cm, with the health script for each kind. */
    public static String argoCdPatch() {
        return Stream.of(ResourceKind.values())
                .map(kind -> "  resource.customizations.health." + ResourceKind.GROUP + "_" + kind.kind() + ": |\n"
                        + read("health.lua").indent(4))
                .collect(Collectors.joining("", "data:\n", ""));
    }

    private static String read(String name) {
        try (InputStream content = requireNonNull(Manifests.class.getResourceAsStream(name), name)) {
            return new String(content.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
