package dev.slipway.planner.preflight;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.planner.budget.NodeNames;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an upgrade fits on a host's file systems. The new release is taken to be as large as the running one.
 *
 * @param pulled whether the facts were taken with the target's images on the node
 * @param installed whether the target's binary is on the node
 */
record DiskSpaceCheck(Node node, HostFacts facts, boolean pulled, boolean installed) {
    private static final long MIB = 1024 * 1024;
    private static final long GIB = 1024 * MIB;
    private static final int DEFAULT_GC_THRESHOLD = 85;

    /** Estimates of what containerd stores for one release, both packed and unpacked. */
    private static final long K3S_IMAGES = 300 * MIB;

    private static final long RKE2_AGENT_IMAGES = GIB;
    private static final long RKE2_SERVER_IMAGES = 2 * GIB;

    private record Need(HostFacts.Folder folder, long bytes, String purpose) {}

    Optional<Finding> finding() {
        return needs().stream()
                .map(Need::folder)
                .filter(folder -> folder.freeBytes() < bytesNeededOn(folder))
                .findFirst()
                .map(this::tooFull)
                .or(() -> Optional.ofNullable(facts.imageFolder()).flatMap(this::overGcThreshold));
    }

    private Finding tooFull(HostFacts.Folder folder) {
        return Finding.blocker(NodeNames.reasonAbout(
                        List.of(node),
                        ReasonCode.DISK_SPACE_LOW,
                        node.name() + " has " + MessageText.size(folder.freeBytes()) + " free for " + folder.path()
                                + ", and needs about " + MessageText.size(bytesNeededOn(folder)) + " there for "
                                + MessageText.list(
                                        needsOn(folder).map(Need::purpose).toList()))
                .withRemedy("free space on that file system"));
    }

    /** The kubelet counts reserved blocks as used, and collects nothing if its threshold is 100. */
    private Optional<Finding> overGcThreshold(HostFacts.Folder images) {
        int threshold = Objects.requireNonNullElse(facts.imageGcThreshold(), DEFAULT_GC_THRESHOLD);
        if (threshold == 100 || images.totalBytes() == 0) {
            return Optional.empty();
        }
        long used = 100 - (images.freeBytes() - bytesNeededOn(images)) * 100 / images.totalBytes();
        return used < threshold
                ? Optional.empty()
                : Optional.of(Finding.warning(NodeNames.reasonAbout(
                                List.of(node),
                                ReasonCode.IMAGE_GC_EXPECTED,
                                node.name() + " would have the file system of " + images.path() + " " + used
                                        + "% full, and from " + threshold + "% its kubelet deletes unused images")
                        .withRemedy("free space there, above all if the node cannot pull its images again")));
    }

    private long bytesNeededOn(HostFacts.Folder folder) {
        return needsOn(folder).mapToLong(Need::bytes).sum();
    }

    private Stream<Need> needsOn(HostFacts.Folder folder) {
        return needs().stream()
                .filter(need -> need.folder().equals(folder)
                        || (folder.device() != null
                                && folder.device().equals(need.folder().device())));
    }

    /** The old binary's space is not freed while it runs. No copy goes to a read-only folder, however full that is. */
    private List<Need> needs() {
        HostFacts.Folder binaryFolder = facts.binaryFolder();
        boolean copies = !installed && binaryFolder != null && binaryFolder.writable();
        return Stream.of(
                        need(binaryFolder, copies ? facts.binaryBytes() : null, "the new binary"),
                        need(facts.dataFolder(), facts.unpackedBytes(), "the programs that it unpacks"),
                        need(facts.imageFolder(), pulled ? null : imageBytes(), "the images"))
                .flatMap(Optional::stream)
                .toList();
    }

    private long imageBytes() {
        if (node.distribution() == Distribution.K3S) {
            return K3S_IMAGES;
        }
        return node.isServer() ? RKE2_SERVER_IMAGES : RKE2_AGENT_IMAGES;
    }

    private static Optional<Need> need(HostFacts.@Nullable Folder folder, @Nullable Long bytes, String purpose) {
        return folder == null || bytes == null ? Optional.empty() : Optional.of(new Need(folder, bytes, purpose));
    }
}
