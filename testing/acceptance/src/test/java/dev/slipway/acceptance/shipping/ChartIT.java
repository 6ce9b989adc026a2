package dev.slipway.acceptance.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Json;
import dev.slipway.runtime.ServiceName;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the objects that the Helm chart creates, on the real API server. {@link ChartRunIT} runs its containers. */
class ChartIT {
    private static final String ONE_POD = "{mode: all-in-one}";

    @Test
    void everyOptionIsAdmittedAndEachServiceGetsOnlyItsOwnSecrets() throws IOException {
        try (var bed = Testbed.start(Upgrades.rke2(1, 1));
                var release = new HelmRelease(bed)) {
            bed.define("monitoring.coreos.com", "v1", "ServiceMonitor", "Namespaced");
            release.createSecret(
                    "slipway-secrets", Map.of("encryption-key", "k", "api-token", "a", "metrics-token", "m"));
            release.createSecret("slipway-cluster-ca-cert", Map.of("ca.crt", "c"));
            release.createSecret("slipway-oidc", Map.of("client-secret", "s"));
            release.createSecret("slipway-slack", Map.of("url", "u"));
            release.createSecret("own-tls", Map.of("tls.crt", "c", "tls.key", "k"));
            Stream.of(ServiceName.values())
                    .forEach(service ->
                            release.createSecret("slipway-" + service, Map.of("sasl.jaas.config", service.toString())));

            assertThat(release.install("strimzi.yaml", "production.yaml", """
                    tlsSecret: own-tls
                    secrets: {previousEncryptionKeys: {name: slipway-secrets}}
                    image: {pullSecrets: [mirror]}
                    pod: {labels: {team: ops}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: tools, operator: Exists}]}
                    """))
                    .contains("SLIPWAY_URL=https://slipway.example.com");

            for (Pod pod : release.awaitPods(10)) {
                Container container = new PodContainers(release, Map.of()).of(pod, 0);
                String service = container.arguments().get(1);
                List<String> expected = new ArrayList<>(List.of(
                        "slipway.encryption-key",
                        "slipway.previous-encryption-keys",
                        "slipway.metrics-token",
                        "slipway.kafka.properties.sasl.jaas.config",
                        "slipway.kafka.properties.ssl.truststore.certificates"));
                if (service.equals("gateway")) {
                    expected.addAll(List.of(
                            "slipway.api-token",
                            "slipway.oidc.client-secret",
                            "slipway.webhooks.receivers.on-call.url"));
                }
                assertThat(GivenSettings.secrets(container)).containsExactlyInAnyOrderElementsOf(expected);
                assertThat(container.file("/etc/slipway/secrets/slipway.kafka.properties.sasl.jaas.config"))
                        .hasContent(service);
                assertThat(GivenSettings.unread(container)).isEmpty();
                assertThat(Json.MAPPER.writeValueAsString(pod.getSpec().getVolumes()))
                        .doesNotContain("serviceAccountToken");
                assertThat(pod.getSpec()
                                .getContainers()
                                .getFirst()
                                .getSecurityContext()
                                .getReadOnlyRootFilesystem())
                        .isTrue();
            }
            assertThat(bed.kubectl(
                                    "get",
                                    "ingress,networkpolicy,servicemonitor,pdb",
                                    "-o",
                                    "name",
                                    "-n",
                                    release.namespace)
                            .assertSuccess()
                            .stdout()
                            .lines())
                    .hasSize(8);
        }
    }

    @Test
    void aGeneratedKeyOutlivesUpgradesAnUninstallAndARenderingWithoutTheCluster() {
        try (var bed = Testbed.start(Upgrades.rke2(1, 0));
                var release = new HelmRelease(bed)) {
            release.install(ONE_POD);
            Map<String, String> key = release.secret("slipway-encryption-key");
            Map<String, String> token = release.secret("slipway-api-token");
            assertThat(Base64.getDecoder().decode(key.get("encryption-key"))).hasSize(32);

            release.install(ONE_POD, "production.yaml", """
                    secrets: {encryptionKey: {name: ""}, apiToken: {name: ""}}
                    serviceMonitor: {enabled: false}
                    """);
            assertThat(release.secret("slipway-api-token")).isEqualTo(token);
            release.uninstall();
            bed.kubectl("get", "pvc", "slipway-data", "-n", release.namespace).assertSuccess();
            release.install(ONE_POD);
            Path renderedOffline = Scratch.write(
                    Scratch.folder("rendered").resolve("secrets.yaml"),
                    HelmRelease.helm(
                                    Map.of(),
                                    List.of(
                                            "template",
                                            "-n",
                                            release.namespace,
                                            "-s",
                                            "templates/secrets.yaml",
                                            "slipway"),
                                    ONE_POD)
                            .assertSuccess()
                            .stdout());

            assertThat(bed.kubectl("apply", "-f", renderedOffline.toString())
                            .assertExit(1)
                            .stderr())
                    .contains("immutable");
            assertThat(release.secret("slipway-encryption-key")).isEqualTo(key);
        }
    }

    @Test
    void podsStartOnACordonedSingleNodeOnlyWithOnDrainStay() {
        try (var bed = Testbed.start(Upgrades.rke2(1, 0));
                var release = new HelmRelease(bed)) {
            bed.setCordoned("server-1", true);
            release.install("strimzi.yaml");
            Waits.eventually("ten pods that have no node")
                    .until(() -> release.pods().stream()
                                    .flatMap(pod -> pod.getStatus().getConditions().stream())
                                    .filter(condition -> "Unschedulable".equals(condition.getReason()))
                                    .count()
                            == 10);

            release.install("strimzi.yaml", "{onDrain: stay}");

            release.awaitPods(10);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {passwords: unseen} | --no-check-passwords
            {} | --account=slipway
            {passwords: repair, deletePods: true, jobNamespaces: [a], runPlans: b, gateResources: [certificates.cert-manager.io, configmaps]} \
            | --repair-passwords --delete-pods --job-namespace a --run-plans b --gate-resource certificates.cert-manager.io --gate-resource configmaps
            """)
    void theInClusterRolesMatchTheClusterManifest(String values, String flags) {
        try (var command = new SlipwayCli()) {
            String printed = command.run((Object[]) ("cluster manifest " + flags).split(" "))
                    .assertSuccess()
                    .stdout();
            String rendered = template("small-site.yaml", "allInOne: {inCluster: " + values + "}")
                    .assertSuccess()
                    .stdout();

            assertThat(rules(rendered)).hasSizeGreaterThan(20).containsExactlyInAnyOrderElementsOf(rules(printed));
            assertThat(rendered).contains("pod-security.kubernetes.io/enforce: privileged");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"small-site.yaml", "strimzi.yaml", "strimzi.yaml production.yaml"})
    void passesTheLinter(String examples) {
        assertThat(HelmRelease.helm(Map.of(), List.of("lint", "--strict"), examples.split(" "))
                        .assertSuccess()
                        .stderr())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {image: {repository: ""}} | image.repository is not set
            {} | kafka.bootstrapServers is not set
            {mode: all-in-one, services: {planner: {replica: 3}}} | replica
            {mode: all-in-one, settings: {slipway.api-token: hunter2}} | slipway.api-token
            {mode: all-in-one, kafka: {bootstrapServers: "k:9092"}} | has its own broker
            {kafka: {bootstrapServers: "k:9092", sasl: {mechanism: PLAIN}}} | SASL needs both
            {kafka: {bootstrapServers: "k:9092"}} | has no login for Kafka
            {kafka: {bootstrapServers: "k:9093", tls: {enabled: true}}} | has no login for Kafka
            {mode: all-in-one, ingress: {enabled: true}} | ingress.host is not set
            {mode: all-in-one, ingress: {enabled: true, host: s.example.com}} | the Ingress has no certificate
            """)
    void refusesValuesThatCannotWork(String values, String cause) {
        assertThat(template(values).assertExit(1).stderr()).contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{kafka: {allowUnauthenticated: true}}",
                "{kafka: {tls: {enabled: true}}, secretSettings: {slipway.kafka.properties.ssl.keystore.key: {name: user, key: user.key}}}"
            })
    void takesAClientCertificateOrAWaiverInPlaceOfSasl(String values) {
        template("{kafka: {bootstrapServers: \"k:9093\"}}", values).assertSuccess();
    }

    private static CommandResult template(String... values) {
        return HelmRelease.helm(Map.of(), List.of("template", "slipway"), values);
    }

    private static List<String> rules(String yaml) {
        List<HasMetadata> objects = new KubernetesSerialization().unmarshal(yaml);
        return objects.stream()
                .flatMap(object -> switch (object) {
                    case Role role ->
                        role.getRules().stream().map(rule -> role.getMetadata().getNamespace() + " " + rule);
                    case ClusterRole role -> role.getRules().stream().map(rule -> "everywhere " + rule);
                    case null, default -> Stream.of();
                })
                .toList();
    }
}
