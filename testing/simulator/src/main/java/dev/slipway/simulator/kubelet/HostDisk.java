package dev.slipway.simulator.kubelet;

import java.time.YearMonth;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The files that a host keeps across restarts, and loses when it is reinstalled. */
public final class HostDisk {
    final String machineId = UUID.randomUUID().toString().replace("-", "");

    /** The stamps of the restarts that Slipway's script has started on this host. */
    final Set<String> stamps = new HashSet<>();

    /** The content of {@code /etc/rancher/node/password}. It is null until the service generates it at startup. */
    volatile @Nullable String password;

    /** The version of the installed binary, if it differs from the running version. */
    volatile @Nullable String installed;

    @Nullable
    SimulatedRevertGuard revertGuard;

    volatile boolean readOnly;
    volatile boolean airGapped;
    volatile boolean serviceCannotDownload;

    /** The tags of the runtime images that have tarballs in {@code agent/images}. */
    final Set<String> runtimeTarballs = ConcurrentHashMap.newKeySet();

    final Map<String, String> facts = new ConcurrentHashMap<>();

    final Map<String, YearMonth> builds = new ConcurrentHashMap<>();
    public final List<String> databaseCopies = new CopyOnWriteArrayList<>();

    /** Replaces the binary without restarting anything, as a package update does. */
    public HostDisk install(String version) {
        installed = version;
        return this;
    }

    /** Makes it impossible to replace the binary. */
    public HostDisk setReadOnly(boolean value) {
        readOnly = value;
        return this;
    }

    /** Prevents both containerd and RKE2 itself from downloading the runtime image. */
    public HostDisk setAirGapped(boolean value) {
        airGapped = value;
        return this;
    }

    /**
     * Lets only the kubelet download images, as with a pull Secret. Without a tarball, RKE2 then never starts on a new
     * version.
     */
    public HostDisk setServiceCannotDownload(boolean value) {
        serviceCannotDownload = value;
        return this;
    }

    public HostDisk addRuntimeTarball(String version) {
        runtimeTarballs.add(VersionStrings.tag(version));
        return this;
    }

    public boolean hasRuntimeTarball(String version) {
        return runtimeTarballs.contains(VersionStrings.tag(version));
    }

    /** Overrides a line that {@code host-facts.sh} prints, such as {@code cgroup}. */
    public HostDisk setFact(String name, String value) {
        facts.put(name, value);
        return this;
    }

    /** Sets the build date that a K3s binary of this version reports. Other versions report none. */
    public HostDisk setBuilt(String version, YearMonth month) {
        builds.put(version, month);
        return this;
    }

    /** Returns the paths of the SQLite database's copies, oldest first. */
    public List<String> databaseCopies() {
        return List.copyOf(databaseCopies);
    }

    String passwordAtStart() {
        String known = Objects.requireNonNullElseGet(password, () -> NodePasswordAuthenticator.randomHex(16));
        password = known;
        return known;
    }
}
