package dev.slipway.contracts.api;

import dev.slipway.contracts.identity.NodeName;
import dev.slipway.contracts.spec.Images;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Requests a check of nodes' passwords or hosts.
 *
 * @param nodes the nodes to check; empty means all
 * @param image an image with {@code sh} and {@code chroot}, to use instead of one that is already on the node
 */
public record CheckRequest(List<String> nodes, @Nullable String image) {
    private static final int MAX_NODES = 1000;

    public CheckRequest {
        if (nodes.size() > MAX_NODES) {
            throw new IllegalArgumentException("name " + MAX_NODES + " nodes at most, or none to check them all");
        }
        nodes = nodes.stream().map(NodeName::of).distinct().toList();
        Images.check(image);
    }
}
