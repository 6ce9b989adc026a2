package dev.slipway.server.datafolder;

import dev.slipway.client.Failure;
import dev.slipway.contracts.Json;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.server.broker.LogDirSnapshot;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A zip archive of a data folder's topics, as they were at one instant. It never holds the encryption key, so
 * the two can be stored apart. The API token in it is encrypted.
 *
 * @param keyId the digest of the key that a restore needs
 */
public record Backup(
        int format,
        Instant takenAt,
        @Nullable String keyId,
        @Nullable Ciphertext apiToken) {

    /** The first entry, which holds this record as JSON. The other entries are under {@link #TOPICS}. */
    static final String CONTENTS = "backup.json";

    static final String TOPICS = "kafka/";
    static final String TOKEN_PURPOSE = "api-token";

    /** Writes the archive, and a copy of the key to {@code keyFile} if that is given. Neither file may exist yet. */
    public static Backup take(
            DataFolder folder, Path archive, @Nullable Path keyFile, Map<String, String> environment) {
        if (!folder.isInitialized()) {
            throw Failure.badInput(folder.path() + " is not one of Slipway's data folders");
        }
        Stream.concat(Stream.of(archive), Stream.ofNullable(keyFile)).forEach(file -> requireNew(file, folder));
        if (keyFile != null && absolute(keyFile).equals(absolute(archive))) {
            throw Failure.badInput("the backup and the key need a file each");
        }
        // If another process has the lock, its broker may be writing.
        try (DataFolderLock lock = folder.tryLock().orElse(null)) {
            if (!Files.isDirectory(folder.kafkaFolder())) {
                throw Failure.badInput(folder.path() + " holds no topics")
                        .withRemedy(
                                "with --bootstrap-servers they are in your own Kafka: back that up, and keep the key");
            }
            // The manifest is read on both sides of the snapshot, so that no key rotation can begin or end unnoticed.
            DataFolderManifest before = folder.manifest();
            try (LogDirSnapshot live = lock == null ? LogDirSnapshot.take(folder.kafkaFolder()) : null) {
                Instant takenAt = Instant.now();
                Optional<EncryptionKey> key = onlyKeyOf(folder, before, environment);
                if (keyFile != null && key.isEmpty()) {
                    throw Failure.badInput(folder.encryptionKeyFile() + " is missing, so the key cannot be copied")
                            .withRemedy("give it in " + EncryptionKey.VARIABLE + ", or leave out --key-file");
                }
                Ciphertext token = key.flatMap(found ->
                                folder.apiToken().map(text -> found.cipher().encrypt(text, TOKEN_PURPOSE)))
                        .orElse(null);
                Backup backup = new Backup(before.format(), takenAt, before.keyId(), token);
                backup.save(
                        folder.kafkaFolder(),
                        live,
                        archive,
                        keyFile,
                        key.map(EncryptionKey::text).orElse(""));
                return backup;
            }
        } catch (IOException e) {
            throw Failure.badInput("cannot write the backup " + archive + ": " + PrivateFiles.explain(e));
        }
    }

    /** Returns the key if it is at hand, and fails unless one key opens all the records. */
    private static Optional<EncryptionKey> onlyKeyOf(
            DataFolder folder, DataFolderManifest manifest, Map<String, String> environment) {
        if (!manifest.previousKeyIds().isEmpty() || !manifest.equals(folder.manifest())) {
            throw Failure.badInput("the key of " + folder.path() + " is being rotated, so a restore would need two")
                    .withRemedy("finish that first: run `slipway key rotate`, or `slipway serve` with both keys");
        }
        Optional<EncryptionKey> key = folder.encryptionKey().or(() -> EncryptionKey.inEnvironment(environment));
        key.ifPresent(found -> manifest.requireKey(found, folder.path()));
        return key;
    }

    private static void requireNew(Path file, DataFolder folder) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw Failure.badInput(file + " exists already").withRemedy("name a new file: nothing is written over");
        }
        if (absolute(file).startsWith(folder.path())) {
            throw Failure.badInput(file + " is inside the data folder")
                    .withRemedy("name a place that would outlast the folder");
        }
    }

    private static Path absolute(Path file) {
        return file.toAbsolutePath().normalize();
    }

    /** The archive is renamed into place last, so a file of that name is always complete. */
    private void save(Path topics, @Nullable LogDirSnapshot live, Path archive, @Nullable Path keyFile, String key)
            throws IOException {
        Path partial = archive.resolveSibling(
                archive.getFileName() + "." + ProcessHandle.current().pid() + ".partial");
        try {
            pack(topics, live, partial);
            if (keyFile != null) {
                PrivateFiles.write(keyFile, key);
            }
            Files.move(partial, archive);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void pack(Path topics, @Nullable LogDirSnapshot live, Path file) throws IOException {
        try (FileChannel channel = PrivateFiles.create(file);
                var zip = new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)))) {
            zip.putNextEntry(new ZipEntry(CONTENTS));
            zip.write(Json.MAPPER.writeValueAsBytes(this));
            if (live == null) {
                addEveryFile(topics, zip);
            } else {
                for (Path each : live.files()) {
                    zip.putNextEntry(new ZipEntry(TOPICS + each));
                    live.copy(each, zip);
                }
            }
            zip.finish();
            zip.flush();
            channel.force(true);
        }
    }

    private static void addEveryFile(Path topics, ZipOutputStream zip) throws IOException {
        try (Stream<Path> all = Files.walk(topics, FileVisitOption.FOLLOW_LINKS)) {
            for (Path each : all.skip(1).sorted().toList()) {
                boolean isFolder = Files.isDirectory(each);
                zip.putNextEntry(new ZipEntry(TOPICS + topics.relativize(each) + (isFolder ? "/" : "")));
                if (!isFolder) {
                    Files.copy(each, zip);
                }
            }
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
    }
}
