package dev.slipway.contracts.cluster;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A managed cluster. It is published in one transaction with the {@link Node} records that changed.
 *
 * @param id the UID of its {@code kube-system} Namespace
 * @param server the API server's address
 * @param problem why its Nodes cannot be watched now, in which case their records are stale
 * @param revision grows by one with each change to the cluster or any of its nodes, and does not restart if the cluster is added again
 * @param platform absent in a record of an earlier release, until the cluster next changes
 * @param tokenWarning why the short-lived ServiceAccount token that Slipway holds was not renewed when it was due
 */
@MessageType(value = "cluster.v1", on = Topic.CLUSTERS)
public record Cluster(
        String id,
        String name,
        String server,
        Map<String, String> labels,
        Policy policy,
        NodeSummary nodes,
        @Nullable Wait problem,
        Instant addedAt,
        long revision,
        @Nullable Platform platform,
        @Nullable Reason tokenWarning)
        implements StateRecord {

    /** The label that names the system which sets this cluster's version in Slipway's place. */
    public static final String VERSION_OWNER_LABEL = "slipway.dev/version-owner";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?");

    public Cluster {
        labels = Map.copyOf(labels);
    }

    /** A cluster whose credentials need no attention. */
    public Cluster(
            String id,
            String name,
            String server,
            Map<String, String> labels,
            Policy policy,
            NodeSummary nodes,
            @Nullable Wait problem,
            Instant addedAt,
            long revision,
            @Nullable Platform platform) {
        this(id, name, server, labels, policy, nodes, problem, addedAt, revision, platform, null);
    }

    /** Returns the name if a cluster may have it, and throws {@link IllegalArgumentException} if not. */
    public static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'" + MessageText.excerpt(name, 70) + "' is not a cluster name: use up to 63"
                            + " letters, digits, '.', '_' and '-', with a letter or digit at each end");
        }
        return name;
    }

    /** Returns the versions that its nodes run, oldest first. */
    public List<Version> versions() {
        return nodes.versions().keySet().stream()
                .flatMap(text -> Version.tryParse(text).stream())
                .sorted()
                .toList();
    }

    /** Whether every node runs this version or a later one. */
    public boolean hasReached(Version target) {
        return nodes.versions().keySet().stream()
                .allMatch(text -> Version.tryParse(text)
                        .filter(version -> version.compareTo(target.asReported()) >= 0)
                        .isPresent());
    }

    @Override
    public String key() {
        return id;
    }
}
