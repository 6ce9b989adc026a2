package dev.slipway.planner.preflight;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.spec.Container;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.Images;
import dev.slipway.contracts.spec.ReleaseCatalogue;
import dev.slipway.planner.budget.NodeNames;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges one node by the facts of its host. A blocker's remedy names only the repair, because the next step differs
 * between a preview and a paused rollout.
 *
 * @param target absent to look for what speaks against any upgrade
 */
public record HostChecks(
        Node node,
        HostCheck check,
        ReleaseCatalogue catalogue,
        @Nullable Version target) {
    private static final Pattern RKE2_PATHS = Pattern.compile(".*/(usr|usr/local|opt/rke2)/bin/rke2");

    /** The checks that hold however the new release gets onto the host. */
    public List<Finding> ofHost() {
        HostFacts facts = check.facts();
        if (facts == null) {
            return List.of();
        }
        boolean pulled = target != null && target.equals(check.pulledFor());
        return Stream.of(
                        cgroupV1(facts),
                        new DiskSpaceCheck(node, facts, pulled, hasTarget(facts)).finding(),
                        editedFiles(facts),
                        template(facts))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Returns the options that the target has removed, except those that the configuration on disk has lost. */
    public List<Finding> ofOptions() {
        HostFacts facts = check.facts();
        List<String> dropped = facts != null && isOfRunningRelease() ? facts.droppedOptions() : List.of();
        return target == null ? List.of() : new RemovedOptionCheck(node, target, catalogue, dropped).findings();
    }

    /** Foresees the refusals of {@code check-upgrade.sh}, which concern only an image that works like Rancher's. */
    public Optional<Finding> installPath() {
        return Optional.ofNullable(check.facts())
                .flatMap(this::installPathProblem)
                .map(
                        problem -> Finding.blocker(
                                reason(
                                        ReasonCode.INSTALL_PATH_UNUSABLE,
                                        problem,
                                        "give the node a writable install in a standard place, or upgrade it the way it was installed")));
    }

    /** This concerns only an image that replaces the binary. */
    public Optional<Finding> rpm() {
        return Optional.ofNullable(check.facts())
                .filter(facts -> !hasTarget(facts))
                .map(HostFacts::rpm)
                .map(rpm -> Finding.warning(reason(
                        ReasonCode.RPM_INSTALL,
                        "has its binary from the package " + rpm
                                + ", which stays at that version, so a later package update can undo the upgrade",
                        "exclude the package from updates, or move its repository to the new minor")));
    }

    /** Whether the group's nodes get Rancher's upgrade image, or a mirror's copy of it, with its own command. */
    public static boolean usesStockImage(EffectiveGroupSpec groupSpec) {
        return !runsOwnCommand(groupSpec)
                && groupSpec
                        .jobTemplate(null)
                        .image(groupSpec.spec().action())
                        .filter(image -> Images.repositoryOf(image).matches("(.*/)?(rke2|k3s)-upgrade"))
                        .isPresent();
    }

    public static boolean runsOwnCommand(EffectiveGroupSpec groupSpec) {
        Container container = groupSpec.pod().container();
        return container != null
                && !container.commandLine().isEmpty()
                && !container.commandLine().equals(List.of("upgrade"));
    }

    private Optional<String> installPathProblem(HostFacts facts) {
        String binary = facts.binary();
        HostFacts.Folder folder = facts.binaryFolder();
        if (binary == null) {
            return Optional.of("runs no server or agent from a file that the upgrade image can find");
        } else if (node.distribution() == Distribution.RKE2
                && !RKE2_PATHS.matcher(binary).matches()) {
            return Optional.of(
                    "runs " + binary + ", and the upgrade image looks only under /usr, /usr/local and /opt/rke2");
        }
        return folder == null || folder.writable() || hasTarget(facts)
                ? Optional.empty()
                : Optional.of("runs " + binary + ", whose folder is read-only");
    }

    private Optional<Finding> cgroupV1(HostFacts facts) {
        if (!Objects.equals(facts.cgroupVersion(), 1) || facts.cgroupV1Allowed()) {
            return Optional.empty();
        }
        Version release = target;
        return catalogue.hazards().stream()
                .filter(hazard -> hazard.hosts() == ReleaseCatalogue.Hazard.Hosts.CGROUP_V1
                        && node.version().filter(hazard::isListedFor).isEmpty()
                        && (release == null || (hazard.isListedFor(release) && !hazard.isFixedIn(release))))
                .findFirst()
                .map(hazard -> new Finding(
                        release == null ? Finding.Severity.WARNING : Finding.Severity.BLOCKER,
                        reason(
                                ReasonCode.CGROUP_V1,
                                "has cgroup v1, with which the kubelet of "
                                        + (release == null
                                                ? hazard.since().getFirst().minorName()
                                                : release)
                                        + " does not start",
                                "boot the host with cgroup v2, or add fail-cgroupv1=false to its kubelet-arg")));
    }

    private Optional<Finding> editedFiles(HostFacts facts) {
        return Optional.of(facts.editedFiles())
                .filter(files -> !files.isEmpty() && isOfRunningRelease())
                .map(files -> Finding.warning(reason(
                        ReasonCode.CONFIG_EDITED,
                        "has had " + MessageText.list(files)
                                + " edited since its service started, and the upgrade's restart puts that into effect",
                        "check the edit; `slipway restart-service` tries it apart from the upgrade")));
    }

    private Optional<Finding> template(HostFacts facts) {
        return Optional.ofNullable(facts.templateWithoutBase())
                .map(file -> Finding.warning(reason(
                        ReasonCode.CONTAINERD_TEMPLATE,
                        "has the containerd template " + file
                                + ", which does not include the base and so misses what a new release changes",
                        "begin it with {{ template \"base\" . }}, and keep only your additions")));
    }

    /** Slipway then only restarts the service. Without a target, any binary that waits for a restart counts. */
    private boolean hasTarget(HostFacts facts) {
        String onDisk = facts.binaryVersion();
        return onDisk != null
                && (target == null ? !onDisk.equals(node.kubeletVersion()) : onDisk.equals(target.toString()));
    }

    /** An upgrade since the check has restarted the service with the configuration on disk. */
    private boolean isOfRunningRelease() {
        return check.kubeletVersion().equals(node.kubeletVersion());
    }

    private Reason reason(ReasonCode code, String predicate, String remedy) {
        return NodeNames.reasonAbout(List.of(node), code, node.name() + " " + predicate)
                .withRemedy(remedy);
    }
}
