package dev.slipway.acceptance.upgrade;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.KubernetesUser;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests that each bad request gets one message and the right exit code, without a stack trace or a change in the
 * cluster.
 */
class RefusalsIT {
    private static Testbed bed;

    @BeforeAll
    static void start() {
        bed = Testbed.start(rke2(3, 1));
    }

    @AfterAll
    static void stop() {
        bed.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --to v1.33.7+rke2r3 --selector pool=none       | 2 | no node matches the selector pool=none
            --to v1.32.9+rke2r1                            | 3 | would be a downgrade
            --to v1.33.7+k3s1                              | 3 | is K3s, but server-1 runs v1.33.5+rke2r1
            --to v1.33.7                                   | 3 | did you mean v1.33.7+rke2r1?
            """, quoteCharacter = '"')
    void refusesBadFlags(String flags, int exitCode, String message) {
        assertRefused(bed.operator(), exitCode, message, flags.split(" "));
    }

    @Test
    void refusesAKubeconfigThatCannotBeRead(@TempDir Path folder) throws IOException {
        assertRefused(new KubernetesUser("nobody", folder.resolve("missing.yaml")), 2, "missing.yaml", "--to", NEW);
        Path broken = Files.writeString(folder.resolve("broken.yaml"), "users: [{user: {token: hunter2");
        assertThat(assertRefused(new KubernetesUser("nobody", broken), 2, "broken.yaml", "--to", NEW)
                        .stderr())
                .doesNotContain("hunter2");
    }

    @Test
    void reportsADeadApiServer(@TempDir Path folder) throws IOException {
        String dead = "127.0.0.1:" + Ports.free();
        Path kubeconfig = Files.writeString(
                folder.resolve("dead.yaml"), bed.operator().kubeconfigText().replaceAll("127\\.0\\.0\\.1:\\d+", dead));

        assertRefused(new KubernetesUser(bed.operator().name(), kubeconfig), 4, dead, "--to", NEW);
    }

    @ParameterizedTest
    @CsvSource({"create, pods/eviction", "patch, nodes", "watch, nodes"})
    void namesTheVerbAndResourceOfAMissingPermission(String verb, String resource) {
        assertRefused(bed.users().denied(verb, resource), 4, verb + " " + resource, "--to", NEW);
    }

    @Test
    void refusesAnUnmanagedPodAndPreviewsWithoutAWrite() {
        bed.workloads().barePod("debug", "worker-1");
        assertRefused(bed.operator(), 3, "default/debug", "--to", NEW);

        AuditLog audit = bed.audit().fromNow();
        CommandResult preview = Upgrades.upgrade(bed, NEW, "--evict-unmanaged", "--dry-run", "-o", "json")
                .awaitExit()
                .assertSuccess();
        assertThat(Json.MAPPER.readTree(preview.stdout()).at("/plan/nodes").values())
                .map(node -> node.path("name").asString())
                .containsExactly("server-1", "server-2", "server-3", "worker-1");
        assertThat(audit.writesBy(bed.operator())).isEmpty();
        bed.client()
                .pods()
                .inNamespace("default")
                .withName("debug")
                .withGracePeriod(0)
                .delete();
    }

    private static CommandResult assertRefused(KubernetesUser user, int exitCode, String message, String... flags) {
        AuditLog audit = bed.audit().fromNow();
        CommandResult result = bed.slipway()
                .run(Stream.concat(Stream.of("upgrade", "--yes", "--kubeconfig", user.kubeconfig()), Stream.of(flags))
                        .toArray());

        assertThat(result.assertExit(exitCode).stderr()).contains(message).doesNotContain("Exception", "\tat ");
        assertThat(result.stderr()
                        .lines()
                        .filter(line ->
                                line.contains(message) && line.startsWith(exitCode == 3 ? "Refused:" : "Error:")))
                .hasSize(1);
        assertThat(audit.writesBy(user)).isEmpty();
        return result;
    }
}
