package dev.slipway.acceptance.upgrade;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static dev.slipway.acceptance.upgrade.Upgrades.assertCleanFinish;
import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.BackgroundCommand;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.client.Config;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the CLI in server mode, against a shared installation with each service in its own process. */
class SeparateServicesIT {
    private final Deployment deployment = Deployment.borrow();
    private Testbed bed;

    @AfterEach
    void tearDown() {
        try (deployment;
                Testbed used = bed) {
            deployment.assertNotLogged(
                    " ERROR ",
                    Config.fromKubeconfig(used.operator().kubeconfigText()).getAutoOAuthToken());
        }
    }

    @Test
    void upgradesThreeServersAndFiveWorkers() {
        bed = Testbed.start(
                ClusterSpec.rke2("edge", OLD).servers(3).taintedServers().workers(5));
        deployment
                .slipway()
                .run("cluster", "add", "edge", "--kubeconfig", bed.kubeconfig())
                .assertSuccess();
        bed.workloads().typical();

        upgrade("--worker-concurrency", 2).awaitExit().assertSuccess();

        assertCleanFinish(bed, NEW);
        assertThat(bed.timeline()
                        .assertAtMostOut(1, 2)
                        .assertServersBeforeWorkers()
                        .mostWorkersOut())
                .isEqualTo(2);
    }

    @Test
    @Tag("smoke")
    void aDrainTimeoutNamesThePodAndItsPdbAndCanBeRetriedOrSkipped() {
        add(ClusterSpec.rke2("edge", OLD).servers(1).taintedServers().workers(2));
        bed.workloads().deploymentOn("worker-1", "db", 1).pdb("db", 0);
        String pod = bed.workloads().pods("db").getFirst().getMetadata().getName();

        CommandResult paused = upgrade(
                        "--drain-timeout", "2s", "--waive", "budget-never-allows", "--reason", "we shall see")
                .awaitExit()
                .assertExit(1);
        assertThat(paused.stderr())
                .contains(
                        "worker-1 was not drained within 2s: PodDisruptionBudget default/db holds pod default/" + pod);
        awaitInService("worker-1");
        rollout("resume").assertExit(2);

        rollout("retry", "--wait").assertExit(1);
        assertThat(bed.timeline().cordonOrder()).containsExactly("server-1", "worker-2", "worker-1", "worker-1");
        rollout("skip", "--node", "worker-1", "--wait").assertSuccess();

        assertThat(bed.kubelets().workers()).extracting(Kubelet::version).containsExactly(OLD, NEW);
        assertThat(bed.workloads().pods("db"))
                .extracting(db -> db.getMetadata().getName())
                .containsExactly(pod);
    }

    @Test
    @Tag("smoke")
    void aPauseStopsTheNextNodeAnAdministratorsCordonStaysAndAnAbortWaitsForARunningJob() {
        add(rke2(3, 0));
        Kubelet first = bed.kubelets().node("server-1").holdUpgrades();
        Kubelet second = bed.kubelets().node("server-2").holdUpgrades();
        upgrade("--no-wait").awaitExit().assertSuccess();
        Waits.eventually("the first Job").until(() -> first.upgradePods() == 1);

        rollout("pause").assertSuccess();
        bed.kubectl("uncordon", "server-1").assertSuccess();
        bed.kubectl("cordon", "server-1").assertSuccess();
        first.releaseUpgrades();
        Waits.eventually("the lease to be given up")
                .until(() -> Upgrades.lease(bed).getSpec().getHolderIdentity() == null);
        assertThat(bed.timeline().cordonOrder()).containsOnly("server-1");
        assertThat(bed.isCordoned("server-1"))
                .as("the cordon is the administrator's now")
                .isTrue();
        bed.setCordoned("server-1", false);

        rollout("resume").assertSuccess();
        Waits.eventually("the second Job").until(() -> second.upgradePods() == 1);
        BackgroundCommand abort = deployment
                .slipway()
                .start("rollout", "abort", "--wait", "--cluster", "edge")
                .awaitWhileAlive(
                        "the mark to be closing",
                        () -> bed.node("server-2")
                                .getMetadata()
                                .getAnnotations()
                                .get("slipway.dev/token")
                                .contains("closing"));
        assertThat(bed.node("server-2").getSpec().getUnschedulable()).isTrue();
        second.releaseUpgrades();

        abort.awaitExit().assertSuccess();
        awaitInService("server-2");
        assertThat(bed.kubelets().servers()).extracting(Kubelet::version).containsExactly(NEW, NEW, OLD);
    }

    @Test
    void aNodeThatDoesNotComeBackKeepsItsTokenUntilItsNodeIsDeleted() {
        add(rke2(1, 2));
        bed.kubelets().node("worker-1").stayDownAfterRestart();

        assertThat(upgrade("--node-timeout", "6s").awaitExit().assertExit(1).stderr())
                .contains("worker-1");
        rollout("skip", "--node", "worker-1").assertSuccess();
        BackgroundCommand watch = deployment
                .slipway()
                .start("rollout", "watch", "--cluster", "edge")
                .awaitOutput("worker-1 holds a drain token");
        assertThat(bed.timeline().cordonOrder()).containsExactly("server-1", "worker-1");

        bed.client().nodes().withName("worker-1").delete();
        watch.awaitExit().assertSuccess();
        assertThat(bed.kubelets().node("worker-2").version()).isEqualTo(NEW);
    }

    @Test
    void aStuckTokenIsExplainedAndCanBeReleasedInServerOrStandaloneMode() {
        add(rke2(1, 2));
        bed.kubelets().workers().forEach(Kubelet::stayDownAfterRestart);
        upgrade("--worker-concurrency", 2, "--no-wait").awaitExit().assertSuccess();
        Waits.eventually("both workers to be stuck")
                .until(() -> deployment.status("edge").tokens().stream()
                                .filter(token -> token.waiting() != null
                                        && token.waiting().reason().message().contains("is not Ready"))
                                .count()
                        == 2);
        String rollout = deployment.status("edge").rollouts().getFirst().id();
        assertThat(deployment.slipway().run("status").assertSuccess().stdout())
                .containsPattern("worker-1 +(upgrading|verifying) +\\d+\\w+ +" + rollout + " +.*worker-1 is not Ready");

        deployment
                .slipway()
                .run("node", "release", "worker-1", "--cluster", "edge", "--override", "--reason", "dead disk")
                .assertSuccess();
        assertThat(bed.isCordoned("worker-1")).isFalse();
        assertThat(bed.isCordoned("worker-2")).isTrue();
        assertThat(deployment
                        .slipway()
                        .run("history", "--rollout", rollout, "--type", "token.overridden")
                        .assertSuccess()
                        .stdout())
                .contains("worker-1: dead disk");

        // The standalone command has a new data folder, so only the cluster knows of this drain token.
        deployment.api().remove("edge", true);
        Upgrades.standalone(bed, "node", "release", "worker-2", "--override", "--reason", "burnt")
                .awaitExit()
                .assertSuccess();
        assertThat(bed.isCordoned("worker-2")).isFalse();
        assertThat(Upgrades.jobs(bed)).isEmpty();

        deployment.add("edge", bed.operator().kubeconfigText());
        rollout("abort", "--wait").assertSuccess();
        assertThat(bed.timeline().cordonOrder()).containsExactlyInAnyOrder("server-1", "worker-1", "worker-2");
    }

    private void add(ClusterSpec cluster) {
        bed = Testbed.start(cluster);
        deployment.add("edge", bed.operator().kubeconfigText());
    }

    private void awaitInService(String node) {
        Waits.eventually(node + " to be uncordoned").until(() -> !bed.isCordoned(node));
    }

    private BackgroundCommand upgrade(Object... flags) {
        return Upgrades.upgrade(deployment, "edge", flags);
    }

    private CommandResult rollout(Object... arguments) {
        return deployment
                .slipway()
                .run(Stream.of(Stream.of("rollout"), Stream.of(arguments), Stream.of("--cluster", "edge"))
                        .flatMap(part -> part)
                        .toArray());
    }
}
