package dev.slipway.acceptance.preflight;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.NodeSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.simulator.kubelet.HostDisk;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Tests the checks of hosts, add-ons and Helm releases on the real control plane. The hosts' facts are simulated. */
class HostPreflightIT extends SharedInstallationTests {
    private static final String FULL = "1000000 1000 rw 2 /var/lib/rancher/rke2/data";
    private static final String ROOMY = "1000000 900000 rw 2 /var/lib/rancher/rke2/data";

    @Test
    void nodeCheckKeepsTheFactsThatAPreviewThenUses() {
        startClusterWithWorkers(2, true);
        disk("worker-1").setFact("data-folder", FULL);
        disk("worker-2").setFact("rpm", "rke2-common-1.33.5");
        awaitFindings(this::plan);

        assertThat(check().assertExit(3).stdout())
                .containsPattern("server-1 +ok +/usr/local/bin/rke2 +v2")
                .contains(
                        "Blocker (disk-space-low): worker-1",
                        "Warning (rpm-install): worker-2",
                        "2 of 3 hosts can be upgraded");
        awaitFindings(this::plan, "blocker disk-space-low worker-1", "warning rpm-install worker-2");

        disk("worker-1").setFact("data-folder", ROOMY);
        assertThat(check("worker-1").assertSuccess().stdout()).doesNotContain("worker-2");
        awaitFindings(this::plan, "warning rpm-install worker-2");

        assertThat(check("worker-9").assertExit(2).stderr()).contains("has no node 'worker-9'");
        bed.kubelets().node("worker-2").failImagePulls("no such host");
        assertThat(check("worker-2").assertExit(1).stdout()).contains("host-facts-missing", "no such host");
        assertThat(bed.timeline().cordonOrder()).isEmpty();
        assertThat(bed.client().batch().v1().jobs().inAnyNamespace().list().getItems())
                .isEmpty();
    }

    @Test
    void aRolloutStopsBeforeTheCordonOfAFullHostAndRunsNoJobOfItsOwnForTheFacts() {
        startClusterWithWorkers(1, true);
        disk("worker-1").setFact("data-folder", FULL).setFact("edited", "/etc/rancher/rke2/config.yaml");

        CommandResult result = Upgrades.upgrade(slipway, CLUSTER).awaitExit().assertExit(1);

        assertThat(result.stdout() + result.stderr())
                .contains("worker-1 has 0 MiB free", "config.yaml edited", "slipway rollout retry");
        assertThat(bed.timeline().cordonOrder()).isEmpty();

        disk("worker-1").setFact("data-folder", ROOMY);
        Rollout rollout = slipway.api().unfinishedRollouts(null).getFirst();
        slipway.api().control(rollout.id(), new RolloutControl.Retry(null), null);
        awaitState(rollout, Rollout.State.SUCCEEDED);
        bed.assertInServiceOn(NEW);
        assertThat(bed.audit().writesBy(bed.operator()))
                .filteredOn(request ->
                        request.verb().equals("create") && request.resource().equals("jobs"))
                .map(AuditLog.Request::name)
                .isNotEmpty()
                .noneMatch(name -> name.startsWith("h-"));
    }

    @Test
    void aStandaloneCheckClearsAFlagThatWasTakenOutOfTheConfiguration() {
        bed = Testbed.start(ClusterSpec.rke2(CLUSTER, "v1.33.7+rke2r3")
                .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                        .runningWith("--kubelet-arg", "register-schedulable=true")));
        Object[] preview = {"upgrade", "--to", "v1.34.3+rke2r3", "--dry-run"};
        assertThat(Upgrades.standalone(bed, preview).awaitExit().assertExit(3).stdout())
                .contains("Blocker (option-removed): server-1 sets --register-schedulable");

        disk("server-1").setFact("dropped", "kubelet:register-schedulable");
        Upgrades.standalone(bed, "node", "check").awaitExit().assertSuccess();

        Upgrades.standalone(bed, preview).awaitExit().assertSuccess();
    }

    @Test
    void helmReleasesAreReadWhereAllowedAndOnlyInstalledAddOnsAreNamed() throws IOException {
        startCluster(ClusterSpec.rke2(CLUSTER, "v1.36.4+rke2r1").servers(1).stock());
        release("kube-system", "capped", 1, "<1.37.0-0", "");
        release("kube-system", "mended", 9, "<1.37.0-0", "");
        release("kube-system", "mended", 10, ">=1.30.0-0", "");
        release("default", "old", 1, "", "---\\nkind: CronJob\\napiVersion: batch/v1beta1\\n");
        String capped = "warning helm-release-incompatible kube-system/capped";
        String ingress = "warning add-on-changed kube-system/rke2-ingress-nginx";
        awaitChartFindings(capped, ingress);

        try {
            bed.kubectl("create", "clusterrole", "read-releases", "--verb=list", "--resource=secrets")
                    .assertSuccess();
            bed.kubectl(
                            "create",
                            "clusterrolebinding",
                            "read-releases",
                            "--clusterrole=read-releases",
                            "--user=" + bed.operator().name())
                    .assertSuccess();
            awaitChartFindings(capped, ingress, "warning helm-release-incompatible default/old");
        } finally {
            bed.kubectl("delete", "clusterrolebinding,clusterrole", "read-releases");
        }
        assertThat(nextMinor().toString()).doesNotContain("hunter2");
        slipway.assertNotLogged("hunter2");
    }

    private void awaitChartFindings(String... expected) {
        Waits.eventually("the findings about charts")
                .untilAsserted(() -> assertThat(findings(nextMinor()))
                        .filteredOn(finding -> finding.matches("\\w+ (helm-release|add-on|release-hazard).*"))
                        .containsExactlyInAnyOrder(expected));
    }

    private Plan nextMinor() {
        return slipway.api().plan(CLUSTER, upgradeTo("v1.37.0+rke2r1"));
    }

    private void release(String namespace, String name, int revision, String kubeVersion, String manifest)
            throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write("""
                {"chart": {"metadata": {"name": "web", "version": "1.0.0", "kubeVersion": "%s"}},
                 "config": {"password": "hunter2"}, "manifest": "%s"}""".formatted(kubeVersion, manifest).getBytes(UTF_8));
        }
        bed.apply("""
            apiVersion: v1
            kind: Secret
            type: helm.sh/release.v1
            metadata:
              name: sh.helm.release.v1.%2$s.v%3$d
              namespace: %1$s
              labels: {owner: helm, status: deployed, name: %2$s, version: "%3$d"}
            stringData: {release: "%4$s"}
            """.formatted(namespace, name, revision, Base64.getEncoder().encodeToString(packed.toByteArray())));
    }

    private HostDisk disk(String node) {
        return bed.kubelets().node(node).disk();
    }

    private CommandResult check(String... nodes) {
        return slipway.slipway()
                .run(Stream.concat(Stream.of("node", "check", "--cluster", CLUSTER), Stream.of(nodes))
                        .toArray());
    }
}
