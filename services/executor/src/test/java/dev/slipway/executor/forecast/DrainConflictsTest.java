package dev.slipway.executor.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PdbOperator;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.RookOsds;
import dev.slipway.protocol.task.CompatibleDrains;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrainConflictsTest {
    private static final SchedulingConstraints ANYWHERE = new SchedulingConstraints(List.of(), List.of(), List.of());
    private static final List<String> WORKERS = List.of("w1", "w2", "w3", "w4");

    private final List<PodRequirements> pods = new ArrayList<>();
    private final List<PdbFacts> pdbs = new ArrayList<>();
    private final List<LocalStorage.Replica> replicas = new ArrayList<>();

    @Test
    void workersShareAPdbAsFarAsItAllows() {
        WORKERS.forEach(node -> add("Deployment", "web", node, true));
        pdb("web", "app=web", 2, 4, 4);

        CompatibleDrains found = select();

        assertThat(found.nodes()).containsExactly("w1", "w2");
        assertThat(found.conflicts().get("w3").message())
                .isEqualTo("w3 conflicts with w1 and w2: they would compete for PodDisruptionBudget shop/web");
    }

    @ParameterizedTest
    @CsvSource({
        // where w1's pod is now, whether it is ready, and whether w2 may join
        "w1, true, false",
        "w4, false, false",
        "'', false, false",
        "w4, true, true"
    })
    void aNodeThatIsOutStopsCompetingOnceItsPodsRunElsewhere(String node, boolean ready, boolean joins) {
        add("Deployment", "web", node, ready);
        add("Deployment", "web", "w2", true);
        add("Deployment", "web", "w3", true);
        pdb("web", "app=web", ready ? 1 : 0, ready ? 3 : 2, 3);

        assertThat(select("w1").nodes().contains("w2")).isEqualTo(joins);
    }

    @Test
    void aDatabaseLosesOneMemberAtATimeWhateverItsPdb() {
        Stream.of("w1", "w2", "w4").forEach(node -> add("StatefulSet", "db", node, true));
        pdb("db", "app=db", 2, 3, 3);
        assertThat(select().nodes()).containsExactly("w1", "w3");

        pods.removeFirst();
        add("StatefulSet", "db", "", false);
        assertThat(select("w1").conflicts().get("w2").message())
                .isEqualTo("w2 conflicts with w1: another member of StatefulSet shop/db is not Ready");
    }

    @Test
    void aWorkloadWithoutAPdbKeepsAReadyPod() {
        Stream.of("w1", "w2", "w3").forEach(node -> add("Deployment", "web", node, true));

        assertThat(select().nodes()).containsExactly("w1", "w2", "w4");
    }

    @Test
    void thePodsHaveToFitOnTheRemainingNodes() {
        WORKERS.forEach(node -> add("Deployment", "app" + node, node, true, Map.of(), 2000));

        CompatibleDrains found = select();

        assertThat(found.nodes()).containsExactly("w1", "w2");
        assertThat(found.conflicts().get("w3").message()).contains("the remaining nodes would have no place for pod");
    }

    @Test
    void aPodThatFitsNowhereAnywayIsNoConflict() {
        add("Deployment", "huge", "w2", true, Map.of(), 5000);

        assertThat(select("w1").nodes()).contains("w2");
    }

    @Test
    void osdsGoTogetherOnlyWithinTheFailureDomainThatRookHasOpened() {
        for (String node : WORKERS) {
            String rack = node.compareTo("w3") < 0 ? "a" : "b";
            add(
                    "Deployment",
                    "osd" + node,
                    node,
                    true,
                    Map.of("app", "rook-ceph-osd", "topology-location-rack", rack),
                    0);
        }
        assertThat(select().nodes()).as("with no PDBs").containsExactly("w1");

        pdb("rook-ceph-osd-rack-b", "topology-location-rack=b", 0, 2, 2);
        assertThat(select("w1").nodes()).containsExactly("w2");
        assertThat(RookOsds.recoveryWait(List.of(pods.get(1).pod()), pdbs)).isEmpty();
        assertThat(RookOsds.recoveryWait(List.of(pods.get(2).pod()), pdbs).map(Reason::code))
                .contains(ReasonCode.CEPH_RECOVERING);
    }

    @Test
    void aLonghornVolumeLosesOneReplicaAtATime() {
        Stream.of("w1", "w2")
                .forEach(node -> replicas.add(new LocalStorage.Replica(
                        new ObjectRef("Volume", "longhorn-system", "pvc-1"), node, true, true, false)));

        assertThat(select().nodes()).containsExactly("w1", "w3", "w4");
    }

    @Test
    void virtualMachinesLeaveTwoNodesAtATime() {
        Stream.of("w1", "w2", "w3").forEach(node -> add(VirtualMachines.KIND, "vm" + node, node, true));

        assertThat(select().nodes()).containsExactly("w1", "w2", "w4");
    }

    @Test
    void theForecastPutsEachNodeInTheFirstBatchThatItSuits() {
        Stream.of("w1", "w2").forEach(node -> add("StatefulSet", "db", node, true));

        assertThat(conflicts().batches(WORKERS, DrainOptions.DEFAULT, 2))
                .isEqualTo(Map.of("w1", 1, "w3", 1, "w2", 2, "w4", 2));
    }

    private CompatibleDrains select(String... out) {
        return conflicts(out)
                .select(
                        WORKERS.stream()
                                .filter(node -> !List.of(out).contains(node))
                                .toList(),
                        DrainOptions.DEFAULT,
                        4);
    }

    private DrainConflicts conflicts(String... out) {
        List<NodeCapacity> nodes = WORKERS.stream()
                .map(name -> new NodeCapacity(
                        name, Map.of(), List.of(), !List.of(out).contains(name), Map.of("cpu", 4000L)))
                .toList();
        return new DrainConflicts(nodes, pods, pdbs, new LocalStorage(Map.of(), Set.of(), replicas, ""), Set.of(out));
    }

    private void add(String kind, String workload, String node, boolean ready) {
        add(kind, workload, node, ready, Map.of("app", workload), 0);
    }

    private void add(String kind, String workload, String node, boolean ready, Map<String, String> labels, long cpu) {
        String name = workload + "-" + node + pods.size();
        PodFacts pod = new PodFacts(
                ObjectRef.pod("shop", name),
                name,
                node,
                labels,
                PodFacts.Owner.OTHER_CONTROLLER,
                new ObjectRef(kind, "shop", workload),
                null,
                PodFacts.EmptyDir.NONE,
                ready ? PodFacts.Phase.RUNNING : PodFacts.Phase.PENDING,
                false,
                ready,
                List.of());
        pods.add(new PodRequirements(pod, ANYWHERE, Map.of("cpu", cpu), List.of(), false));
    }

    private void pdb(String name, String selector, int allowed, int healthy, int expected) {
        pdbs.add(new PdbFacts(
                new ObjectRef("PodDisruptionBudget", "shop", name),
                "1",
                Selector.parse(selector),
                true,
                allowed,
                healthy,
                healthy - allowed,
                expected,
                false,
                PdbOperator.NONE,
                null,
                false));
    }
}
