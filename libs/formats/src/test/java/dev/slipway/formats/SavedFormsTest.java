package dev.slipway.formats;

import static dev.slipway.formats.Given.PAIR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.rollout.RolloutWriter;
import dev.slipway.formats.yaml.SourceText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the same two Plans in the forms in which people and their tools save them. */
class SavedFormsTest {
    private static final RolloutSpec MEANT = Given.text(PAIR).spec();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
    void readsEachUnicodeEncodingWithWindowsLineEndings(Charset encoding, boolean marked) {
        byte[] bytes = ((marked ? "\uFEFF" : "") + "# Grüße\n" + PAIR)
                .replace("\n", "\r\n")
                .getBytes(encoding);

        assertThat(specsOf(InputFiles.read(List.of(Path.of("-")), new ByteArrayInputStream(bytes))))
                .containsExactly(MEANT);
    }

    @Test
    void anotherEncodingIsNamedAndNotGuessedAt() {
        assertThatThrownBy(() -> SourceText.read(
                        "a.yaml", new ByteArrayInputStream("# Grüße".getBytes(StandardCharsets.ISO_8859_1))))
                .hasMessageContaining("a.yaml is not text in UTF-8");
    }

    @Test
    void readsAMountedConfigMap() throws IOException {
        Path hidden = Files.createDirectory(folder.resolve("..2026_01_01"));
        String[] documents = PAIR.split("---\n", -1);
        Files.createSymbolicLink(
                folder.resolve("agents.yml"), Files.writeString(hidden.resolve("agents.yml"), documents[0]));
        Files.writeString(Files.createDirectory(folder.resolve("more")).resolve("servers.YAML"), documents[1]);
        Files.writeString(folder.resolve("README.md"), "not: [yaml");

        assertThat(specsOf(InputFiles.read(List.of(folder), InputStream.nullInputStream())))
                .containsExactly(MEANT);
    }

    @Test
    void readsWhatKubectlPrints() {
        String items = PAIR.replace(
                        "metadata:\n",
                        "status: {latestHash: abc, conditions: [{type: Complete}]}\nmetadata:\n  uid: u\n  managedFields: [{fieldsV1: {'f:spec': {.: {}}}}]\n"
                                + "  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{\"a\":\"${X}\"}'}\n")
                .indent(2)
                .replace("  ---\n", "")
                .replace("  apiVersion", "- apiVersion");

        assertThat(Given.text("apiVersion: v1\nkind: List\nitems:\n" + items).spec())
                .isEqualTo(MEANT);
    }

    @Test
    void readsJsonWithTabs() {
        String json = Json.MAPPER
                .valueToTree(RolloutWriter.document(null, MEANT))
                .toPrettyString()
                .replace("  ", "\t")
                .replace("/", "\\/");

        assertThat(Given.text(json).spec()).isEqualTo(MEANT);
    }

    @Test
    void aTabThatTheParserRefusesIsNamed() {
        assertThat(Given.text("{\n\t \"kind\": \"Rollout\"\n}").errors())
                .singleElement()
                .asString()
                .startsWith("in.yaml:2")
                .endsWith("replace the tabs in this line with spaces");
    }

    @Test
    void readsAFleetBundleWithTheOuterFilesLineNumbers() throws IOException {
        String bundle =
                "apiVersion: fleet.cattle.io/v1alpha1\nkind: Bundle\nspec:\n  resources:\n  - {name: chart.yaml, content: '{{ if .Values }}'}\n  - name: plans.yaml\n";
        var packed = new ByteArrayOutputStream();
        try (var zip = new GZIPOutputStream(packed)) {
            zip.write(PAIR.getBytes(UTF_8));
        }
        String inline = bundle + "    content: |\n" + PAIR.indent(6);

        assertThat(Given.text(inline).spec()).isEqualTo(MEANT);
        assertThat(Given.text(inline).notes()).contains("skipped the resource chart.yaml");
        assertThat(Given.text(inline.replace("cordon:", "cordn:")).errors())
                .singleElement()
                .asString()
                .startsWith("in.yaml:37: spec.cordn");
        assertThat(Given.text(bundle + "    encoding: base64+gz\n    content: "
                                + Base64.getEncoder().encodeToString(packed.toByteArray()))
                        .spec())
                .isEqualTo(MEANT);
    }

    @Test
    void readsAnchorsAndMergeKeys() {
        String text = PAIR.replace(
                        "    image: rancher/k3s-upgrade\n    args",
                        "    <<: &stock {image: rancher/k3s-upgrade}\n    args")
                .replaceFirst("upgrade:\n    image: rancher/k3s-upgrade", "upgrade: *stock");

        assertThat(Given.text(text).spec()).isEqualTo(MEANT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1.33.7+k3s1", "v1.33.7-k3s1", "${V}", "$V", "'${OTHER:=v1.33.7+k3s1}'", "v${MINOR}.7+k3s1"})
    void readsEachSpellingOfAVersion(String version) {
        assertThat(Given.text(PAIR.replace("v1.33.7+k3s1", version), "V=v1.33.7+k3s1", "MINOR=1.33")
                        .spec())
                .isEqualTo(MEANT);
    }

    @Test
    void aPlaceholderIsNamedUntilItHasAValueWhichStaysAValue() {
        String text = PAIR.replace("v1.33.7+k3s1", "${V}");

        assertThat(Given.text(text).errors())
                .hasSize(2)
                .allMatch(error -> error.endsWith("the placeholder V has no value; give it one with --set V=VALUE"));
        assertThat(Given.text(text, "V=v1.33.7+k3s1\n  concurrency: 9").errors())
                .hasSize(2)
                .allMatch(error -> error.contains("is not a version"));
        assertThat(Given.text(PAIR, "V=1").warnings()).contains("has the placeholder V");
    }

    @Test
    void unrelatedDocumentsAreNamedAndAMisspeltOneIsNotTakenForSuch() {
        Given given = Given.text(
                "---\n# nothing\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: upgrades}}\n---\n{apiVersion: argoproj.io/v1alpha1, kind: Rollout}\n---\n[1]\n---\n"
                        + PAIR);

        assertThat(given.spec()).isEqualTo(MEANT);
        assertThat(given.notes())
                .contains("in.yaml:4: skipped Namespace upgrades", "skipped Rollout", "not a Kubernetes object");
        assertThat(Given.text(PAIR.replaceFirst("kind: Plan", "kind: plan")).errors())
                .singleElement()
                .asString()
                .endsWith("did you mean Plan?");
        assertThat(Given.text(PAIR.replaceFirst("cattle", "catle")).errors())
                .singleElement()
                .asString()
                .endsWith("did you mean upgrade.cattle.io/v1?");
        assertThat(Given.text(PAIR.replace("---\n", "")).errors())
                .anyMatch(error -> error.contains("'apiVersion' is given twice"));
        assertThat(Given.text("kind: Namespace").errors())
                .containsExactly(
                        "in.yaml: it holds no Rollout, Campaign, Plan or Cluster to run, and no UpgradePolicy, Freeze or FleetSettings");
    }

    @Test
    void inputPastALimitIsRefused() {
        String bomb = "a0: &a0 [x, x]\n"
                + IntStream.range(1, 40)
                        .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                        .collect(Collectors.joining());
        String tower = "a0: &a0 [x]\n"
                + IntStream.range(1, 80)
                        .mapToObj(i -> "a%d: &a%d [*a%d]\n".formatted(i, i, i - 1))
                        .collect(Collectors.joining());
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return '#';
            }
        };

        assertThat(Given.text(bomb).errors()).singleElement().asString().contains("with its aliases expanded");
        assertThat(List.of("[".repeat(100_000), tower))
                .allSatisfy(deep -> assertThat(Given.text(deep).errors())
                        .singleElement()
                        .asString()
                        .contains("more than 64 levels"));
        assertThat(Given.text("---\n".repeat(5001)).errors())
                .singleElement()
                .asString()
                .contains("more than 5000 documents");
        assertThatThrownBy(() -> SourceText.read("a", endless)).hasMessageContaining("over the limit of 8 MiB");
    }

    /** Whichever part of the input is deleted or duplicated, the result is a rollout or an error message. */
    @Test
    void damagedInputNeverThrows() {
        String whole = PAIR
                + Given.planText(
                        "os",
                        "upgrade: {image: a, envs: [{name: A}]}",
                        "version: x1",
                        "secrets: [{name: s}]",
                        "window: {days: [mo], startTime: 1, endTime: 2}");
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            int from = random.nextInt(whole.length());
            int to = Math.clamp(from + random.nextInt(-20, 40), 0, whole.length());
            TranslatedInput translation = Given.text(whole.substring(0, from)
                            + List.of("", "", "~", "[]", "{}", "$", "\n").get(random.nextInt(7))
                            + whole.substring(to))
                    .translation();

            assertThat(translation.rollouts().isEmpty())
                    .as("seed %d", seed)
                    .isNotEqualTo(translation.errors().isEmpty());
        }
    }

    @Test
    void readsAChannelFileInEitherForm() {
        ChannelFile file = ChannelFile.read(new SourceText("channels.yaml", """
        {"type": "collection", "data": [{"id": "v1.33", "latest": "v1.33.7+rke2r3"}, {"id": "testing"}]}
        ---
        channels: [{name: v1.33, latest: v1.33.6+k3s1}, {name: stable, latest: stable}]
        """));
        Action latestPatch = new Action.Upgrade(null, "latest-patch", null);

        assertThat(file.resolve(latestPatch, Version.parse("v1.33.1+k3s1")).target())
                .contains(Version.parse("v1.33.6+k3s1"));
        assertThat(file.resolve(latestPatch, Version.parse("v1.33.1+rke2r1")).target())
                .contains(Version.parse("v1.33.7+rke2r3"));
        assertThatThrownBy(() -> file.resolve(
                        new Action.Upgrade(null, "https://example.com/stable", null), Version.parse("v1.33.1+k3s1")))
                .hasMessageContaining("no version of K3s for the channel stable");
    }

    private static List<RolloutSpec> specsOf(List<SourceText> sources) {
        return new Given(TranslatedInput.of(sources, Map.of(), Given.NOW)).specs();
    }
}
