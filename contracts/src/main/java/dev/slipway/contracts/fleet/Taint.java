package dev.slipway.contracts.fleet;

/**
 * A taint of a Kubernetes Node.
 *
 * @param value empty if it has none
 */
public record Taint(String key, String value, String effect) {
    /** The key of the taint that steers pods off a worker whose drain is still to come. Its value is the installation. */
    public static final String DUE = "slipway.dev/due";

    public static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";

    /** Whether a pod that does not tolerate it cannot be scheduled on the node. */
    public boolean keepsPodsOff() {
        return !effect.equals(PREFER_NO_SCHEDULE);
    }
}
