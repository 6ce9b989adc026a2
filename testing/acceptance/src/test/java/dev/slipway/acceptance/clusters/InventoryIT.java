package dev.slipway.acceptance.clusters;

import static dev.slipway.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.protocol.command.InventoryCommand.RemoveCluster;
import dev.slipway.protocol.command.InventoryCommand.UpdateCluster;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.LoopbackProxy;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.Testbed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the inventory with a real broker and a real API server. */
class InventoryIT {
    private static final String VERSION = "v1.33.5+rke2r1";

    private static Testbed bed;
    private static EmbeddedBroker broker;
    private static InventoryHarness slipway;
    private static String id;

    private final EditableKubeconfig kubeconfig = new EditableKubeconfig(bed.operator());

    @BeforeAll
    static void start(@TempDir Path folder) {
        bed = Testbed.start(
                ClusterSpec.rke2("edge", VERSION).servers(1).workers(2).zones("a", "b"));
        id = bed.client()
                .namespaces()
                .withName("kube-system")
                .require()
                .getMetadata()
                .getUid();
        broker = EmbeddedBroker.start(folder, Ports.free());
        slipway = new InventoryHarness(broker);
    }

    @AfterAll
    static void stop() {
        slipway.close();
        broker.close();
        bed.close();
    }

    @AfterEach
    void removeClusterAndAssertNoWritesOrLeakedToken() {
        slipway.remove(id);
        eventually("the tombstones")
                .until(() -> Stream.of(Cluster.class, Node.class, ClusterCredentials.class)
                        .allMatch(type -> slipway.current(type).isEmpty()));
        assertThat(bed.audit().writesBy(bed.operator())).isEmpty();
        assertThat(Json.MAPPER.writeValueAsString(slipway.published(Message.class)))
                .doesNotContain(new EditableKubeconfig(bed.operator()).token());
    }

    @Test
    void aClusterIsIdentifiedByItsKubeSystemUid() {
        assertThat(slipway.add("edge", kubeconfig).about().clusterId()).isEqualTo(id);
        slipway.awaitCluster(cluster -> cluster.id().equals(id));
        assertThat(slipway.current(Node.class))
                .extracting(Node::name, Node::isServer, Node::zone, Node::voter, Node::kubeletVersion)
                .containsExactly(
                        tuple("server-1", true, "a", EtcdVoterStatus.HEALTHY, VERSION),
                        tuple("worker-1", false, "b", null, VERSION),
                        tuple("worker-2", false, "a", null, VERSION));

        assertRefused(slipway.add("other", kubeconfig), ReasonCode.ALREADY_ADDED, "as edge");
        assertRefused(slipway.add("taken", kubeconfig, "another-id"), ReasonCode.NAME_TAKEN, "another-id");

        slipway.remove(id);
        assertThat(slipway.add("other", kubeconfig)).isInstanceOf(Event.CommandAccepted.class);
        assertThat(slipway.awaitCluster(cluster -> cluster.name().equals("other"))
                        .id())
                .isEqualTo(id);
    }

    @Test
    void onlyOneOfTwoConcurrentAddsGetsTheName() {
        try (var fleet = SimulatedFleet.start()) {
            var other = new EditableKubeconfig(
                    fleet.add(ClusterSpec.k3s("other", "v1.33.5+k3s1").servers(1))
                            .kubeconfig());

            var first = CompletableFuture.supplyAsync(() -> slipway.add("twin", other));
            List<Event.Answer> answers = List.of(slipway.add("twin", kubeconfig), first.join());
            answers.forEach(answer -> slipway.remove(answer.about().clusterId()));

            assertThat(answers)
                    .filteredOn(Event.CommandRefused.class::isInstance)
                    .singleElement()
                    .satisfies(refusal -> assertRefused(refusal, ReasonCode.NAME_TAKEN, "twin"));
        }
    }

    @Test
    void onlyChangesArePublishedEvenAcrossARestart() {
        slipway.add("edge", kubeconfig);
        slipway.awaitCluster(cluster -> changesTo(cluster) == 0);
        int before = slipway.published(Node.class).size();
        var mark = new Mark(Mark.FORMAT, "other", "token", 1, 1, TokenStep.DRAIN, true, null);

        bed.kubectl("annotate", "node", "worker-2", "note=nothing that Slipway reads")
                .assertSuccess();
        bed.kubectl("annotate", "node", "worker-1", Mark.ANNOTATION + "=" + mark.toJson())
                .assertSuccess();
        slipway.awaitCluster(cluster -> changesTo(cluster) == 1);
        slipway.stopInventory();
        bed.setCordoned("worker-2", true);
        slipway.startInventory();
        slipway.awaitCluster(cluster -> changesTo(cluster) == 2);

        assertThat(slipway.published(Node.class).stream().skip(before))
                .extracting(Node::name, Node::mark, Node::cordoned)
                .containsExactly(tuple("worker-1", mark, false), tuple("worker-2", null, true));
    }

    @Test
    void aWatchThatIsDownIsReportedAndRecovers() throws IOException {
        try (var proxy = new LoopbackProxy(kubeconfig.port())) {
            slipway.add("edge", kubeconfig.cluster("proxy-url", proxy.url("http")));

            proxy.cut();
            Cluster down = slipway.awaitCluster(cluster -> cluster.problem() != null);
            assertThat(down.problem().reason().code()).isEqualTo(ReasonCode.CLUSTER_UNREACHABLE);
            assertThat(down.nodes().total()).isEqualTo(3);

            proxy.restore();
            slipway.awaitCluster(cluster -> cluster.problem() == null);
            eventually("the event")
                    .until(() ->
                            !slipway.published(Event.ClusterConnected.class).isEmpty());
        }
    }

    @Test
    void credentialsAreReplacedOnlyByOthersThatWork() {
        int before = slipway.published(ClusterCredentials.class).size();
        slipway.add("edge", kubeconfig);

        assertThat(slipway.add("edge", kubeconfig, id)).isInstanceOf(Event.CommandAccepted.class);
        assertRefused(
                slipway.add("edge", new EditableKubeconfig(bed.users().denied("watch", "nodes")), id),
                ReasonCode.PERMISSION_MISSING,
                "watch nodes");
        assertThat(slipway.add("edge", new EditableKubeconfig(bed.users().readOnly()), id))
                .isInstanceOf(Event.CommandAccepted.class);

        eventually("the new credentials")
                .until(() -> slipway.published(ClusterCredentials.class).size() >= before + 2);
        assertThat(slipway.published(ClusterCredentials.class)).hasSize(before + 2);
        bed.kubectl("label", "node", "worker-1", "seen=yes").assertSuccess();
        slipway.awaitCluster(cluster -> changesTo(cluster) == 1);
    }

    @Test
    void anUploadThatCannotBeUsedIsRefusedAndRunsNothing(@TempDir Path folder) {
        Path trace = folder.resolve("trace");

        assertRefused(
                slipway.add("edge", kubeconfig.user("token", "wrong")),
                ReasonCode.CREDENTIALS_REFUSED,
                "refused the credentials");
        assertRefused(
                slipway.add("edge", kubeconfig.cluster("server", "https://127.0.0.1:" + Ports.free())),
                ReasonCode.CLUSTER_UNREACHABLE,
                "refused");
        assertRefused(
                slipway.add("edge", kubeconfig.plugin("touch '" + trace + "'")), ReasonCode.INVALID_KUBECONFIG, "exec");
        assertRefused(
                slipway.add("edge", kubeconfig.user("tokenFile", trace.toString())),
                ReasonCode.INVALID_KUBECONFIG,
                "tokenFile");

        assertThat(trace).doesNotExist();
        assertThat(slipway.current(Cluster.class)).isEmpty();
    }

    @Test
    void aCommandThatIsRepeatedOrLateChangesNothing() {
        slipway.add("edge", kubeconfig);
        UpdateCluster first = setTier("gold");
        slipway.ask(first);
        slipway.ask(setTier("silver"));

        slipway.ask(first);
        assertRefused(
                slipway.ask(new RemoveCluster(InventoryHarness.header(Duration.ofSeconds(-1)), id)),
                ReasonCode.COMMAND_EXPIRED,
                "expired");

        assertThat(slipway.ask(setTier("silver")).message()).isEqualTo("edge already has these settings");
        slipway.awaitCluster(cluster -> cluster.labels().equals(Map.of("tier", "silver")));
    }

    private static UpdateCluster setTier(String tier) {
        return new UpdateCluster(
                InventoryHarness.header(Duration.ofMinutes(5)), id, null, Map.of("tier", tier), List.of(), null);
    }

    private static void assertRefused(Event.Answer answer, ReasonCode code, String words) {
        assertThat(answer)
                .isInstanceOfSatisfying(
                        Event.CommandRefused.class,
                        refusal -> assertThat(refusal.reason().code()).isEqualTo(code));
        assertThat(answer.message()).contains(words);
    }

    private static long changesTo(Cluster cluster) {
        return cluster.revision() - cluster.addedAt().toEpochMilli();
    }
}
