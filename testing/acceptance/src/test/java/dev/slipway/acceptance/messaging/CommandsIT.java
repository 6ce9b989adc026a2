package dev.slipway.acceptance.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Deployment.Part;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.SchemaConformance;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.TestBroker;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the public command topic, with each service in its own process and simulated clusters. */
class CommandsIT {
    private static final String OLD = "v1.33.5+rke2r1";
    private static final String NEW = "v1.33.7+rke2r3";
    private static final String UPGRADE = "{'action': {'type': 'upgrade', 'version': '" + NEW + "'}, 'settle': 'PT0S'}";
    private static final String START = "{'cluster': 'edge', 'spec': " + UPGRADE + "}";

    private final Deployment deployment = Deployment.borrow();
    private final GatewayClient api = deployment.api();
    private final SimulatedFleet fleet = SimulatedFleet.start();
    private final SimulatedCluster edge =
            fleet.add(ClusterSpec.rke2("edge", OLD).servers(1).workers(1));
    private final Integration integration = new Integration(deployment);

    @BeforeEach
    void addTheCluster() {
        deployment.add("edge", edge.kubeconfig());
    }

    @AfterEach
    void tearDown() {
        try (fleet;
                deployment;
                integration) {
            assertThat(integration.answered()).doesNotHaveDuplicates();
        }
    }

    @Test
    void theDocumentedExamplesUpgradeAClusterAndRebuildTheFleetWithKcat() throws IOException {
        deployment.add(
                "gone",
                fleet.add(ClusterSpec.k3s("gone", "v1.33.5+k3s1").servers(1)).kubeconfig());
        api.remove("gone", false);
        String examples = Pattern.compile("(?s)```bash\\n(.*?)```")
                .matcher(Files.readString(Checkout.file("docs/integrations.md")))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        Path folder = Scratch.folder("examples");

        CommandResult run = new RunningProgram(
                        List.of("bash", "-euo", "pipefail", "-c", examples),
                        folder,
                        Map.of(
                                "CONFIG",
                                TestBroker.integrationFile(deployment.bootstrapServers())
                                        .toString()))
                .awaitExit()
                .assertSuccess();

        assertThat(run.stdout())
                .startsWith("dev.slipway.command.accepted.v1: r-")
                .containsSubsequence("server-1", "worker-1", "has finished");
        assertThat(run.stdout().lines().filter(line -> line.startsWith("edge ")))
                .contains("edge server-1 " + NEW, "edge worker-1 " + NEW);
        Rollout rollout = api.rollouts("edge").getFirst();
        assertThat(rollout.requester()).isEqualTo(new Requester("ci", "CHG-7", null, true, null));
        JsonNode state = Json.MAPPER.readTree(folder.resolve("fleet.json"));
        assertThat(state.get("slipway.clusters")
                        .valueStream()
                        .map(cluster -> cluster.get("name").asString()))
                .containsExactly("edge");
        assertThat(state.get("slipway.nodes").valueStream().map(node -> Json.MAPPER.treeToValue(node, Node.class)))
                .hasSameElementsAs(api.nodes("edge"));
        assertThat(Json.MAPPER.treeToValue(state.get("slipway.rollouts").get(rollout.key()), Rollout.class))
                .isEqualTo(rollout);
        assertThat(SchemaConformance.checkTheBrokersFiles()).isGreaterThan(30);
    }

    @Test
    void eachCommandIsAnsweredOnceAndInOrderThroughCrashesReplicasAndDuplicates() {
        edge.kubelets().node("server-1").holdUpgrades();
        String start = integration.event("start", "rollout.start", START);
        integration.send(0, start);
        String rollout = integration.answerTo("start").at("/about/rolloutId").asString();
        // These are more commands than a partition's owner remembers. Repeating or reordering any of them would cause a
        // refusal or leave the rollout running.
        List<String> ids = IntStream.range(0, 81).mapToObj(Integer::toString).toList();
        List<String> commands = ids.stream()
                .map(id -> integration.event(
                        id,
                        Integer.parseInt(id) % 2 == 0 ? "rollout.pause" : "rollout.resume",
                        "{'rollout': '" + rollout + "'}"))
                .toList();

        commands.subList(0, 40).forEach(command -> integration.send(1, command));
        integration.answerTo("0");
        deployment.kill(Part.GATEWAY);
        deployment.kill(Part.PLANNER);
        commands.subList(40, 81).forEach(command -> integration.send(1, command));
        try (var replica =
                deployment.startGateway(Ports.free(), "--slipway.commands.allow=clusters,rollouts,credentials")) {
            deployment.start(Part.PLANNER);
            integration.answerTo("80");
            assertAddingAClusterPublishesNoSecret();
            deployment.start(Part.GATEWAY);
            commands.subList(0, 40).forEach(command -> integration.send(2, command));
            integration.send(2, integration.event("beside", "cluster.update", "{'cluster': 'edge'}"));
            integration.answerTo("beside");
        }
        integration.send(2, start);
        commands.reversed().forEach(command -> integration.send(2, command));
        integration.send(
                2, integration.event("last", "rollout.pause", "{'rollout': '" + rollout + "', 'dryRun': true}"));
        integration.answerTo("last");

        assertThat(integration.answered()).containsSubsequence(ids).doesNotHaveDuplicates();
        assertThat(ids).allMatch(id -> !integration.answerTo(id).has("reason"));
        assertThat(api.rollouts("edge")).extracting(Rollout::state).containsExactly(Rollout.State.PAUSED);
        edge.kubelets().node("server-1").releaseUpgrades();
        integration.ask("rollout.abort", "{'rollout': '" + rollout + "'}");
        awaitEnd("rollout.aborted", "rolloutId", rollout);
    }

    @Test
    void badInputAndAFloodDoNotDisruptCampaignsHoldsOrTheApi() {
        edge.kubelets().node("worker-1").holdUpgrades();
        String campaign = integration
                .ask("campaign.start", "{'spec': {'rollout': " + UPGRADE + "}}")
                .at("/about/campaignId")
                .asString();
        Waits.eventually("the worker's Job")
                .until(() -> edge.kubelets().node("worker-1").upgradePods() == 1);

        integration.send(0, "not JSON");
        integration.send(0, null);
        assertThat(Stream.of(
                                integration.ask("cluster.explode", "{}"),
                                integration.ask("rollout.start", START.replace("edge", "nowhere")),
                                integration.ask("rollout.start", "{'cluster': '" + "x".repeat(600_000) + "'}"),
                                integration.ask("campaign.approve", "{'campaign': '" + campaign + "'}"),
                                integration.ask("cluster.remove", "{'cluster': 'edge'}"))
                        .map(answer -> answer.at("/reason/code").asString()))
                .containsExactly(
                        "invalid-request",
                        "cluster-not-found",
                        "invalid-request",
                        "command-not-allowed",
                        "command-not-allowed");
        integration.send(
                0,
                integration
                        .event("replayed", "rollout.start", START)
                        .replaceFirst("\"time\": \"\\d{4}", "\"time\": \"2020"));
        assertThat(integration.answerTo("replayed").at("/reason/code").asString())
                .isEqualTo("command-expired");

        try (var flooder = new Integration(deployment)) {
            int flood = 5000;
            IntStream.range(0, flood)
                    .forEach(id -> flooder.send(
                            id % Integration.PARTITIONS,
                            flooder.event(
                                    "" + id, "rollout.start", START.replace("'spec'", "'dryRun': true, 'spec'"))));
            edge.kubelets().node("worker-1").releaseUpgrades();
            flooder.awaitEvent(
                    "a refusal", event -> event.at("/reason/code").asString("").equals("too-many-commands"));
            assertThat(api.plan("edge", new RolloutRequest(RolloutSpec.of(new Action.RestartService(null))))
                            .nodes())
                    .hasSize(2);
            assertThat(integration
                            .ask("identity.refresh", "{'cluster': 'edge'}")
                            .has("reason"))
                    .isFalse();
            Waits.eventually("an answer or a dead letter for each")
                    .until(() -> flooder.answered().size() + countDeadLetters(flooder, "flood") == flood);
            assertThat(flooder.answered()).doesNotHaveDuplicates();
        }

        assertThat(awaitEnd("campaign.finished", "campaignId", campaign)
                        .get("state")
                        .asString())
                .isEqualTo("succeeded");
        assertThat(api.rollouts("edge"))
                .singleElement()
                .extracting(Rollout::requester)
                .isEqualTo(new Requester(integration.source, null, campaign, true, null));
        assertThat(countDeadLetters(integration, "damaged")).isEqualTo(2);

        assertANodeCanBeHeldAndReleased();
    }

    private void assertANodeCanBeHeldAndReleased() {
        String hold = integration
                .ask("node.hold", "{'cluster': 'edge', 'node': 'worker-1', 'reason': 'a new disk', 'settle': 'PT0S'}")
                .at("/about/holdId")
                .asString();
        awaitEnd("hold.handed-over", "holdId", hold);
        integration.ask("node.release", "{'cluster': 'edge', 'node': 'worker-1'}");
        awaitEnd("hold.finished", "holdId", hold);
    }

    private void assertAddingAClusterPublishesNoSecret() {
        String kubeconfig =
                fleet.add(ClusterSpec.k3s("shed", "v1.33.5+k3s1").servers(1)).kubeconfig();
        String token = Config.fromKubeconfig(kubeconfig).getAutoOAuthToken();
        assertThat(integration
                        .ask(
                                "cluster.add",
                                Json.MAPPER.writeValueAsString(Map.of("name", "shed", "kubeconfig", kubeconfig)))
                        .get("type")
                        .asString())
                .isEqualTo("dev.slipway.command.accepted.v1");
        assertThat(integration.ask("cluster.remove", "{'cluster': 'shed'}").has("reason"))
                .isFalse();
        assertThat(deployment.topics().lines().filter(record -> record.contains(token)))
                .singleElement()
                .asString()
                .startsWith("slipway.commands ");
    }

    private JsonNode awaitEnd(String type, String field, String id) {
        JsonNode end = integration.awaitEvent(
                type,
                event -> event.get("type").asString().contains(type)
                        && event.get("about").path(field).asString("").equals(id));
        Waits.eventually("the gateway to show it")
                .until(() -> api.unfinishedRollouts("edge").isEmpty());
        return end;
    }

    private static long countDeadLetters(Integration reader, String cause) {
        return reader.on("slipway.dead-letters")
                .filter(letter -> letter.get("cause").asString().equals(cause))
                .count();
    }
}
