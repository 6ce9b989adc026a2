package dev.slipway.acceptance.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.ChannelServer;
import dev.slipway.testkit.Prometheus;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests that each health gate blocks a real rollout, reports why, and then lets it continue. */
class GatesIT extends SharedInstallationTests {
    @Test
    void evictedAndSystemWorkloadsMustBeReadyAgain() {
        startClusterWithWorkers(2, false);
        bed.workloads().deploymentOn("worker-1", "web", 1).daemonSet("cni");
        bed.kubelets().node("worker-2").keepPodsUnready(true).holdUpgrades();
        bed.apply(TestManifests.pinned("broken", 1, "worker-2"));

        Rollout rollout = start("'drain': {'surge': false}");

        assertThat(awaitWaitReason(
                                rollout, ReasonCode.WORKLOADS_UNREADY, "Deployment default/web had 1 ready and has 0")
                        .objects())
                .extracting(ObjectRef::kind)
                .containsExactly("Deployment", "Pod");
        assertThat(upgraded()).containsExactly("worker-1");

        bed.client()
                .apps()
                .deployments()
                .inNamespace("default")
                .withName("broken")
                .delete();
        bed.kubelets().node("worker-2").keepPodsUnready(false);
        await(
                rollout,
                "the last node's Job",
                detail -> bed.kubelets().node("worker-2").upgradePods() == 1);
        bed.kubelets().node("server-1").keepPodsUnready(true);
        bed.client()
                .pods()
                .inNamespace("kube-system")
                .withLabel("app", "cni")
                .withField("spec.nodeName", "server-1")
                .delete();
        bed.kubelets().node("worker-2").releaseUpgrades();
        awaitWaitReason(rollout, ReasonCode.WORKLOADS_UNREADY, "DaemonSet kube-system/cni");
        assertThat(upgraded()).as("the gate at the end").hasSize(2);

        bed.kubelets().node("server-1").keepPodsUnready(false);
        awaitState(rollout, Rollout.State.SUCCEEDED);
    }

    @Test
    void thePlanWarnsOfASystemWorkloadWhoseRollingUpdateIsAlreadyStuck() {
        startClusterWithWorkers(2, false);
        bed.workloads().daemonSet("cni");
        awaitFindings(this::plan);

        List.of("server-1", "worker-1", "worker-2")
                .forEach(node -> bed.kubelets().node(node).keepPodsUnready(true));
        bed.kubectl("-n", "kube-system", "set", "env", "daemonset/cni", "MTU=1400")
                .assertSuccess();

        awaitFindings(this::plan, "warning workloads-unready kube-system/cni");
        assertThat(plan().findings())
                .anySatisfy(finding -> assertThat(finding.reason().message())
                        .startsWith("no worker starts")
                        .contains("DaemonSet kube-system/cni"));
    }

    @Test
    void aWorkloadThatCannotLeaveANodeThatStaysCordonedIsNotWaitedFor() {
        startClusterWithWorkers(2, false);
        bed.apply(TestManifests.pinned("db", 1, "worker-1")).workloads().awaitReady("db", 1);
        bed.setCordoned("worker-1", true);
        Waits.eventually("the cordon to be seen")
                .until(() -> !slipway.status(CLUSTER).unavailable().isEmpty());

        awaitState(start(), Rollout.State.SUCCEEDED);

        assertThat(bed.workloads().pods("db"))
                .singleElement()
                .matches(pod -> pod.getSpec().getNodeName() == null);
    }

    @Test
    void anOperatorsPodsAreWaitedForAndAnOddOwnerNameIsHarmless() {
        startClusterWithWorkers(1, true);
        String pod =
                "---\n{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: default, labels: {app: owned}, ownerReferences: [{apiVersion: %s, kind: %s, name: '%s', uid: '1', controller: true}]}, spec: {nodeName: %s, containers: [{name: main, image: example/app}]}}\n";
        bed.apply(pod.formatted("broker-0", "example.com/v1", "PodSet", "brokers", "worker-1")
                        + pod.formatted("odd", "unknown/v1", "StatefulSet", "a%zz/../b?", "worker-1"))
                .workloads()
                .awaitReady("owned", 2);
        bed.kubelets().node("worker-1").holdUpgrades();
        Rollout rollout = start();
        await(rollout, "the Job", detail -> bed.kubelets().node("worker-1").upgradePods() == 1);

        bed.kubelets().node("server-1").keepPodsUnready(true);
        bed.apply(pod.formatted("broker-0", "example.com/v1", "PodSet", "brokers", "server-1"));
        bed.kubelets().node("worker-1").releaseUpgrades();
        awaitWaitReason(rollout, ReasonCode.WORKLOADS_UNREADY, "without pod default/broker-0");
        bed.kubelets().node("server-1").keepPodsUnready(false);
        awaitState(rollout, Rollout.State.SUCCEEDED);
    }

    @Test
    void helmJobsVolumesAndConditionsEachBlockTheRollout() {
        startClusterWithWorkers(1, true);
        String certificate =
                "{apiVersion: example.com/v1, kind: Certificate, metadata: {name: tls, namespace: default}, status: {conditions: [{type: Ready, status: '%s', message: it is being issued}]}}";
        String gates =
                "'gates': {'conditions': [{'resource': 'certificate.example.com', 'namespace': 'default', 'name': 'tls', 'condition': 'Ready'}, {'resource': 'nodes', 'condition': 'Ready'}]}";
        awaitFindings(() -> plan(gates), "blocker gate-unreadable");
        bed.allow("--gate-resource", "certificates.example.com")
                .define("example.com", "v1", "Certificate", "Namespaced")
                .define("longhorn.io", "v1beta2", "Volume", "Namespaced")
                .define("longhorn.io", "v1beta2", "Replica", "Namespaced");
        bed.apply(certificate.formatted("True"))
                .apply(TestManifests.longhorn("Volume", "detached", "status: {robustness: unknown}")
                        + helmJob("helm-install-coredns", "true")
                        + helmJob("backup", "false"));
        awaitFindings(() -> plan(gates));

        bed.apply(certificate.formatted("False"))
                .apply(TestManifests.longhorn("Volume", "pvc-1", "status: {robustness: degraded}")
                        + TestManifests.longhorn(
                                "Replica", "r-1", "spec: {volumeName: pvc-1, nodeID: worker-1, desireState: running}")
                        + helmJob("helm-install-canal", "false"));
        awaitFindings(
                () -> plan(gates),
                "warning helm-job-failed kube-system/helm-install-canal",
                "warning volumes-degraded default/pvc-1",
                "warning condition-unmet default/tls");

        Rollout rollout = start(gates);
        awaitWaitReason(rollout, ReasonCode.HELM_JOB_FAILED, "helm-install-canal");
        slipway.slipway()
                .run(
                        "rollout",
                        "waive",
                        rollout.id(),
                        "--check",
                        "helm-job-failed",
                        "--reason",
                        "that chart is not used")
                .assertSuccess();
        awaitWaitReason(rollout, ReasonCode.VOLUMES_DEGRADED, "pvc-1 is degraded");
        bed.apply(TestManifests.longhorn("Volume", "pvc-1", "status: {robustness: healthy}"));
        awaitWaitReason(rollout, ReasonCode.CONDITION_UNMET, "has Ready=False (it is being issued)");
        assertThat(upgraded()).isEmpty();
        bed.apply(certificate.formatted("True"));
        awaitState(rollout, Rollout.State.SUCCEEDED);
        assertThat(slipway.slipway().run("rollout", "show", rollout.id()).stdout())
                .contains("Waived helm-job-failed: that chart is not used");
    }

    @Test
    void aFiringAlertOrAnUnreachablePrometheusBlocksTheRollout() {
        startClusterWithWorkers(2, false);
        String gate = "'gates': {'alerts': {'url': '%s'%s}}";
        try (var prometheus = new Prometheus()) {
            awaitFindings(() -> plan(gate.formatted(Prometheus.URL, "")));
            assertThat(plan(gate.formatted(ChannelServer.url(""), ""))
                            .refusal()
                            .orElseThrow()
                            .message())
                    .contains("this installation does not ask");
            prometheus.setFiring(true);
            awaitFindings(() -> plan(gate.formatted(Prometheus.URL, ", 'selector': 'severity=warning'")));
            bed.kubelets().node("worker-1").holdUpgrades();

            Rollout rollout = start(gate.formatted(Prometheus.URL, ""));
            awaitWaitReason(rollout, ReasonCode.ALERT_FIRING, "the alert CheckoutErrors is firing");
            prometheus.setFiring(false);
            await(
                    rollout,
                    "the first node's Job",
                    detail -> bed.kubelets().node("worker-1").upgradePods() == 1);
            prometheus.stop();
            bed.kubelets().node("worker-1").releaseUpgrades();
            awaitWaitReason(rollout, ReasonCode.GATE_UNREADABLE, Prometheus.URL + " cannot be reached");
            assertThat(upgraded()).containsExactly("worker-1");
        }
    }

    @Test
    void aNodeThatShutsDownSoonAfterItsJobBlocksTheNextUntilItIsBack() {
        bed = Testbed.start(Upgrades.rke2(0, 2).leaseRenewal(Duration.ofMillis(250)));
        slipway.add(CLUSTER, bed.operator().kubeconfigText());
        Kubelet first = bed.kubelets().node("worker-1");
        Rollout rollout = slipway.api()
                .start(
                        CLUSTER,
                        new RolloutRequest(RolloutSpec.builder(new Action.Upgrade(Version.parse(Upgrades.NEW), null))
                                .settle(Duration.ofSeconds(3))
                                .build()))
                .rollout();
        await(rollout, "the settle time", detail -> tokenWaitsWith(detail, "has to stay healthy"));

        first.shutDown();
        await(rollout, "a Job that the node cannot run", detail -> tokenWaitsWith(detail, "is disarming"));
        assertThat(bed.timeline().cordonOrder()).containsExactly("worker-1");

        first.reboot();
        awaitState(rollout, Rollout.State.SUCCEEDED);
        bed.timeline().assertAtMostOut(0, 1);
    }

    /** The simulated kubelet takes the outcome of a container named upgrade from the last word of its command. */
    private static String helmJob(String name, String outcome) {
        return "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: %s, namespace: kube-system}, spec: {backoffLimit: 0, template: {spec: {nodeName: server-1, restartPolicy: Never, containers: [{name: upgrade, image: example/helm, command: ['%s']}]}}}}\n"
                .formatted(name, outcome);
    }
}
