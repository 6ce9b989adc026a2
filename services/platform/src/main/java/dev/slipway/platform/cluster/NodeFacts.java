package dev.slipway.platform.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Role;
import dev.slipway.contracts.fleet.Voter;
import dev.slipway.contracts.rollout.JobOptions;
import dev.slipway.contracts.token.Mark;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads a Kubernetes Node in Slipway's terms, the same way for every service. */
public final class NodeFacts {
    private static final String ROLE = "node-role.kubernetes.io/";
    private static final String ZONE = "topology.kubernetes.io/zone";

    private NodeFacts() {}

    /** Its revision is 0: only the inventory counts those. */
    public static Node of(String clusterId, io.fabric8.kubernetes.api.model.Node node) {
        Map<String, String> labels = requireNonNullElse(node.getMetadata().getLabels(), Map.of());
        NodeStatus status = requireNonNullElse(node.getStatus(), new NodeStatus());
        String version =
                status.getNodeInfo() == null ? null : status.getNodeInfo().getKubeletVersion();
        String zone = labels.getOrDefault(ZONE, "");
        return new Node(
                clusterId,
                node.getMetadata().getName(),
                node.getMetadata().getUid(),
                roles(labels),
                requireNonNullElse(version, ""),
                zone.isEmpty() ? null : zone,
                condition(status, "Ready").filter(NodeFacts::holds).isPresent(),
                condition(status, "EtcdIsVoter").map(NodeFacts::voter).orElse(null),
                node.getSpec() != null && Boolean.TRUE.equals(node.getSpec().getUnschedulable()),
                mark(node),
                labels,
                machine(node, status.getNodeInfo()),
                roles(labels).isEmpty()
                        ? null
                        : valueOf(node, "--system-default-registry")
                                .filter(JobOptions::isRegistry)
                                .orElse(null),
                0);
    }

    /** What the last token left on it, or null if it has never had one. */
    public static @Nullable Mark mark(io.fabric8.kubernetes.api.model.Node node) {
        Map<String, String> annotations = node.getMetadata().getAnnotations();
        String text = annotations == null ? null : annotations.get(Mark.ANNOTATION);
        return text == null ? null : Mark.parse(text);
    }

    /** The service's arguments, those of its configuration file included. Empty if the Node does not tell them. */
    public static List<String> arguments(io.fabric8.kubernetes.api.model.Node node) {
        Map<String, String> annotations = requireNonNullElse(node.getMetadata().getAnnotations(), Map.of());
        try {
            return Json.MAPPER
                    .readTree(annotations.getOrDefault(
                            "rke2.io/node-args", annotations.getOrDefault("k3s.io/node-args", "[]")))
                    .valueStream()
                    .map(argument -> argument.asString(""))
                    .toList();
        } catch (JacksonException e) {
            return List.of();
        }
    }

    /** Whether a flag that needs no value is on. The annotation has {@code --flag=false} as two arguments. */
    public static boolean runsWith(io.fabric8.kubernetes.api.model.Node node, String flag) {
        return arguments(node).contains(flag) && !valueOf(node, flag).equals(Optional.of("false"));
    }

    /** The argument after the last of these flags. */
    public static Optional<String> valueOf(io.fabric8.kubernetes.api.model.Node node, String... spellings) {
        List<String> arguments = arguments(node);
        int at = Stream.of(spellings).mapToInt(arguments::lastIndexOf).max().orElse(-1);
        return at < 0 ? Optional.empty() : arguments.stream().skip(at + 1L).findFirst();
    }

    private static @Nullable MachineIds machine(
            io.fabric8.kubernetes.api.model.Node node, @Nullable NodeSystemInfo info) {
        // An API server fills in a blank one for a Node that has only just been created.
        if (info == null || requireNonNullElse(info.getKubeletVersion(), "").isEmpty()) {
            return null;
        }
        return new MachineIds(
                requireNonNullElse(info.getMachineID(), ""),
                requireNonNullElse(info.getSystemUUID(), "").toLowerCase(Locale.ROOT),
                requireNonNullElse(info.getBootID(), ""),
                node.getSpec() == null ? "" : requireNonNullElse(node.getSpec().getProviderID(), ""),
                runsWith(node, "--with-node-id"));
    }

    /** The key alone counts: RKE2 and K3s give it the value {@code true}, and kubeadm an empty one. */
    private static List<Role> roles(Map<String, String> labels) {
        List<Role> roles = new ArrayList<>();
        if (labels.containsKey(ROLE + "etcd")) {
            roles.add(Role.ETCD);
        }
        if (labels.containsKey(ROLE + "control-plane") || labels.containsKey(ROLE + "master")) {
            roles.add(Role.CONTROL_PLANE);
        }
        return roles;
    }

    private static Optional<NodeCondition> condition(NodeStatus status, String type) {
        return Stream.ofNullable(status.getConditions())
                .flatMap(List::stream)
                .filter(condition -> type.equals(condition.getType()))
                .findFirst();
    }

    private static boolean holds(NodeCondition condition) {
        return "True".equals(condition.getStatus());
    }

    private static Voter voter(NodeCondition condition) {
        if (holds(condition)) {
            return Voter.HEALTHY;
        }
        return switch (requireNonNullElse(condition.getReason(), "")) {
            case "MemberIsLearner" -> Voter.LEARNER;
            case "NotAMember" -> Voter.NOT_A_MEMBER;
            default -> Voter.UNHEALTHY;
        };
    }
}
