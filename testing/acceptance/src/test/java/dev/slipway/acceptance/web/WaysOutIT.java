package dev.slipway.acceptance.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.NodeSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Stalls simulated clusters in each way that has its own kind of next action. Each command that the CLI prints is run as
 * it is on a cluster of its own, and one more cluster is freed with a button. The planner's tests cover every reason code.
 */
class WaysOutIT extends BrowserFixture {
    private static final Pattern COMMAND = Pattern.compile("(?m)(?<=`slipway )[^`]+|(?<= slipway )[^`\\n]+$");
    private static final String BLOCKED = " --waive budget-never-allows,nowhere-to-run --reason test";

    /**
     * One way to stall a cluster.
     *
     * @param verbs those of the distinct actions that the CLI prints, sorted
     * @param button the one to press
     * @param event the type of the event that shows its effect
     */
    private record Stall(ReasonCode code, String verbs, String button, String event, Consumer<String> stage) {
        List<String> clusters() {
            return IntStream.rangeClosed(0, verbs.split(" ").length)
                    .mapToObj(index -> code.wireName() + "-" + index)
                    .toList();
        }
    }

    private final List<Stall> stalls = List.of(
            new Stall(
                    ReasonCode.BUDGET_FULL,
                    "skip",
                    "Skip worker-3",
                    "node.skipped",
                    this::takeDownAWorkerThatIsNotNext),
            new Stall(
                    ReasonCode.DISRUPTION_BUDGET,
                    "skip",
                    "Skip worker-1",
                    "node.skipped",
                    name -> upgrade(cluster(name, 1).deploy("db", 1, 0), BLOCKED)),
            new Stall(
                    ReasonCode.DRAIN_TIMEOUT,
                    "abort evict retry retry skip",
                    "Delete default/",
                    "eviction.forced",
                    name -> upgrade(cluster(name, 1).deploy("db", 1, 0), BLOCKED + " --drain-timeout 3s")),
            new Stall(
                    ReasonCode.APPROVAL_NEEDED,
                    "approve skip",
                    "Approve worker-1",
                    "token.granted",
                    name -> upgrade(cluster(name, 1), " --approve-each")),
            new Stall(
                    ReasonCode.HOOK_PENDING,
                    "approve reject",
                    "Reject db",
                    "rollout.paused",
                    name -> upgrade(cluster(name, 1), " --pre-drain-hook db")),
            new Stall(
                    ReasonCode.PASSWORD_MISMATCH,
                    "abort readmit retry retry skip",
                    "Readmit worker-1",
                    "identity",
                    this::changeAPassword),
            new Stall(
                    ReasonCode.SNAPSHOT_FAILED,
                    "abort resume waive",
                    "Waive snapshot-failed",
                    "check.waived",
                    this::failTheSnapshot),
            new Stall(
                    ReasonCode.NODE_TIMEOUT,
                    "abort release retry retry skip",
                    "Override the token of worker-1",
                    "token.overridden",
                    this::keepAWorkerDown),
            new Stall(
                    ReasonCode.HOLD_OVERDUE,
                    "release",
                    "Release worker-1",
                    "hold",
                    name ->
                            run("node hold worker-1 --reason disk --holder ann --expected 1s --settle 0s --no-wait --cluster "
                                            + register(specOf(name, TO)
                                                            .workers(1)
                                                            .withNodePasswords())
                                                    .name())
                                    .assertSuccess()),
            new Stall(ReasonCode.SECRET_ORPHANED, "forget", "Forget retired", "identity", this::leaveASecretBehind),
            new Stall(
                    ReasonCode.CANARY_FAILED,
                    "abort resume retry retry skip",
                    "Skip",
                    "campaign.resumed",
                    this::failACanary));

    @TestFactory
    Stream<DynamicTest> whateverIsPrintedRunsAndIsAButton() {
        stalls.forEach(stall -> stall.clusters().forEach(stall.stage));
        tab.signIn(token("ada", "admin"), "/");
        return stalls.stream().map(stall -> DynamicTest.dynamicTest(stall.code.wireName(), () -> check(stall)));
    }

    private void check(Stall stall) {
        List<String> clusters = stall.clusters();
        for (int index = 1; index < clusters.size(); index++) {
            List<String> printed = awaitCommands(stall, clusters.get(index));
            // The others only read. A check that finds a mismatch exits with 3.
            printed.stream()
                    .filter(line -> actionOf(line).isEmpty())
                    .forEach(line -> run(line).assertExit(line.startsWith("identity check") ? 3 : 0));
            run(actionsAmong(printed).get(index - 1)).assertSuccess();
        }

        String cluster = clusters.getFirst();
        List<NextAction> actions = actionsAmong(awaitCommands(stall, cluster)).stream()
                .map(line -> actionOf(line).orElseThrow())
                .toList();
        tab.page.navigate(actions.stream()
                .filter(action -> action.control().isPresent())
                .findFirst()
                .map(action -> "/" + action.subject() + "s/" + action.target())
                .orElse("/clusters/" + cluster));
        Locator buttons = tab.page.locator("main a.button[hx-target='#question']");
        assertThat(buttons.all())
                .map(button -> URI.create(button.getAttribute("href"))
                        .getPath()
                        .replaceFirst(".*/", "")
                        .replace("override", "release"))
                .containsAll(actions.stream().map(NextAction::verb).toList())
                .allMatch(verb ->
                        stall.verbs.contains(verb) || Set.of("pause", "abort").contains(verb));

        tab.confirmControl(
                buttons.filter(new Locator.FilterOptions().setHasText(stall.button))
                        .first(),
                "by button");
        Waits.eventually("the effect of " + stall.button)
                .untilAsserted(() -> assertThat(run("history --type " + stall.event
                                        + (stall.code == ReasonCode.CANARY_FAILED ? "" : " --cluster " + cluster))
                                .stdout())
                        .contains(
                                stall.code == ReasonCode.APPROVAL_NEEDED || stall.code == ReasonCode.HOOK_PENDING
                                        ? "worker-1"
                                        : "api-token:ada"));
    }

    /** Returns the commands that the CLI prints, once it prints the expected actions. */
    private List<String> awaitCommands(Stall stall, String cluster) {
        List<String> views = switch (stall.code) {
            case CANARY_FAILED -> List.of("campaign show " + cluster);
            case SECRET_ORPHANED -> List.of("identity list --cluster " + cluster);
            case HOLD_OVERDUE -> List.of("status --cluster " + cluster);
            default -> List.of("status --cluster " + cluster, "rollout show --cluster " + cluster);
        };
        List<String> printed = new ArrayList<>();
        Waits.eventually("the stall of " + cluster)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> {
                    String text = views.stream()
                            .map(view -> run(view).assertSuccess().stdout())
                            .collect(Collectors.joining());
                    printed.clear();
                    COMMAND.matcher(text)
                            .results()
                            .map(MatchResult::group)
                            .distinct()
                            .sorted(Comparator.comparing(
                                    line -> SuggestedCommand.parse(line).verb()))
                            .forEach(printed::add);
                    assertThat(actionsAmong(printed))
                            .as(text)
                            .map(line -> SuggestedCommand.parse(line).verb())
                            .containsExactly(stall.verbs.split(" "));
                });
        return printed;
    }

    private static List<String> actionsAmong(List<String> lines) {
        return lines.stream().filter(line -> actionOf(line).isPresent()).toList();
    }

    private static Optional<NextAction> actionOf(String line) {
        return SuggestedCommand.parse(line).asAction(null);
    }

    private void takeDownAWorkerThatIsNotNext(String name) {
        SimulatedCluster cluster = cluster(name, 3);
        Kubelet first = cluster.kubelets().node("worker-1").holdUpgrades();
        upgrade(cluster, "");
        Waits.eventually("the first Job").until(() -> first.upgradePods() == 1);
        cluster.kubelets().node("worker-3").setReady(false);
    }

    private void changeAPassword(String name) {
        SimulatedCluster cluster = register(specOf(name, TO).workers(1).withNodePasswords());
        cluster.kubelets().node("worker-1").setPassword("another");
        upgrade(cluster, "");
    }

    private void failTheSnapshot(String name) {
        SimulatedCluster cluster =
                register(ClusterSpec.k3s(name, FROM).node(NodeSpec.of("server-1", SimulatedRole.CONTROL_PLANE)));
        cluster.kubelets().node("server-1").failSnapshots("no space left on device");
        upgrade(cluster, "");
    }

    private void keepAWorkerDown(String name) {
        SimulatedCluster cluster = cluster(name, 1);
        cluster.kubelets().node("worker-1").stayDownAfterRestart();
        upgrade(cluster, " --node-timeout 5s");
    }

    private void leaveASecretBehind(String name) {
        SimulatedCluster cluster = register(specOf(name, TO).withNodePasswords());
        try (KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(cluster.kubeconfig()))
                .build()) {
            Secret ofTheServer = client.secrets()
                    .inNamespace("kube-system")
                    .withName("server-1.node-password.k3s")
                    .require();
            client.resource(new SecretBuilder()
                            .withNewMetadata()
                            .withNamespace("kube-system")
                            .withName("retired.node-password.k3s")
                            .endMetadata()
                            .withData(ofTheServer.getData())
                            .build())
                    .create();
        }
    }

    private void failACanary(String name) {
        cluster(name, 1).deploy("db", 1, 0);
        cluster(name + "-next", 1);
        run("campaign start --name " + name + " --cluster-names " + name + "," + name + "-next --to " + TO
                        + " --drain-timeout 1s --settle 0s --yes --no-wait" + BLOCKED)
                .assertSuccess();
    }

    /** Its server is upgraded already. */
    private SimulatedCluster cluster(String name, int workers) {
        return register(specOf(name, TO).workers(workers));
    }

    private static ClusterSpec specOf(String name, String serverVersion) {
        return ClusterSpec.k3s(name, FROM)
                .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                        .onVersion(serverVersion))
                .taintedServers();
    }

    private SimulatedCluster register(ClusterSpec spec) {
        SimulatedCluster cluster = fleet.add(spec);
        deployment.add(spec.name(), cluster.kubeconfig());
        return cluster;
    }

    private void upgrade(SimulatedCluster cluster, String flags) {
        run("upgrade --cluster " + cluster.name() + " --to " + TO + " --settle 0s --yes --no-wait" + flags)
                .assertSuccess();
    }

    private CommandResult run(String line) {
        return deployment.slipway().run((Object[]) line.split(" "));
    }
}
