package dev.slipway.acceptance.preflight;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.cli.Slipway;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Interruption;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Waits;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Tests the drain forecast against a real scheduler and disruption controller, and compares it with the drains that
 * follow.
 */
class ForecastIT extends SharedInstallationTests {
    @Test
    void eachDrainRiskIsForecastAndConfirmedByTheDrain() {
        startClusterWithWorkers(6, true);
        List<String> apps = List.of("never", "twice", "sick", "stuck", "batch", "web");
        bed.apply(apps.stream()
                .map(app -> TestManifests.deployment(app, 2, "worker-" + (apps.indexOf(app) + 1), "", ""))
                .collect(Collectors.joining()));
        bed.apply(Stream.of("never", "twice", "sick", "stuck", "web")
                .map(app -> TestManifests.pdb(app, app, "maxUnavailable: 1"))
                .collect(Collectors.joining()));
        apps.forEach(app -> bed.workloads().awaitReady(app, 2));
        awaitFindings(this::plan);

        bed.apply(TestManifests.pdb("never", "never", "maxUnavailable: 0")
                + TestManifests.pdb("again", "twice", "minAvailable: 1")
                + TestManifests.pinned("stuck", 2, "worker-4")
                + TestManifests.deployment("batch", 2, "worker-5", "slipway.dev/drain: wait", "")
                + TestManifests.deployment("cache", 2, "worker-6", "slipway.dev/drain: leave", ""));
        bed.apply(TestManifests.deployment("sick", 1, "worker-3", "", "schedulingGates: [{name: never}]")
                .replaceFirst("name: sick", "name: sick-too"));
        // A replacement would make up for the unhealthy pod.
        bed.kubectl("annotate", "deployment", "sick", "slipway.dev/drain=no-surge")
                .assertSuccess();
        Waits.eventually("the new pods")
                .untilAsserted(() -> assertThat(plan().nodes())
                        .extracting(node -> node.name() + " " + node.drain().evictions() + " "
                                + node.drain().blockedBy())
                        .containsExactly(
                                "worker-6 2 null",
                                "worker-1 2 BUDGET_NEVER_ALLOWS",
                                "worker-2 2 OVERLAPPING_BUDGETS",
                                "worker-3 2 UNHEALTHY_PODS",
                                "worker-4 2 NOWHERE_TO_RUN",
                                "worker-5 0 AWAITED_PODS"));
        Plan forecast = plan();
        assertThat(findings(forecast))
                .contains(
                        "blocker budget-never-allows default/never",
                        "blocker overlapping-budgets default/again",
                        "blocker nowhere-to-run default/stuck",
                        "warning unhealthy-pods default/sick");

        for (Plan.Entry node : forecast.nodes()) {
            AuditLog audit = bed.audit().fromNow();
            boolean clear = node.drain().blockedBy() == null;
            Rollout rollout = start(
                    "'selector': 'kubernetes.io/hostname=" + node.name() + "'",
                    "'drain': {'timeout': '" + (clear ? "PT5M" : "PT3S") + "'}",
                    waiving(ReasonCode.BUDGET_NEVER_ALLOWS, ReasonCode.OVERLAPPING_BUDGETS, ReasonCode.NOWHERE_TO_RUN));
            if (clear) {
                awaitState(rollout, Rollout.State.SUCCEEDED);
                assertThat(audit.writesBy(bed.operator()).stream()
                                .filter(request -> request.resource().equals("pods/eviction") && request.status() < 300)
                                .map(request -> request.namespace() + "/" + request.name()))
                        .containsExactlyInAnyOrderElementsOf(node.drain().pods());
            } else {
                assertThat(awaitState(rollout, Rollout.State.PAUSED)
                                .rollout()
                                .cause()
                                .code())
                        .as(node.name())
                        .isIn(ReasonCode.DRAIN_TIMEOUT, ReasonCode.EVICTION_REFUSED);
                abort(rollout);
            }
        }
        assertThat(upgraded()).containsExactly("worker-6");
        assertThat(bed.workloads().pods("cache"))
                .extracting(pod -> pod.getSpec().getNodeName())
                .containsOnly("worker-6");
        assertThat(plan().estimate().duration()).isPositive();
    }

    @Test
    void dataLossAndDowntimeOfADrainAreReported() {
        startClusterWithWorkers(2, false);
        bed.workloads().deployment("web", 2).daemonSet("cni");
        awaitFindings(this::plan);

        bed.apply(TestManifests.localVolume("data", "worker-1")).workloads().claim("data");
        bed.apply(TestManifests.deployment(
                        "db", 1, "worker-1", "", "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]")
                + TestManifests.deployment(
                        "solo", 1, "worker-1", "slipway.dev/drain: skip", "volumes: [{name: tmp, emptyDir: {}}]")
                + TestManifests.pinned("large", 1, "worker-2"));
        bed.workloads()
                .barePod("debug", "worker-2")
                .awaitReady("db", 1)
                .awaitReady("solo", 1)
                .awaitReady("large", 1);
        awaitFindings(
                this::plan,
                "blocker unmanaged-pods default/debug",
                "warning node-bound-volume " + podOf("db"),
                "blocker emptydir-data " + podOf("solo"),
                "warning drain-annotation-unknown " + podOf("solo"),
                "warning nowhere-to-run " + podOf("large"));

        assertThat(findings(plan("'drain': {'deleteEmptyDirData': true}")))
                .contains("warning emptydir-data " + podOf("solo"));
        assertThat(findings(plan("'drain': {'protectEmptyDir': true, 'protectDaemonSets': true}")))
                .anyMatch(finding -> finding.startsWith("blocker emptydir-data"))
                .anyMatch(finding -> finding.startsWith("blocker daemon-set-pods"));
        assertThat(findings(plan(
                        "'drain': {'rules': [{'action': 'leave', 'selector': 'app in (db,solo,large)'}, {'action': 'evict', 'selector': 'app=debug'}]}",
                        waiving(ReasonCode.DRAIN_ANNOTATION_UNKNOWN))))
                .containsExactly("waived drain-annotation-unknown " + podOf("solo"));
    }

    @Test
    void longhornsPdbBlocksOnlyWhenANodeHasALastReplica() {
        startClusterWithWorkers(2, false);
        bed.define("longhorn.io", "v1beta2", "Replica", "Namespaced")
                .define("longhorn.io", "v1beta2", "Setting", "Namespaced");
        String replica = "spec: {volumeName: pvc-1, nodeID: %s, healthyAt: yesterday, failedAt: '%s'}";
        bed.apply(TestManifests.instanceManager("worker-1")
                + TestManifests.longhorn("Replica", "r1", replica.formatted("worker-1", ""))
                + TestManifests.longhorn("Replica", "r2", replica.formatted("worker-2", "")));
        bed.workloads().awaitReady("manager", 1);
        Waits.eventually("the PDB's status")
                .until(() -> bed.client()
                                .policy()
                                .v1()
                                .podDisruptionBudget()
                                .inNamespace("default")
                                .withName("instance-manager")
                                .require()
                                .getStatus()
                                .getCurrentHealthy()
                        == 1);
        awaitFindings(this::plan);

        bed.apply(TestManifests.longhorn("Replica", "r2", replica.formatted("worker-2", "today")));
        awaitFindings(this::plan, "blocker last-volume-replica default/pvc-1");

        bed.apply(TestManifests.longhorn("Setting", "node-drain-policy", "value: always-allow"));
        awaitFindings(this::plan);

        bed.apply(TestManifests.longhornVolume("data")).workloads().claim("data");
        bed.apply(TestManifests.deployment(
                        "db", 1, "worker-1", "", "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"))
                .workloads()
                .awaitReady("db", 1);
        awaitFindings(this::plan, "warning only-replica default/db");
        awaitFindings(
                () -> plan("'drain': {'rules': [{'action': 'leave', 'selector': 'app=db'}]}"),
                "blocker volume-stays-attached " + podOf("db"));
    }

    @Test
    void aPreviewPagesThroughThePodsAndWritesNothing() {
        startClusterWithWorkers(2, false);
        bed.apply(IntStream.range(0, 500)
                .mapToObj(index -> TestManifests.idlePod("default", "a-" + index, ""))
                .collect(Collectors.joining()));
        bed.workloads().barePod("last", "worker-1");
        AuditLog audit = bed.audit().fromNow();

        CommandResult preview = slipway.slipway()
                .run("upgrade", "--cluster", CLUSTER, "--to", NEW, "--dry-run")
                .assertExit(3);

        assertThat(preview.stdout()).contains("worker-1  default/last", "held by unmanaged-pods", "1 node: server-1");
        assertThat(audit.writesBy(bed.operator())).isEmpty();
        assertThat(audit.requestsBy(bed.operator()))
                .filteredOn(request ->
                        request.resource().equals("pods") && request.namespace().isEmpty())
                .extracting(AuditLog.Request::verb)
                .containsExactly("list", "list");
        assertThat(audit.requestsBy(bed.operator()))
                .noneMatch(request ->
                        request.resource().equals("pods") && request.verb().equals("get"));
        bed.client().pods().inNamespace("default").withGracePeriod(0).delete();
    }

    @Test
    void aBlockedWorkerGoesLastAndTheOperatorRemovesItsPod() {
        startClusterWithWorkers(2, false);
        bed.workloads().deploymentOn("worker-1", "db", 1).pdb("db", 0);
        String pod = podOf("db");

        CommandResult stopped = Upgrades.upgrade(
                        slipway,
                        CLUSTER,
                        "--drain-timeout",
                        "2s",
                        "--waive",
                        "budget-never-allows",
                        "--reason",
                        "the night shift is told")
                .awaitExit()
                .assertExit(1);
        assertThat(upgraded()).containsExactly("worker-2");
        assertThat(stopped.stderr()).contains("worker-1 lets others go first", "--pod " + pod);
        assertThat(slipway.slipway().run("status").assertSuccess().stdout())
                .containsPattern("worker-1, stuck for \\d+s: +slipway rollout evict r-\\w+ --pod " + pod);

        try (var fleet = SimulatedFleet.start()) {
            slipway.add(
                    "quiet",
                    fleet.add(ClusterSpec.k3s("quiet", "v1.33.5+k3s1").servers(1))
                            .kubeconfig());
            String status = slipway.slipway().run("status").assertSuccess().stdout();

            assertThat(status)
                    .startsWith("2 clusters: 1 stuck, 0 in progress, 1 idle")
                    .containsPattern("edge +worker-1 +draining +\\d+s +PodDisruptionBudget default/db")
                    .contains("--pod " + pod);
            slipway.api().remove("quiet", false);
        }

        assertThat(evict("default/another", "--reason", "a typo").assertExit(2).stderr())
                .contains("holds up no drain", pod);
        assertThat(evict(pod).assertExit(2).stderr()).contains("needs a reason");
        evict(pod, "--reason", "agreed with its owners", "--wait").assertSuccess();
        bed.assertInServiceOn(NEW);
        assertThat(slipway.slipway().run("history", "--type", "eviction.forced").stdout())
                .contains(pod, "agreed with its owners");
    }

    @Test
    void aRunningDrainAcceptsAForcedEvictionAndWaitsForAwaitedPods() {
        startClusterWithWorkers(1, true);
        bed.apply(TestManifests.deployment("batch", 1, "worker-1", "", ""));
        bed.workloads().awaitReady("batch", 1).deploymentOn("worker-1", "db", 1).pdb("db", 0);
        Rollout rollout = start(
                "'drain': {'rules': [{'action': 'wait', 'selector': 'app=batch'}]}",
                waiving(ReasonCode.BUDGET_NEVER_ALLOWS));
        await(
                rollout,
                "the PDB",
                detail -> drainWaitsFor(detail, ReasonCode.DISRUPTION_BUDGET)
                        && detail.tokens()
                                        .getFirst()
                                        .waiting()
                                        .reason()
                                        .objects()
                                        .size()
                                > 1);

        evict(podOf("db"), "--reason", "agreed").assertSuccess();
        await(rollout, "the batch", detail -> drainWaitsFor(detail, ReasonCode.AWAITED_PODS));
        assertThat(upgraded()).isEmpty();

        bed.client()
                .apps()
                .deployments()
                .inNamespace("default")
                .withName("batch")
                .delete();
        awaitState(rollout, Rollout.State.SUCCEEDED);
    }

    @Test
    void virtualMachinesFailedPdbsAndQuotasAreReportedBeforeAnyChange() {
        startClusterWithWorkers(2, false);
        bed.define("kubevirt.io", "v1", "VirtualMachineInstance", "Namespaced")
                .define("kubevirt.io", "v1", "KubeVirt", "Namespaced");
        bed.apply(TestManifests.virtualMachine("vm", "worker-1", false)
                + TestManifests.operatorsPod("runner", "worker-2", "")
                + TestManifests.pdb("runner", "runner", "maxUnavailable: 1"));
        awaitFindings(this::plan, "blocker vm-not-migratable default/vm", "blocker budget-never-allows default/runner");

        bed.apply(TestManifests.virtualMachine("vm", "worker-1", true)
                + TestManifests.pdb("runner", "runner", "maxUnavailable: null, minAvailable: 0"));
        awaitFindings(this::plan);

        try {
            bed.apply(
                    "{apiVersion: v1, kind: ResourceQuota, metadata: {name: compute, namespace: slipway-system}, spec: {hard: {limits.memory: 4Gi}}}");
            Waits.eventually("the quota")
                    .untilAsserted(() -> assertThat(
                                    plan().refusal().map(Reason::remedy).orElse(""))
                            .contains("a LimitRange with defaults"));
        } finally {
            bed.client().resourceQuotas().inNamespace("slipway-system").delete();
        }

        slipway.add(CLUSTER, bed.users().denied("get", "pods/log").kubeconfigText());
        Waits.eventually("the account that may not read virtual machines")
                .untilAsserted(() -> assertThat(findings(plan(waiving(ReasonCode.PERMISSION_MISSING))))
                        .contains("warning check-incomplete default/vm"));
    }

    @Test
    void aFinalizerAndAPodThatCannotBeCreatedAreNamedInTheWaitAndInTheFailure() {
        startClusterWithWorkers(1, true);
        bed.apply(TestManifests.operatorsPod("held", "worker-1", "example.com/cleanup")
                + TestManifests.noJobPodWhileCordoned("worker-1"));
        try {
            bed.kubectl("delete", "pod", "held", "--wait=false").assertSuccess();
            awaitFindings(this::plan, "warning pod-finalizer default/held");
            Rollout rollout = start("'nodeTimeout': 'PT8S'");
            await(rollout, "the finalizer", detail -> tokenWaitsWith(detail, "the finalizer example.com/cleanup"));

            evict("default/held", "--reason", "its controller is gone").assertSuccess();
            await(rollout, "the Job's event", detail -> tokenWaitsWith(detail, "the policy engine is down"));
            assertThat(awaitState(rollout, Rollout.State.PAUSED)
                            .rollout()
                            .cause()
                            .message())
                    .contains("the policy engine is down");
        } finally {
            bed.kubectl("patch", "pod", "held", "--type=merge", "-p", "{\"metadata\":{\"finalizers\":null}}")
                    .assertSuccess();
        }
    }

    @Test
    void emptyDirDataIsDeletedOnlyWithConsent() {
        startClusterWithWorkers(1, true);
        bed.apply(TestManifests.deployment("cache", 2, "worker-1", "", "volumes: [{name: tmp, emptyDir: {}}]"))
                .workloads()
                .awaitReady("cache", 2);

        assertThat(Upgrades.upgrade(slipway, CLUSTER).awaitExit().assertExit(3).stderr())
                .contains("--delete-emptydir-data");
        assertThat(slipway.slipway()
                        .run(
                                "node",
                                "hold",
                                "worker-1",
                                "--cluster",
                                CLUSTER,
                                "--reason",
                                "fans",
                                "--drain-timeout",
                                "1s")
                        .assertExit(1)
                        .stdout())
                .contains("would lose the emptyDir data");
        upgradeAnswering("n\n").assertExit(3);
        assertThat(bed.audit().writesBy(bed.operator()))
                .noneMatch(request -> request.resource().equals("pods/eviction"));

        assertThat(upgradeAnswering("y\ny\n").assertSuccess().stderr()).contains("Let the drains delete emptyDir data");
        bed.assertInServiceOn(NEW);
    }

    private CommandResult upgradeAnswering(String keys) {
        StringWriter output = new StringWriter();
        Console console = new Console(new PrintWriter(output), Console.Capabilities.PIPE);
        Shell shell = new Shell(
                Map.of("SLIPWAY_URL", slipway.url().toString(), "SLIPWAY_API_TOKEN", slipway.token()),
                console,
                console,
                new BufferedReader(new StringReader(keys)),
                InputStream.nullInputStream(),
                new Interruption());
        return new CommandResult(
                "slipway upgrade",
                Slipway.run(shell, "upgrade", "--cluster", CLUSTER, "--to", NEW, "--settle", "0s")
                        .number(),
                "",
                output.toString());
    }

    private static boolean drainWaitsFor(RolloutDetail detail, ReasonCode code) {
        return detail.tokens().stream()
                .anyMatch(token ->
                        token.waiting() != null && token.waiting().reason().code() == code);
    }

    private CommandResult evict(String pod, String... flags) {
        return slipway.slipway()
                .run(Stream.concat(Stream.of("rollout", "evict", "--cluster", CLUSTER, "--pod", pod), Stream.of(flags))
                        .toArray());
    }

    private String podOf(String app) {
        return "default/" + bed.workloads().pods(app).getFirst().getMetadata().getName();
    }
}
