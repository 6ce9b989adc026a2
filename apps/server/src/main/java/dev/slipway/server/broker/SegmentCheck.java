package dev.slipway.server.broker;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.Records;
import org.jspecify.annotations.Nullable;

/**
 * The result of validating one segment file.
 *
 * @param validBytes the position at which the valid batches end
 * @param nextOffset the offset after their last record
 * @param tail what follows the valid batches
 */
record SegmentCheck(int validBytes, long nextOffset, Tail tail) {
    /** A disk writes a sector completely or not at all, and an unwritten sector reads as zeros. */
    private static final int SECTOR = 512;

    /** A shorter run of zeros may be part of a valid batch. */
    private static final int MIN_ZEROS_OF_UNWRITTEN_SECTOR = 16;

    enum Tail {
        NONE,
        /**
         * An incomplete last write, as a crash leaves it. The broker flushes each write before it acknowledges it or
         * begins the next.
         */
        TORN,
        DAMAGED
    }

    /**
     * @param compacted whether offsets may be missing between the batches
     */
    static SegmentCheck of(Path file, long baseOffset, boolean compacted, Consumer<RecordBatch> each)
            throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return of(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()), baseOffset, compacted, each);
        }
    }

    static SegmentCheck of(ByteBuffer bytes, long baseOffset, boolean compacted, Consumer<RecordBatch> each) {
        int position = 0;
        long next = baseOffset;
        while (position < bytes.limit()) {
            RecordBatch batch = batchAt(bytes, position);
            if (batch == null) {
                return new SegmentCheck(position, next, isTorn(bytes, position) ? Tail.TORN : Tail.DAMAGED);
            }
            // The checksum does not cover the offset.
            if (compacted ? batch.baseOffset() < next : batch.baseOffset() != next) {
                return new SegmentCheck(position, next, Tail.DAMAGED);
            }
            each.accept(batch);
            position += batch.sizeInBytes();
            next = batch.nextOffset();
        }
        return new SegmentCheck(position, next, Tail.NONE);
    }

    private static @Nullable RecordBatch batchAt(ByteBuffer bytes, int position) {
        long size = statedSize(bytes, position);
        if (size < DefaultRecordBatch.RECORD_BATCH_OVERHEAD
                || position + size > bytes.limit()
                || bytes.get(position + Records.MAGIC_OFFSET) != RecordBatch.MAGIC_VALUE_V2
                || !checksumMatches(bytes, position, (int) size)) {
            return null;
        }
        return MemoryRecords.readableRecords(bytes.slice(position, (int) size)).firstBatch();
    }

    /** The checksum does not cover the size either, so a damaged size must not be mistaken for a torn write. */
    private static boolean isTorn(ByteBuffer bytes, int position) {
        int left = bytes.limit() - position;
        if (left < DefaultRecordBatch.RECORD_BATCH_OVERHEAD) {
            return true;
        }
        boolean isWholeOrFollowed = checksumMatches(bytes, position, left)
                || IntStream.range(position + 1, bytes.limit()).anyMatch(later -> batchAt(bytes, later) != null);
        return !isWholeOrFollowed && (statedSize(bytes, position) > left || hasUnwrittenSector(bytes, position));
    }

    private static boolean hasUnwrittenSector(ByteBuffer bytes, int position) {
        for (int from = position; from < bytes.limit(); ) {
            int to = Math.min(bytes.limit(), (from / SECTOR + 1) * SECTOR);
            if (to - from >= MIN_ZEROS_OF_UNWRITTEN_SECTOR
                    && IntStream.range(from, to).allMatch(at -> bytes.get(at) == 0)) {
                return true;
            }
            from = to;
        }
        return false;
    }

    private static long statedSize(ByteBuffer bytes, int position) {
        return bytes.limit() - position < Records.LOG_OVERHEAD
                ? 0
                : (long) Records.LOG_OVERHEAD + bytes.getInt(position + Records.SIZE_OFFSET);
    }

    private static boolean checksumMatches(ByteBuffer bytes, int position, int size) {
        return checksumOf(bytes, position, size) == bytes.getInt(position + DefaultRecordBatch.CRC_OFFSET);
    }

    /** The CRC-32C of the batch at this position. */
    static int checksumOf(ByteBuffer bytes, int position, int size) {
        int covered = DefaultRecordBatch.CRC_OFFSET + Integer.BYTES;
        var checksum = new CRC32C();
        checksum.update(bytes.slice(position + covered, size - covered));
        return (int) checksum.getValue();
    }
}
