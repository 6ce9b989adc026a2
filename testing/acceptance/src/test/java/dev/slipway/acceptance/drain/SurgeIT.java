package dev.slipway.acceptance.drain;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.preflight.SharedInstallationTests;
import dev.slipway.acceptance.preflight.TestManifests;
import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.Deployment.Part;
import dev.slipway.testkit.ObjectHistory;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replacing a pod before its eviction, with the real ReplicaSet, EndpointSlice and disruption controllers. */
class SurgeIT extends SharedInstallationTests {

    private static final String RECREATE = "strategy: {type: Recreate}";

    @Test
    @Tag("smoke")
    void onlyWorkloadsThatForbidASecondCopyLoseTheirLastEndpoint() {
        startClusterWithWorkers(4, false);
        bed.apply(app("solo", 1, "")
                + app("guarded", 1, "")
                + TestManifests.pdb("guarded", "guarded", "minAvailable: 1")
                + app("pair", 2, "")
                + app("recreated-pair", 2, RECREATE)
                + app("recreated", 1, RECREATE)
                + app("opted-out", 1, "")
                + app("opted-in", 1, RECREATE)
                + app("set", 2, "").replace("kind: Deployment", "kind: StatefulSet"));
        bed.kubectl("annotate", "deployment", "opted-out", "slipway.dev/drain=no-surge")
                .assertSuccess();
        bed.kubectl("annotate", "deployment", "opted-in", "slipway.dev/drain=surge")
                .assertSuccess();
        Map<String, Integer> replicas = Map.of(
                "solo",
                1,
                "guarded",
                1,
                "pair",
                2,
                "recreated-pair",
                2,
                "recreated",
                1,
                "opted-out",
                1,
                "opted-in",
                1,
                "set",
                2);
        replicas.forEach(this::awaitSettled);
        awaitFindings(this::plan, "warning only-replica default/opted-out");
        bed.kubelets().all().forEach(node -> node.setPodStartDelay(Duration.ofSeconds(1)));

        try (var slices = watchEndpoints()) {
            Upgrades.upgrade(slipway, CLUSTER, "--worker-concurrency", 2)
                    .awaitExit()
                    .assertSuccess();
            replicas.forEach(this::awaitSettled);

            assertThat(outages(slices)).containsExactlyInAnyOrder("recreated", "opted-out");
        }
        bed.assertInServiceOn(NEW);
        assertThat(bed.audit().writesBy(bed.operator()))
                .filteredOn(request -> request.namespace().equals("default"))
                .extracting(request -> request.verb() + " " + request.resource())
                .isSubsetOf("patch pods", "create pods/eviction", "create events");
    }

    @Test
    void twoDrainsInParallelLeaveAReplicaAndAHoldReplacesFirst() {
        startClusterWithWorkers(3, false);
        bed.apply(app("pair", 1, RECREATE) + app("solo", 1, "").replace("[worker-1]", "[worker-3]"));
        awaitSettled("pair", 1);
        awaitSettled("solo", 1);
        bed.setCordoned("worker-1", true);
        bed.setCordoned("worker-3", true);
        bed.kubectl("scale", "deployment", "pair", "--replicas=2").assertSuccess();
        awaitSettled("pair", 2);
        bed.setCordoned("worker-1", false);
        bed.setCordoned("worker-3", false);
        bed.kubelets().node("worker-3").keepPodsUnready(true);

        try (var slices = watchEndpoints()) {
            Rollout rollout =
                    start("'selector': 'kubernetes.io/hostname in (worker-1,worker-2)'", "'workerConcurrency': 2");
            await(
                    rollout,
                    "one drain to wait for the other's pod",
                    detail -> tokenWaitsWith(detail, "is the last available pod of Deployment default/pair"));
            bed.kubelets().node("worker-3").keepPodsUnready(false);
            awaitState(rollout, Rollout.State.SUCCEEDED);

            bed.kubelets().all().forEach(node -> node.setPodStartDelay(Duration.ofSeconds(1)));
            slipway.slipway()
                    .run("node", "hold", "worker-3", "--reason", "fans", "--settle", "0s")
                    .assertSuccess();
            assertThat(bed.workloads().pods("solo"))
                    .noneMatch(pod -> "worker-3".equals(pod.getSpec().getNodeName()));
            slipway.slipway().run("node", "release", "worker-3").assertSuccess();
            awaitSettled("pair", 2);
            awaitSettled("solo", 1);

            assertThat(outages(slices)).isEmpty();
        }
    }

    @Test
    void aReplacementThatCannotStartIsNamedAndThePodIsPutBack() {
        startClusterWithWorkers(2, false);
        bed.apply(app("solo", 1, ""));
        String pod = awaitSettled("solo", 1).getFirst();
        bed.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: one, namespace: default}, spec: {hard: {pods: 1}}}");
        Waits.eventually("the quota's status")
                .until(() -> bed.kubectl("get", "quota", "one").stdout().contains("1/1"));

        try (var slices = watchEndpoints()) {
            Rollout limited = start("'selector': 'kubernetes.io/hostname=worker-1'", "'drain': {'timeout': 'PT6S'}");
            Reason cause = awaitState(limited, Rollout.State.PAUSED).rollout().cause();
            assertThat(cause.code()).isEqualTo(ReasonCode.DRAIN_TIMEOUT);
            assertThat(cause.message()).contains(pod + " keeps running", "exceeded quota: one");
            assertThat(awaitSettled("solo", 1)).containsExactly(pod);
            abort(limited);

            bed.kubectl("delete", "quota", "one").assertSuccess();
            // The forecast ignores other workloads' host ports, so only the scheduler knows that a replacement fits
            // nowhere.
            bed.apply(withHostPort(app("edge", 1, ""))
                    + withHostPort(app("proxy", 1, "")).replace("[worker-1]", "[worker-2]"));
            List<String> edge = awaitSettled("edge", 1);
            awaitSettled("proxy", 1);
            Rollout aborted = start("'selector': 'kubernetes.io/hostname=worker-1'");
            await(aborted, "the scheduler's reason", detail -> tokenWaitsWith(detail, "didn't have free ports"));
            slipway.kill(Part.EXECUTOR);
            assertThat(bed.workloads().pods("edge"))
                    .as("Argo CD would prune a pod that has no owner")
                    .map(each ->
                            each.getMetadata().getOwnerReferences().getFirst().getController())
                    .containsExactlyInAnyOrder(true, false);
            slipway.start(Part.EXECUTOR);
            abort(aborted);
            assertThat(awaitSettled("edge", 1)).isEqualTo(edge);

            Rollout overridden = start("'selector': 'kubernetes.io/hostname=worker-1'");
            await(overridden, "the scheduler's reason", detail -> tokenWaitsWith(detail, "didn't have free ports"));
            slipway.slipway()
                    .run("node", "release", "worker-1", "--cluster", CLUSTER, "--override", "--reason", "a test")
                    .assertSuccess();
            assertThat(awaitSettled("edge", 1)).isEqualTo(edge);
            assertThat(outages(slices)).doesNotContain("solo");
        }
    }

    @Test
    void admissionThatKeepsOwnersIsNoObstacleAndOneThatKeepsLabelsIsNamed() {
        startClusterWithWorkers(2, false);
        // Its host port is on both nodes, so waiting for a third pod would be in vain.
        bed.apply(app("solo", 1, "") + withHostPort(app("edge", 2, "")));
        String pod = awaitSettled("solo", 1).getFirst();
        awaitSettled("edge", 2);
        bed.apply(admitting("object.metadata.labels == oldObject.metadata.labels"));
        awaitRefusal(pod, "{\"metadata\": {\"labels\": {\"a\": \"b\"}}}");

        try (var slices = watchEndpoints()) {
            Rollout refused = start("'selector': 'kubernetes.io/hostname=worker-1'");
            assertThat(awaitState(refused, Rollout.State.PAUSED)
                            .rollout()
                            .cause()
                            .message())
                    .contains(pod + " cannot be replaced", "no-surge", "frozen");
            assertThat(awaitSettled("solo", 1)).containsExactly(pod);
            abort(refused);

            bed.apply(admitting("object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences"));
            awaitRefusal(pod, "{\"metadata\": {\"ownerReferences\": null}}");
            awaitSettled("edge", 2);
            awaitState(start("'selector': 'kubernetes.io/hostname=worker-1'"), Rollout.State.SUCCEEDED);
            assertThat(awaitSettled("solo", 1)).doesNotContain(pod);
            assertThat(outages(slices)).isEmpty();
        }
    }

    @Test
    void aCustomControllerKeepsItsLastPodAndAnAntiAffinityMakesNoDrainWait() {
        startClusterWithWorkers(2, false);
        bed.apply(avoidingProxies("proxy-a") + avoidingProxies("proxy-b").replace("[worker-1]", "[worker-2]"));
        awaitSettled("proxy-a", 1);
        awaitSettled("proxy-b", 1);
        bed.apply(cachePod("cache-1", "worker-1") + cachePod("cache-2", "worker-1"));
        List.of("cache-1", "cache-2").forEach(pod -> bed.workloads().awaitReady(pod, 1));

        Rollout rollout = start("'selector': 'kubernetes.io/hostname=worker-1'");
        await(
                rollout,
                "the last pod to be kept",
                detail -> tokenWaitsWith(detail, "is the last available pod of Runner"));
        bed.apply(cachePod("cache-3", "worker-2") + cachePod("cache-4", "worker-2"));

        awaitState(rollout, Rollout.State.SUCCEEDED);
        assertThat(bed.audit().writesBy(bed.operator()))
                .extracting(AuditLog.Request::resource)
                .doesNotContain("pods");
    }

    @Test
    void withoutThePermissionThePlanNamesTheOutagesAndTheFlag() {
        startClusterWithWorkers(2, false);
        bed.apply(app("solo", 1, "")
                + app("guarded", 1, "")
                + TestManifests.pdb("guarded", "guarded", "minAvailable: 1"));
        awaitSettled("solo", 1);
        awaitSettled("guarded", 1);
        awaitFindings(this::plan);

        bed.allow("--no-surge");
        awaitFindings(
                this::plan,
                "blocker budget-never-allows default/guarded",
                "warning surge-not-permitted default/guarded");
        assertThat(plan().findings())
                .map(Finding::reason)
                .filteredOn(reason -> reason.remedy().contains("slipway cluster manifest --surge"))
                .hasSize(2)
                .anySatisfy(reason -> assertThat(reason.message()).contains("default/guarded", "default/solo"));

        bed.kubectl("delete", "pdb", "guarded").assertSuccess();
        awaitState(start(), Rollout.State.SUCCEEDED);
        assertThat(bed.audit().writesBy(bed.operator()))
                .extracting(AuditLog.Request::resource)
                .contains("pods/eviction")
                .doesNotContain("pods");
    }

    /** A Deployment whose pods prefer worker-1, and its Service. {@code more} is another field of its spec. */
    private static String app(String name, int replicas, String more) {
        return TestManifests.deployment(name, replicas, "worker-1", "", "") + "  " + more + """

                ---
                {apiVersion: v1, kind: Service, metadata: {name: %1$s, namespace: default}, spec: {selector: {app: %1$s}, ports: [{port: 80}]}}
                """.formatted(name);
    }

    private static String avoidingProxies(String name) {
        return app(name, 1, "")
                .replace("metadata: {labels: {", "metadata: {labels: {tier: proxy, ")
                .replace(
                        "affinity: {",
                        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {tier: proxy}}}]}, ");
    }

    private static String cachePod(String name, String node) {
        return TestManifests.operatorsPod(name, node, "")
                .replace("kind: Runner, name: " + name, "kind: Runner, name: cache");
    }

    private static String withHostPort(String app) {
        return app.replace("image: example/app", "image: example/app, ports: [{containerPort: 80, hostPort: 80}]");
    }

    /** Returns a policy that refuses the updates of pods that do not meet this CEL expression, except by the controllers. */
    private static String admitting(String expression) {
        return """
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: pods},
             spec: {matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [pods]}]},
                    validations: [{expression: "request.userInfo.username.startsWith('system:serviceaccount:kube-system:') || %s", message: frozen}]}}
            ---
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: pods},
             spec: {policyName: pods, validationActions: [Deny]}}
            """.formatted(expression);
    }

    private void awaitRefusal(String pod, String patch) {
        Waits.eventually("the policy")
                .until(() -> bed.kubectl("patch", "pod", pod, "--dry-run=server", "--type=merge", "-p", patch)
                        .stderr()
                        .contains("frozen"));
    }

    /** Waits until the app has exactly these many pods, all owned, unannotated and serving. Returns their names. */
    private List<String> awaitSettled(String app, int replicas) {
        Waits.eventually("the pods of " + app).untilAsserted(() -> {
            assertThat(bed.workloads().pods(app))
                    .hasSize(replicas)
                    .map(Pod::getMetadata)
                    .allSatisfy(pod -> {
                        assertThat(pod.getOwnerReferences())
                                .map(OwnerReference::getController)
                                .containsExactly(true);
                        assertThat(pod.getAnnotations()).doesNotContainKey("slipway.dev/surge");
                    });
            assertThat(bed.client()
                            .discovery()
                            .v1()
                            .endpointSlices()
                            .inNamespace("default")
                            .withLabel("kubernetes.io/service-name", app)
                            .list()
                            .getItems())
                    .map(SurgeIT::readyEndpoints)
                    .containsExactly((long) replicas);
        });
        return bed.workloads().pods(app).stream()
                .map(pod -> pod.getMetadata().getName())
                .toList();
    }

    private ObjectHistory<EndpointSlice> watchEndpoints() {
        return new ObjectHistory<>(
                bed.client().discovery().v1().endpointSlices().inNamespace("default"));
    }

    /** Returns the Services that had no ready endpoint at some time. */
    private static List<String> outages(ObjectHistory<EndpointSlice> slices) {
        assertThat(slices.states()).isNotEmpty();
        return slices.states().stream()
                .filter(slice -> readyEndpoints(slice) == 0)
                .map(slice -> slice.getMetadata().getLabels().get("kubernetes.io/service-name"))
                .distinct()
                .toList();
    }

    private static long readyEndpoints(EndpointSlice slice) {
        return Stream.ofNullable(slice.getEndpoints())
                .flatMap(List::stream)
                .filter(endpoint -> endpoint.getConditions().getReady())
                .count();
    }
}
