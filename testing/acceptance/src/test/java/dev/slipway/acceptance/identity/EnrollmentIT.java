package dev.slipway.acceptance.identity;

import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.api.RevokeRequest;
import dev.slipway.contracts.api.VerifyRequest;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests enrolled node passwords and invalid input on one shared cluster. Each test uses its own node names. */
class EnrollmentIT {
    private static final Set<String> SECRETS = new HashSet<>();
    private static Testbed bed;
    private static Deployment deployment;
    private static String cluster;

    @BeforeAll
    static void start() {
        // The shared cluster keeps its enrollments from test to test, so no other test has these names.
        bed = Testbed.start(rke2(1, 0).nodes("pxe", 4, SimulatedRole.WORKER).withNodePasswords());
        deployment = Deployment.borrow();
        cluster = deployment.add("edge", bed.operator().kubeconfigText()).id();
    }

    @AfterAll
    static void assertNoSecretLeaked() {
        try (Testbed used = bed;
                Deployment borrowed = deployment) {
            Leaks.assertNone(
                    SECRETS,
                    borrowed,
                    borrowed.topics(),
                    run("identity", "list", "-o", "json").stdout(),
                    run("history", "-o", "json").stdout(),
                    used.client().pods().inAnyNamespace().list().toString());
        }
    }

    @Test
    void aMachineFetchesItsPasswordOnceWithATicketAndRejoinsAfterEachReinstall() throws Exception {
        Kubelet machine = bed.kubelets().node("pxe-1");
        String ticket = secret(run("identity", "ticket", "PXE-1"));

        HttpResponse<String> first = redeem(deployment.url(), ticket);
        assertThat(first.statusCode()).isEqualTo(200);
        assertThat(first.headers().firstValue("Cache-Control").orElseThrow()).contains("no-store");
        String password = first.body().strip();
        assertThat(password).matches("[0-9a-f]{32}");
        reinstall(machine, password);

        AuditLog audit = bed.audit().fromNow();
        HttpResponse<String> second = redeem(deployment.url(), ticket);
        assertThat(second.statusCode()).isEqualTo(401);
        assertThat(second.body()).contains("has been used").doesNotContain(password);
        assertThat(secret(run("identity", "enroll", "pxe-1"))).isEqualTo(password);
        assertThat(audit.writesBy(bed.operator())).isEmpty();
        reinstall(machine, password);
        assertThat(bed.kubelets().passwordAuthenticator().refusals()).isZero();
    }

    @Test
    void aRunningNodeKeepsItsSecretUntilItHasTheNewPassword() {
        Kubelet machine = bed.kubelets().node("pxe-2");
        String own = machine.password().orElseThrow();

        CommandResult enrolled = run("identity", "enroll", "pxe-2");
        assertThat(enrolled.stderr()).contains("does not take the enrolled password yet");
        verify("pxe-2", own).assertSuccess();
        assertThat(run("identity", "readmit", "pxe-2", "--reason", "too early")
                        .assertSuccess()
                        .stdout())
                .contains("nothing was changed");

        String rotated = secret(run("identity", "enroll", "pxe-2", "--rotate"));
        machine.setPassword(secret(enrolled));
        assertThat(run("identity", "readmit", "pxe-2", "--reason", "old one")
                        .assertExit(1)
                        .stderr())
                .contains("another password than the one that it is enrolled with");

        machine.setPassword(rotated);
        run("identity", "readmit", "pxe-2", "--reason", "enrolled").assertSuccess();
        verify("pxe-2", own).assertExit(3);
        verify("pxe-2", rotated).assertSuccess();
        assertThat(deployment.api().identity(cluster, "pxe-2").findings()).isEmpty();

        secret(run("identity", "enroll", "pxe-2", "--rotate"));
        run("identity", "revoke", "pxe-2", "--reason", "stolen before it had the new one")
                .assertSuccess();
        verify("pxe-2", rotated).assertExit(3);
    }

    @Test
    void aRevokedPasswordIsRefusedByEveryGatewayAtOnceAndByTheServers() throws Exception {
        int port = Ports.free();
        URI other = URI.create("http://127.0.0.1:" + port);
        try (var replica = deployment.startGateway(port)) {
            assertThat(replica.isRunning()).isTrue();
            List<GatewayClient> gateways = List.of(deployment.api(), deployment.apiAt(other));
            String password = redeem(other, secret(run("identity", "ticket", "pxe-3")))
                    .body()
                    .strip();
            SECRETS.add(password);
            bed.kubelets().node("pxe-3").setPassword(password);
            String unused = secret(run("identity", "ticket", "pxe-3"));
            assertThat(gateways)
                    .allMatch(gateway -> gateway.verify(cluster, "pxe-3", new VerifyRequest(password))
                            .matches());

            run("identity", "revoke", "pxe-3", "--reason", "disk stolen").assertSuccess();

            assertThat(gateways)
                    .noneMatch(gateway -> gateway.verify(cluster, "pxe-3", new VerifyRequest(password))
                            .matches());
            assertThat(redeem(other, unused).statusCode()).isEqualTo(401);
            assertThat(run("identity", "check", "pxe-3").assertExit(3).stdout()).contains("does not match its Secret");
            assertThat(run("identity", "readmit", "pxe-3", "--reason", "no")
                            .assertExit(2)
                            .stderr())
                    .contains("was revoked");
            assertThat(secret(run("identity", "enroll", "pxe-3"))).isNotEqualTo(password);
        }
    }

    @Test
    void aMachineThatHasYetToJoinGetsTheSameNodeIdAndPasswordEachTime() {
        NodePassword given = deployment.api().enroll(cluster, "Till", new EnrollRequest(false, true));
        SECRETS.add(given.password());

        assertThat(given.node()).isEqualTo("till-" + given.nodeId()).matches("till-[0-9a-f]{8}");
        assertThat(deployment.api().enroll(cluster, "till", new EnrollRequest(false, true)))
                .isEqualTo(given);
        verify("TILL", given.password()).assertSuccess();
        assertThat(deployment.api().identity(cluster, "till").state()).isEqualTo(Identity.State.RESERVED);
    }

    @Test
    void aRepeatedRequestGetsTheSamePasswordAndDoesNotUndoItsRevocation() throws Exception {
        NodePassword first = Json.MAPPER.readValue(rotateOnce("kiosk").body(), NodePassword.class);
        SECRETS.add(first.password());
        assertThat(Json.MAPPER
                        .readValue(rotateOnce("kiosk").body(), NodePassword.class)
                        .password())
                .isEqualTo(first.password());

        deployment.api().revoke(cluster, first.node(), new RevokeRequest("stolen"));

        assertThat(rotateOnce("kiosk").body()).contains("password-revoked");
        assertThat(deployment.api().identity(cluster, first.node()).enrollment().revoked())
                .isTrue();
    }

    @Test
    void verifyGoesByTheSecretAsItIsNowAndRefusesOneThatItCannotUse() {
        AuditLog audit = bed.audit().fromNow();
        String key = ":6j71+U/VQpk+mG4Kb4DQNiRjxxs/sb/aSXiucqyGg6hjEtzQb9+NVrr0QYi+17GnoZQ79ZFfTFF66qWmM4xweg";

        setHash("pxe-4", "$1:a1b2c3d4e5f60718:15:8:1" + key);
        verify("pxe-4", " hello world\n").assertSuccess();
        setHash("pxe-4", "$1:a1b2c3d4e5f60718:40:8:1" + key);
        assertThat(verify("pxe-4", "hello world").assertExit(2).stderr()).contains("N=2^40", "the limit is");
        setHash("pxe-4", "garbage");
        assertThat(verify("pxe-4", "hello world").assertExit(2).stderr()).contains("is malformed");
        assertThat(verify("nobody", "hello world").assertExit(2).stderr())
                .contains("no Node and no password Secret named nobody");
        assertThat(verify("pxe-4", "x".repeat(100_000)).assertExit(2).stderr()).contains("1 to 1024 characters");
        run("identity", "readmit", "nobody", "--reason", "typo").assertExit(2);
        run("identity", "revoke", "pxe-4", "--reason", "never enrolled").assertExit(2);
        run("identity", "check", "pxe-4", "nobody").assertExit(2);
        assertThat(audit.writesBy(bed.operator())).isEmpty();

        assertThat(run("identity", "check", "pxe-4").assertExit(3).stdout()).contains("is malformed");
        run("identity", "readmit", "pxe-4", "--reason", "damaged Secret").assertSuccess();
        verify("pxe-4", bed.kubelets().node("pxe-4").password().orElseThrow()).assertSuccess();
    }

    @Test
    void warnsOfCertificatesFromTheNodesEventsAndKnowsTheApiServersOwn() {
        bed.client()
                .resource(new EventBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withName("server-1.certificates")
                        .endMetadata()
                        .withNewInvolvedObject()
                        .withKind("Node")
                        .withName("server-1")
                        .withUid("server-1")
                        .endInvolvedObject()
                        .withType("Warning")
                        .withReason("CertificateExpirationWarning")
                        .withMessage(
                                "kubelet/serving-kubelet.crt: certificate CN=server-1 will expire within 120 days at 2027-02-01T10:00:00Z")
                        .build())
                .create();

        Waits.eventually("the finding")
                .until(() -> !deployment
                        .api()
                        .identity(cluster, "server-1")
                        .findings()
                        .isEmpty());
        assertThat(run("identity", "list").assertSuccess().stdout())
                .contains("a certificate on server-1 is valid only until 2027-02-01", "slipway rotate-certificates");
        assertThat(deployment.api().identities(cluster).roster().apiCertificateExpiresAt())
                .as("the test's API server makes itself one for a year")
                .isBetween(
                        Instant.now().plus(Duration.ofDays(360)), Instant.now().plus(Duration.ofDays(366)));
    }

    @Test
    void anOrphanedSecretIsClearedByTheCommandThatItsFindingAdvises() {
        setHash("retired", "$1:00:15:8:1:AAAA");
        Reason orphaned = Waits.eventually("the finding")
                .until(
                        () -> deployment.api().identities(cluster).items().stream()
                                .flatMap(identity -> identity.findings().stream())
                                .filter(finding -> finding.code() == ReasonCode.SECRET_ORPHANED
                                        && finding.message().contains("retired"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();

        assertThat(deployment
                        .slipway()
                        .run(SuggestedCommand.allIn(orphaned.remedy())
                                .getFirst()
                                .words()
                                .toArray())
                        .assertSuccess()
                        .stdout())
                .contains("The name retired is free");

        assertThat(bed.client()
                        .secrets()
                        .inNamespace("kube-system")
                        .withName("retired.node-password.rke2")
                        .get())
                .isNull();
        assertThat(deployment.api().identity(cluster, "retired").findings()).isEmpty();
        assertThat(run("history", "--decisions", "--node", "retired").stdout())
                .contains("admin freed the name retired: TEXT");
    }

    @Test
    void aNameThatIsInUseOrEnrolledIsNotForgotten() {
        assertThat(run("identity", "forget", "server-1", "--reason", "a typo")
                        .assertExit(2)
                        .stderr())
                .contains("server-1 is still a Node");

        secret(run("identity", "enroll", "spare", "--reason", "ordered in CHG-9"));
        assertThat(run("identity", "forget", "spare", "--reason", "cancelled")
                        .assertExit(2)
                        .stderr())
                .contains("spare is enrolled", "slipway identity revoke spare --reason TEXT");

        run("identity", "revoke", "spare", "--reason", "cancelled").assertSuccess();
        run("identity", "forget", "spare", "--reason", "cancelled").assertSuccess();
        assertThat(deployment.api().identity(cluster, "spare").enrollment()).isNull();
        assertThat(run("history", "--node", "spare").stdout()).contains("(reason: ordered in CHG-9)");
    }

    private static void reinstall(Kubelet machine, String password) {
        String before =
                deployment.api().identity(cluster, machine.name()).machine().machineId();
        machine.reinstall(password);
        Waits.eventually(machine.name() + " to rejoin")
                .until(() -> !deployment
                        .api()
                        .identity(cluster, machine.name())
                        .machine()
                        .machineId()
                        .equals(before));
    }

    private static void setHash(String node, String hash) {
        var secret = bed.client()
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace("kube-system")
                        .withName(node + ".node-password.rke2")
                        .endMetadata()
                        .addToStringData("hash", hash)
                        .build());
        secret.delete();
        secret.create();
    }

    private static HttpResponse<String> redeem(URI gateway, String ticket) throws Exception {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(
                    HttpRequest.newBuilder(gateway.resolve("/api/v1/enrollments"))
                            .headers("Authorization", "Bearer " + ticket, "Accept", "text/plain")
                            .POST(HttpRequest.BodyPublishers.noBody())
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        }
    }

    private static HttpResponse<String> rotateOnce(String node) throws Exception {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(
                    HttpRequest.newBuilder(
                                    deployment.url().resolve("/api/v1/clusters/edge/identities/" + node + "/enroll"))
                            .header("Authorization", "Bearer " + deployment.token())
                            .header("Content-Type", "application/json")
                            .header("Idempotency-Key", cluster + node)
                            .POST(HttpRequest.BodyPublishers.ofString("{\"rotate\": true, \"withNodeId\": true}"))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        }
    }

    private static String secret(CommandResult result) {
        String secret = result.assertSuccess().stdout().strip();
        SECRETS.add(secret);
        return secret;
    }

    private static CommandResult verify(String node, String password) {
        return deployment.slipway().pipe(password, "identity", "verify", node, "--cluster", "edge");
    }

    private static CommandResult run(Object... arguments) {
        return deployment
                .slipway()
                .run(Stream.concat(Stream.of(arguments), Stream.of("--cluster", "edge"))
                        .toArray());
    }
}
