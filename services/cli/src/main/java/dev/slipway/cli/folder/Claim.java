package dev.slipway.cli.folder;

import dev.slipway.cli.exit.Failure;
import dev.slipway.contracts.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** The sole right to write to a data folder. It rests on a file lock, so it ends with the process, however that ends. */
public final class Claim implements AutoCloseable {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int SECRET_BYTES = 32;

    private final DataFolder folder;
    private final FileChannel lock;

    Claim(DataFolder folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    public DataFolder folder() {
        return folder;
    }

    /** Made on first use. */
    public String apiToken() {
        return folder.apiToken()
                .orElseGet(() -> keep(folder.apiTokenFile(), HexFormat.of().formatHex(secret())));
    }

    /** Made on first use, but never for records that another key has sealed. */
    public String encryptionKey() {
        Path file = folder.encryptionKeyFile();
        return folder.encryptionKey().orElseGet(() -> {
            if (Files.exists(folder.kafkaFolder())) {
                throw Failure.badInput(file + " is missing, so the credentials in this folder cannot be read")
                        .withRemedy("put it back, or give serve the key in SLIPWAY_ENCRYPTION_KEY");
            }
            return keep(file, Base64.getEncoder().encodeToString(secret()));
        });
    }

    public Path kafkaFolder() {
        return created(folder.kafkaFolder());
    }

    public Path logFile() {
        created(folder.logFolder());
        return folder.logFile();
    }

    /** Lets other commands attach. */
    public void announce(RunningProcess process) {
        keep(folder.runningFile(), Json.MAPPER.writeValueAsString(process));
    }

    /** Other commands wait for the folder from now on. */
    public void withdraw() {
        try {
            Files.deleteIfExists(folder.runningFile());
        } catch (IOException e) {
            throw folder.unusable(e);
        }
    }

    @Override
    public void close() {
        try (lock) {
            withdraw();
        } catch (IOException e) {
            throw folder.unusable(e);
        }
    }

    private static byte[] secret() {
        byte[] bytes = new byte[SECRET_BYTES];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    private String keep(Path file, String text) {
        try {
            PrivateFiles.write(file, text);
            return text;
        } catch (IOException e) {
            throw folder.unusable(e);
        }
    }

    private Path created(Path part) {
        try {
            return PrivateFiles.createFolder(part);
        } catch (IOException e) {
            throw folder.unusable(e);
        }
    }
}
