package dev.slipway.executor.jobs;

import dev.slipway.contracts.fleet.ComponentOption;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.JobTemplate;
import dev.slipway.kubernetes.mapping.NodeMapper;
import dev.slipway.kubernetes.mapping.PasswordHash;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of Slipway's own shell scripts, with its arguments and the image that runs it.
 *
 * @param hostMounts the host's folders that are mounted over the image's own, so that an image without a shell can be
 *     used
 */
public record HostScript(String text, List<String> arguments, String image, List<String> hostMounts) {
    private static final Pattern INCLUDE = Pattern.compile("(?m)^\\. \\./([a-z-]+\\.sh)\n");

    static final String ENTER_HOST = read("enter-host.sh");

    /** This script runs with the image's own programs, and enters the host by itself. */
    static final String CHECK_UPGRADE = "exec >/dev/termination-log\n" + read("check-upgrade.sh");

    /**
     * On 64-bit architectures other than amd64, these systems keep the C library in {@code /lib64}. The Debian family
     * has no such folder.
     */
    private static final Pattern HAS_LIB64 = Pattern.compile(
            "(?i)red hat|rhel|centos|rocky|alma|oracle|fedora|amazon|suse|\\bsle?s?\\b|euler|flatcar|harvester");

    static final String HOST_FACTS = read("host-facts.sh");

    private static final String PREPARE_HOST = read("prepare-host.sh");
    private static final String COPY_SQLITE = read("copy-sqlite.sh");
    private static final String CHECK_PASSWORD = read("check-password.sh");
    private static final String RESTART = read("restart.sh");
    private static final String REVERT = read("revert.sh");
    private static final String SNAPSHOT = read("snapshot.sh");

    public static HostScript checkPassword(
            Node node, @Nullable String image, JobOptions jobs, PasswordHash hash, boolean offer) {
        return on(
                node,
                image,
                jobs,
                CHECK_PASSWORD,
                hash.salt(),
                Integer.toString(hash.cost()),
                Integer.toString(hash.r()),
                Integer.toString(hash.p()),
                hash.key(),
                offer ? "offer" : "");
    }

    public static HostScript probe(Node node, @Nullable String image, JobOptions jobs) {
        return on(node, image, jobs, RESTART, "probe", runningVersion(node));
    }

    public static HostScript hostFacts(Node node, @Nullable String image, JobOptions jobs) {
        boolean k3s = NodeMapper.of("", node).distribution() == Distribution.K3S;
        return on(
                node,
                image,
                jobs,
                HOST_FACTS,
                k3s ? "k3s" : "rke2",
                NodeMapper.dataDir(node).orElse(""),
                optionNames(node));
    }

    /** The arguments are those of {@link #CHECK_UPGRADE}, which then runs {@code prepare-host.sh}. */
    static HostScript checkUpgrade(Node node, String image, Task.Upgrade upgrade) {
        return new HostScript(
                PREPARE_HOST,
                List.of(
                        upgrade.target().distribution() == Distribution.K3S ? "k3s" : "rke2",
                        upgrade.checks().wireName(),
                        upgrade.target().toString(),
                        runningVersion(node),
                        Objects.requireNonNullElse(upgrade.runtimeImage(), ""),
                        NodeMapper.dataDir(node).orElse(""),
                        optionNames(node)),
                image,
                List.of());
    }

    public static HostScript snapshot(Node node, Task.SaveSnapshot task, String name, List<String> outdated) {
        boolean k3s = NodeMapper.of("", node).distribution() == Distribution.K3S;
        return on(
                node,
                task.image(),
                task.jobs(),
                SNAPSHOT,
                Stream.concat(
                                Stream.of(k3s ? "k3s" : "rke2", name, String.join(" ", outdated)),
                                SnapshotFlags.of(node, k3s).stream())
                        .toArray(String[]::new));
    }

    /** The script keeps only the newest {@code kept} copies whose names have this prefix. */
    public static HostScript copySqlite(Node node, Task.SaveSnapshot task, String prefix, int kept) {
        return on(
                node,
                task.image(),
                task.jobs(),
                COPY_SQLITE,
                prefix,
                task.rolloutId(),
                task.id(),
                Integer.toString(kept),
                NodeMapper.dataDir(node).orElse(""));
    }

    /** The script for a restart, a certificate rotation, a revert, or an upgrade whose binary is already installed. */
    static HostScript restart(Node node, Action action, JobTemplate template, String stamp) {
        if (action instanceof Action.Revert revert) {
            return revertGuard(
                    node,
                    template.image(action).orElse(null),
                    template.jobs(),
                    "revert",
                    String.valueOf(revert.version()));
        }
        boolean rotates = action instanceof Action.RotateCertificates
                && NodeMapper.of("", node).isServer();
        return on(
                node,
                template.image(action).orElse(null),
                template.jobs(),
                RESTART,
                rotates ? "rotate" : "restart",
                stamp,
                action.target().map(Version::toString).orElseGet(() -> runningVersion(node)),
                NodeMapper.dataDir(node).orElse(""));
    }

    /** The revert guard's script, whose usage lists the arguments. */
    static HostScript revertGuard(Node node, @Nullable String image, JobOptions jobs, String... arguments) {
        return on(node, image, jobs, REVERT, arguments);
    }

    /** Returns a script's text with the files that it includes inlined, because they do not exist on a node. */
    public static String read(String name) {
        try (InputStream script = Objects.requireNonNull(HostScript.class.getResourceAsStream(name))) {
            String text = new String(script.readAllBytes(), StandardCharsets.UTF_8);
            return INCLUDE.matcher(text).replaceAll(line -> Matcher.quoteReplacement(read(line.group(1))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the kubelet's version if it is an RKE2 or K3s release, and otherwise an empty string. */
    private static String runningVersion(Node node) {
        return NodeMapper.of("", node)
                .version()
                .filter(version -> version.distribution() != Distribution.OTHER)
                .map(Version::toString)
                .orElse("");
    }

    private static HostScript on(Node node, @Nullable String image, JobOptions jobs, String text, String... arguments) {
        if (image != null) {
            return new HostScript(text, List.of(arguments), image, List.of());
        }
        return new HostScript(
                text,
                List.of(arguments),
                PauseImage.of(node, jobs.registry()),
                hasLib64(node) ? List.of("/usr", "/bin", "/lib", "/lib64") : List.of("/usr", "/bin", "/lib"));
    }

    /**
     * A pod cannot start if it mounts a folder that the host lacks. On amd64 the dynamic loader is always in {@code
     * /lib64}.
     */
    private static boolean hasLib64(Node node) {
        String architecture = node.getMetadata().getLabels().getOrDefault("kubernetes.io/arch", "");
        return architecture.equals("amd64")
                || (!architecture.equals("arm")
                        && Optional.ofNullable(node.getStatus())
                                .map(NodeStatus::getNodeInfo)
                                .map(NodeSystemInfo::getOsImage)
                                .filter(system -> HAS_LIB64.matcher(system).find())
                                .isPresent());
    }

    private static String optionNames(Node node) {
        return NodeMapper.of("", node).options().stream()
                .map(ComponentOption::qualifiedName)
                .distinct()
                .collect(Collectors.joining(" "));
    }
}
