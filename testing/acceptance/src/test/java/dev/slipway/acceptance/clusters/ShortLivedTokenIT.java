package dev.slipway.acceptance.clusters;

import static dev.slipway.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Json;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import dev.slipway.kubernetes.rbac.ShortLivedTokens;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.BackgroundCommand;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.KubernetesUser;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.Testbed;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.ssl.pem.PemContent;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tests short-lived tokens on the real API server. It issues none for less than ten minutes, so the test signs older
 * ones with the key of its own control plane.
 */
class ShortLivedTokenIT {
    private static final String ACCOUNT = "brief";
    private static final String KEY_FLAG = "--service-account-private-key-file=";

    /** The API server accepts a token for this long after its expiry. */
    private static final Duration LEEWAY = Duration.ofMinutes(1);

    private final Deployment deployment = Deployment.borrow();
    private final SlipwayCli slipway = deployment.slipway();
    private final Testbed bed = Testbed.start(Upgrades.rke2(1, 1));
    private final Path folder = Scratch.folder("tokens");
    private final Path administrator = Scratch.write(
            folder.resolve("edge.yaml"),
            bed.users().unlimited().kubeconfigText().replace("testbed", "default"));

    @AfterEach
    void tearDown() {
        try {
            deployment.close();
        } finally {
            bed.close();
        }
    }

    @Test
    void aRolloutOutlivesItsFirstTokenAndKeepsItsWatches() throws Exception {
        applyManifest("--token-lifetime", "10m");
        KubernetesUser issued = printedAccount();
        assertThat(ServiceAccountToken.of(Kubeconfig.parse(issued.kubeconfigText(), null))
                        .orElseThrow()
                        .lifetime())
                .hasMinutes(10);
        assertThat(bed.kubectl("-n", "slipway-system", "get", "secrets").stdout())
                .doesNotContain(ACCOUNT);
        assertThat(issued.kubectl("-n", "slipway-system", "create", "token", "default")
                        .assertExit(1)
                        .stderr())
                .contains("forbidden");

        slipway.run("cluster", "add", "edge", "--kubeconfig", boundToASecret(issued))
                .assertSuccess();
        Kubelet server = bed.kubelets().node("server-1").holdUpgrades();
        BackgroundCommand upgrade = Upgrades.upgrade(deployment, "edge");
        eventually("the server's Job").until(() -> server.upgradePods() == 1);

        // In mid-rollout, every service gets a token that is about to expire, and depends on its renewal.
        annotate("36000");
        AuditLog sinceRenewal = bed.audit().fromNow();
        KubernetesUser aging = withTokenAcceptedFor(Duration.ofSeconds(15), issued);
        slipway.run("cluster", "add", "edge", "--kubeconfig", aging.kubeconfig())
                .assertSuccess();
        eventually("the old token's end")
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> aging.kubectl("get", "--raw", "/api").exitCode() != 0);
        assertThat(sinceRenewal.requestsBy(issued))
                .as("only the trial of the added credentials lists the Nodes again")
                .filteredOn(request -> request.verb().equals("list")
                        && request.resource().equals("nodes")
                        && request.uri().contains("limit=500"))
                .hasSize(1);
        server.releaseUpgrades();

        upgrade.awaitExit().assertSuccess();
        bed.assertInServiceOn(Upgrades.NEW);
        assertThat(sinceRenewal.writesBy(issued))
                .filteredOn(request -> request.uri().endsWith("/token"))
                .isNotEmpty();
        assertThat(history()).doesNotContain("will lose access", "paused", "cannot be watched");
        assertThat(issued.kubectl("get", "nodes").exitCode())
                .as("a renewal revokes nothing, so a backup's token still works")
                .isZero();
        deployment.assertNotLogged(new EditableKubeconfig(aging).token(), "eyJhbGciOi");
    }

    @Test
    void anExpiredOrRevokedTokenSaysSoAndTheRemedyWorks() throws Exception {
        assertThat(slipway.run("cluster", "manifest", "--token-lifetime", "9m")
                        .assertExit(2)
                        .stderr())
                .contains("from 10m");
        applyManifest("--token-lifetime", "10m");
        KubernetesUser issued = printedAccount();
        assertThat(slipway.run(
                                "cluster",
                                "add",
                                "edge",
                                "--kubeconfig",
                                withTokenAcceptedFor(Duration.ofSeconds(-5), issued)
                                        .kubeconfig())
                        .assertExit(4)
                        .stderr())
                .contains("slipway-system/brief expired at", "slipway cluster import --account brief");

        // This one is due for renewal, which the manifest without the flag does not allow.
        KubernetesUser due = signed(issued, Instant.now().plusSeconds(300));
        applyManifest();
        annotate(null);
        slipway.run("cluster", "add", "edge", "--kubeconfig", due.kubeconfig()).assertSuccess();
        awaitWarning("expires at", "has no annotation", "slipway cluster manifest --account brief --token-lifetime");
        annotate("soon");
        awaitWarning("is not a number of seconds");
        annotate("600");
        awaitWarning("not allowed to create serviceaccounts/token");
        assertThat(history()).containsOnlyOnce("will lose access");

        bed.kubectl("-n", "slipway-system", "delete", "serviceaccount", ACCOUNT).assertSuccess();
        eventually("the revocation")
                .untilAsserted(() -> assertThat(deployment.api().cluster("edge").toString())
                        .contains("was revoked", "apply Slipway's manifest again"));

        applyManifest("--token-lifetime", "10m");
        slipway.run("cluster", "import", administrator, "--account", ACCOUNT).assertSuccess();
        eventually("the recovery")
                .until(
                        () -> deployment.api().cluster("edge"),
                        cluster -> cluster.problem() == null && cluster.tokenWarning() == null);
    }

    /** The services are shared, so earlier tests have left events about the same cluster. */
    private String history() {
        String all = slipway.run("history", "--cluster", "edge").assertSuccess().stdout();
        return all.substring(all.lastIndexOf("cluster.added"));
    }

    private void applyManifest(String... flags) {
        bed.apply(slipway.run(Stream.concat(Stream.of("cluster", "manifest", "--account", ACCOUNT), Stream.of(flags))
                        .toArray())
                .assertSuccess()
                .stdout());
    }

    private void annotate(String seconds) {
        bed.kubectl(
                        "-n",
                        "slipway-system",
                        "annotate",
                        "--overwrite",
                        "serviceaccount",
                        ACCOUNT,
                        ShortLivedTokens.ANNOTATION + (seconds == null ? "-" : "=" + seconds))
                .assertSuccess();
    }

    private void awaitWarning(String... words) {
        eventually("the token's warning")
                .untilAsserted(() -> assertThat(
                                String.valueOf(deployment.api().cluster("edge").tokenWarning()))
                        .contains(words));
    }

    private KubernetesUser printedAccount() {
        CommandResult printed = slipway.run(
                        "cluster", "kubeconfig", "--kubeconfig", administrator, "--account", ACCOUNT)
                .assertSuccess();
        assertThat(printed.stderr()).contains("expires at");
        return new KubernetesUser(
                "system:serviceaccount:slipway-system:" + ACCOUNT,
                Scratch.write(folder.resolve("account.yaml"), printed.stdout()));
    }

    /** Slipway keeps a newer token of its own over an older one, but lets any token replace one that it cannot renew. */
    private Path boundToASecret(KubernetesUser user) {
        bed.kubectl("-n", "slipway-system", "create", "secret", "generic", "anchor")
                .assertSuccess();
        var kubeconfig = new EditableKubeconfig(user);
        kubeconfig.user(
                "token",
                bed.kubectl(
                                "-n",
                                "slipway-system",
                                "create",
                                "token",
                                ACCOUNT,
                                "--bound-object-kind",
                                "Secret",
                                "--bound-object-name",
                                "anchor")
                        .assertSuccess()
                        .stdout()
                        .strip());
        return Scratch.write(folder.resolve("bound.yaml"), kubeconfig.text());
    }

    private KubernetesUser withTokenAcceptedFor(Duration time, KubernetesUser user)
            throws IOException, GeneralSecurityException {
        return signed(user, Instant.now().plus(time).minus(LEEWAY));
    }

    /** Returns the user with a ten-minute token that expires at this time. */
    private KubernetesUser signed(KubernetesUser user, Instant expiry) throws IOException, GeneralSecurityException {
        var kubeconfig = new EditableKubeconfig(user);
        String[] parts = kubeconfig.token().split("\\.", -1);
        long issued = expiry.getEpochSecond() - 600;
        ObjectNode claims = ((ObjectNode)
                        Json.MAPPER.readTree(Base64.getUrlDecoder().decode(parts[1])))
                .put("iat", issued)
                .put("nbf", issued)
                .put("exp", expiry.getEpochSecond());
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String content = parts[0] + "." + base64.encodeToString(Json.MAPPER.writeValueAsBytes(claims));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(PemContent.load(signingKey()).getPrivateKey());
        signature.update(content.getBytes(StandardCharsets.US_ASCII));
        kubeconfig.user("token", content + "." + base64.encodeToString(signature.sign()));
        return new KubernetesUser(user.name(), Scratch.write(folder.resolve(issued + ".yaml"), kubeconfig.text()));
    }

    /** The controller manager that this JVM has started names the key. */
    private static Path signingKey() {
        return ProcessHandle.current()
                .descendants()
                .flatMap(child -> child.info().arguments().stream().flatMap(Stream::of))
                .filter(argument -> argument.startsWith(KEY_FLAG))
                .map(argument -> Path.of(argument.substring(KEY_FLAG.length())))
                .findFirst()
                .orElseThrow();
    }
}
