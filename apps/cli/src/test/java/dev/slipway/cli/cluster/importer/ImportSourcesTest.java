package dev.slipway.cli.cluster.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.formats.fleet.FleetFile;
import dev.slipway.formats.yaml.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportSourcesTest {
    @TempDir
    Path folder;

    private final ImportSources sources = new ImportSources(Map.of(), "{name}.example.com:6443");

    @Test
    void eachFileOfAFolderStandsAloneAndABrokenOneStopsNoOther() throws IOException {
        write("oslo.yaml", kubeconfig("default"));
        write("lima/rke2.yaml", kubeconfig("default"));
        write("..data/oslo.yaml", kubeconfig("default"));
        write("broken.yaml", "contexts: [");
        write("README", "Our clusters.");

        List<ImportCandidate> found = sources.inKubeconfigs(List.of(folder), null);

        assertThat(found)
                .map(ImportCandidate::name, ImportSourcesTest::serverOrProblem)
                .containsExactly(
                        tuple(
                                "broken.yaml",
                                "cannot read kubeconfig " + folder.resolve("broken.yaml")
                                        + ": it is not valid YAML (line 1)"),
                        tuple("oslo", "https://oslo.example.com:6443"),
                        tuple("lima", "https://lima.example.com:6443"));
        assertThat(sources.skippedFiles()).containsExactly(folder.resolve("README"));
    }

    @Test
    void aFleetNeverFallsBackOnTheCurrentOneOfSeveralContexts() throws IOException {
        write("all.yaml", kubeconfig("oslo", "lima"));
        FleetFile fleet = FleetFile.read(new SourceText("fleet.yaml", """
            {apiVersion: slipway.dev/v1, kind: Fleet, spec: {defaults: {kubeconfig: all.yaml}, clusters: [
              {name: lima, server: 'https://10.0.0.1:6443'}, {name: rome}, {name: bern, context: oslo}]}}"""), Map.of());

        assertThat(sources.inFleet(fleet, folder))
                .map(ImportSourcesTest::serverOrProblem)
                .containsExactly(
                        "https://10.0.0.1:6443",
                        "all.yaml has 2 contexts and none is named rome; give its context",
                        "https://bern.example.com:6443");
    }

    @Test
    void aServerWithoutTheNameIsForOneClusterOnly() throws IOException {
        write("all.yaml", kubeconfig("oslo", "lima"));
        ImportSources fixed = new ImportSources(Map.of(), "https://one.example.com:6443");
        String refusal = "--server has no {name}, so the credentials of 2 clusters would go to one address";

        assertThatThrownBy(() -> fixed.inKubeconfigs(List.of(folder), null)).hasMessage(refusal);
        assertThatThrownBy(() -> fixed.inFleet(fleetOf("{name: oslo}, {name: lima}"), folder))
                .hasMessage(refusal);
        assertThat(fixed.inKubeconfigs(List.of(folder), "lima"))
                .map(ImportSourcesTest::serverOrProblem)
                .containsExactly("https://one.example.com:6443");
        assertThat(fixed.inFleet(fleetOf("{name: oslo}, {name: lima, server: 'https://two.example.com:6443'}"), folder))
                .map(ImportSourcesTest::serverOrProblem)
                .containsExactly("https://one.example.com:6443", "https://two.example.com:6443");
    }

    @Test
    void nothingToImportIsAnError() throws IOException {
        assertThatThrownBy(() -> sources.inKubeconfigs(List.of(folder), null))
                .hasMessage("found no kubeconfig to import");
        write("fleet.yaml", "kind: Fleet");
        assertThatThrownBy(() -> sources.inKubeconfigs(List.of(folder.resolve("fleet.yaml")), null))
                .hasMessageStartingWith("there are no contexts in");
    }

    private static FleetFile fleetOf(String clusters) {
        return FleetFile.read(
                new SourceText(
                        "fleet.yaml",
                        "{apiVersion: slipway.dev/v1, kind: Fleet, spec: {defaults: {kubeconfig: all.yaml}, clusters: ["
                                + clusters + "]}}"),
                Map.of());
    }

    private static String serverOrProblem(ImportCandidate candidate) {
        return switch (candidate) {
            case ImportCandidate.WithoutCredentials listed -> listed.name();
            case ImportCandidate.Usable usable -> usable.kubeconfig().server();
            case ImportCandidate.Unusable unusable -> unusable.problem();
        };
    }

    private static String kubeconfig(String... contexts) {
        return "{current-context: " + contexts[0]
                + ", clusters: [{name: c, cluster: {server: 'https://127.0.0.1:6443'}}], contexts: ["
                + Stream.of(contexts)
                        .map(name -> "{name: " + name + ", context: {cluster: c}}")
                        .collect(Collectors.joining(", "))
                + "]}";
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
