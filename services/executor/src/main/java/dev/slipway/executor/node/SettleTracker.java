package dev.slipway.executor.node;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.RevertGuards;
import dev.slipway.contracts.fleet.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tracks how long a node has been healthy since its Job. One healthy observation proves little, because the Ready
 * condition from before a restart lingers for most of a minute.
 *
 * @param problem what was wrong at the last observation
 * @param bootId the node's boot id and version at the last observation
 */
public record SettleTracker(
        @Nullable Reason problem,
        @Nullable Instant healthySince,
        @Nullable String bootId,
        Heartbeat heartbeat) {

    static final SettleTracker UNOBSERVED =
            new SettleTracker(null, null, null, new Heartbeat(null, Instant.MIN, null, null));

    /**
     * The observations of the node's Lease. Only {@code value} comes from the node's clock, which may be wrong.
     *
     * @param changedAt the observation that found the latest renewal
     * @param changedAfter the observation before that, which the renewal must have followed
     */
    record Heartbeat(
            @Nullable Instant value,
            Instant readAt,
            @Nullable Instant changedAt,
            @Nullable Instant changedAfter) {

        Heartbeat seen(@Nullable Instant latest, Instant now) {
            return value != null && !value.equals(latest)
                    ? new Heartbeat(latest, now, now, readAt)
                    : new Heartbeat(latest, now, changedAt, changedAfter);
        }

        /** A node whose clock is wrong counts as alive if it was seen to renew its Lease recently. */
        boolean isAlive(Instant now) {
            return value == null || isRecent(value, now) || (changedAt != null && isRecent(changedAt, now));
        }
    }

    /** A kubelet renews its Lease every 10 s, so this is two missed renewals plus a margin. */
    private static final Duration MAX_LEASE_AGE = Duration.ofSeconds(25);

    /** Returns the tracker after one more observation of the node. */
    SettleTracker observe(Node node, NodeReader reader, Instant now) {
        Optional<String> reported = node.healthProblem();
        if (reported.isPresent()) {
            return new SettleTracker(unhealthy(node, reported.get()), null, bootId, heartbeat);
        }
        Heartbeat latest = heartbeat.seen(reader.heartbeat().orElse(null), now);
        Reason found = !latest.isAlive(now)
                ? unhealthy(node, "has stopped renewing its node Lease")
                : node.isServer()
                        ? controlPlaneProblem(node, reader.staticPods()).orElse(null)
                        : null;
        // A quick reboot is over before the node is marked NotReady, and shows only in the boot id. Likewise, a quick
        // upgrade shows only in the version.
        String boot = StepContext.bootIdOf(node) + "/" + node.kubeletVersion();
        Instant since = healthySince != null && Objects.equals(boot, bootId) ? healthySince : now;
        return new SettleTracker(found, found != null ? null : since, boot, latest);
    }

    SettleTracker interrupted() {
        return new SettleTracker(problem, null, bootId, heartbeat);
    }

    /** Whether the kubelet has renewed its Lease since the node became healthy. True if it has no Lease. */
    boolean hasRenewedSinceHealthy() {
        return heartbeat.value == null
                || (healthySince != null && heartbeat.changedAt != null && heartbeat.changedAt.isAfter(healthySince));
    }

    /**
     * Whether the kubelet is known to have renewed its Lease after being healthy for this long. True if it has no
     * Lease.
     */
    boolean hasRenewedAfter(Duration settle) {
        return heartbeat.value == null
                || (healthySince != null
                        && heartbeat.changedAfter != null
                        && !heartbeat.changedAfter.isBefore(healthySince.plus(settle)));
    }

    /** Returns the remaining settle time, which is zero once the node has been healthy for long enough. */
    Duration remainingOf(Duration settle, Instant now) {
        Duration left = healthySince == null ? settle : Duration.between(now, healthySince.plus(settle));
        return left.isNegative() ? Duration.ZERO : left;
    }

    /**
     * RKE2 replaces its static pods some time after the kubelet, so a new kubelet does not prove a new API server. The
     * server counts as unhealthy until both versions agree, whoever began its upgrade.
     */
    private static Optional<Reason> controlPlaneProblem(Node node, List<StaticPod> pods) {
        for (StaticPod pod : pods) {
            Version running = pod.apiServerVersion();
            if (running != null && hasYetToRestart(running, node)) {
                return Optional.of(Reason.of(
                                ReasonCode.VERSION_NOT_REPORTED,
                                "the API server on " + node.name() + " still runs " + running)
                        .about(pod.pod()));
            }
            if (!pod.ready()) {
                return Optional.of(
                        Reason.of(ReasonCode.NODE_UNHEALTHY, "pod " + pod.pod().path() + " is not Ready")
                                .about(pod.pod()));
            }
        }
        // RKE2 removes the API server's manifest at each start, while its other static pods stay.
        boolean lacksApiServer = node.distribution() == Distribution.RKE2
                && node.has(NodeRole.CONTROL_PLANE)
                && !pods.isEmpty()
                && pods.stream().noneMatch(pod -> pod.pod().name().startsWith("kube-apiserver-"));
        return lacksApiServer ? Optional.of(unhealthy(node, "has no kube-apiserver pod")) : Optional.empty();
    }

    /** An API server that is newer than its kubelet may have an image of the user's, unless the node has just been reverted. */
    private static boolean hasYetToRestart(Version apiServer, Node node) {
        Optional<Version> saved = RevertGuards.of(node).flatMap(guard -> Version.tryParse(guard.from()));
        return node.version()
                .filter(kubelet -> apiServer.hasOlderKubernetesThan(kubelet)
                        || (kubelet.hasOlderKubernetesThan(apiServer) && saved.equals(Optional.of(kubelet))))
                .isPresent();
    }

    private static Reason unhealthy(Node node, String problem) {
        return Reason.of(ReasonCode.NODE_UNHEALTHY, node.name() + " " + problem).about(ObjectRef.node(node.name()));
    }

    private static boolean isRecent(Instant moment, Instant now) {
        return Duration.between(moment, now).abs().compareTo(MAX_LEASE_AGE) < 0;
    }
}
