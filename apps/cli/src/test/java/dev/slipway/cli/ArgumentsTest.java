package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class ArgumentsTest {
    private static final String UPGRADE = "upgrade --yes --to v1.33.7+rke2r3 ";

    @TempDir
    private Path home;

    static Stream<CommandLine> everyCommand() {
        return withSubcommands(Slipway.commands(name -> true));
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(ArgumentsTest::withSubcommands));
    }

    @ParameterizedTest
    @MethodSource("everyCommand")
    void everyHelpHasExamplesThatParse(CommandLine command) {
        CliRun help = run((command.getCommandSpec().qualifiedName() + " --help").substring("slipway ".length()));

        assertThat(help.exitCode()).isZero();
        List<String> examples = help.out().split("For example:\n")[1].lines().toList();
        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            String[] words = example.strip().replaceAll("'.*'", "words").split(" ");
            assertThat(Slipway.commands(name -> true)
                            .parseArgs(Arrays.copyOfRange(words, 1, words.length))
                            .errors())
                    .isEmpty();
        });
    }

    @Test
    void noSubcommandIsBadInputAndListsTheSubcommands() {
        CliRun run = run("rollout");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("pause", "resume", "abort");
    }

    @Test
    void printsItsVersion() {
        assertThat(run("--version").out()).matches("slipway \\d+\\.\\d+\\.\\d+\\S* \\(commit \\S+\\)\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "upgrade --yes | --to",
                "restart-service | there is no terminal to ask on",
                "rotate-certificates --yes --image Not/An/Image | is not an image repository",
                "identity show ../secrets | is not a node name",
                "identity check worker_1 | is not a node name",
                "identity verify worker-1 | standard input holds no password",
                "identity readmit worker-1 | --reason",
                "identity readmit worker-1 --reason x --timeout 9h | from 1s to 1h",
                "identity ticket worker-1 --valid-for 999h | 1s to 168h",
                "service planer | planer",
                "service planner --server.port 8082 | a setting is one word",
                "health --url ftp://127.0.0.1 | a service's URL is like",
                "simulate | need a Slipway server",
                "simulate --url http://127.0.0.1:1 --host a/b | --host takes",
                "completion tcsh | tcsh",
                "upgrade --yes --to v1.33.x | 'v1.33.x' is not a version",
                "upgrade --yes --to https://me:secret@example.com/stable | no user or query",
                "upgrade --yes --to stable --window someday | is not a window",
                "upgrade --yes --to stable --channels-file absent.yaml | there is no such file",
                "serve --in-cluster | KUBERNETES_SERVICE_HOST is not set",
                "serve --run-plans upgrades | are for the cluster of --in-cluster",
                "upgrade --to v1.33.7+rke2r3 | give --yes",
                UPGRADE + "--worker-concurrency 0 | at least 1, not 0",
                UPGRADE + "--worker-concurrency -3 | at least 1, not -3",
                UPGRADE + "--worker-concurrency 101% | from 1% to 100%",
                UPGRADE + "--drain-timeout 10 | '10' is not a duration",
                UPGRADE + "--drain-timeout 0s | the drain timeout must be from 1s",
                UPGRADE + "--node-timeout 999999h | the node timeout must be from",
                UPGRADE + "--selector a=b=c | is not a label selector",
                UPGRADE + "--image UPPER | is not an image repository",
                UPGRADE + "--waive etcd-unhealthy --reason why | etcd-unhealthy cannot be waived",
                UPGRADE + "--waive only-replicas --reason why | did you mean only-replica?",
                UPGRADE + "--condition web | 'web' is not a condition",
                UPGRADE + "--alerts severity=critical | --alerts needs --prometheus",
                UPGRADE + "--prometheus http://me:hunter2@prometheus | with no user or query",
                UPGRADE + "--route --image example/upgrade:stable | an upgrade path (route) needs an image with no tag",
                UPGRADE + "--version-rules missing.yaml | missing.yaml",
                UPGRADE + "--waive skipped-minor | --waive needs --reason",
                UPGRADE + "--kubeconfig missing.yaml | missing.yaml",
                UPGRADE + "--cluster edge | would be a cluster on a Slipway server",
                UPGRADE + "--dryrun | did you mean --dry-run?",
                UPGRADE + "-o xml | 'xml' is not one of table, json, yaml, csv",
                "api-token create ci --role root | 'root' is not one of viewer, operator, admin, agent",
                "confirm-restore --api-tokens all | 'all' is not one of keep, revoke",
                UPGRADE + "--url http://127.0.0.1:1 --kubeconfig edge.yaml | are for standalone mode",
                "upgarde | did you mean upgrade?",
                "--url http://127.0.0.1:1 status | options go after the command",
                "status | there is no kubeconfig",
                "status --url slipway.example | expected an address like",
                "status --url http://127.0.0.1:1 | SLIPWAY_API_TOKEN is not set",
                "rollout skip r-1 --node a --node b                   | --node is given more than once",
                "campaign start --clusters ring=0 --clusters env=prod | --clusters is given more than once",
                "rollout skip r-1 | --node",
                "rollout show ../status | is not a rollout's id",
                "cluster add not/a/name | is not a cluster name",
                "cluster set edge | nothing to change",
                "cluster set edge --max-workers-out 0 | at least 1",
                "cluster set edge --label a!=b | is not a label key",
                "serve --port 70000 | is not a port",
                "serve --kafka-port 9092 --bootstrap-servers 127.0.0.1:1 | --kafka-port is for the embedded broker"
            })
    void badInputGetsOneMessageAndLeavesNothingBehind(String arguments, String message) {
        run(arguments).assertRefused(2, message);

        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aPasswordInAUrlIsNotRepeated() {
        CliRun run = run("status --url https://admin:hunter2@127.0.0.1");

        run.assertRefused(2, "expected an address like");
        assertThat(run.err()).doesNotContain("hunter2");
    }

    @Test
    void aDeadApiServerIsFoundBeforeAnythingStarts() throws IOException {
        String server = "http://127.0.0.1:" + closedPort();
        Path kubeconfig = Files.writeString(home.resolve("dead.yaml"), """
                current-context: dead
                contexts: [{name: dead, context: {cluster: dead, user: dead}}]
                clusters: [{name: dead, cluster: {server: "%s"}}]
                users: [{name: dead, user: {token: secret}}]
                """.formatted(server));

        run(UPGRADE + "--kubeconfig " + kubeconfig).assertRefused(4, server);

        assertThat(home.resolve(".local")).doesNotExist();
    }

    @Test
    void serveRefusesAPortThatIsTaken() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            run("serve --port " + taken.getLocalPort())
                    .assertRefused(2, "cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
    }

    @Test
    void serveSaysWhenItsKafkaCannotBeReached() throws IOException {
        run("serve --port 0 --bootstrap-servers 127.0.0.1:" + closedPort()).assertRefused(4, "cannot reach Kafka");
    }

    @Test
    void serveRefusesAMalformedKeyBeforeItStoresAnything() {
        CliRun.of(Map.of("HOME", home.toString(), "SLIPWAY_ENCRYPTION_KEY", "short"), "serve", "--port", "0")
                .assertRefused(2, "32 bytes");

        assertThat(home.resolve(".local/state/slipway/serve/kafka")).doesNotExist();
    }

    private static int closedPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private CliRun run(String arguments) {
        return CliRun.of(Map.of("HOME", home.toString()), arguments.split(" "));
    }
}
