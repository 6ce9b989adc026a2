package dev.slipway.executor.procedure;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How long a node has been well since its Job. One good look proves little, because the Ready from before a restart
 * lingers for most of a minute.
 *
 * @param ailment what was wrong at the last look
 * @param heartbeat the last one seen, by the node's clock
 * @param heartbeatChangedAt when it was seen to change, by ours
 */
public record Convalescence(
        @Nullable Reason ailment,
        @Nullable Instant healthySince,
        @Nullable Instant heartbeat,
        @Nullable Instant heartbeatChangedAt) {
    static final Convalescence UNOBSERVED = new Convalescence(null, null, null, null);

    /** A kubelet renews its Lease every 10 s, so this is two renewals missed and a little more. */
    private static final Duration SILENCE = Duration.ofSeconds(25);

    /** Takes another look. */
    Convalescence observe(Node node, Evidence evidence, Instant now) {
        Optional<String> plainly = node.ailment();
        if (plainly.isPresent()) {
            return new Convalescence(unhealthy(node, plainly.get()), null, heartbeat, heartbeatChangedAt);
        }
        Instant beat = evidence.heartbeat().orElse(null);
        Instant changedAt = heartbeat != null && !heartbeat.equals(beat) ? now : heartbeatChangedAt;
        // A node whose clock is wrong proves itself by renewing while we watch.
        boolean alive = beat == null || isRecent(beat, now) || (changedAt != null && isRecent(changedAt, now));
        Reason found = !alive
                ? unhealthy(node, "has stopped renewing its node Lease")
                : node.isServer()
                        ? controlPlaneAilment(node, evidence.staticPods()).orElse(null)
                        : null;
        return new Convalescence(
                found, found != null ? null : Objects.requireNonNullElse(healthySince, now), beat, changedAt);
    }

    Convalescence interrupted() {
        return new Convalescence(ailment, null, heartbeat, heartbeatChangedAt);
    }

    /** Whether the kubelet has been heard from since the node began to look well, if it has a heartbeat at all. */
    boolean hasShownLife() {
        return heartbeat == null
                || (healthySince != null && heartbeatChangedAt != null && heartbeatChangedAt.isAfter(healthySince));
    }

    /** Zero once the node has been well for long enough. */
    Duration remainingOf(Duration settle, Instant now) {
        Duration left = healthySince == null ? settle : Duration.between(now, healthySince.plus(settle));
        return left.isNegative() ? Duration.ZERO : left;
    }

    /** RKE2 replaces its static pods some time after the kubelet, so a new kubelet does not prove a new API server. Until both agree the server is not well, whoever began its upgrade. */
    private static Optional<Reason> controlPlaneAilment(Node node, List<StaticPod> pods) {
        for (StaticPod pod : pods) {
            Version running = pod.apiServerVersion();
            if (running != null
                    && node.version().filter(running::hasOlderKubernetesThan).isPresent()) {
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
        return Optional.empty();
    }

    private static Reason unhealthy(Node node, String ailment) {
        return Reason.of(ReasonCode.NODE_UNHEALTHY, node.name() + " " + ailment).about(ObjectRef.node(node.name()));
    }

    private static boolean isRecent(Instant moment, Instant now) {
        return Duration.between(moment, now).abs().compareTo(SILENCE) < 0;
    }
}
