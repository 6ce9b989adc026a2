package dev.slipway.acceptance.gitops;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.GatewayClient;
import dev.slipway.client.TlsTrust;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.ClientCertificate;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.KubernetesUser;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Runs {@code slipway serve --in-cluster} on the real API server, whose Secrets lead to simulated clusters. */
class DiscoveryIT {
    private static final String ARGO_CD = "argocd.argoproj.io/secret-type";
    private static final String KUBECONFIG = "slipway.dev/secret-type";

    private Testbed bed;
    private GatewayClient api;

    @Test
    void theInventoryFollowsTheSecretsAndKeepsAClusterThatHasWork() throws CertificateException {
        try (var testbed = Testbed.start(rke2(1, 0));
                var fleet = SimulatedFleet.start()) {
            bed = testbed;
            ManagementCluster cluster = new ManagementCluster(bed).createNamespaces("argocd", "retail");
            cluster.installDefinitions();
            RunningProgram serve = serve();
            Kubeconfig shop = Kubeconfig.parse(
                    fleet.add(ClusterSpec.rke2("shop", OLD).servers(1).workers(1))
                            .kubeconfig(),
                    null);
            checkThatBadSecretsAreRefusedInEvents(shop);
            put("cluster-1", Map.of(ARGO_CD, "cluster", "team", "retail", "tier", "test"), argoCd(shop));
            put(
                    "plant-kubeconfig",
                    Map.of(KUBECONFIG, "cluster", "cluster.x-k8s.io/cluster-name", "plant"),
                    Map.of(
                            "value",
                            fleet.add(ClusterSpec.rke2("plant", OLD).servers(1).workers(0))
                                    .kubeconfig()));
            awaitEvent("cluster-1", "ClusterDiscovered");
            awaitEvent("plant-kubeconfig", "ClusterDiscovered");

            assertThat(api.cluster("plant").labels()).containsEntry("slipway.dev/version-owner", "cluster-api");
            assertThat(api.plan(
                                    "plant",
                                    new RolloutRequest(RolloutSpec.of(new Action.Upgrade(Version.parse(NEW), null))))
                            .refusal()
                            .map(Reason::code))
                    .contains(ReasonCode.VERSION_OWNED_ELSEWHERE);

            put("cluster-1", Map.of(ARGO_CD, "cluster", "team", "retail", "zone", "north"), argoCd(shop));
            Waits.eventually("the new labels")
                    .until(() -> api.cluster("shop")
                            .labels()
                            .equals(Map.of(
                                    "team",
                                    "retail",
                                    "zone",
                                    "north",
                                    "slipway.dev/secret-cluster",
                                    api.cluster("local").id(),
                                    "slipway.dev/secret-namespace",
                                    "argocd",
                                    "slipway.dev/secret-name",
                                    "cluster-1")));

            cluster.apply(
                    "Rollout",
                    "retail/kubernetes",
                    "slipway.dev/cluster: shop",
                    "{action: {type: upgrade, version: " + NEW + "}, settle: 0s, hooks: {approval: true}}");
            String id = cluster.await("Rollout", "retail/kubernetes", "Suspended", "ApprovalNeeded")
                    .at("/status/id")
                    .asString();
            bed.kubectl("delete", "secret", "cluster-1", "plant-kubeconfig", "-n", "argocd")
                    .assertSuccess();
            awaitEvent("plant-kubeconfig", "ClusterRemoved");
            assertThat(awaitEvent("cluster-1", "ClusterKept")).contains(id);
            assertThat(api.clusters(Selector.EVERYTHING))
                    .extracting(Cluster::name)
                    .containsExactlyInAnyOrder("local", "shop");
            api.control(id, new RolloutControl.Abort(), null);
            awaitEvent("cluster-1", "ClusterRemoved");
            assertThat(serve.stderr()
                            + bed.kubectl("get", "events", "-n", "argocd").stdout())
                    .doesNotContain("hunter2", shop.user().readToken());
        }
    }

    @Test
    void rotatedCredentialsAreTakenAndTheNodesShowWhoOwnsTheVersion() {
        try (var testbed = Testbed.start(rke2(1, 0));
                var deployment = Deployment.borrow()) {
            bed = testbed;
            api = deployment.api();
            new ManagementCluster(bed).createNamespaces("argocd");
            bed.kubectl("annotate", "nodes", "--all", "cluster.x-k8s.io/machine=m-1")
                    .assertSuccess();
            KubernetesUser first = bed.users().unlimited();
            KubernetesUser second = bed.users().unlimited();
            put("cluster-1", Map.of(ARGO_CD, "cluster"), argoCd(Kubeconfig.parse(first.kubeconfigText(), null)));
            Path account = ManagementCluster.mount(bed.users().unlimited(), bed.slipway());
            RunningProgram controller = bed.slipway()
                    .set("SLIPWAY_API_TOKEN", deployment.token())
                    .spawn(
                            "controller",
                            "--url",
                            deployment.url(),
                            "--service-account-dir",
                            account,
                            "--discover",
                            "argocd");
            assertThat(awaitEvent("cluster-1", "ClusterDiscovered")).endsWith("set by cluster-api");
            deployment.kill(Deployment.Part.GATEWAY);
            controller.awaitOutput("cannot reach Slipway");
            deployment.start(Deployment.Part.GATEWAY);

            put(
                    "cluster-1",
                    Map.of(ARGO_CD, "cluster", "slipway.dev/version-owner", "none"),
                    argoCd(Kubeconfig.parse(second.kubeconfigText(), null)));
            Waits.eventually("the inventory to watch with the new token")
                    .until(() -> bed.audit().requestsBy(second).stream()
                            .anyMatch(request -> request.verb().equals("watch")));
            assertThat(api.cluster("shop").labels()).doesNotContainKey("slipway.dev/version-owner");

            put(
                    "cluster-1",
                    Map.of(ARGO_CD, "cluster", "tier", "prod"),
                    argoCd(Kubeconfig.parse(second.kubeconfigText(), null).withToken("expired")));
            awaitEvent("cluster-1", "ClusterUnreachable");
            assertThat(api.cluster("shop").labels()).containsEntry("tier", "prod");
            assertThat(api.cluster("shop").problem()).isNull();
            assertThat(controller.stdout()).doesNotContain("DEBUG");
            bed.slipway().close();
        }
    }

    private void checkThatBadSecretsAreRefusedInEvents(Kubeconfig shop) {
        Path ran = Scratch.folder("plugin").resolve("ran");

        put("broken", Map.of(ARGO_CD, "cluster"), Map.of("server", shop.server(), "config", "{hunter2"));
        put(
                "plugin",
                Map.of(ARGO_CD, "cluster"),
                Map.of(
                        "server",
                        shop.server(),
                        "config",
                        Json.MAPPER.writeValueAsString(Map.of(
                                "execProviderConfig",
                                Map.of(
                                        "command",
                                        "touch",
                                        "args",
                                        List.of(ran.toString()),
                                        "apiVersion",
                                        "client.authentication.k8s.io/v1")))));
        put(
                "own",
                Map.of(KUBECONFIG, "cluster"),
                Map.of("kubeconfig", bed.operator().kubeconfigText()));
        assertThat(awaitEvent("broken", "InvalidSecret")).isEqualTo("config is not a JSON object");
        assertThat(awaitEvent("plugin", "InvalidSecret")).contains("never runs a command");
        assertThat(awaitEvent("own", "ClusterRefused")).contains("already in the inventory as local");
        assertThat(ran).doesNotExist();
    }

    private RunningProgram serve() throws CertificateException {
        String token = UUID.randomUUID().toString();
        Path account = ManagementCluster.mount(bed.users().unlimited(), bed.slipway());
        // The gateway's certificate names no host, so the controller can reach it only by trusting exactly that one.
        ClientCertificate identity = bed.users().certificate();
        Path certificate = Scratch.write(Scratch.folder("tls").resolve("tls.crt"), identity.certificate());
        RunningProgram serve = bed.slipway()
                .set("SERVER_SSL_CERTIFICATE", certificate.toString())
                .set(
                        "SERVER_SSL_CERTIFICATE_PRIVATE_KEY",
                        Scratch.write(certificate.resolveSibling("tls.key"), identity.key())
                                .toString())
                .set("SLIPWAY_API_TOKEN", token)
                .spawn(
                        "serve",
                        "--port",
                        0,
                        "--data-dir",
                        "~/data",
                        "-o",
                        "json",
                        "--in-cluster",
                        "--service-account-dir",
                        account,
                        "--discover",
                        "argocd",
                        "--gateway-certificate",
                        certificate,
                        "--discovery-grace-period",
                        "0s",
                        "--resource-namespace",
                        "retail=team=retail")
                .awaitOutput("Managing https://")
                .awaitOutput("Watching the objects");
        api = new GatewayClient(
                URI.create(Json.MAPPER.readTree(serve.stdout()).get("url").asString()),
                token,
                null,
                TlsTrust.inExactly(List.of(CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(identity.certificate().getBytes(StandardCharsets.UTF_8))))));
        return serve;
    }

    private static Map<String, String> argoCd(Kubeconfig kubeconfig) {
        return Map.of(
                "name",
                "shop",
                "server",
                kubeconfig.server(),
                "config",
                Json.MAPPER.writeValueAsString(Map.of(
                        "bearerToken",
                        kubeconfig.user().readToken(),
                        "tlsClientConfig",
                        Map.of(
                                "caData",
                                requireNonNullElse(kubeconfig.endpoint().model().getCertificateAuthorityData(), "")))));
    }

    private void put(String name, Map<String, String> labels, Map<String, String> data) {
        bed.client()
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace("argocd")
                        .withName(name)
                        .withLabels(labels)
                        .endMetadata()
                        .withStringData(data)
                        .build())
                .createOr(secret -> secret.update());
    }

    /** Returns the event's message. */
    private String awaitEvent(String secret, String reason) {
        return Waits.eventually(reason + " about " + secret)
                .until(
                        () -> bed
                                .client()
                                .v1()
                                .events()
                                .inNamespace("argocd")
                                .withField("involvedObject.name", secret)
                                .list()
                                .getItems()
                                .stream()
                                .map(event -> event.getReason() + " " + event.getMessage())
                                .toList(),
                        events -> events.stream().anyMatch(event -> event.startsWith(reason)))
                .stream()
                .filter(event -> event.startsWith(reason))
                .findFirst()
                .orElseThrow()
                .substring(reason.length() + 1);
    }
}
