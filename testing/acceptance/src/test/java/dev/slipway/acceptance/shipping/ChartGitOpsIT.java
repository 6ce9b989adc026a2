package dev.slipway.acceptance.shipping;

import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Installs the chart with the values under {@code gitops}, and runs the controller with the rights that the chart grants. */
class ChartGitOpsIT {
    private static final String GITOPS =
            "gitops: {namespaces: {retail: 'team in (retail,shop)'}, adminNamespaces: [platform], discovery: {namespaces: [default]}}";

    @Test
    void theControllersPodIsAdmittedAndItsAccountCanWatchAndWriteAStatus() {
        try (var bed = Testbed.start(rke2(1, 1));
                var release = new HelmRelease(bed);
                var deployment = Deployment.borrow()) {
            release.install(
                    "{kafka: {bootstrapServers: 'kafka:9092', allowUnauthenticated: true}, networkPolicy: {enabled: true, egress: [{}]}}",
                    GITOPS);
            Pod pod = Waits.eventually("the controller's pod")
                    .until(
                            () -> release.pods().stream()
                                    .filter(each -> each.getMetadata().getName().contains("controller"))
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow();
            assertThat(pod.getSpec().getVolumes()).extracting("name").containsExactly("tmp", "account");

            deployment.add("edge", bed.operator().kubeconfigText());
            Path account = Scratch.folder("account");
            Kubeconfig kubeconfig = Kubeconfig.parse(bed.admin().kubeconfigText(), null);
            Scratch.write(account.resolve("ca.crt"), kubeconfig.endpoint().readCertificateAuthority());
            Scratch.write(
                    account.resolve("token"),
                    bed.kubectl("create", "token", pod.getSpec().getServiceAccountName(), "-n", release.namespace)
                            .assertSuccess()
                            .stdout());
            bed.slipway()
                    .set("KUBERNETES_SERVICE_HOST", kubeconfig.endpoint().host())
                    .set(
                            "KUBERNETES_SERVICE_PORT",
                            Integer.toString(kubeconfig.endpoint().port()))
                    .set("SLIPWAY_API_TOKEN", deployment.token())
                    .spawn(pod.getSpec().getContainers().getFirst().getArgs().stream()
                            .map(argument -> argument.replace(
                                            "http://slipway:8080",
                                            deployment.url().toString())
                                    .replace("/etc/slipway/account", account.toString()))
                            .toArray())
                    .awaitOutput("Watching the objects");

            bed.apply(
                    "---\n{apiVersion: slipway.dev/v1, kind: Rollout, metadata: {name: a, namespace: default}, spec: {action: {type: restart-service}}}");
            bed.kubectl("wait", "--for=condition=Stalled", "rollout/a", "-n", "default", "--timeout=50s")
                    .assertSuccess();
            bed.apply(
                    "---\n{apiVersion: v1, kind: Secret, metadata: {name: empty, namespace: default, labels: {slipway.dev/secret-type: cluster}}}");
            Waits.eventually("an event about the Secret")
                    .until(() -> bed.kubectl("get", "events", "-n", "default")
                            .stdout()
                            .contains("InvalidSecret"));
            release.uninstall();
            bed.kubectl("get", "rollout/a", "-n", "default").assertSuccess();
        }
    }

    @Test
    void theAllInOnePodWatchesByItselfAndNothingIsInstalledByDefault() {
        assertThat(render("{mode: all-in-one, allInOne: {inCluster: {enabled: true}}}", GITOPS)
                        .assertSuccess()
                        .stdout())
                .contains(
                        "--resource-namespace=retail=team in (retail,shop)",
                        "--admin-namespace=platform",
                        "name: rollouts.slipway.dev")
                .doesNotContain("kind: Deployment");
        assertThat(render("mode: all-in-one").assertSuccess().stdout())
                .doesNotContain("CustomResourceDefinition", "gitops");
        assertThat(render("mode: all-in-one", GITOPS).assertExit(1).stderr())
                .contains("allInOne.inCluster.enabled=true");
    }

    private static CommandResult render(String... values) {
        return HelmRelease.helm(Map.of(), List.of("template", "slipway"), values);
    }
}
