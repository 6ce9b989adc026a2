package dev.slipway.contracts.cluster;

import dev.slipway.contracts.fleet.Node;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster is built from, as far as its Nodes show it. Each list is sorted, and is empty if no Node tells.
 *
 * @param operatingSystems each with its major version, such as {@code Ubuntu 22}
 */
public record Platform(
        List<String> datastores, List<String> architectures, List<String> operatingSystems, List<String> cnis) {
    private static final Pattern UP_TO_MAJOR_VERSION = Pattern.compile("^(\\D*\\d+).*");

    public Platform {
        datastores = List.copyOf(datastores);
        architectures = List.copyOf(architectures);
        operatingSystems = List.copyOf(operatingSystems);
        cnis = List.copyOf(cnis);
    }

    public static Platform of(Collection<Node> nodes) {
        return new Platform(
                valuesOf(
                        nodes,
                        node -> node.datastore() == null
                                ? null
                                : node.datastore().wireName()),
                valuesOf(nodes, node -> node.labels().get("kubernetes.io/arch")),
                valuesOf(
                        nodes,
                        node -> node.os() == null
                                ? null
                                : UP_TO_MAJOR_VERSION.matcher(node.os()).replaceFirst("$1")),
                valuesOf(nodes, Node::cni));
    }

    private static List<String> valuesOf(Collection<Node> nodes, Function<Node, @Nullable String> value) {
        return nodes.stream()
                .flatMap(node -> Stream.ofNullable(value.apply(node)))
                .distinct()
                .sorted()
                .toList();
    }
}
