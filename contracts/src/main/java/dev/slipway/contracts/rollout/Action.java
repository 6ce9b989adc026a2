package dev.slipway.contracts.rollout;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Version;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is done to each node while it is out. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes(@JsonSubTypes.Type(value = Action.Upgrade.class, name = "upgrade"))
public sealed interface Action {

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
            if (image != null && (image.length() > 512 || !IMAGE.matcher(image).matches())) {
                throw new IllegalArgumentException("'" + Words.excerpt(image, 80)
                        + "' is not an image repository: expected one like registry.example.com/rancher/rke2-upgrade");
            }
            Matcher tag = VERSION_TAG.matcher(Objects.requireNonNullElse(image, ""));
            // The checks go by the version and the image installs its tag, so a difference could be an unseen
            // downgrade.
            if (tag.find()
                    && !(tag.group(1) + "-").startsWith(version.imageTag().substring(1) + "-")) {
                throw new IllegalArgumentException("the image is tagged " + tag.group(1) + ", but the target is "
                        + version + ": leave the tag out, and the version becomes it");
            }
        }

        /** The image to run; empty for a distribution that has no stock image, when none was given. */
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
}
