package dev.slipway.acceptance.realnode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.Waits;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A snapshot of the host state that a kubelet, containerd or a network plugin would change if it escaped its
 * namespaces.
 */
record Footprint(List<String> mounts, List<String> cgroups, List<String> interfaces, List<String> sysctls) {

    private static final List<String> SYSCTLS = List.of(
            "kernel/hostname",
            "kernel/keys/root_maxbytes",
            "kernel/keys/root_maxkeys",
            "kernel/panic",
            "kernel/panic_on_oops",
            "net/ipv4/ip_forward",
            "vm/overcommit_memory",
            "vm/panic_on_oom");

    /**
     * Includes only the mounts and cgroups that could belong to a node, because other programs create their own at any
     * time.
     */
    static Footprint now() throws IOException {
        var sysctls = new ArrayList<String>();
        for (String name : SYSCTLS) {
            sysctls.add(name + "=" + Files.readAllLines(Path.of("/proc/sys", name)));
        }
        return new Footprint(
                mentioning(
                        Files.readAllLines(Path.of("/proc/self/mountinfo")),
                        "slipway-test|kubelet|containerd|netns/cni"),
                mentioning(
                        RealHost.run("sh", "-c", "find /sys/fs/cgroup -type d -printf '%U %p\\n'; true")
                                .lines()
                                .toList(),
                        "kube|k8s|containerd|^" + Machine.ROOT_UID),
                NetworkInterface.networkInterfaces()
                        .map(NetworkInterface::getName)
                        .sorted()
                        .toList(),
                sysctls);
    }

    /** A zombie process counts as gone, although the host's init may not have reaped it yet. */
    static void awaitGone(List<ProcessHandle> processes) {
        Waits.eventually("the end of every process")
                .untilAsserted(() -> assertThat(processes)
                        .filteredOn(process ->
                                process.isAlive() && mountNamespace(process).isPresent())
                        .map(ProcessHandle::info)
                        .isEmpty());
    }

    /** Mounts last as long as their namespace has a process. */
    static List<ProcessHandle> processesIn(List<Path> mountNamespaces) {
        return ProcessHandle.allProcesses()
                .filter(process -> mountNamespace(process)
                        .filter(mountNamespaces::contains)
                        .isPresent())
                .toList();
    }

    /** Returns the mount namespaces of these processes, other than the host's. */
    static List<Path> mountNamespaces(List<ProcessHandle> processes) {
        Path own = mountNamespace(ProcessHandle.current()).orElseThrow();
        return processes.stream()
                .flatMap(process -> mountNamespace(process).stream())
                .filter(namespace -> !namespace.equals(own))
                .distinct()
                .toList();
    }

    private static Optional<Path> mountNamespace(ProcessHandle process) {
        try {
            return Optional.of(Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/ns/mnt")));
        } catch (IOException ended) {
            return Optional.empty();
        }
    }

    private static List<String> mentioning(List<String> lines, String pattern) {
        return lines.stream()
                .filter(Pattern.compile(pattern).asPredicate())
                .sorted()
                .toList();
    }
}
