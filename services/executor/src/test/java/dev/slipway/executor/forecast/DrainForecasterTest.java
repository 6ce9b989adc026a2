package dev.slipway.executor.forecast;

import static dev.slipway.executor.eviction.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PdbOperator;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.TestPod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrainForecasterTest {
    private static final SchedulingConstraints ANYWHERE = new SchedulingConstraints(List.of(), List.of(), List.of());
    private static final ObjectRef CLAIM = new ObjectRef("PersistentVolumeClaim", "shop", "data");
    private static final ObjectRef VOLUME = new ObjectRef("Volume", "longhorn-system", "pvc-1");

    private final List<NodeCapacity> nodes = new ArrayList<>(List.of(node("w1", "a", true), node("w2", "a", true)));
    private final List<PodRequirements> pods = new ArrayList<>();
    private final List<PdbFacts> pdbs = new ArrayList<>();
    private LocalStorage storage = new LocalStorage(Map.of(), Set.of(), List.of(), "");

    @ParameterizedTest
    @CsvSource({
        // ready, allowed, healthy, needed, expected, AlwaysAllow, risk
        "true, 1, 2, 1, 2, false, ",
        "true, 0, 2, 2, 2, false, budget-never-allows!",
        "true, 0, 2, 0, 0, false, budget-never-allows!",
        "true, 0, 1, 1, 2, false, unhealthy-pods!",
        "true, 0, 1, 1, 2, true, unhealthy-pods!",
        "false, 0, 1, 1, 2, false, ",
        "false, 0, 0, 1, 2, false, unhealthy-pods!",
        "false, 0, 0, 1, 2, true, ",
        "true, 0, 2, 1, 2, false, "
    })
    void judgesAPdbAsTheApiServerWould(
            boolean ready, int allowed, int healthy, int needed, int expected, boolean alwaysAllow, String risk) {
        add(pod("web-1").ready(ready), pod("web-2").on("w2"));
        pdbs.add(new PdbFacts(
                budgetRef("web"),
                "1",
                Selector.parse("app=web"),
                true,
                allowed,
                healthy,
                needed,
                expected,
                alwaysAllow,
                PdbOperator.NONE,
                null,
                false));

        assertThat(risks()).isEqualTo(Stream.ofNullable(risk).toList());
    }

    @Test
    void twoPdbsBlockOnlyARunningPod() {
        pdbs.addAll(List.of(budget("web", "app=web", 1), budget("all", "", 1)));
        add(pod("web-1").in(PodFacts.Phase.PENDING), pod("web-2").annotated("leave"));
        assertThat(risks()).isEmpty();

        add(pod("web-3"));
        assertThat(risks()).containsExactly("overlapping-budgets!");
    }

    @Test
    void podsCompeteForTheRemainingCapacity() {
        pods.addAll(List.of(
                requirements(pod("web-1"), ANYWHERE, 1500),
                requirements(pod("web-2").on("w2"), ANYWHERE, 1000),
                requirements(pod("web-3"), ANYWHERE, 1500)));
        assertThat(risks()).isEmpty();

        pods.add(requirements(pod("web-4"), ANYWHERE, 1));
        assertThat(nodeForecast().risks())
                .singleElement()
                .extracting(risk -> risk.reason().message())
                .isEqualTo("pod shop/web-4 is down until w1 is back: no other node has room for it");
    }

    @Test
    void aTaintedOrCordonedNodeIsNotSchedulable() {
        nodes.set(1, node("w2", "a", true, new Taint("gpu", "yes", "NoSchedule")));
        nodes.add(node("w3", "a", false));
        pods.add(requirements(
                pod("web-1"),
                new SchedulingConstraints(
                        List.of(), List.of(new SchedulingConstraints.Toleration("gpu", null, "")), List.of()),
                0));
        add(pod("web-2").on("w3"));
        assertThat(risks()).isEmpty();

        pods.add(requirements(
                pod("web-3"),
                new SchedulingConstraints(
                        List.of(), List.of(new SchedulingConstraints.Toleration("gpu", "no", "")), List.of()),
                0));
        assertThat(risks()).containsExactly("nowhere-to-run");
    }

    @ParameterizedTest
    @CsvSource({"zone, a, b, ", "zone, b, b, nowhere-to-run", NodeCapacity.NAME + ", b, b, "})
    void antiAffinityUsesItsTopologyKey(String key, String emptyNodesZone, String peersZone, String risk) {
        SchedulingConstraints apart = new SchedulingConstraints(
                List.of(), List.of(), List.of(new SchedulingConstraints.AntiAffinity(Selector.parse("app=web"), key)));
        nodes.set(1, node("w2", peersZone, true));
        nodes.add(node("w3", emptyNodesZone, true));
        pods.addAll(List.of(
                requirements(pod("web-1"), apart, 0), requirements(pod("web-2").on("w2"), apart, 0)));

        assertThat(risks()).isEqualTo(Stream.ofNullable(risk).toList());
    }

    @Test
    void unschedulablePodsBlockOnlyIfTheyExhaustAPdbThatOthersNeed() {
        nodes.removeLast();
        add(pod("web-1"), pod("web-2"));
        pdbs.add(budget("web", "app=web", 2));
        assertThat(risks()).containsOnly("nowhere-to-run");

        pdbs.set(0, budget("web", "app=web", 1));
        assertThat(DrainRisk.summarize(nodeForecast().risks()))
                .extracting(Finding::severity)
                .containsExactly(Finding.Severity.BLOCKER, Finding.Severity.WARNING);
    }

    @ParameterizedTest
    @CsvSource({"zone=a, only-replica", "metadata.name=w1, node-bound-volume"})
    void aVolumeBindsItsPodOnlyIfNoOtherNodeReachesIt(String allowedNodes, String risk) {
        pods.add(new PodRequirements(pod("db-0").facts(), ANYWHERE, Map.of(), List.of(CLAIM), false));
        storage = new LocalStorage(
                Map.of(CLAIM, new SchedulingConstraints.NodeAffinity(List.of(Selector.parse(allowedNodes)))),
                Set.of(),
                List.of(),
                "");

        assertThat(risks()).containsExactly(risk);
    }

    @ParameterizedTest
    @CsvSource({
        // the other replica is healthy, this one is stopped, policy, blocks
        "true, false, '', false",
        "false, false, '', true",
        "false, true, block-if-contains-last-replica, true",
        "false, true, allow-if-replica-is-stopped, false",
        "false, false, allow-if-replica-is-stopped, true",
        "false, false, always-allow, false",
        "false, false, block-for-eviction, false"
    })
    void longhornRemovesItsPdbUnlessTheNodeHasALastReplica(
            boolean otherIsHealthy, boolean stopped, String policy, boolean blocks) {
        add(pod("manager").labelled(Map.of("longhorn.io/component", "instance-manager")));
        pdbs.add(new PdbFacts(
                budgetRef("manager"),
                "1",
                Selector.parse("longhorn.io/component=instance-manager"),
                true,
                0,
                1,
                1,
                1,
                false,
                PdbOperator.LONGHORN,
                null,
                false));
        storage = new LocalStorage(
                Map.of(),
                Set.of(),
                List.of(
                        new LocalStorage.Replica(VOLUME, "w1", true, true, stopped),
                        new LocalStorage.Replica(VOLUME, "w2", true, otherIsHealthy, false)),
                policy);

        assertThat(nodeForecast().blocker().map(Reason::code))
                .isEqualTo(Optional.of(ReasonCode.LAST_VOLUME_REPLICA).filter(unused -> blocks));
    }

    @ParameterizedTest
    @CsvSource({"leave, true", "evict, false"})
    void longhornKeepsItsPdbForAPodThatStaysWithItsVolume(String annotation, boolean blocks) {
        add(pod("manager").labelled(Map.of("longhorn.io/component", "instance-manager")));
        pods.add(new PodRequirements(
                pod("db-0").annotated(annotation).facts(), ANYWHERE, Map.of(), List.of(CLAIM), false));
        pdbs.add(new PdbFacts(
                budgetRef("manager"),
                "1",
                Selector.parse("longhorn.io/component=instance-manager"),
                true,
                0,
                1,
                1,
                1,
                false,
                PdbOperator.LONGHORN,
                null,
                false));
        storage = new LocalStorage(Map.of(), Set.of(CLAIM), List.of(), "always-allow");

        assertThat(risks().contains("volume-stays-attached!")).isEqualTo(blocks);
    }

    @Test
    void anOperatorsPdbThatAllowsNothingIsOnlyAWarning() {
        add(pod("db-1"), pod("db-2").on("w2"));
        pdbs.add(new PdbFacts(
                budgetRef("primary"),
                "1",
                Selector.parse("app=db"),
                true,
                0,
                1,
                1,
                1,
                false,
                PdbOperator.OTHER,
                null,
                false));

        assertThat(risks()).containsExactly("budget-never-allows");
    }

    @Test
    void eachObjectIsOneBlockerUpToALimit() {
        IntStream.range(10, 22).forEach(index -> add(pod("debug-" + index).ownedBy(PodFacts.Owner.NOBODY)));
        List<DrainRisk> risks = nodeForecast().risks();

        assertThat(DrainRisk.summarize(
                        Stream.concat(risks.stream(), risks.stream()).toList()))
                .extracting(finding -> finding.reason().message().replace("no controller would bring back pod ", ""))
                .hasSize(10)
                .startsWith("shop/debug-10", "shop/debug-11")
                .endsWith("shop/debug-19; likewise shop/debug-20 and shop/debug-21");
    }

    @Test
    void manyPodsWithTheSameWarningAreOneFinding() {
        IntStream.range(0, 6).forEach(index -> add(pod("debug-" + index).ownedBy(PodFacts.Owner.NOBODY)));
        List<DrainRisk> warnings = nodeForecast().risks().stream()
                .map(risk -> new DrainRisk(risk.reason(), false))
                .toList();

        assertThat(DrainRisk.summarize(warnings)).singleElement().satisfies(finding -> {
            assertThat(finding.reason().message())
                    .endsWith("shop/debug-0; likewise shop/debug-1, shop/debug-2, shop/debug-3 and 2 more");
            assertThat(finding.reason().objects()).hasSize(6);
        });
    }

    private DrainForecaster.NodeForecast nodeForecast() {
        return new DrainForecaster(nodes, pods, pdbs, storage, VirtualMachines.NONE, Map.of())
                .of("w1", DrainOptions.DEFAULT);
    }

    /** With a mark on those that block. */
    private List<String> risks() {
        return nodeForecast().risks().stream()
                .map(risk -> risk.reason().code().wireName() + (risk.blocks() ? "!" : ""))
                .toList();
    }

    private void add(TestPod... group) {
        Stream.of(group).forEach(pod -> pods.add(requirements(pod, ANYWHERE, 0)));
    }

    private static PodRequirements requirements(TestPod pod, SchedulingConstraints constraints, long cpu) {
        return new PodRequirements(pod.facts(), constraints, Map.of("cpu", cpu), List.of(), false);
    }

    private static NodeCapacity node(String name, String zone, boolean open, Taint... taints) {
        return new NodeCapacity(
                name, Map.of(NodeCapacity.NAME, name, "zone", zone), List.of(taints), open, Map.of("cpu", 4000L));
    }

    private static PdbFacts budget(String name, String selector, int allowed) {
        return new PdbFacts(
                budgetRef(name),
                "1",
                Selector.parse(selector),
                true,
                allowed,
                3,
                3 - allowed,
                3,
                false,
                PdbOperator.NONE,
                null,
                false);
    }

    private static ObjectRef budgetRef(String name) {
        return new ObjectRef("PodDisruptionBudget", "shop", name);
    }
}
