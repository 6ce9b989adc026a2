package dev.slipway.cli.command;

import dev.slipway.cli.exit.Failure;
import dev.slipway.formats.ChannelFile;
import dev.slipway.formats.yaml.Source;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For a site that can reach no channel server. */
final class ChannelsFlag {
    @Option(names = "--channels-file", paramLabel = "FILE", description = "Look channels up here, and ask no server.")
    private @Nullable Path file;

    @Nullable
    ChannelFile read() {
        Path given = file;
        return given == null ? null : Failure.checked(() -> ChannelFile.read(Source.read(given)));
    }

    /** Once it has proved readable. */
    Optional<Path> path() {
        return Optional.ofNullable(read() == null ? null : file).map(Path::toAbsolutePath);
    }
}
