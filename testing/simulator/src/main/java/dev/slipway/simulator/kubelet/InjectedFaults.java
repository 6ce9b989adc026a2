package dev.slipway.simulator.kubelet;

import dev.slipway.simulator.cluster.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The faults injected into one node. Only the node's event loop uses this class. {@link Kubelet} explains each field.
 */
final class InjectedFaults {

    @Nullable
    String pullError;

    String unpullable = "";

    @Nullable
    String upgradeFailure;

    @Nullable
    String snapshotFailure;

    String unstartable = "";
    String startFailure = "";
    boolean snapshotsUnrecorded;
    final List<HostedService> hosted = new ArrayList<>();
    boolean killUpgradePods;
    boolean holdUpgrades;
    boolean stayDown;
    boolean notReady;
    boolean voterUnhealthy;
    boolean podsUnready;
    Duration flapTime = Duration.ZERO;
    Duration podStartDelay;
    Duration restartTime;

    InjectedFaults(Timing timing) {
        podStartDelay = timing.podStart();
        restartTime = timing.restart();
    }
}
