package dev.slipway.cli.admin;

import dev.slipway.cli.flags.ServeFolderFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.server.datafolder.Backup;
import dev.slipway.server.datafolder.DataFolder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = {
            "Copy a data folder's records to one file, also while Slipway runs on it.",
            "The file does not hold the encryption key. A restore needs both."
        },
        footer = "  slipway backup slipway.zip --data-dir /var/lib/slipway --key-file slipway.key")
public final class BackupCommand extends Subcommand {

    @Parameters(paramLabel = "FILE", description = "The backup to write. It must not exist.")
    private @Nullable Path file;

    @Mixin
    private ServeFolderFlag dataDir = new ServeFolderFlag();

    @Option(names = "--key-file", paramLabel = "FILE", description = "Also copy the key to this new file.")
    private @Nullable Path keyFile;

    /** The JSON or YAML output of a backup or a restore. */
    record Result(
            String file,
            String dataDir,
            Instant takenAt,
            @Nullable String keyId) {

        Result(Path file, DataFolder folder, Backup backup) {
            this(file.toString(), folder.path().toString(), backup.takenAt(), backup.keyId());
        }
    }

    @Override
    public ExitCode run(Shell shell) {
        Path archive = Objects.requireNonNull(file);
        DataFolder folder = dataDir.folder(shell);
        Backup backup = Backup.take(folder, archive, keyFile, shell.environment());
        print(
                shell,
                new Result(archive, folder, backup),
                List.of(
                        StyledLine.of("Backed up " + folder.path() + " to " + archive),
                        keyFile == null
                                ? StyledLine.of(
                                        "The encryption key (id " + backup.keyId()
                                                + ") is not in it, and a restore needs it. --key-file copies it.",
                                        Style.WARNING)
                                : StyledLine.of("The encryption key is in " + keyFile
                                        + ". Keep the two apart: together they open every cluster.")));
        return ExitCode.DONE;
    }
}
