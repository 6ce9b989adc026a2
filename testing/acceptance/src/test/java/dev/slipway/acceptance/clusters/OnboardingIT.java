package dev.slipway.acceptance.clusters;

import static dev.slipway.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.KubernetesUser;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.Testbed;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Tests onboarding with the documented commands, from a folder of kubeconfigs and the RBAC manifest to a finished
 * upgrade.
 */
class OnboardingIT {
    private static final String ACCOUNT = "onboarded";

    private final Deployment deployment = Deployment.borrow();
    private final SlipwayCli slipway = deployment.slipway();
    private final Testbed bed = Testbed.start(Upgrades.rke2(1, 1));
    private final Path folder = Scratch.folder("sites");

    @AfterEach
    void tearDown() {
        try {
            deployment.close();
        } finally {
            bed.close();
        }
    }

    @Test
    void anImportIsReadOnlyToleratesAnUnreachableClusterAndIsIdempotent() {
        try (var fleet = SimulatedFleet.start()) {
            String real = bed.operator().kubeconfigText().replace("testbed", "default");
            Scratch.write(folder.resolve("edge.yaml"), real);
            Scratch.write(folder.resolve("same.yaml"), real);
            Scratch.write(
                    folder.resolve("dead.yaml"), real.replaceAll("127\\.0\\.0\\.1:\\d+", "127.0.0.1:" + Ports.free()));
            Scratch.write(
                    folder.resolve("other.yaml"),
                    fleet.add(ClusterSpec.k3s("shop", "v1.33.5+k3s1").servers(1))
                            .kubeconfig());
            String[] first = {"dead unavailable", "edge added", "shop added", "same duplicate"};

            assertThat(results(1, folder, "--dry-run")).containsExactly(first);
            assertThat(deployment.api().clusters(Selector.EVERYTHING)).isEmpty();
            assertThat(results(1, folder, "--label", "from=folder", "--max-workers-out", "2"))
                    .containsExactly(first);
            assertThat(results(1, folder))
                    .containsExactly("dead unavailable", "edge known", "shop known", "same duplicate");
            assertThat(results(4, folder.resolve("dead.yaml"))).containsExactly("dead unavailable");

            Path file = Scratch.write(folder.resolve("fleet.yaml"), """
                apiVersion: slipway.dev/v1
                kind: Fleet
                spec:
                  defaults: {kubeconfig: '{name}.yaml', labels: {tier: edge}, policy: {windows: [sat 22-4]}}
                  clusters: [{name: edge}, {name: same}, {name: shop, kubeconfig: edge.yaml}]
                """);
            assertThat(results(1, "-f", file, "--dry-run"))
                    .containsExactly("edge updated", "same refused", "shop refused");
            assertThat(results(1, "-f", file)).containsExactly("edge updated", "same refused", "shop refused");
            assertThat(results(1, "-f", file)).startsWith("edge known");
            Cluster edge = deployment.api().cluster("edge");
            assertThat(edge.labels()).isEqualTo(Map.of("from", "folder", "tier", "edge"));
            assertThat(edge.policy().maxWorkersOut()).hasToString("2");
            assertThat(slipway.run("cluster", "show", "edge").assertSuccess().stdout())
                    .contains("sat 22:00-04:00 UTC");

            assertThat(bed.audit().requestsBy(bed.operator()))
                    .isNotEmpty()
                    .allMatch(request ->
                            Set.of("get", "list", "watch").contains(request.verb()) && request.status() == 200);
        }
    }

    @Test
    void aFleetFileUpdatesAnOfflineClusterAndLiftsOnlyItsOwnFreezes() {
        try (var fleet = SimulatedFleet.start()) {
            var shop = fleet.add(ClusterSpec.k3s("shop", "v1.33.5+k3s1").servers(1));
            Scratch.write(folder.resolve("shop.yaml"), shop.kubeconfig());
            Function<String, Path> file =
                    settings -> Scratch.write(folder.resolve("fleet.yaml"), """
                    apiVersion: slipway.dev/v1
                    kind: Fleet
                    spec: {clusters: [{name: shop, kubeconfig: shop.yaml, %s}]}
                    """.formatted(settings));
            assertThat(results(0, "-f", file.apply("policy: {freezes: [2099-01-01 UTC]}")))
                    .containsExactly("shop added");

            shop.setApiAvailable(false);
            slipway.run("cluster", "set", "shop", "--freeze", "2099-02-01 UTC", "--max-workers-out", "2")
                    .assertSuccess();
            slipway.run("cluster", "set", "shop", "--max-workers-out", "none").assertSuccess();
            assertThat(results(4, "-f", file.apply("labels: {ring: late}, policy: {freezes: [2099-03-01 UTC]}")))
                    .containsExactly("shop unavailable");

            Cluster after = deployment.api().cluster("shop");
            assertThat(after.labels()).containsEntry("ring", "late");
            assertThat(after.policy().maxWorkersOut()).isNull();
            assertThat(after.policy().freezes())
                    .map(freeze -> freeze.from().getMonthValue())
                    .containsExactly(2, 3);
        }
    }

    @Test
    void theMinimalManifestUpgradesAClusterDespiteATokenRevokedMidUpgrade() {
        Path administrator = Scratch.write(
                folder.resolve("edge.yaml"),
                bed.users().unlimited().kubeconfigText().replace("testbed", "default"));
        Object[] printKubeconfig = {"cluster", "kubeconfig", "--kubeconfig", administrator, "--account", ACCOUNT};
        assertThat(slipway.run(printKubeconfig).assertExit(2).stderr())
                .contains("slipway cluster manifest --account " + ACCOUNT);
        String manifest = slipway.run("cluster", "manifest", "--account", ACCOUNT)
                .assertSuccess()
                .stdout();
        bed.apply(manifest);
        KubernetesUser account = new KubernetesUser(
                "system:serviceaccount:slipway-system:" + ACCOUNT,
                Scratch.write(
                        folder.resolve("account.yaml"),
                        slipway.run(printKubeconfig).assertSuccess().stdout()));
        for (String permission : List.of(
                "delete secrets -n kube-system",
                "get secrets -n default",
                "delete pods -n default",
                "create jobs -n default",
                "delete nodes")) {
            assertThat(account.kubectl(("auth can-i " + permission).split(" ")).stdout())
                    .as(permission)
                    .isEqualTo("no\n");
        }

        bed.workloads().deploymentOn("worker-1", "web", 1);
        Kubelet worker = bed.kubelets().node("worker-1").holdUpgrades();
        String today = LocalDate.now(ZoneOffset.UTC) + ".."
                + LocalDate.now(ZoneOffset.UTC).plusDays(1);
        slipway.run("cluster", "add", "edge", "--kubeconfig", account.kubeconfig(), "--freeze", today)
                .assertSuccess();
        Upgrades.upgrade(deployment, "edge", "--no-wait").awaitExit().assertSuccess();
        String rollout = deployment.status("edge").rollouts().getFirst().id();
        awaitWaitReason(rollout, "by the cluster's policy, changes are frozen");
        assertThat(bed.timeline().cordonOrder()).isEmpty();
        slipway.run("cluster", "set", "edge", "--freeze", "none").assertSuccess();
        eventually("the worker's Job").until(() -> worker.upgradePods() == 1);

        bed.kubectl(
                        "-n",
                        "slipway-system",
                        "delete",
                        "serviceaccount/" + ACCOUNT,
                        "secret/" + ACCOUNT + "-token",
                        "--ignore-not-found")
                .assertSuccess();
        awaitWaitReason(rollout, "refused the credentials");
        worker.releaseUpgrades();
        eventually("the worker's restart").until(() -> worker.restarts() == 1);
        assertThat(bed.isCordoned("worker-1")).isTrue();
        bed.apply(manifest);
        assertThat(results(0, administrator, "--account", ACCOUNT)).containsExactly("edge known");

        slipway.run("rollout", "watch", rollout).assertSuccess();
        Upgrades.assertEachNodeUpgradedOnce(bed, 1);
        assertThat(slipway.run("history", "--rollout", rollout).assertSuccess().stdout())
                .doesNotContain("paused");
        assertThat(account.kubectl("get", "nodes").assertExit(1).stderr())
                .as("the old token")
                .contains("logged in");
        assertThat(bed.audit().requestsBy(account))
                .filteredOn(request -> request.status() == 403)
                .as("only the optional check of passwords is refused")
                .allMatch(request -> request.resource().equals("secrets")
                        && request.namespace().equals("kube-system"));
        deployment.assertNotLogged(new EditableKubeconfig(account).token());
    }

    private void awaitWaitReason(String rollout, String words) {
        eventually(words)
                .untilAsserted(() -> assertThat(
                                deployment.api().rollout(rollout).rollout().waiting())
                        .asString()
                        .contains(words));
    }

    /** Runs an import, and returns each cluster as its name and its result. */
    private List<String> results(int exitCode, Object... arguments) {
        CommandResult result = slipway.run(
                        Stream.concat(Stream.of("cluster", "import", "-o", "json"), Stream.of(arguments))
                                .toArray())
                .assertExit(exitCode);
        return Json.MAPPER
                .readTree(result.stdout())
                .get("items")
                .valueStream()
                .map(item ->
                        item.get("name").asString() + " " + item.get("result").asString())
                .toList();
    }
}
