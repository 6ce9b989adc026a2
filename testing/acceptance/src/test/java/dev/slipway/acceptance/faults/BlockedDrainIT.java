package dev.slipway.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.NodeSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Deployment.Part;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests what an operator sees of a drain that a PodDisruptionBudget blocks, with the permissions of the default manifest. */
class BlockedDrainIT {
    private final Deployment slipway = Deployment.borrow();
    private final Testbed bed = Testbed.start(ClusterSpec.rke2("edge", Upgrades.OLD)
            .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                    .onVersion(Upgrades.NEW))
            .workers(1));

    @AfterEach
    void stop() {
        slipway.close();
        bed.close();
    }

    @Test
    void itShowsAtOnceKeepsItsAgeAndIsForcedOnlyWithThePermissionToDeletePods() {
        applyManifest(false);
        HeldDrain.on(bed, "worker-1");
        String pod = "default/"
                + bed.workloads().pods("db-worker-1").getFirst().getMetadata().getName();
        slipway.add("edge", bed.operator().kubeconfigText());
        Upgrades.upgrade(slipway, "edge", "--no-wait", "--reason", "the May patches")
                .awaitExit()
                .assertSuccess();

        Blocker blocked = Waits.eventually("the blocked drain")
                .until(
                        () -> slipway.status("edge").blockedDrains(),
                        drains -> drains.stream()
                                .anyMatch(drain -> drain.reason().message().startsWith("PodDisruptionBudget")))
                .getFirst();
        assertThat(run("status").assertSuccess().stdout())
                .contains("PodDisruptionBudget default/db-worker-1 holds", pod)
                .containsPattern("worker-1, blocked for \\w+: +slipway rollout skip r-\\w+ --node worker-1");
        assertThat(run("rollout", "show").assertSuccess().stdout()).contains("Reason: the May patches");
        assertThat(run("history").assertSuccess().stdout()).containsOnlyOnce("(reason: the May patches)");

        restartAndAwaitTwoEvictions();
        assertThat(slipway.status("edge").blockedDrains()).map(Blocker::since).containsExactly(blocked.since());

        assertThat(run("rollout", "evict", "--pod", pod, "--reason", "agreed")
                        .assertExit(4)
                        .stderr())
                .contains("may not delete pods in the namespace default", "slipway cluster manifest --delete-pods");
        assertThat(bed.audit().writesBy(bed.operator()))
                .noneMatch(request ->
                        request.verb().equals("delete") && request.namespace().equals("default"));

        applyManifest(true);
        run("rollout", "evict", "--pod", pod, "--reason", "agreed", "--wait").assertSuccess();
        bed.assertInServiceOn(Upgrades.NEW);
    }

    /** By its second eviction, the new executor has reported the refusal of its first. */
    private void restartAndAwaitTwoEvictions() {
        slipway.kill(Part.EXECUTOR);
        slipway.kill(Part.PLANNER);
        AuditLog audit = bed.audit().fromNow();
        slipway.start(Part.EXECUTOR, Part.PLANNER);
        Waits.eventually("two more evictions")
                .until(() -> audit.writesBy(bed.operator()).stream()
                                .filter(request -> request.resource().equals("pods/eviction"))
                                .count()
                        >= 2);
    }

    private void applyManifest(boolean deletePods) {
        CommandResult manifest = deletePods
                ? slipway.slipway().run("cluster", "manifest", "--delete-pods")
                : slipway.slipway().run("cluster", "manifest");
        bed.apply(manifest.assertSuccess().stdout());
        Waits.eventually("the manifest's roles")
                .until(() -> bed.kubectl(
                                "auth",
                                "can-i",
                                "delete",
                                "pods",
                                "--as",
                                bed.operator().name())
                        .stdout()
                        .startsWith(deletePods ? "yes" : "no"));
    }

    private CommandResult run(Object... arguments) {
        return slipway.slipway()
                .run(Stream.concat(Stream.of(arguments), Stream.of("--cluster", "edge"))
                        .toArray());
    }
}
