package dev.slipway.kubernetes.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.fleet.Datastore;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.spec.JobOptions;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Maps a Kubernetes Node to Slipway's record in the same way for every service. */
public final class NodeMapper {
    private static final String ROLE = "node-role.kubernetes.io/";
    private static final String ZONE = "topology.kubernetes.io/zone";

    private static final String PRIME_REGISTRY = "registry.rancher.com";

    private NodeMapper() {}

    /** The result has revision 0, because only the inventory assigns revisions. */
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
                condition(status, "Ready").filter(NodeMapper::isTrue).isPresent(),
                condition(status, "EtcdIsVoter").map(NodeMapper::voter).orElse(null),
                node.getSpec() != null && Boolean.TRUE.equals(node.getSpec().getUnschedulable()),
                mark(node),
                labels,
                machineIds(node, status.getNodeInfo()),
                roles(labels).isEmpty() ? null : registry(node),
                datastore(node, roles(labels)),
                ComponentOptions.in(arguments(node)),
                taints(node),
                0,
                os(status),
                roles(labels).isEmpty() ? null : cni(node));
    }

    /** Leaves out the taints that only mirror a condition or the cordon. */
    private static List<Taint> taints(io.fabric8.kubernetes.api.model.Node node) {
        return Stream.ofNullable(node.getSpec())
                .flatMap(spec -> spec.getTaints().stream())
                .map(taint -> new Taint(taint.getKey(), requireNonNullElse(taint.getValue(), ""), taint.getEffect()))
                .filter(taint -> !taint.key().startsWith("node.kubernetes.io/"))
                .toList();
    }

    /** Returns the mark of the Node's last drain token, or null if it has never had one. */
    public static @Nullable Mark mark(io.fabric8.kubernetes.api.model.Node node) {
        Map<String, String> annotations = node.getMetadata().getAnnotations();
        String text = annotations == null ? null : annotations.get(Mark.ANNOTATION);
        return text == null ? null : Mark.parse(text);
    }

    /**
     * Returns the arguments of the RKE2 or K3s service, including those from its configuration file. The list is empty
     * if the Node does not publish them.
     */
    public static List<String> arguments(io.fabric8.kubernetes.api.model.Node node) {
        return annotation(node, "node-args")
                .valueStream()
                .map(argument -> argument.asString(""))
                .toList();
    }

    /**
     * Returns a setting that may be a flag or an environment variable, such as {@code data-dir} or {@code
     * K3S_DATA_DIR}.
     */
    public static Optional<String> setting(io.fabric8.kubernetes.api.model.Node node, String name) {
        return valueOf(node, "--" + name)
                .or(() -> variable(node, name.toUpperCase(Locale.ROOT).replace('-', '_')))
                .filter(value -> !value.isEmpty());
    }

    /** Returns an environment variable of the service, named without its {@code RKE2_} or {@code K3S_} prefix. */
    public static Optional<String> variable(io.fabric8.kubernetes.api.model.Node node, String name) {
        JsonNode variables = annotation(node, "node-env");
        return Stream.of("RKE2_", "K3S_")
                .map(prefix -> variables.path(prefix + name).asString(""))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    /** Returns empty if the node uses the distribution's default. */
    public static Optional<String> dataDir(io.fabric8.kubernetes.api.model.Node node) {
        return valueOf(node, "--data-dir", "-d").or(() -> variable(node, "DATA_DIR"));
    }

    /** Tells whether a boolean flag is on. The annotation lists {@code --flag=false} as two arguments. */
    public static boolean runsWith(io.fabric8.kubernetes.api.model.Node node, String flag) {
        return arguments(node).contains(flag) && !valueOf(node, flag).equals(Optional.of("false"));
    }

    /** Returns the argument that follows the last occurrence of any of these flags. */
    public static Optional<String> valueOf(io.fabric8.kubernetes.api.model.Node node, String... spellings) {
        List<String> arguments = arguments(node);
        int at = Stream.of(spellings).mapToInt(arguments::lastIndexOf).max().orElse(-1);
        return at < 0 ? Optional.empty() : arguments.stream().skip(at + 1L).findFirst();
    }

    private static JsonNode annotation(io.fabric8.kubernetes.api.model.Node node, String name) {
        Map<String, String> annotations = requireNonNullElse(node.getMetadata().getAnnotations(), Map.of());
        try {
            return Json.MAPPER.readTree(
                    annotations.getOrDefault("rke2.io/" + name, annotations.getOrDefault("k3s.io/" + name, "")));
        } catch (JacksonException e) {
            return Json.MAPPER.missingNode();
        }
    }

    private static @Nullable String registry(io.fabric8.kubernetes.api.model.Node node) {
        boolean prime = arguments(node).contains("--prime")
                ? runsWith(node, "--prime")
                : variable(node, "PRIME")
                        .filter(value -> value.matches("(?i)1|t|true"))
                        .isPresent();
        return setting(node, "system-default-registry")
                .or(() -> prime ? Optional.of(PRIME_REGISTRY) : Optional.empty())
                .filter(JobOptions::isRegistry)
                .orElse(null);
    }

    private static @Nullable String os(NodeStatus status) {
        return Optional.ofNullable(status.getNodeInfo())
                .map(NodeSystemInfo::getOsImage)
                .filter(name -> !name.isBlank())
                .map(name -> MessageText.excerpt(name, 100))
                .orElse(null);
    }

    /** RKE2 defaults to Canal and takes a list. K3s has Flannel, unless the user brings another plugin. */
    private static @Nullable String cni(io.fabric8.kubernetes.api.model.Node node) {
        List<String> arguments = arguments(node);
        if (arguments.isEmpty()) {
            return null;
        }
        if (node.getMetadata().getAnnotations().containsKey("k3s.io/node-args")) {
            return valueOf(node, "--flannel-backend").equals(Optional.of("none")) ? "none" : "flannel";
        }
        String listed = IntStream.range(1, arguments.size())
                .filter(at -> arguments.get(at - 1).equals("--cni"))
                .mapToObj(arguments::get)
                .collect(Collectors.joining(","));
        return MessageText.excerpt(listed.isEmpty() ? variable(node, "CNI").orElse("canal") : listed, 100);
    }

    private static @Nullable Datastore datastore(io.fabric8.kubernetes.api.model.Node node, List<NodeRole> roles) {
        if (roles.contains(NodeRole.ETCD)) {
            return Datastore.ETCD;
        }
        // A rootless server stores its files where a Job cannot find them.
        if (roles.isEmpty() || arguments(node).isEmpty() || runsWith(node, "--rootless")) {
            return null;
        }
        if (setting(node, "datastore-endpoint").isPresent()) {
            return Datastore.EXTERNAL;
        }
        if (setting(node, "server").or(() -> variable(node, "URL")).isPresent()
                || runsWith(node, "--disable-etcd")
                || runsWith(node, "--cluster-init")) {
            return Datastore.ETCD;
        }
        return node.getMetadata().getAnnotations().containsKey("k3s.io/node-args") ? Datastore.SQLITE : null;
    }

    private static @Nullable MachineIds machineIds(
            io.fabric8.kubernetes.api.model.Node node, @Nullable NodeSystemInfo info) {
        // The API server fills in an empty nodeInfo for a Node that has just been created.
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

    /** Only the label's key counts. RKE2 and K3s set the value to {@code true}, and kubeadm leaves it empty. */
    private static List<NodeRole> roles(Map<String, String> labels) {
        List<NodeRole> roles = new ArrayList<>();
        if (labels.containsKey(ROLE + "etcd")) {
            roles.add(NodeRole.ETCD);
        }
        if (labels.containsKey(ROLE + "control-plane") || labels.containsKey(ROLE + "master")) {
            roles.add(NodeRole.CONTROL_PLANE);
        }
        return roles;
    }

    private static Optional<NodeCondition> condition(NodeStatus status, String type) {
        return Stream.ofNullable(status.getConditions())
                .flatMap(List::stream)
                .filter(condition -> type.equals(condition.getType()))
                .findFirst();
    }

    private static boolean isTrue(NodeCondition condition) {
        return "True".equals(condition.getStatus());
    }

    private static EtcdVoterStatus voter(NodeCondition condition) {
        if (isTrue(condition)) {
            return EtcdVoterStatus.HEALTHY;
        }
        return switch (requireNonNullElse(condition.getReason(), "")) {
            case "MemberIsLearner" -> EtcdVoterStatus.LEARNER;
            case "NotAMember" -> EtcdVoterStatus.NOT_A_MEMBER;
            default -> EtcdVoterStatus.UNHEALTHY;
        };
    }
}
