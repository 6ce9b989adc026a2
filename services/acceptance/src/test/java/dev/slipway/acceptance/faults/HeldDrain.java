package dev.slipway.acceptance.faults;

import dev.slipway.acceptance.testbed.Testbed;

/** A node whose drain cannot end, because a disruption budget protects a pod on it. */
record HeldDrain(Testbed bed, String node) {

    static HeldDrain on(Testbed bed, String node) {
        bed.workloads().deploymentOn(node, "db-" + node, 1).budget("db-" + node, 0);
        return new HeldDrain(bed, node);
    }

    boolean isReached() {
        return bed.isCordoned(node);
    }

    void release() {
        bed.client()
                .policy()
                .v1()
                .podDisruptionBudget()
                .inNamespace("default")
                .withName("db-" + node)
                .delete();
    }
}
