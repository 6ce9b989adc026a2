package dev.slipway.server.broker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.storage.internals.log.LogFileUtils;

/**
 * The log directory of a running broker as it was at one instant. It is what a crash at that instant would have left,
 * so a broker that starts on a copy completes or aborts each open transaction on all of its topics. The running broker
 * takes no part, and is not paused.
 *
 * <p>Kafka only appends to a segment, and compaction and retention replace or delete whole files. An open file therefore
 * keeps its content, and an instant is fully described by the files that existed and their lengths. The lengths cannot be
 * read all at once, but they only grow: if two passes read the same ones, all of them held between the passes.
 */
public final class LogDirSnapshot implements Closeable {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final Duration RETRY_BACKOFF = Duration.ofMillis(20);
    private static final int MAX_PASSES = 10_000;
    private static final Pattern PARTITION = Pattern.compile(".+-\\d+");
    private static final Pattern SEGMENT = Pattern.compile("\\d{20}\\.log");

    /**
     * The files that Kafka replaces atomically. Indexes, producer snapshots and recovery points are left out: they may be
     * ahead of the instant, and without them Kafka rebuilds everything from the segments.
     */
    private static final Pattern METADATA = Pattern.compile(
            "meta\\.properties|partition\\.metadata|quorum-state|(leader-epoch|log-start-offset)-checkpoint|.+\\.checkpoint");

    private final Path folder;
    private final SortedMap<Path, FileChannel> files = new TreeMap<>();

    /** The lengths of the active segments, which are the only files that grow. */
    private final Map<Path, Long> lengths = new HashMap<>();

    private LogDirSnapshot(Path folder) {
        this.folder = folder;
    }

    /** Until the snapshot is closed, the segments that the broker deletes keep their disk space. */
    public static LogDirSnapshot take(Path folder) throws IOException {
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (Instant.now().isBefore(deadline)) {
            var snapshot = new LogDirSnapshot(folder);
            boolean isWhole = false;
            try {
                isWhole = snapshot.capture();
            } catch (NoSuchFileException renamedMeanwhile) {
                // The next attempt lists the files again.
            } finally {
                if (!isWhole) {
                    snapshot.close();
                }
            }
            if (isWhole) {
                return snapshot;
            }
            LockSupport.parkNanos(RETRY_BACKOFF.toNanos());
        }
        throw new IOException("the broker's files in " + folder + " did not hold still for an instant in "
                + MessageText.duration(TIMEOUT) + "; try again, or stop Slipway first");
    }

    /** The files' paths within the log directory. */
    public List<Path> files() {
        return files.keySet().stream().map(folder::relativize).toList();
    }

    /** Writes one of {@link #files} as it was. A segment is verified first, so that a backup is known to restore. */
    public void copy(Path name, OutputStream out) throws IOException {
        Path file = folder.resolve(name);
        FileChannel channel = requireNonNull(files.get(file));
        ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, lengths.getOrDefault(file, channel.size()));
        if (matches(SEGMENT, file)) {
            SegmentCheck check = SegmentCheck.of(bytes, 0, true, batch -> {});
            boolean wasBeingWritten = check.tail() == SegmentCheck.Tail.TORN && lengths.containsKey(file);
            if (check.tail() != SegmentCheck.Tail.NONE && !wasBeingWritten) {
                throw new IOException(file + " is damaged in the batch that starts at byte " + check.validBytes());
            }
            bytes.limit(check.validBytes());
        }
        WritableByteChannel target = Channels.newChannel(out);
        while (bytes.hasRemaining()) {
            target.write(bytes);
        }
    }

    @Override
    public void close() throws IOException {
        for (FileChannel file : files.values()) {
            file.close();
        }
    }

    /** The same listing before and after shows that no segment was rolled, compacted or deleted around the instant. */
    private boolean capture() throws IOException {
        SortedMap<Path, Object> before = list();
        // While the cleaner swaps segments, some of the old ones may be gone before the new one has its name.
        if (!before.containsKey(folder.resolve("meta.properties"))
                || before.keySet().stream().anyMatch(LogDirSnapshot::isSwap)) {
            return false;
        }
        Map<Path, Path> activeByPartition = new HashMap<>();
        for (Path file : before.keySet()) {
            files.put(file, FileChannel.open(file));
            if (matches(SEGMENT, file)) {
                activeByPartition.put(requireNonNull(file.getParent()), file);
            }
        }
        return measure(List.copyOf(activeByPartition.values())) && before.equals(list());
    }

    private boolean measure(List<Path> active) throws IOException {
        long[] previous = {};
        for (int pass = 0; pass < MAX_PASSES; pass++) {
            long[] current = new long[active.size()];
            for (int i = 0; i < current.length; i++) {
                current[i] = requireNonNull(files.get(active.get(i))).size();
            }
            if (Arrays.equals(previous, current)) {
                IntStream.range(0, current.length).forEach(i -> lengths.put(active.get(i), current[i]));
                return true;
            }
            previous = current;
        }
        return false;
    }

    /** Returns each file with its inode, because a compacted segment takes the name of one that it replaces. */
    private SortedMap<Path, Object> list() throws IOException {
        SortedMap<Path, Object> found = new TreeMap<>();
        addFilesOf(folder, found);
        return found;
    }

    private static void addFilesOf(Path directory, Map<Path, Object> found) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                if (matches(SEGMENT, entry) || matches(METADATA, entry) || isSwap(entry)) {
                    BasicFileAttributes attributes = Files.readAttributes(entry, BasicFileAttributes.class);
                    found.put(entry, requireNonNullElse(attributes.fileKey(), attributes.creationTime()));
                } else if (matches(PARTITION, entry) && Files.isDirectory(entry)) {
                    addFilesOf(entry, found);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static boolean isSwap(Path file) {
        return file.toString().endsWith(LogFileUtils.SWAP_FILE_SUFFIX);
    }

    private static boolean matches(Pattern name, Path file) {
        return name.matcher(String.valueOf(file.getFileName())).matches();
    }
}
