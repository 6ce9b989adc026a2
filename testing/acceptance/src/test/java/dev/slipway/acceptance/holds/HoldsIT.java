package dev.slipway.acceptance.holds;

import static dev.slipway.acceptance.holds.FleetLockAgent.outcomeOf;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.BackgroundCommand;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Deployment.Part;
import dev.slipway.testkit.OutageWatcher;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.net.URI;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds on the real control plane. */
class HoldsIT {
    private static final ClusterSpec CLUSTER =
            ClusterSpec.rke2("edge", OLD).servers(1).taintedServers().workers(2);

    @Test
    @Tag("smoke")
    void aHoldSharesTheNodeBudgetWithARolloutAndStaysThroughCrashesAndWhenOverdue() {
        try (Testbed bed = Testbed.start(CLUSTER);
                Deployment deployment = Deployment.borrow()) {
            deployment.add("edge", bed.operator().kubeconfigText());
            bed.workloads().deploymentOn("worker-2", "db", 1).pdb("db", 0);
            assertThat(node(deployment, "hold", "worker-2", "--reason", "disk", "--drain-timeout", "5s")
                            .assertExit(1)
                            .stdout())
                    .contains("worker-2 was not drained within 5s: PodDisruptionBudget default/db");
            assertThat(bed.isCordoned("worker-2")).isFalse();
            bed.kubectl("delete", "pdb", "db").assertSuccess();

            node(deployment, "hold", "worker-2", "--reason", "new disk", "--expected", "1s", "--settle", "300ms")
                    .assertSuccess();
            assertThat(bed.workloads().pods("db"))
                    .noneMatch(pod -> "worker-2".equals(pod.getSpec().getNodeName()));
            node(deployment, "hold", "worker-2", "--reason", "again").assertSuccess();
            node(deployment, "hold", "worker-1", "--reason", "fans", "--holder", "bob", "--no-wait")
                    .assertSuccess();
            node(deployment, "release", "worker-1").assertExit(2);
            assertThat(node(deployment, "release", "worker-1", "--holder", "bob")
                            .assertSuccess()
                            .stdout())
                    .contains("cancelled");

            BackgroundCommand upgrade = Upgrades.upgrade(deployment, "edge")
                    .awaitOutput("only 1 worker may be out, and worker-2 is held by admin");
            deployment.kill(Part.PLANNER);
            deployment.kill(Part.EXECUTOR);
            deployment.start(Part.PLANNER, Part.EXECUTOR);
            assertThat(deployment
                            .slipway()
                            .run("status", "--cluster", "edge")
                            .assertSuccess()
                            .stdout())
                    .contains("held, overdue", "worker-2, stuck for", "slipway node release worker-2 --holder admin");

            Kubelet held = bed.kubelets().node("worker-2").setReady(false);
            BackgroundCommand release =
                    deployment.slipway().start("node", "release", "worker-2").awaitOutput("worker-2 is not Ready");
            assertThat(bed.isCordoned("worker-1")).isFalse();
            held.setReady(true);
            release.awaitExit().assertSuccess();
            upgrade.awaitExit().assertSuccess();

            Upgrades.assertCleanFinish(bed, Upgrades.NEW);
            bed.timeline().assertAtMostOut(1, 1);
            assertThat(deployment
                            .slipway()
                            .run("history", "--cluster", "edge", "--node", "worker-2")
                            .assertSuccess()
                            .stdout())
                    .containsSubsequence(
                            "hold.queued", "hold.handed-over", "hold.overdue", "hold.returning", "hold.finished");
            deployment.slipway().run("audit", "--cluster", "edge").assertSuccess();
        }
    }

    @Test
    void fleetLockAllowsOneRebootAtATimeAndOnlyAfterTheDrain() throws GeneralSecurityException {
        try (Testbed bed = Testbed.start(CLUSTER);
                Deployment deployment = Deployment.borrow()) {
            deployment.add("edge", bed.operator().kubeconfigText());
            bed.workloads().deploymentOn("worker-1", "db", 1).pdb("db", 0);
            URI base = URI.create(
                    node(deployment, "fleetlock-url").assertSuccess().stdout().strip());
            FleetLockAgent first = FleetLockAgent.onMachine(
                    base, bed.node("worker-1").getStatus().getNodeInfo().getMachineID());
            FleetLockAgent second = new FleetLockAgent(base, "worker-2");
            assertRefusesInvalidRequests(first);

            var firstLock = first.lock();
            Waits.eventually("the drain to be held up")
                    .until(() -> waitReasons(deployment).contains(ReasonCode.DISRUPTION_BUDGET));
            var secondLock = second.lock();
            Waits.eventually("the second to queue")
                    .until(() -> waitReasons(deployment).contains(ReasonCode.BUDGET_FULL));
            assertThat(firstLock).isNotDone();
            try (var watcher = new OutageWatcher(bed.client())) {
                bed.kubectl("delete", "pdb", "db").assertSuccess();
                assertThat(outcomeOf(firstLock.join())).isEqualTo("200");
                Waits.eventually("the watcher to see the eviction")
                        .until(() -> watcher.removals().containsKey("db"));
                assertThat(watcher.outages())
                        .as("the only replica is replaced first")
                        .isEmpty();
            }
            assertThat(bed.workloads().pods("db"))
                    .noneMatch(pod -> "worker-1".equals(pod.getSpec().getNodeName()));
            assertThat(outcomeOf(first.lock().join())).isEqualTo("200");

            bed.kubelets().node("worker-1").reboot();
            assertThat(secondLock).isNotDone();
            assertThat(outcomeOf(first.unlock())).isEqualTo("200");
            assertThat(outcomeOf(secondLock.join())).isEqualTo("200");
            assertThat(bed.isCordoned("worker-1")).isFalse();
            bed.timeline().assertAtMostOut(0, 1);

            // Its updater never comes back, so an operator steps in.
            node(deployment, "release", "worker-2", "--override", "--reason", "it is gone")
                    .assertSuccess();
            deployment
                    .slipway()
                    .run("cluster", "set", "edge", "--freeze", "2000-01-01..2999-01-01")
                    .assertSuccess();
            assertThat(outcomeOf(first.lock().join())).isEqualTo("423 outside_window");
            assertThat(outcomeOf(first.unlock())).isEqualTo("200");
            assertThat(deployment.status("edge").holds()).isEmpty();

            assertThat(deployment
                            .slipway()
                            .run("history", "--cluster", "edge", "-o", "json")
                            .assertSuccess()
                            .stdout())
                    .contains("api-token:fleetlock-edge");
            deployment.slipway().run("api-token", "revoke", "fleetlock-edge").assertSuccess();
            assertThat(outcomeOf(first.unlock())).isEqualTo("404 unknown_url");

            String secret = base.getPath().split("/", -1)[2];
            deployment.assertNotLogged(" ERROR ", secret);
            assertThat(deployment.topics()).doesNotContain(secret);
        }
    }

    @Test
    void aStandaloneHoldIsStoredInTheClusterAndReleasedFromAnotherDataFolder() {
        try (Testbed bed = Testbed.start(Upgrades.rke2(1, 2))) {
            Upgrades.standalone(bed, "node", "hold", "worker-1", "--reason", "new disk", "--settle", "300ms")
                    .awaitExit()
                    .assertSuccess();
            assertThat(bed.isCordoned("worker-1")).isTrue();
            assertThat(Upgrades.lease(bed).getSpec().getHolderIdentity()).isNull();
            bed.kubectl("delete", "lease", "-n", "kube-system", "slipway").assertSuccess();

            BackgroundCommand other = Upgrades.standalone(
                            bed, "node", "hold", "worker-2", "--reason", "fans", "--data-dir", "~/other")
                    .awaitOutput("worker-1 is held by admin (new disk)");
            other.close();
            assertThat(other.awaitExit().assertExit(1).stdout()).contains("cancelled");
            Upgrades.standalone(bed, "node", "release", "worker-1", "--data-dir", "~/other")
                    .awaitExit()
                    .assertSuccess();

            bed.assertInServiceOn(OLD);
            assertThat(bed.timeline().cordonOrder()).containsExactly("worker-1");
        }
    }

    private static void assertRefusesInvalidRequests(FleetLockAgent updater) {
        FleetLockAgent unknownNode = new FleetLockAgent(updater.base(), "nobody");
        assertThat(Stream.of(
                                updater.unlock(),
                                unknownNode.unlock(),
                                unknownNode.lock().join(),
                                new FleetLockAgent(updater.base().resolve("../" + "0".repeat(40) + "/"), updater.id())
                                        .lock()
                                        .join(),
                                FleetLockAgent.send(updater.request("pre-reboot"))
                                        .join(),
                                FleetLockAgent.send(updater.request("pre-reboot")
                                                .header("Origin", "http://localhost")
                                                .header("Access-Control-Request-Method", "POST")
                                                .method("OPTIONS", HttpRequest.BodyPublishers.noBody()))
                                        .join(),
                                FleetLockAgent.send(updater.request("pre-reboot")
                                                .method("OPTIONS", HttpRequest.BodyPublishers.noBody()))
                                        .join())
                        .map(FleetLockAgent::outcomeOf))
                .containsExactly(
                        "200",
                        "200",
                        "404 unknown_node",
                        "404 unknown_url",
                        "400 bad_request",
                        "401",
                        "405 method_not_allowed");
    }

    private static List<ReasonCode> waitReasons(Deployment deployment) {
        return deployment.status("edge").holds().stream()
                .flatMap(hold -> Stream.ofNullable(hold.waiting()))
                .map(wait -> wait.reason().code())
                .toList();
    }

    private static CommandResult node(Deployment deployment, Object... arguments) {
        return deployment
                .slipway()
                .run(Stream.of(Stream.of("node"), Stream.of(arguments), Stream.of("--cluster", "edge"))
                        .flatMap(part -> part)
                        .toArray());
    }
}
