package dev.slipway.contracts.rollout;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is done to each node while it is out. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Action.Upgrade.class, name = "upgrade"),
    @JsonSubTypes.Type(value = Action.RestartService.class, name = "restart-service"),
    @JsonSubTypes.Type(value = Action.RotateCertificates.class, name = "rotate-certificates")
})
public sealed interface Action {
    /** The version that it leaves a node on; empty if it keeps the one that is there. */
    Optional<Version> target();

    /** The image to run. Empty for an upgrade that has none, and for a restart that uses one of the node's own. */
    Optional<String> imageReference();

    /** Whether the node shows that it has no need of this. A restart leaves no such trace. */
    default boolean isDoneOn(Node node) {
        return target().filter(node::hasReached).isPresent();
    }

    /** {@code the upgrade of edge to v1.33.7+rke2r3}. */
    default String titleFor(String cluster) {
        return switch (this) {
            case Upgrade upgrade -> "the upgrade of " + cluster + " to " + upgrade.version();
            case RestartService restart -> "the restart of " + cluster;
            case RotateCertificates rotation -> "the certificate rotation of " + cluster;
        };
    }

    /** Throws {@link IllegalArgumentException} if an image is given and cannot be one. */
    static void checkImage(@Nullable String image) {
        if (image != null
                && (image.length() > 512 || !Upgrade.IMAGE.matcher(image).matches())) {
            throw new IllegalArgumentException("'" + Words.excerpt(image, 80)
                    + "' is not an image repository: expected one like registry.example.com/rancher/rke2-upgrade");
        }
    }

    /**
     * Runs an upgrade image, whose tag decides what it installs.
     *
     * @param image a repository to use in place of the distribution's stock one. The version becomes its tag, unless it
     *     has a tag or digest already. A tag that reads as another version is refused
     */
    record Upgrade(Version version, @Nullable String image) implements Action {

        private static final Pattern IMAGE = Pattern.compile(
                "(?:[A-Za-z0-9.-]+(?::\\d+)?/)?[a-z0-9][a-z0-9._/-]*(?<![._/-])(:\\w[\\w.-]{0,127})?(@sha256:[0-9a-f]{64})?");

        private static final Pattern VERSION_TAG = Pattern.compile(":v?(\\d+\\.\\d+\\.\\d+[\\w.-]*)(?:@|$)");

        public Upgrade {
            checkImage(image);
            Matcher tag = VERSION_TAG.matcher(Objects.requireNonNullElse(image, ""));
            // The checks go by the version and the image installs its tag, so a difference could be an unseen
            // downgrade.
            if (tag.find()
                    && !(tag.group(1) + "-").startsWith(version.imageTag().substring(1) + "-")) {
                throw new IllegalArgumentException("the image is tagged " + tag.group(1) + ", but the target is "
                        + version + ": leave the tag out, and the version becomes it");
            }
        }

        @Override
        public Optional<Version> target() {
            return Optional.of(version);
        }

        @Override
        public Optional<String> imageReference() {
            return Optional.ofNullable(image)
                    .or(version.distribution()::stockImage)
                    .map(this::tagged);
        }

        private String tagged(String repository) {
            // A colon before the last slash is a registry's port.
            boolean pinned = repository.indexOf(':', repository.lastIndexOf('/') + 1) >= 0;
            return pinned ? repository : repository + ":" + version.imageTag();
        }
    }

    /** Runs Slipway's own script on the node, which restarts the RKE2 or K3s service. */
    sealed interface Restart extends Action {
        /** One with {@code sh} and {@code chroot}, to use in place of an image that is on the node already. */
        @Nullable
        String image();

        @Override
        default Optional<Version> target() {
            return Optional.empty();
        }

        @Override
        default Optional<String> imageReference() {
            return Optional.ofNullable(image());
        }
    }

    record RestartService(@Nullable String image) implements Restart {
        public RestartService {
            checkImage(image);
        }
    }

    /** Gives each server new keys and certificates. An agent fetches its own at every start, so it is only restarted. */
    record RotateCertificates(@Nullable String image) implements Restart {
        public RotateCertificates {
            checkImage(image);
        }
    }
}
