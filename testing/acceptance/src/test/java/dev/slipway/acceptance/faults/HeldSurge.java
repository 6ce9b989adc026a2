package dev.slipway.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.preflight.TestManifests;
import dev.slipway.testkit.BackgroundCommand;
import dev.slipway.testkit.OutageWatcher;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;

/** A single replica that must run beside a {@link HeldDrain}'s pod, so its replacement cannot start until that is released. */
record HeldSurge(Testbed bed, String app, OutageWatcher watcher) {

    static HeldSurge beside(HeldDrain drain) {
        String app = "cache-" + drain.node();
        String affinity = "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ["
                + "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db-" + drain.node()
                + "}}}]}, ";
        drain.bed().apply(TestManifests.deployment(app, 1, drain.node(), "", "").replace("affinity: {", affinity));
        drain.bed().workloads().awaitReady(app, 1);
        return new HeldSurge(drain.bed(), app, new OutageWatcher(drain.bed().client()));
    }

    void awaitDetached(BackgroundCommand command) {
        command.awaitWhileAlive(
                "a replacement for " + app, () -> bed.workloads().pods(app).size() == 2);
    }

    void assertNeverDownAndNoPodLeftOver() {
        Waits.eventually("one pod of " + app)
                .untilAsserted(() -> assertThat(bed.workloads().pods(app))
                        .singleElement()
                        .satisfies(pod -> {
                            assertThat(pod.getMetadata().getLabels()).containsKey("pod-template-hash");
                            assertThat(pod.getMetadata().getAnnotations()).doesNotContainKey("slipway.dev/surge");
                        }));
        assertThat(watcher.removals()).containsKey(app);
        assertThat(watcher.outages()).doesNotContainKey(app);
        watcher.close();
    }
}
