package dev.slipway.cli.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.platform.secrets.Cipher;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataFolderTest {
    @TempDir
    private Path parent;

    @Test
    void onlyItsOwnerCanReadWhatItHolds() throws IOException {
        DataFolder folder = new DataFolder(parent.resolve("new"));
        try (Claim claim = folder.tryClaim().orElseThrow()) {
            claim.encryptionKey(Map.of());
            claim.apiToken();
            claim.kafkaFolder();
            claim.logFile();
            claim.announce(new RunningProcess(1, URI.create("http://127.0.0.1:1"), null));
            try (Stream<Path> all = Files.walk(folder.path())) {
                assertThat(all)
                        .hasSize(8)
                        .allSatisfy(
                                path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                                        .endsWith("------"));
            }
        }
    }

    @Test
    void startsNoEmptyBrokerInPlaceOfTheUsersOwnKafka() {
        try (Claim claim = new DataFolder(parent).tryClaim().orElseThrow()) {
            claim.useOwnKafka();

            assertThatThrownBy(claim::kafkaFolder).hasMessageContaining("are in a Kafka of your own");
            assertThat(parent.resolve("kafka")).doesNotExist();
        }
    }

    @Test
    void keepsItsSecretsFromOneRunToTheNext() {
        DataFolder folder = new DataFolder(parent);
        List<String> first;
        try (Claim claim = folder.tryClaim().orElseThrow()) {
            first = List.of(claim.apiToken(), claim.encryptionKey(Map.of()));
        }
        try (Claim claim = folder.tryClaim().orElseThrow()) {
            assertThat(List.of(claim.apiToken(), claim.encryptionKey(Map.of()))).isEqualTo(first);
            assertThat(Base64.getDecoder().decode(claim.encryptionKey(Map.of())))
                    .hasSize(32);
        }
    }

    @Test
    void forgetsTheAddressThatACrashLeft() throws IOException {
        DataFolder folder = new DataFolder(parent);
        Files.writeString(parent.resolve("running.json"), "{\"pid\": 1, \"url\": \"http://127.0.0.1:1\"}");
        assertThat(folder.runningProcess()).isPresent();

        try (Claim claim = folder.tryClaim().orElseThrow()) {
            assertThat(claim.folder().runningProcess()).isEmpty();
        }
    }

    @Test
    void refusesALaterFormatAndLeavesItAlone() throws IOException {
        Files.writeString(parent.resolve("slipway.json"), "{\"format\": 2, \"keyId\": [1]}");

        assertThatThrownBy(new DataFolder(parent)::tryClaim).hasMessageContaining("has format 2");
        assertThat(parent.toFile().list()).containsExactly("slipway.json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "{}", "null", "", "{\"format\": \"two\"}"})
    void refusesADamagedManifest(String text) throws IOException {
        Files.writeString(parent.resolve("slipway.json"), text);

        assertThatThrownBy(new DataFolder(parent)::tryClaim).hasMessageContaining("slipway.json is damaged");
    }

    @Test
    void refusesSomebodyElsesKafka() throws IOException {
        Files.createDirectory(parent.resolve("kafka"));

        assertThatThrownBy(new DataFolder(parent)::tryClaim)
                .hasMessageContaining("is not one of Slipway's data folders");
    }

    @Test
    void refusesAFile() throws IOException {
        Path file = Files.createFile(parent.resolve("file"));

        assertThatThrownBy(new DataFolder(file)::tryClaim).hasMessageContaining("is not a folder");
    }

    @Test
    void knowsAKeyThatItWasNeverGivenToKeep() {
        String right = Cipher.newKey();
        try (Claim claim = new DataFolder(parent).tryClaim().orElseThrow()) {
            claim.use(new Key(right, "the first"));

            assertThatThrownBy(() -> claim.use(new Key(Cipher.newKey(), "the second")))
                    .hasMessageContaining("the second is not the key");
            assertThatThrownBy(() -> claim.encryptionKey(Map.of())).hasMessageContaining("encryption-key is missing");
            assertThat(claim.encryptionKey(Map.of(Key.VARIABLE, right))).isEqualTo(right);
            assertThat(parent.toFile().list()).containsExactlyInAnyOrder("slipway.json", "lock");
        }
    }

    @Test
    void refusesAKeyFileThatWasReplacedOrDamagedAndLeavesIt() throws IOException {
        try (Claim claim = new DataFolder(parent).tryClaim().orElseThrow()) {
            String right = claim.encryptionKey(Map.of());
            Path file = Files.writeString(parent.resolve("encryption-key"), Cipher.newKey());
            assertThatThrownBy(() -> claim.encryptionKey(Map.of()))
                    .hasMessageContaining("encryption-key is not the key");

            Files.writeString(file, "hunter2!");
            assertThatThrownBy(() -> claim.encryptionKey(Map.of()))
                    .hasMessageContaining("is not base64")
                    .hasMessageNotContaining("hunter2");
            assertThat(file).hasContent("hunter2!");

            Files.writeString(file, right);
            assertThat(claim.encryptionKey(Map.of())).isEqualTo(right);
        }
    }

    @Test
    void takesANewKeyOnceTheLostOnesIdIsRemoved() throws IOException {
        try (Claim claim = new DataFolder(parent).tryClaim().orElseThrow()) {
            Key lost = new Key(claim.encryptionKey(Map.of()), "the lost one");
            claim.kafkaFolder();
            String next = Cipher.newKey();
            Files.writeString(parent.resolve("slipway.json"), "{\"format\": 1}");
            Files.writeString(parent.resolve("encryption-key"), next + "\n");

            assertThat(claim.encryptionKey(Map.of())).isEqualTo(next);
            assertThatThrownBy(() -> claim.use(lost)).hasMessageContaining("is not the key");
        }
    }

    @Test
    void makesNoNewKeyForOldRecords() {
        try (Claim claim = new DataFolder(parent).tryClaim().orElseThrow()) {
            claim.kafkaFolder();

            assertThatThrownBy(() -> claim.encryptionKey(Map.of())).hasMessageContaining("encryption-key is missing");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/state, 1f-2a, /state/slipway/clusters/1f-2a",
        "relative, 1f-2a, /home/u/.local/state/slipway/clusters/1f-2a",
        "/state, ../x, /state/slipway/clusters/___x"
    })
    void eachClusterHasAFolderUnderTheStateHome(String stateHome, String clusterId, Path expected) {
        assertThat(DataFolder.forCluster(clusterId, Map.of("XDG_STATE_HOME", stateHome, "HOME", "/home/u"))
                        .path())
                .isEqualTo(expected);
    }
}
