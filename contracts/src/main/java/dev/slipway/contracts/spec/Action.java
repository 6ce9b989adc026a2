package dev.slipway.contracts.spec;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is done to each node while it is out of service. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Action.Upgrade.class, name = "upgrade"),
    @JsonSubTypes.Type(value = Action.RestartService.class, name = "restart-service"),
    @JsonSubTypes.Type(value = Action.RotateCertificates.class, name = "rotate-certificates"),
    @JsonSubTypes.Type(value = Action.Revert.class, name = "revert"),
    @JsonSubTypes.Type(value = Action.Job.class, name = "job")
})
public sealed interface Action {
    /** The version that a node is upgraded to, or empty if the action is no upgrade. */
    default Optional<Version> target() {
        return Optional.empty();
    }

    /** The version that a node has afterwards, or empty if the action does not change it. */
    default Optional<Version> resultingVersion() {
        return target();
    }

    /** The version as an image tag, for images that have no tag. */
    default Optional<String> tag() {
        return target().map(Version::imageTag);
    }

    /** The image to run, if the action names one. A pod template may name another. */
    Optional<String> imageReference();

    /** The channel that must still be resolved to a version. The planner does that before it checks a request. */
    default Optional<String> unresolvedChannel() {
        return Optional.empty();
    }

    /**
     * Returns the action with its channel's version. Throws {@link IllegalArgumentException} if that is not a usable
     * version.
     */
    default Action resolvedTo(String version) {
        return this;
    }

    /** Whether the node's version shows that the action is not needed, which is possible only for an upgrade or a revert. */
    default boolean isDoneOn(Node node) {
        return target().filter(node::hasReached).isPresent();
    }

    /** Whether the action is for this node, among those that the rollout selects. */
    default boolean appliesTo(Node node) {
        return true;
    }

    /** Returns a phrase such as {@code the upgrade of edge to v1.33.7+rke2r3}. */
    default String titleFor(String cluster) {
        return switch (this) {
            case Upgrade upgrade -> "the upgrade of " + cluster + " to " + upgrade.versionOrChannel();
            case RestartService restart -> "the restart of " + cluster;
            case RotateCertificates rotation -> "the certificate rotation of " + cluster;
            case Revert revert -> "the revert of " + revert.title() + " in " + cluster;
            case Job job -> "the " + job.title() + " on " + cluster;
        };
    }

    /**
     * Runs an upgrade image, whose tag decides what it installs.
     *
     * @param version may be absent in a request that gives a channel, and is always present in a rollout
     * @param channel the release channel that the version comes from
     * @param image a repository to use instead of the distribution's stock image. The version becomes its tag, unless
     *     it already has a tag or digest. A tag that names another version is refused
     */
    record Upgrade(
            @Nullable Version version,
            @Nullable String channel,
            @Nullable String image) implements Action {
        public Upgrade {
            if (version == null && channel == null) {
                throw new IllegalArgumentException("an upgrade needs a version or a channel");
            }
            ChannelNames.check(channel);
            Images.check(image);
            Images.checkTagMatchesVersion(image, version, channel);
        }

        public Upgrade(Version version, @Nullable String image) {
            this(version, null, image);
        }

        /** Returns the version, or the channel if that is not resolved yet. */
        public String versionOrChannel() {
            return String.valueOf(version == null ? channel : version);
        }

        @Override
        public Optional<Version> target() {
            return Optional.ofNullable(version);
        }

        @Override
        public Optional<String> imageReference() {
            return Optional.ofNullable(image)
                    .or(() -> target().flatMap(target -> target.distribution().stockImage()))
                    .map(repository -> Images.tagged(repository, tag()));
        }

        @Override
        public Optional<String> unresolvedChannel() {
            return Optional.ofNullable(version == null ? channel : null);
        }

        @Override
        public Action resolvedTo(String named) {
            return new Upgrade(Version.parse(named), channel, image);
        }
    }

    /**
     * Runs the container of the rollout's pod template.
     *
     * @param version a label for the run, and the tag of an image that has none. It is not a Kubernetes version
     * @param channel the URL that the version comes from
     * @param reboots whether the node is done only after it has rebooted. The reboot may then end the Job's only pod
     */
    record Job(@Nullable String version, @Nullable String channel, boolean reboots) implements Action {
        private static final Pattern LABEL = Pattern.compile("\\w[\\w.+-]{0,127}");

        public Job {
            if (version != null && !LABEL.matcher(version).matches()) {
                throw new IllegalArgumentException("'" + MessageText.excerpt(version, 80)
                        + "' cannot be a job's version: it has to do as an image tag");
            }
            if (channel != null && !ChannelNames.isUrl(channel)) {
                throw new IllegalArgumentException("a job's channel is a URL with a path and no user or query");
            }
        }

        /** Returns a phrase such as {@code job 2026.1}. */
        public String title() {
            return version == null ? "job" : "job " + version;
        }

        @Override
        public Optional<String> tag() {
            return Optional.ofNullable(version).map(label -> label.replace('+', '-'));
        }

        @Override
        public Optional<String> imageReference() {
            return Optional.empty();
        }

        @Override
        public Optional<String> unresolvedChannel() {
            return Optional.ofNullable(version == null ? channel : null);
        }

        @Override
        public Action resolvedTo(String named) {
            // Refuse a name like stable, and also one like leap15 or v1.33 if it only repeats the channel's own name.
            if (!named.matches(
                    String.valueOf(channel).matches(".*/" + Pattern.quote(named) + "/*")
                            ? "v?\\d+\\.\\d+\\.\\d+.*"
                            : ".*\\d.*")) {
                throw new IllegalArgumentException("'" + MessageText.excerpt(named, 80) + "' is not a version");
            }
            return new Job(named, channel, reboots);
        }
    }

    /** Runs Slipway's own script on the node, which restarts the RKE2 or K3s service. */
    sealed interface Restart extends Action {
        /** An image with {@code sh} and {@code chroot}, to use instead of one that is already on the node. */
        @Nullable
        String image();

        @Override
        default Optional<String> imageReference() {
            return Optional.ofNullable(image());
        }
    }

    record RestartService(@Nullable String image) implements Restart {
        public RestartService {
            Images.check(image);
        }
    }

    /** Gives each server new keys and certificates. An agent fetches its own at every start, so it is only restarted. */
    record RotateCertificates(@Nullable String image) implements Restart {
        public RotateCertificates {
            Images.check(image);
        }
    }

    /**
     * Puts one node back on the version that its revert guard saved.
     *
     * @param version the saved version; may be absent in a request, and is always present in a rollout
     */
    record Revert(
            String node,
            @Nullable Version version,
            @Nullable String image) implements Restart {
        public Revert {
            Validation.objectName("the node to revert", node);
            Images.check(image);
        }

        /** Returns a phrase such as {@code worker-3 to v1.33.5+rke2r1}. */
        public String title() {
            return node + (version == null ? "" : " to " + version);
        }

        @Override
        public Optional<Version> resultingVersion() {
            return Optional.ofNullable(version);
        }

        @Override
        public boolean appliesTo(Node other) {
            return other.name().equals(node);
        }

        @Override
        public boolean isDoneOn(Node other) {
            return other.version().filter(running -> running.equals(version)).isPresent();
        }
    }
}
