package dev.slipway.executor.forecast;

import static dev.slipway.executor.eviction.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PdbOperator;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.TestPod;
import dev.slipway.executor.eviction.WorkloadFacts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OutageForecasterTest {
    private static final SchedulingConstraints ANYWHERE = new SchedulingConstraints(List.of(), List.of(), List.of());

    private final List<NodeCapacity> nodes = new ArrayList<>(List.of(node("w1"), node("w2")));
    private final List<PodRequirements> pods = new ArrayList<>();
    private final List<PdbFacts> pdbs = new ArrayList<>();
    private final Map<String, SurgeFacts> facts = new HashMap<>();
    private boolean permitted = true;

    @Test
    void onlyAPodThatCannotBeReplacedFirstHasAnOutage() {
        deployment(1, pod("web-1"));
        deployment(0, pod("db-1"));

        assertThat(outages()).containsExactly("db: its strategy allows no extra pod");
    }

    @Test
    void aMissingPermissionIsNamed() {
        permitted = false;
        deployment(1, pod("web-1"));

        assertThat(outages()).containsExactly("web: Slipway lacks the permission to start a replacement first");
    }

    @Test
    void aReplicaElsewherePreventsAnOutageOnlyIfItIsReady() {
        deployment(0, pod("web-1"), pod("web-2").on("w2"));
        deployment(0, pod("down-1").ready(false));
        add(pod("custom-1"), false);
        add(pod("custom-2").on("w2").ready(false), false);

        assertThat(outages()).containsExactly("custom: only a Deployment can run a replacement beside a pod");
    }

    @Test
    void replicasOnOneNodeGoOneByOneUnlessTheirPdbLetsThemAllGo() {
        deployment(0, pod("web-1"), pod("web-2"));
        pdbs.add(pdb("paced", 1));
        deployment(0, pod("paced-1"), pod("paced-2"));
        pdbs.add(pdb("open", 2));
        deployment(0, pod("open-1"), pod("open-2"));

        assertThat(outages()).containsExactly("open: its strategy allows no extra pod");
    }

    @Test
    void replicasWithNoOtherNodeAllGo() {
        nodes.removeLast();
        deployment(1, pod("web-1"), pod("web-2"));

        assertThat(outages()).singleElement().asString().startsWith("web: no other node");
    }

    @Test
    void aPodThatRunsToCompletionOrStaysHasNoOutage() {
        add(pod("batch-1"), true);
        deployment(0, pod("db-1").annotated("leave"));

        assertThat(outages()).isEmpty();
    }

    @Test
    void theLastReadyPodOfSeveralBlocksTheDrainUnlessItCanBeReplacedFirst() {
        deployment(1, pod("web-1"), pod("web-2").on("w2").ready(false));
        assertThat(forecast().risks()).isEmpty();

        deployment(0, pod("db-1"), pod("db-2").on("w2").ready(false));
        assertThat(forecast().blocker().orElseThrow().message())
                .isEqualTo("a drain keeps pod shop/db-1 while no other pod of Deployment shop/db is Ready");
    }

    @Test
    void aFinishedPodUnderThePdbDoesNotHideThatAReplacementOpensIt() {
        pdbs.add(new PdbFacts(
                new ObjectRef("PodDisruptionBudget", "shop", "web"),
                "1",
                Selector.parse("app=web"),
                true,
                0,
                1,
                1,
                2,
                false,
                PdbOperator.NONE,
                null,
                false));
        deployment(1, pod("web-1"));

        assertThat(forecast().risks()).isEmpty();
    }

    @Test
    void aReplacementThatMayStartOnTheCordonedNodeIsWarnedOf() {
        deployment(1, pod("web-1"));
        var tolerant = new SchedulingConstraints(
                List.of(), List.of(new SchedulingConstraints.Toleration("", null, "")), List.of());
        pods.replaceAll(each -> new PodRequirements(each.pod(), tolerant, Map.of(), List.of(), false));

        assertThat(forecast().risks()).singleElement().asString().contains("tolerates the cordon");
    }

    private List<String> outages() {
        return forecast().outages().stream()
                .map(outage -> outage.workload().name() + ": " + outage.why())
                .toList();
    }

    private DrainForecaster.NodeForecast forecast() {
        return new DrainForecaster(
                        nodes,
                        pods,
                        pdbs,
                        new LocalStorage(Map.of(), Set.of(), List.of(), ""),
                        VirtualMachines.NONE,
                        facts)
                .of("w1", DrainOptions.DEFAULT);
    }

    private void deployment(int maxSurge, TestPod... replicas) {
        ObjectRef ref = replicas[0].facts().workload();
        var workload = new WorkloadFacts(
                ref, Selector.parse("app=" + ref.name()), replicas.length, maxSurge, 0, Duration.ZERO, null);
        for (TestPod replica : replicas) {
            add(replica, false);
            var covering =
                    pdbs.stream().filter(pdb -> pdb.covers(replica.facts())).toList();
            facts.put(replica.facts().uid(), new SurgeFacts(workload, covering, false, Map.of(), true, permitted));
        }
    }

    private void add(TestPod pod, boolean runsToCompletion) {
        pods.add(new PodRequirements(pod.facts(), ANYWHERE, Map.of(), List.of(), runsToCompletion));
    }

    private static PdbFacts pdb(String app, int allowed) {
        return new PdbFacts(
                new ObjectRef("PodDisruptionBudget", "shop", app),
                "1",
                Selector.parse("app=" + app),
                true,
                allowed,
                2,
                2 - allowed,
                2,
                false,
                PdbOperator.NONE,
                null,
                false);
    }

    private static NodeCapacity node(String name) {
        return new NodeCapacity(name, Map.of(NodeCapacity.NAME, name), List.of(), true, Map.of());
    }
}
