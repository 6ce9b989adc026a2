package dev.slipway.simulator.kubelet;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Simulates Slipway's node scripts from their arguments. Other tests run the real scripts. */
final class HostScripts {
    record ScriptResult(int exitCode, @Nullable String message) {}

    private HostScripts() {}

    /** The arguments are the salt, N, r, p, the key, and whether to print the correct key. */
    static String checkPassword(HostDisk disk, List<String> arguments) {
        String password = disk.password;
        if (password == null) {
            return "missing\n";
        }
        String expected = arguments.get(4);
        String key = HexFormat.of()
                .formatHex(NodePasswordAuthenticator.derive(
                        password,
                        arguments.get(0),
                        Integer.parseInt(arguments.get(1)),
                        Integer.parseInt(arguments.get(2)),
                        Integer.parseInt(arguments.get(3)),
                        expected.length() / 2));
        return key.equals(expected) ? "match\n" : arguments.get(5).isEmpty() ? "mismatch\n" : "mismatch " + key + "\n";
    }

    /**
     * The arguments are the program, the name, the snapshots to delete, and the flags. Like a real server, it uses
     * nothing else.
     */
    static void snapshot(KubeletClient api, String node, List<String> arguments) {
        String name = arguments.get(1) + "-" + node + "-" + Instant.now().getEpochSecond();
        String folder = flag(arguments, "--etcd-snapshot-dir")
                .orElseGet(() -> flag(arguments, "--data-dir").orElse("/var/lib/rancher/" + arguments.getFirst())
                        + "/server/db/snapshots");
        api.recordSnapshot(name, name, node, "file://" + folder + "/" + name);
        flag(arguments, "--etcd-s3-bucket")
                .filter(bucket -> arguments.contains("--etcd-s3=true"))
                .ifPresent(bucket -> api.recordSnapshot("s3-" + name, name, "s3", "s3://" + bucket + "/" + name));
        Stream.of(arguments.get(2).split(" ")).filter(old -> !old.isEmpty()).forEach(api::forgetSnapshot);
    }

    /** The arguments are the name's prefix, the rollout, the task, how many to keep, and the data folder. */
    static String copySqlite(HostDisk disk, List<String> arguments) {
        String path =
                (arguments.get(4).isEmpty() ? "/var/lib/rancher/k3s" : arguments.get(4)) + "/server/slipway-snapshots/"
                        + arguments.get(0) + arguments.get(1) + "-" + arguments.get(2) + "/state.db";
        disk.databaseCopies.add(path);
        return path + "\n";
    }

    /**
     * The arguments are the program, what to check, the target, the running version, the runtime image and the data
     * folder.
     *
     * @param pullError returns the registry's error for an image, if there is one
     */
    static ScriptResult checkUpgrade(
            InstalledBinary binary, List<String> arguments, Function<String, Optional<String>> pullError) {
        String checks = arguments.get(1);
        String target = arguments.get(2);
        String runtime = arguments.get(4);
        boolean installed = !checks.equals("none") && binary.version().equals(target);
        Optional<InstalledBinary.UpgradeError> obstacle = binary.upgradeErrorFor(target)
                .filter(found -> !installed && !checks.equals("none"))
                .filter(found -> checks.equals("all") || !found.code().equals("install-path-unusable"));
        if (obstacle.isPresent()) {
            return new ScriptResult(
                    1, obstacle.get().code() + ": " + obstacle.get().message() + "\n");
        }
        HostDisk disk = binary.host().disk();
        if (!runtime.isEmpty() && !disk.hasRuntimeTarball(target)) {
            Optional<String> error = pullError.apply(runtime);
            if (error.isPresent()) {
                return new ScriptResult(1, "image-pull-failed: cannot pull " + runtime + ": " + error.get() + "\n");
            }
            disk.addRuntimeTarball(target);
        }
        return new ScriptResult(
                0, (installed ? "installed\n" : "ready\n") + SimulatedHostFacts.of(binary, arguments.getFirst()));
    }

    /** Returns a failure if a restart would start another version than the expected one, which may be empty. */
    static Optional<ScriptResult> mismatch(InstalledBinary binary, String expected) {
        return expected.isEmpty() || binary.version().equals(expected.replaceFirst("-rc\\d+(?=\\+rke2)", ""))
                ? Optional.empty()
                : Optional.of(new ScriptResult(
                        1,
                        "binary-mismatch: a restart would start " + binary.version() + " and not " + expected + "\n"));
    }

    /** The arguments are the action, the stamp and the version. Returns empty if it has started a restart. */
    static Optional<ScriptResult> restart(InstalledBinary binary, List<String> arguments) {
        SimulatedHost host = binary.host();
        if (host.disk().stamps.contains(arguments.get(1))) {
            return Optional.of(new ScriptResult(0, null));
        }
        Optional<ScriptResult> refusal = mismatch(binary, arguments.get(2));
        if (refusal.isEmpty()) {
            host.disk().stamps.add(arguments.get(1));
            if (arguments.getFirst().equals("rotate")) {
                host.certificatesRotated();
            }
            binary.start(binary.version());
        }
        return refusal;
    }

    private static Optional<String> flag(List<String> arguments, String name) {
        return arguments.stream()
                .filter(argument -> argument.startsWith(name + "="))
                .map(argument -> argument.substring(name.length() + 1))
                .findFirst();
    }
}
