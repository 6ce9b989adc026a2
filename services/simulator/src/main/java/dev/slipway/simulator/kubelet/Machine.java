package dev.slipway.simulator.kubelet;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The truth about a node: what it runs and whether it is up. It knows nothing of the API. */
final class Machine {

    private final Duration mirrorPodLag;
    private final Faults faults;
    private final EventLoop loop;
    private final Runnable onRestart;
    private final AtomicInteger restarts = new AtomicInteger();
    private final AtomicInteger upgradePods = new AtomicInteger();

    private volatile String version;
    private String staticPodVersion;
    private @Nullable String restartingInto;
    private boolean restartTimeIsOver;
    private int flaps;

    Machine(String version, Duration mirrorPodLag, Faults faults, EventLoop loop, Runnable onRestart) {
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

    /** RKE2's static pods outlive a restart and are replaced later, so this trails {@link #version}. */
    String staticPodVersion() {
        return staticPodVersion;
    }

    int restarts() {
        return restarts.get();
    }

    int upgradePods() {
        return upgradePods.get();
    }

    boolean isUp() {
        return restartingInto == null && flaps == 0 && !faults.notReady;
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
        // An event of its own, so that the node is reported down even when the restart takes no time.
        loop.post(() -> loop.postAfter(faults.restartTime, () -> restartTimeIsOver = true));
        onRestart.run();
    }

    void finishRestartIfDue() {
        if (restartingInto != null && restartTimeIsOver && !faults.stayDown) {
            faults.hosted.forEach(HostedService::start);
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
