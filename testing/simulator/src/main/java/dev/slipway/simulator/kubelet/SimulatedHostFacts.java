package dev.slipway.simulator.kubelet;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Prints what {@code host-facts.sh} would on a tarball install with systemd, cgroup v2 and one half-empty disk. */
final class SimulatedHostFacts {
    private static final String DISK = "104857600 52428800 ";

    private SimulatedHostFacts() {}

    static String of(InstalledBinary binary, String program) {
        HostDisk disk = binary.host().disk();
        String data = "/var/lib/rancher/" + program;
        Map<String, String> facts = new TreeMap<>();
        facts.put("cgroup", "2");
        facts.put("systemd", "true");
        facts.put("unit", program.equals("k3s") ? "k3s" : "rke2-agent");
        facts.put("binary", "/usr/local/bin/" + program);
        facts.put("binary-bytes", "120000000");
        facts.put("binary-version", binary.version());
        facts.put("binary-folder", DISK + (disk.readOnly ? "ro" : "rw") + " 1 /usr/local/bin");
        facts.put("data-folder", DISK + "rw 1 " + data + "/data");
        facts.put("image-folder", DISK + "rw 1 " + data + "/agent/containerd");
        facts.put("unit-folder", DISK + "rw 1 /etc/systemd/system");
        facts.put("state-folder", DISK + "rw 1 /var/lib/slipway");
        facts.put("unpacked-kib", "300000");
        facts.putAll(disk.facts);
        return facts.entrySet().stream()
                .map(fact -> fact.getKey() + "=" + fact.getValue() + "\n")
                .collect(Collectors.joining("", "", "end\n"));
    }
}
