package dev.slipway.executor.readers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.executor.eviction.EvictionRetryTracker;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.forecast.DrainForecaster;
import dev.slipway.executor.forecast.DrainRisk;
import dev.slipway.executor.forecast.LocalStorage;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.forecast.VirtualMachines;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests the findings for the node w1, given objects as the real operators write them. */
class OperatorForecastTest {
    private static final Instant NOW = Instant.parse("2026-01-01T01:00:00Z");
    private static final String NEEDS_ITS_ONE_POD =
            "'observedGeneration': 1, 'currentHealthy': 1, 'desiredHealthy': 1, 'expectedPods': 1";
    private static final String LETS_ONE_GO =
            "'observedGeneration': 1, 'disruptionsAllowed': 1, 'currentHealthy': 4, 'desiredHealthy': 3, 'expectedPods': 4";

    private final List<PodRequirements> pods = new ArrayList<>();
    private final List<JsonNode> pdbs = new ArrayList<>();
    private LocalStorage storage = new LocalStorage(Map.of(), Set.of(), List.of(), "");
    private VirtualMachines machines = VirtualMachines.NONE;

    @ParameterizedTest
    @CsvSource({
        "disks, disk, ceph.rook.io/v1, false",
        "rook-ceph-osd, rook-ceph-osd, , false",
        "disks, disk, , true",
        "disks, disk, apps/v1, true"
    })
    void twoDisksOfOneHostExhaustOnlyAPdbThatNoOperatorManages(String name, String app, String owner, boolean refused) {
        Stream.of("a", "b")
                .forEach(
                        osd -> pod(osd, "w1", "'app': '" + app + "'", "", ", 'nodeSelector': {'metadata.name': 'w1'}"));
        budget(name, owner, "'app': '" + app + "'", LETS_ONE_GO);

        assertThat(blockers()).isEqualTo(refused ? List.of("nowhere-to-run") : List.of());
    }

    @ParameterizedTest
    @CsvSource({
        // the label of the database, that of the role, the primary's role, the PDB's owner, has a replica, refused
        "cnpg.io/cluster, cnpg.io/instanceRole, primary, postgresql.cnpg.io/v1, true, false",
        "cnpg.io/cluster, cnpg.io/instanceRole, primary, , true, false",
        "cnpg.io/cluster, cnpg.io/instanceRole, primary, postgresql.cnpg.io/v1, false, true",
        "cnpg.io/cluster, role, primary, , false, true",
        "cluster-name, spilo-role, master, , true, false",
        "cluster-name, spilo-role, master, , false, false",
        "app, role, leader, , true, false",
        "app, role, master, , false, true",
        "app, component, master, , true, true"
    })
    void aPrimarysPdbRefusesOnlyIfNothingWillMoveThePrimary(
            String key, String roleKey, String role, String owner, boolean hasReplica, boolean refused) {
        String labels = "'" + key + "': '%s', '" + roleKey + "': '%s'";
        pod("db-1", "w1", labels.formatted("db", role), "", "");
        pod("other-2", "w2", labels.formatted("other", "replica"), "", "");
        pod("pooler-1", "w2", "'" + key + "': 'db'", "", "");
        if (hasReplica) {
            pod("db-2", "w2", labels.formatted("db", "replica"), "", "");
        }
        budget("db-primary", owner, labels.formatted("db", role), NEEDS_ITS_ONE_POD);

        assertThat(blockers()).isEqualTo(refused ? List.of("budget-never-allows") : List.of());
        assertThat(message()).contains("shop/db-primary");
    }

    @Test
    void anOverlapRefusesUnlessOneOperatorManagesBothPdbs() {
        pod("osd-1", "w1", "'app': 'rook-ceph-osd'", "", "");
        budget("rook-ceph-osd", null, "'app': 'rook-ceph-osd'", LETS_ONE_GO);
        budget("rook-ceph-osd-host-w1", null, "", NEEDS_ITS_ONE_POD);
        assertThat(blockers()).isEmpty();

        budget("everything", null, "", LETS_ONE_GO);
        assertThat(blockers()).containsExactly("overlapping-budgets");
    }

    @ParameterizedTest
    @CsvSource({"0", "1"})
    void aPdbWhoseStatusFailedRefusesWhoeverOwnsIt(int observedGeneration) {
        pod("web-1", "w1", "'app': 'web'", "", "");
        budget(
                "web",
                "example.com/v1",
                "'app': 'web'",
                "'observedGeneration': " + observedGeneration
                        + ", 'currentHealthy': 2, 'desiredHealthy': 1, 'expectedPods': 2, 'conditions': [{'type': 'DisruptionAllowed', 'reason': 'SyncFailed', 'message': 'no scale subresource'}]");

        assertThat(blockers()).containsExactly("budget-never-allows");
        assertThat(message()).contains("no scale subresource");
    }

    @Test
    void aNewPdbIsGivenTimeToGetItsStatus() {
        pod("web-1", "w1", "'app': 'web'", "", "");
        budget("web", null, "'app': 'web'", "");

        assertThat(blockers()).containsExactly("budget-never-allows");
        assertThat(PdbReader.read(pdbs.getFirst(), Instant.parse("2026-01-01T00:00:05Z"))
                        .orElseThrow()
                        .statusError())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({
        // strategy, migratable, pinned to its node, finding
        "LiveMigrate, true, false, ",
        "LiveMigrate, false, false, BLOCKER",
        "LiveMigrate, true, true, BLOCKER",
        "LiveMigrateIfPossible, true, false, ",
        "LiveMigrateIfPossible, false, true, WARNING",
        "'', true, false, WARNING",
        "External, false, false, "
    })
    void aVirtualMachineRefusesOnlyIfKubeVirtWouldNeverLetItGo(
            String strategy, boolean migratable, boolean pinned, Finding.Severity severity) {
        pods.add(new PodReader(daemonSet -> true)
                .requirements(json("""
                {'metadata': {'namespace': 'shop', 'name': 'virt-launcher-vm', 'ownerReferences': [
                   {'apiVersion': 'kubevirt.io/v1', 'kind': 'VirtualMachineInstance', 'name': 'vm', 'controller': true}]},
                 'spec': {'nodeName': 'w1', 'nodeSelector': {%s}}, 'status': {'phase': 'Running'}}
                """.formatted(pinned ? "'metadata.name': 'w1'" : ""))));
        machines = new VirtualMachines(
                Map.of(
                        new ObjectRef(VirtualMachines.KIND, "shop", "vm"),
                        new VirtualMachines.Instance(strategy, migratable, "")),
                null);

        assertThat(findings().stream()
                        .filter(finding -> finding.reason().code() == ReasonCode.VM_NOT_MIGRATABLE)
                        .map(Finding::severity))
                .isEqualTo(Stream.ofNullable(severity).toList());
        assertThat(forecast().outages()).hasSize(severity == Finding.Severity.WARNING ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"'', PT0S", "16Gi, PT40M", "1100Mi, PT5M", "8Gi 8Gi 8Gi, PT40M", "16Gi 2Gi, PT42M30S"})
    void migrationsGetKubeVirtsOwnTimeout(String memories, Duration time) {
        Stream.of(memories.split(" "))
                .filter(memory -> !memory.isEmpty())
                .forEach(memory -> pod(
                        "vm",
                        "w1",
                        "",
                        "",
                        ", 'containers': [{'resources': {'requests': {'memory': '" + memory + "'}}}]"));

        assertThat(VirtualMachines.migrationTime(pods)).isEqualTo(time);
    }

    @Test
    void longhornsThirdReplicaOnTwoNodesIsNoObstacle() {
        ObjectRef volume = new ObjectRef("Volume", "shop", "pvc-1");
        pod("manager", "w1", "'longhorn.io/component': 'instance-manager'", "", "");
        budget("manager", null, "'longhorn.io/component': 'instance-manager'", NEEDS_ITS_ONE_POD);
        storage = new LocalStorage(
                Map.of(),
                Set.of(),
                List.of(
                        new LocalStorage.Replica(volume, "w1", true, true, false),
                        new LocalStorage.Replica(volume, "w2", true, true, false),
                        new LocalStorage.Replica(volume, "", false, false, true)),
                "block-if-contains-last-replica");

        assertThat(blockers()).isEmpty();
    }

    @Test
    void aFinalizerIsNamedOnceItAloneKeepsThePodAndAnOperatorsEvictGetsPastIt() {
        String deleted =
                ", 'finalizers': ['example.com/cleanup'], 'deletionTimestamp': '2026-01-01T00:00:00Z', 'deletionGracePeriodSeconds': ";
        pod("stopping", "w1", "", deleted + 30, "");
        assertThat(findings()).isEmpty();

        pod("held", "w1", "", deleted + 0, "");
        List<PodFacts> held = List.of(pods.getLast().pod());
        assertThat(blockers()).isEmpty();
        assertThat(message()).contains("shop/held", "example.com/cleanup");
        assertThat(new EvictionRetryTracker(held).waitReason(held, DrainOptions.DEFAULT, List.of()))
                .contains(findings().getFirst().reason());
        assertThat(new EvictionRetryTracker(held)
                        .waitReason(
                                held,
                                DrainOptions.DEFAULT.withRulesFirst(List.of(
                                        DrainRule.deleting(held.getFirst().ref()))),
                                List.of()))
                .isEmpty();
    }

    /** Its StatefulSet has the first part of its name. */
    private void pod(String name, String node, String labels, String metadata, String spec) {
        pods.add(new PodReader(daemonSet -> true)
                .requirements(json("""
                {'metadata': {'namespace': 'shop', 'name': '%1$s', 'uid': '%1$s', 'labels': {%3$s}%4$s,
                              'ownerReferences': [{'apiVersion': 'apps/v1', 'kind': 'StatefulSet', 'name': '%6$s', 'controller': true}]},
                 'spec': {'nodeName': '%2$s'%5$s},
                 'status': {'phase': 'Running', 'conditions': [{'type': 'Ready', 'status': 'True'}]}}
                """.formatted(name, node, labels, metadata, spec, name.replaceFirst("-.*", "")))));
    }

    private void budget(String name, String owner, String labels, String status) {
        pdbs.add(json("""
                {'metadata': {'namespace': 'shop', 'name': '%s', 'generation': 1, 'creationTimestamp': '2026-01-01T00:00:00Z', 'ownerReferences': [%s]},
                 'spec': {'selector': {'matchLabels': {%s}}}, 'status': {%s}}
                """.formatted(name, owner == null ? "" : "{'apiVersion': '" + owner + "'}", labels, status)));
    }

    private List<Finding> findings() {
        return DrainRisk.summarize(forecast().risks());
    }

    private DrainForecaster.NodeForecast forecast() {
        List<NodeCapacity> nodes = Stream.of("w1", "w2")
                .map(name -> new NodeCapacity(
                        name, Map.of(NodeCapacity.NAME, name), List.of(), true, Map.of("pods", 110_000L)))
                .toList();
        return new DrainForecaster(
                        nodes,
                        pods,
                        pdbs.stream()
                                .flatMap(pdb -> PdbReader.read(pdb, NOW).stream())
                                .toList(),
                        storage,
                        machines,
                        Map.of())
                .of("w1", DrainOptions.DEFAULT);
    }

    private List<String> blockers() {
        return findings().stream()
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER)
                .map(finding -> finding.reason().code().wireName())
                .toList();
    }

    private String message() {
        return findings().stream()
                .map(finding -> finding.reason().message())
                .toList()
                .toString();
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }
}
