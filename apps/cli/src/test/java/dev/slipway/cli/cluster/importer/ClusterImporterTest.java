package dev.slipway.cli.cluster.importer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.ExitCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every context leads to one cluster, which the inventory has as edge-1. */
class ClusterImporterTest {
    private static final String SERVER = "https://127.0.0.1:6443";
    private static final Cluster EDGE = new Cluster(
            "uid",
            "edge-1",
            SERVER,
            Map.of(),
            new Policy(null, "plans", List.of(), List.of(), null, null, null, List.of(), List.of(), List.of(), null),
            NodeSummary.of(List.of()),
            null,
            Instant.EPOCH,
            1,
            null);

    @TempDir
    Path folder;

    @Test
    void theInventorysNameWinsOverADerivedName() throws IOException {
        List<ImportResult> all = run(Map.of("edge-1", EDGE), context("edge-1-admin", false), context("later", false));

        assertThat(all)
                .map(ClusterImporterTest::brief)
                .containsExactly("edge-1 KNOWN from edge-1-admin", "later DUPLICATE from later");
        assertThat(all.getLast().message()).contains("edge-1", "credentials were not replaced");
    }

    @Test
    void theContextWithTheClustersNameWinsThoughItComesLater() throws IOException {
        assertThat(run(Map.of("edge-1", EDGE), context("admin", false), context("edge-1", false)))
                .map(ClusterImporterTest::brief)
                .containsExactly("admin DUPLICATE from admin", "edge-1 KNOWN from edge-1");
    }

    @Test
    void anImportThatGaveTheClusterNoCredentialsFails() throws IOException {
        List<ImportResult> chosen = run(Map.of("edge-1", EDGE), context("oslo", true));
        List<ImportResult> addedMeanwhile = run(Map.of(), context("oslo", false));

        assertThat(List.of(chosen, addedMeanwhile)).allSatisfy(all -> {
            assertThat(ImportResult.exitCodeOf(all)).isEqualTo(ExitCode.BAD_INPUT);
            assertThat(all.getFirst().message()).contains("credentials were not replaced");
        });
    }

    @Test
    void aCopyOnOtherMachinesIsRefusedAndNeitherADuplicateNorANewAddress() throws IOException {
        ImportCandidate copy = context("edge-2", false, "https://127.0.0.2:6443");
        List<ImportResult> beside = run(Map.of("edge-1", EDGE), context("edge-1", false), copy);

        assertThat(beside)
                .map(ClusterImporterTest::brief)
                .containsExactly("edge-1 KNOWN from edge-1", "edge-2 REFUSED from edge-2");
        assertThat(ImportResult.exitCodeOf(beside)).isEqualTo(ExitCode.UNFINISHED);
        assertThat(run(Map.of("edge-1", EDGE), copy).getFirst().message()).contains("one is a copy");
    }

    private List<ImportResult> run(Map<String, Cluster> known, ImportCandidate... candidates) {
        List<ImportResult> told = new CopyOnWriteArrayList<>();
        List<ImportResult> all = new ClusterImporter(
                        known,
                        new ImportDestination.DryRun(
                                List.of(EDGE),
                                id -> machinesAt(SERVER),
                                kubeconfig -> new LocalClusterReader.ClusterIdentity(
                                        EDGE.id(), machinesAt(kubeconfig.server()))),
                        UnaryOperator.identity(),
                        Map.of(),
                        PolicyPatch.NONE)
                .run(List.of(candidates), 4, told::add);
        assertThat(told).containsExactlyInAnyOrderElementsOf(all);
        return all;
    }

    private static List<Node> machinesAt(String server) {
        var ids = new MachineIds("", "uuid at " + server, "", "", false);
        return List.of(new Node(
                "uid", "n", "n", List.of(), "", null, true, null, false, null, Map.of(), ids, null, null, List.of(),
                List.of(), 0, null, null));
    }

    private ImportCandidate context(String name, boolean chosen) throws IOException {
        return context(name, chosen, SERVER);
    }

    private ImportCandidate context(String name, boolean chosen, String server) throws IOException {
        Path file = Files.writeString(
                folder.resolve(name),
                "{clusters: [{name: c, cluster: {server: '" + server
                        + "'}}], contexts: [{name: default, context: {cluster: c}}]}");
        return new ImportCandidate.Usable(
                name, name, chosen, Kubeconfig.merge(List.of(file)).select("default"), Map.of(), PolicyPatch.NONE);
    }

    private static String brief(ImportResult imported) {
        return imported.name() + " " + imported.result().name() + " from " + imported.source();
    }
}
