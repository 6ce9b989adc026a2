package dev.slipway.contracts.rollout;

import dev.slipway.contracts.ObjectRef;

/**
 * A workload that a drain would leave without a ready pod.
 *
 * @param why why the outage cannot be avoided, as a clause in which "it" is the workload
 */
public record ExpectedOutage(ObjectRef workload, String why, String remedy) {}
