package dev.slipway.server.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterSecretTest {
    private static final String KUBECONFIG = """
        current-context: c
        contexts: [{name: c, context: {cluster: c, user: c}}]
        clusters: [{name: c, cluster: {server: "https://edge.example:6443"}}]
        users: [{name: c, user: {USER}}]
        """;

    @Test
    void anArgoCdSecretBecomesAKubeconfigWithItsLabels() {
        ClusterSecret read = read(argoCd(
                "https://edge.example",
                "{'username': 'me', 'password': 'hunter2', 'proxyUrl': 'http://proxy.example:3128',"
                        + " 'tlsClientConfig': {'insecure': false, 'serverName': 'api', 'caData': 'Y2E=', 'certData': 'Y2VydA==', 'keyData': 'a2V5'}}",
                "tier",
                "prod",
                "slipway.dev/secret-namespace",
                "forged"));

        assertThat(read.name()).isEqualTo("edge-1");
        assertThat(read.kubeconfig().toJson())
                .contains(
                        "\"certificate-authority-data\":\"Y2E=\"",
                        "\"client-certificate-data\":\"Y2VydA==\"",
                        "\"client-key-data\":\"a2V5\"",
                        "\"tls-server-name\":\"api\"",
                        "proxy.example:3128",
                        "\"password\":\"hunter2\"")
                .doesNotContain("insecure");
        assertThat(read.labelsWith(null))
                .isEqualTo(Map.of(
                        "tier",
                        "prod",
                        "slipway.dev/secret-cluster",
                        "hub",
                        "slipway.dev/secret-namespace",
                        "argocd",
                        "slipway.dev/secret-name",
                        "edge-kubeconfig"));
        assertThat(read.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'bearerToken': hunter2}                                        | not a JSON object
        ['hunter2']                                                     | not a JSON object
        {'tlsClientConfig': {'insecure': false}}                        | no credentials
        {'bearerToken': 'hunter2', 'execProviderConfig': {'command': 'login'}} | never runs a command
        {'awsAuthConfig': {'clusterName': 'hunter2'}}                   | never runs a command
        {'bearerToken': {'hunter2': 1}}                                 | kubeconfig
        {'tlsClientConfig': {'certData': 'hunter2!', 'keyData': 'a2V5'}} | client-certificate
        """)
    void aMalformedArgoCdSecretIsRefusedWithoutQuotingIt(String config, String expected) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(argoCd("https://edge.example", config)))
                .withMessageContaining(expected)
                .withMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        exec: {command: login, apiVersion: client.authentication.k8s.io/v1} | runs no plugins
        tokenFile: token.txt                                                | reads no files
        token: [hunter2                                                     | kubeconfig
        """)
    void aKubeconfigMayNameNoCommandAndNoFile(String user, String expected) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(secret(Map.of("value", KUBECONFIG.replace("USER", user)))))
                .withMessageContaining(expected)
                .withMessageNotContaining("hunter2");
    }

    @Test
    void theOwnerOfTheVersionComesFromTheSecretAndThenFromTheNodes() {
        String token = "{'bearerToken': 't'}";
        ClusterSecret ofClusterApi = read(secret(
                Map.of("value", KUBECONFIG.replace("USER", "token: t")), "cluster.x-k8s.io/cluster-name", "edge"));
        var machine = new ObjectMetaBuilder().addToAnnotations("cluster.x-k8s.io/machine", "m");

        assertThat(ofClusterApi.name()).isEqualTo("edge");
        assertThat(ofClusterApi.labelsWith(null)).containsEntry(VersionOwners.LABEL, "cluster-api");
        assertThat(read(argoCd(
                                "https://rancher.example/k8s/clusters/c-1",
                                token,
                                "cluster.x-k8s.io/cluster-name",
                                "edge"))
                        .versionOwner())
                .isEqualTo("rancher");
        assertThat(read(argoCd("https://rancher.example/k8s/clusters/c-1", token, VersionOwners.LABEL, "none"))
                        .labelsWith("rancher"))
                .doesNotContainKey(VersionOwners.LABEL);
        assertThat(VersionOwners.ofNodes(List.of(new ObjectMetaBuilder().build())))
                .isNull();
        assertThat(VersionOwners.ofNodes(List.of(machine.build()))).isEqualTo("cluster-api");
        assertThat(VersionOwners.ofNodes(List.of(
                        machine.addToLabels("rke.cattle.io/machine", "m").build())))
                .isEqualTo("rancher");
    }

    @Test
    void aSecretTakesOnlyItsOwnClusterOrThatOfAGoneSecretInItsNamespace() {
        var mine = new SecretSource("hub", "argocd", "mine");
        Map<String, String> sibling = new SecretSource("hub", "argocd", "other").labels();

        assertThat(mine.refusalToTake(cluster(mine.labels()), source -> true)).isEmpty();
        assertThat(mine.refusalToTake(cluster(sibling), source -> false)).isEmpty();
        assertThat(mine.refusalToTake(cluster(sibling), source -> true))
                .get()
                .asString()
                .contains("from the Secret argocd/other");
        assertThat(mine.refusalToTake(cluster(new SecretSource("hub", "fleet", "mine").labels()), source -> false))
                .isPresent();
        assertThat(mine.refusalToTake(
                        cluster(new SecretSource("other-hub", "argocd", "mine").labels()), source -> false))
                .get()
                .asString()
                .contains("of another cluster");
        assertThat(mine.refusalToTake(cluster(Map.of()), source -> false))
                .get()
                .asString()
                .contains("added by hand");
    }

    @ParameterizedTest
    @CsvSource({"PENDING, true", "STRAGGLING, true", "SOAKING, true", "SUCCEEDED, false", "MISSED, false"})
    void aClusterThatACampaignStillNeedsHasWork(CampaignMember.State state, boolean needed) {
        var member = new CampaignMember(
                "c-1",
                "id",
                "edge",
                Map.of(),
                "rest",
                1,
                null,
                state,
                null,
                null,
                0,
                false,
                null,
                Instant.EPOCH,
                List.of(),
                Map.of());

        assertThat(OrphanedCluster.obstacleTo(cluster(Map.of()), List.of(member))
                        .isPresent())
                .isEqualTo(needed);
    }

    @Test
    void aClusterWithAPolicyIsNotRemovedAutomatically() {
        Policy policy = Json.MAPPER.readValue("{\"timeZone\": \"Europe/Oslo\"}", Policy.class);

        assertThat(OrphanedCluster.obstacleTo(cluster(Map.of(), policy), List.of()))
                .get()
                .asString()
                .startsWith("its policy would be lost");
    }

    private static Cluster cluster(Map<String, String> labels) {
        return cluster(labels, Policy.NONE);
    }

    private static Cluster cluster(Map<String, String> labels, Policy policy) {
        return new Cluster(
                "id",
                "edge",
                "https://edge.example",
                labels,
                policy,
                Json.MAPPER.readValue("{}", NodeSummary.class),
                null,
                Instant.EPOCH,
                1,
                null);
    }

    private static Secret argoCd(String server, String config, String... labels) {
        Secret secret = secret(Map.of("name", "edge-1", "server", server, "config", config.replace('\'', '"')), labels);
        secret.getMetadata().getLabels().put(ClusterSecret.ARGO_CD_LABEL, "cluster");
        return secret;
    }

    /** The labels alternate between keys and values. */
    private static Secret secret(Map<String, String> data, String... labels) {
        Secret secret = new SecretBuilder()
                .withNewMetadata()
                .withNamespace("argocd")
                .withName("edge-kubeconfig")
                .endMetadata()
                .build();
        data.forEach(
                (key, text) -> secret.getData().put(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        for (int at = 0; at < labels.length; at += 2) {
            secret.getMetadata().getLabels().put(labels[at], labels[at + 1]);
        }
        return secret;
    }

    private static ClusterSecret read(Secret secret) {
        return ClusterSecret.read(
                secret,
                SecretSource.of(
                        "hub",
                        secret.getMetadata().getNamespace(),
                        secret.getMetadata().getName()));
    }
}
