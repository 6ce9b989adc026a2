package dev.slipway.acceptance.identity;

import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.ObjectHistory;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A reported incident: after a restart for certificate rotation, a few agents never came back. Deleting their Nodes, Secrets
 * and password files did not help, because a server still had the old hashes in its cache.
 */
class PasswordIncidentIT {
    private static final List<String> WRONG = List.of("worker-10", "worker-3", "worker-7");

    private final Set<String> passwords = new HashSet<>();
    private final StringBuilder replies = new StringBuilder();
    private Testbed bed;
    private Deployment deployment;

    @Test
    void wrongPasswordsAreFoundBeforeAnyRestartAndRepairedAndAStaleCacheIsReported() {
        try (var testbed = Testbed.start(rke2(3, 11).withNodePasswords().leaseRenewal(Duration.ofSeconds(1)));
                var borrowed = Deployment.borrow();
                var pods = new ObjectHistory<>(testbed.client().pods().inAnyNamespace())) {
            bed = testbed;
            deployment = borrowed;
            rememberPasswords();
            node("worker-3").setPassword("copied-from-another-machine");
            node("worker-7").setPassword("edited-by-a-playbook");
            node("worker-10").setPassword(null);
            deployment.add("edge", bed.operator().kubeconfigText());

            assertTheRotationSkipsTheBadNodes();
            assertTheRegistryExplainsTheBadNodes();
            assertEachBadNodeIsReadmitted();
            assertAStaleCacheIsReportedAndFixedByRestartingTheServers();

            assertThat(bed.audit().writesBy(bed.operator()))
                    .noneMatch(request -> request.resource().equals("nodes")
                            && !request.verb().equals("patch"));
            assertThat(bed.timeline().mostServersOut()).isOne();
            assertNoPasswordIsInTheClear(pods.states());
        }
    }

    @Test
    void aServerWithAWrongPasswordIsWarnedOfAndRestarts() {
        try (var testbed = Testbed.start(rke2(1, 0).withNodePasswords());
                var borrowed = Deployment.borrow()) {
            bed = testbed;
            deployment = borrowed;
            node("server-1").setPassword("from-a-reinstall");
            deployment.add("edge", bed.operator().kubeconfigText());

            assertThat(run("identity", "check").assertSuccess().stdout())
                    .containsPattern("server-1 +mismatch")
                    .contains("1 of 1 node can restart safely");
            CommandResult restart =
                    run("restart-service", "--settle", "0s", "--yes").assertSuccess();

            assertThat(restart.stdout() + restart.stderr()).contains("it is a server, so it can restart");
            assertThat(node("server-1").restarts()).isOne();
            assertThat(bed.client().v1().events().inNamespace("default").list().getItems())
                    .anyMatch(event -> "NodePasswordValidationFailed".equals(event.getReason()));
            assertThat(readmit("server-1").assertSuccess().stdout()).contains("server-1 is readmitted");
        }
    }

    private void assertTheRotationSkipsTheBadNodes() {
        CommandResult paused = run("rotate-certificates", "--worker-concurrency", 8, "--settle", "0s", "--yes")
                .assertExit(1);

        WRONG.forEach(name -> assertThat(paused.stderr())
                .contains(name + " could not rejoin after a restart", "slipway identity readmit " + name));
        assertThat(bed.timeline()
                        .assertAtMostOut(1, 8)
                        .assertServersBeforeWorkers()
                        .cordonOrder())
                .hasSize(11)
                .doesNotContainAnyElementsOf(WRONG);
        assertThat(bed.kubelets().all()).allMatch(node -> node.restarts() == (WRONG.contains(node.name()) ? 0 : 1));
        assertThat(bed.kubelets().all())
                .allMatch(node -> node.rotations() == (node.spec().isServer() ? 1 : 0));
        assertThat(bed.kubelets().passwordAuthenticator().refusals()).isZero();
        assertThat(bed.audit().writesBy(bed.operator()))
                .as("a rotation touches no Secret")
                .noneMatch(request -> request.resource().equals("secrets"));
    }

    private void assertTheRegistryExplainsTheBadNodes() {
        assertThat(run("identity", "check").assertExit(3).stdout())
                .contains("11 of 14 nodes can restart safely; 3 would be locked out.", "its password file is gone");
        assertThat(run("identity", "list").assertSuccess().stdout())
                .containsPattern("worker-3 +active +mismatch")
                .containsPattern("worker-4 +active +match");
        assertThat(run("identity", "show", "WORKER-7").assertSuccess().stdout())
                .contains("kube-system/worker-7.node-password.rke2", "does not match its Secret");
        assertThat(run("restart-service", "--dry-run").assertExit(3).stderr())
                .contains("worker-10 could not rejoin", "likewise worker-3 and worker-7");
        verify("worker-3").assertExit(3);
        verify("worker-4").assertSuccess();
    }

    private void assertEachBadNodeIsReadmitted() {
        assertThat(readmit("worker-3").assertSuccess().stdout()).contains("worker-3 is readmitted");
        assertThat(node("worker-3").restarts()).isZero();
        verify("worker-3").assertSuccess();

        assertThat(readmit("worker-10").assertSuccess().stdout()).contains("registers its password at its next start");

        node("worker-7").reboot();
        awaitRejection("worker-7");
        assertThat(readmit("worker-7").assertSuccess().stdout()).contains("worker-7 is readmitted");

        int refusals = bed.kubelets().passwordAuthenticator().refusals();
        assertThat(run("rollout", "retry", "--wait").assertSuccess().stdout()).contains("14 of 14 nodes done");
        assertThat(bed.kubelets().passwordAuthenticator().refusals()).isEqualTo(refusals);
        assertThat(run("history", "--node", "worker-7", "--type", "identity")
                        .assertSuccess()
                        .stdout())
                .containsSubsequence("admin asked to readmit worker-7: CHG-7653", "worker-7 is readmitted");
    }

    private void assertAStaleCacheIsReportedAndFixedByRestartingTheServers() {
        bed.kubelets().passwordAuthenticator().freezeCacheOf("server-2");
        node("worker-5").reinstall(null);
        awaitRejection("worker-5");

        CommandResult refused = readmit("worker-5", "--timeout", "2s").assertExit(1);

        assertThat(bed.client()
                        .secrets()
                        .inNamespace("kube-system")
                        .withName("worker-5.node-password.rke2")
                        .get())
                .isNull();
        Matcher offer = Pattern.compile("`slipway restart-service --selector '(.+?)' --cluster \\S+`")
                .matcher(refused.stderr());
        assertThat(refused.stderr()).contains("a server's cache is the likely cause");
        assertThat(offer.find()).isTrue();
        run("restart-service", "--selector", offer.group(1), "--settle", "0s", "--yes")
                .assertSuccess();

        Waits.eventually("worker-5 to be known again")
                .until(() -> identity("worker-5").findings().isEmpty());
        assertThat(identity("worker-5").history())
                .extracting(Identity.Entry::change)
                .contains(Identity.Change.REINSTALLED);
        assertThat(bed.kubelets().servers())
                .extracting(Kubelet::restarts, Kubelet::rotations)
                .containsOnly(tuple(2, 1));
        run("identity", "check").assertSuccess();
        bed.assertInServiceOn(Upgrades.OLD);
    }

    private void assertNoPasswordIsInTheClear(List<Pod> pods) {
        rememberPasswords();
        run("identity", "list", "-o", "json").assertSuccess();
        run("history", "-o", "json").assertSuccess();
        String topics = deployment.topics();
        assertThat(topics)
                .as("the search does see the private topics")
                .contains("dev.slipway.internal.identity.verify.v1");
        assertThat(pods.toString()).as("and what the checks printed").contains("mismatch");
        assertThat(passwords).hasSizeGreaterThan(16);

        Leaks.assertNone(passwords, deployment, topics, replies.toString(), pods.toString());
        List<String> hashes = bed.client().secrets().inNamespace("kube-system").list().getItems().stream()
                .map(secret ->
                        new String(Base64.getDecoder().decode(secret.getData().get("hash")), StandardCharsets.UTF_8))
                .toList();
        Leaks.assertNone(hashes, deployment, topics, replies.toString());
    }

    private void awaitRejection(String name) {
        int before = bed.kubelets().passwordAuthenticator().refusals();
        Waits.eventually(name + " to be rejected")
                .until(() -> bed.kubelets().passwordAuthenticator().refusals() > before
                        && deployment.status("edge").unavailable().stream()
                                .anyMatch(node -> node.name().equals(name)));
    }

    private CommandResult readmit(String name, Object... flags) {
        return run(Stream.concat(Stream.of("identity", "readmit", name, "--reason", "CHG-7653"), Stream.of(flags))
                .toArray());
    }

    private CommandResult verify(String name) {
        return recordOutput(deployment
                .slipway()
                .pipe(node(name).password().orElseThrow() + "\n", "identity", "verify", name, "--cluster", "edge"));
    }

    private CommandResult run(Object... arguments) {
        rememberPasswords();
        return recordOutput(deployment
                .slipway()
                .run(Stream.concat(Stream.of(arguments), Stream.of("--cluster", "edge"))
                        .toArray()));
    }

    private CommandResult recordOutput(CommandResult result) {
        replies.append(result.stdout()).append(result.stderr());
        return result;
    }

    private void rememberPasswords() {
        bed.kubelets().all().forEach(node -> node.password().ifPresent(passwords::add));
    }

    private Identity identity(String name) {
        return deployment.api().identity("edge", name);
    }

    private Kubelet node(String name) {
        return bed.kubelets().node(name);
    }
}
