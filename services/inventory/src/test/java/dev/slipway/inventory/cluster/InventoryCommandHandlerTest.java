package dev.slipway.inventory.cluster;

import static dev.slipway.inventory.cluster.Fixtures.DOWN;
import static dev.slipway.inventory.cluster.Fixtures.HEADER;
import static dev.slipway.inventory.cluster.Fixtures.ID;
import static dev.slipway.inventory.cluster.Fixtures.NOW;
import static dev.slipway.inventory.cluster.Fixtures.edge;
import static dev.slipway.inventory.cluster.Fixtures.node;
import static dev.slipway.inventory.cluster.Fixtures.register;
import static dev.slipway.inventory.cluster.Fixtures.seen;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.event.BudgetSnapshot;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.protocol.command.InventoryCommand.RegisterCluster;
import dev.slipway.protocol.command.InventoryCommand.RemoveCluster;
import dev.slipway.protocol.command.InventoryCommand.UpdateCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InventoryCommandHandlerTest {
    private static final Policy TWO_OUT = new Policy(Concurrency.parse("2"));

    private final ClusterSnapshot edge = edge();

    @Test
    void aNewClusterIsAnsweredWithItsFirstRevision() {
        InventoryDecision decision = register(null, "edge", Map.of(), null, seen(node("a")));

        var about = EventContext.cluster(NOW, ID, "edge", HEADER.requester());
        assertThat(decision.messages())
                .containsExactly(
                        new Event.ClusterAdded(about, "edge was added with 1 node"),
                        new Event.ClusterObserved(
                                EventContext.cluster(NOW, ID, "edge", Requester.SLIPWAY),
                                "edge has 1 of 1 node Ready",
                                new ClusterRevision(NOW, 1),
                                new BudgetSnapshot(true, Policy.NONE, 1, List.of(), 0),
                                List.of()),
                        new Event.CommandAccepted(about, "edge was added with 1 node", HEADER.id(), 1, null));
        assertThat(decision.snapshot().cluster().nodes())
                .isEqualTo(NodeSummary.of(decision.snapshot().nodes()));
    }

    @Test
    void addingAgainKeepsThePolicyAndPutsLabelsOnTop() {
        ClusterSnapshot capped =
                update(null, Map.of(), List.of(), patch("{'maxWorkersOut': 2}")).snapshot();

        ClusterSnapshot next = register(capped, "edge", Map.of("site", "oslo"), null, seen(node("a"), node("b")))
                .snapshot();

        assertThat(next.cluster().labels()).isEqualTo(Map.of("tier", "test", "site", "oslo"));
        assertThat(next.cluster().policy()).isEqualTo(TWO_OUT);
        assertThat(next.nodes()).isEqualTo(edge.nodes());
    }

    @Test
    void aChangeOfOneFieldKeepsTheFreezeOfAnOfflineClusterAndRecordsBothValues() {
        ClusterSnapshot frozen = update(
                        null, Map.of(), List.of(), patch("{'maxWorkersOut': 2, 'freezes': [{'from': '2026-12-24'}]}"))
                .snapshot()
                .observe(new NodeWatchState.Lost(DOWN), NOW)
                .snapshot();
        PolicyPatch cap = patch("{'maxWorkersOut': '25%'}");

        InventoryDecision updated = InventoryCommandHandler.update(
                frozen, new UpdateCluster(HEADER, ID, null, Map.of(), List.of(), cap), NOW);
        InventoryDecision addedAgain = register(frozen, "edge", Map.of(), cap, seen(node("a")));

        assertThat(List.of(updated, addedAgain)).allSatisfy(decision -> {
            assertThat(decision.snapshot().cluster().policy().freezes()).hasSize(1);
            assertThat(decision.answer().orElseThrow().message())
                    .endsWith("a new policy (changes maxWorkersOut from 2 to 25%)");
        });
    }

    @Test
    void freezesCannotPileUpPastTheLimit() {
        String hundred = IntStream.range(2100, 2200)
                .mapToObj(year -> "{'from': '" + year + "-01-01'}")
                .collect(Collectors.joining(","));
        ClusterSnapshot full = update(null, Map.of(), List.of(), patch("{'freezes': [" + hundred + "]}"))
                .snapshot();
        var more = new UpdateCluster(
                HEADER, ID, null, Map.of(), List.of(), patch("{'addFreezes': [{'from': '2026-12-24'}]}"));

        assertRefused(InventoryCommandHandler.update(full, more, NOW), full, ReasonCode.INVALID_REQUEST);
    }

    @Test
    void newCredentialsEndAnOutage() {
        ClusterSnapshot down = edge.observe(new NodeWatchState.Lost(DOWN), NOW).snapshot();

        InventoryDecision decision = register(down, "edge", Map.of(), null, seen(node("a")));

        assertThat(decision.snapshot().cluster().problem()).isNull();
        assertThat(decision.messages()).hasAtLeastOneElementOfType(Event.ClusterConnected.class);
    }

    @Test
    void aClusterCannotBeAddedUnderASecondName() {
        assertRefused(register(edge, "other", Map.of(), null, seen()), edge, ReasonCode.ALREADY_ADDED);
    }

    @Test
    void aKnownClusterMovesToANewAddressOnlyWithOneOfItsReadyMachines() {
        // It was restored from production's snapshot, whose Node it still lists.
        ClusterSnapshot staging = register(null, "edge", Map.of(), null, seen(on("stage-1", true), on("prod-1", false)))
                .snapshot();
        NodeWatchState production = seen(on("prod-1", true), on("prod-2", true));

        assertRefused(atNewAddress(staging, "edge", production), staging, ReasonCode.ALREADY_ADDED);
        assertThat(atNewAddress(staging, "other", production)
                        .answer()
                        .orElseThrow()
                        .message())
                .contains("one is a copy");
        assertThat(atNewAddress(staging, "edge", seen(on("stage-1", true), on("stage-2", true)))
                        .isAccepted())
                .isTrue();
        assertThat(atNewAddress(staging, "edge", seen(on("stage-1", false))).isAccepted())
                .isTrue();
        assertThat(atNewAddress(staging, "edge", seen(node("names-no-machine"))).isAccepted())
                .isTrue();
        assertThat(register(staging, "edge", Map.of(), null, production).isAccepted())
                .as("new machines at the old address")
                .isTrue();
    }

    private static InventoryDecision atNewAddress(ClusterSnapshot known, String name, NodeWatchState watchState) {
        var command = new RegisterCluster(HEADER, ID, name, Fixtures.ENCRYPTED, Map.of(), null);
        return InventoryCommandHandler.register(
                known, command, () -> "https://elsewhere.test:6443", true, watchState, NOW);
    }

    private static Node on(String machine, boolean ready) {
        var ids = new MachineIds("of-the-image", "uuid-of-" + machine, "", "", false);
        return new Node(
                ID, machine, machine, List.of(), "", null, ready, null, false, null, Map.of(), ids, null, null,
                List.of(), List.of(), 0, null, null);
    }

    @Test
    void credentialsThatCannotWatchLeaveTheSnapshotUnchanged() {
        assertRefused(register(edge, "edge", Map.of(), null, new NodeWatchState.Lost(DOWN)), edge, DOWN.code());
        assertRefused(
                register(null, "edge", Map.of(), null, new NodeWatchState.Pending()), null, ReasonCode.COMMAND_EXPIRED);
    }

    @Test
    void anUpdateChangesWhatIsGivenAndKeepsTheRest() {
        InventoryDecision decision = update("core", Map.of("site", "oslo"), List.of("tier"), null);

        Cluster cluster = decision.snapshot().cluster();
        assertThat(cluster)
                .extracting(Cluster::name, Cluster::labels, Cluster::policy, Cluster::revision)
                .containsExactly("core", Map.of("site", "oslo"), Policy.NONE, 2L);
        assertThat(decision.snapshot().nodes()).isEqualTo(edge.nodes());
        assertThat(decision.answer().orElseThrow().message()).isEqualTo("edge has the new name core and new labels");
    }

    @Test
    void anUpdateThatChangesNothingIsOnlyAnswered() {
        InventoryDecision decision = update("edge", Map.of("tier", "test"), List.of("absent"), null);

        assertThat(decision.snapshot()).isEqualTo(edge);
        assertThat(decision.messages()).singleElement().isInstanceOf(Event.CommandAccepted.class);
    }

    @Test
    void labelsCannotPileUpPastTheLimit() {
        Map<String, String> full = IntStream.range(0, InventoryCommandHandler.MAX_LABELS)
                .boxed()
                .collect(Collectors.toMap(n -> "k" + n, n -> "v"));

        assertThat(update(null, full, List.of("tier"), null).isAccepted()).isTrue();
        assertRefused(update(null, full, List.of(), null), edge, ReasonCode.INVALID_REQUEST);
        assertRefused(register(edge, "edge", full, null, seen()), edge, ReasonCode.INVALID_REQUEST);
    }

    @Test
    void removalLeavesNothingStored() {
        InventoryDecision decision = InventoryCommandHandler.remove(edge, new RemoveCluster(HEADER, ID), NOW);

        assertThat(decision.snapshot()).isNull();
        assertThat(decision.isAccepted()).isTrue();
        assertThat(decision.messages()).hasAtLeastOneElementOfType(Event.ClusterRemoved.class);
    }

    @Test
    void anUnknownClusterCanBeNeitherChangedNorRemoved() {
        var update = new UpdateCluster(HEADER, ID, "core", Map.of(), List.of(), null);

        assertRefused(InventoryCommandHandler.update(null, update, NOW), null, ReasonCode.CLUSTER_NOT_FOUND);
        assertRefused(
                InventoryCommandHandler.remove(null, new RemoveCluster(HEADER, ID), NOW),
                null,
                ReasonCode.CLUSTER_NOT_FOUND);
    }

    private InventoryDecision update(String name, Map<String, String> set, List<String> remove, PolicyPatch policy) {
        return InventoryCommandHandler.update(edge, new UpdateCluster(HEADER, ID, name, set, remove, policy), NOW);
    }

    private static void assertRefused(InventoryDecision decision, ClusterSnapshot unchanged, ReasonCode code) {
        assertThat(decision.snapshot()).isEqualTo(unchanged);
        assertThat(decision.messages())
                .singleElement()
                .isInstanceOfSatisfying(
                        Event.CommandRefused.class,
                        refusal -> assertThat(refusal.reason().code()).isEqualTo(code));
    }

    private static PolicyPatch patch(String json) {
        return Json.MAPPER.readValue(json.replace('\'', '"'), PolicyPatch.class);
    }
}
