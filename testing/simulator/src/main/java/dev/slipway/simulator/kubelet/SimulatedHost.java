package dev.slipway.simulator.kubelet;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Holds the real state of a node's host: what it runs and whether it is up. It knows nothing about the Node object. */
final class SimulatedHost {

    /** A real agent waits at least five seconds before it retries. */
    private static final Duration JOIN_RETRY_DELAY = Duration.ofMillis(300);

    private final String name;
    private final NodePasswordAuthenticator authenticator;
    private final Duration mirrorPodLag;
    private final InjectedFaults faults;
    private final EventLoop loop;
    private final Runnable onRestart;
    private final AtomicInteger restarts = new AtomicInteger();
    private final AtomicInteger upgradePods = new AtomicInteger();

    private final AtomicInteger rotations = new AtomicInteger();
    private final String systemUuid = UUID.randomUUID().toString();
    private volatile HostDisk disk = new HostDisk();
    private String bootId = UUID.randomUUID().toString();
    private NodeObjects.Ids reported = new NodeObjects.Ids(disk.machineId, systemUuid, bootId);
    private boolean joined;
    private volatile String version;
    private String staticPodVersion;
    private @Nullable String restartingInto;
    private boolean restartTimeIsOver;
    private int flaps;

    SimulatedHost(
            String name,
            NodePasswordAuthenticator authenticator,
            String version,
            Duration mirrorPodLag,
            InjectedFaults faults,
            EventLoop loop,
            Runnable onRestart) {
        this.name = name;
        this.authenticator = authenticator;
        this.version = version;
        this.staticPodVersion = version;
        this.mirrorPodLag = mirrorPodLag;
        this.faults = faults;
        this.loop = loop;
        this.onRestart = onRestart;
    }

    String version() {
        return version;
    }

    /** RKE2's static pods survive a restart and are replaced later, so this lags {@link #version}. */
    String staticPodVersion() {
        return staticPodVersion;
    }

    int restarts() {
        return restarts.get();
    }

    int upgradePods() {
        return upgradePods.get();
    }

    int rotations() {
        return rotations.get();
    }

    HostDisk disk() {
        return disk;
    }

    /** Returns the ids that the kubelet reported when it last ran. */
    NodeObjects.Ids ids() {
        return reported;
    }

    /** Tells whether the host has ever been admitted, and therefore has a Node. */
    boolean hasJoined() {
        return joined;
    }

    void certificatesRotated() {
        rotations.incrementAndGet();
    }

    void reboot() {
        bootId = UUID.randomUUID().toString();
        restartInto(version);
    }

    void reinstall(@Nullable String password) {
        disk = new HostDisk();
        disk.password = password;
        reboot();
    }

    boolean isUp() {
        return restartingInto == null && flaps == 0 && !faults.notReady;
    }

    boolean cannotStartItsVersion() {
        return faults.unstartable.equals(restartingInto);
    }

    SimulatedRevertGuard revertGuard() {
        if (disk.revertGuard == null) {
            disk.revertGuard = new SimulatedRevertGuard(this, faults, loop);
        }
        return disk.revertGuard;
    }

    boolean isHealthyVoter() {
        return isUp() && !faults.voterUnhealthy;
    }

    void upgradePodStarted() {
        upgradePods.incrementAndGet();
    }

    void restartInto(String newVersion) {
        restartingInto = newVersion;
        restartTimeIsOver = false;
        faults.hosted.forEach(HostedService::stop);
        restarts.incrementAndGet();
        // This is a separate event, so that the node is reported down even if the restart takes no time.
        loop.post(() -> loop.postAfter(faults.restartTime, () -> restartTimeIsOver = true));
        onRestart.run();
    }

    void finishRestartIfDue() {
        if (!joined) {
            joined = authenticator.admits(name, disk.passwordAtStart());
        }
        if (restartingInto != null && restartTimeIsOver && !faults.stayDown && !cannotStartItsVersion()) {
            faults.hosted.forEach(HostedService::start);
            authenticator.restarted(name);
            if (!authenticator.admits(name, disk.passwordAtStart())) {
                restartTimeIsOver = false;
                loop.postAfter(JOIN_RETRY_DELAY, () -> restartTimeIsOver = true);
                return;
            }
            reported = new NodeObjects.Ids(disk.machineId, systemUuid, bootId);
            version = restartingInto;
            restartingInto = null;
            loop.postAfter(mirrorPodLag, () -> staticPodVersion = version);
        }
    }

    void flap() {
        if (faults.flapTime.isPositive()) {
            flaps++;
            loop.postAfter(faults.flapTime, () -> flaps--);
        }
    }
}
