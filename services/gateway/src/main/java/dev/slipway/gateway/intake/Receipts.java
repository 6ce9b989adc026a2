package dev.slipway.gateway.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.internal.Receipt;
import dev.slipway.platform.kafka.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.UUID;

/** Which commands have had their turn. Each change is returned as the entries that store it. */
final class Receipts {
    /** Longer than the topic keeps a command, so that reading the whole topic again answers nothing twice. */
    static final Duration KEPT_FOR = Duration.ofDays(8);

    static final int MAX_KEPT = 100_000;

    private final SequencedMap<String, Receipt> oldestFirst = new LinkedHashMap<>();
    private Instant horizon = Instant.MIN;

    Receipts(List<Entry> stored) {
        Map<String, Receipt> latest = new HashMap<>();
        for (Entry entry : stored) {
            switch (entry) {
                case Entry.Value(Receipt receipt) -> latest.put(receipt.key(), receipt);
                case Entry.Value(Receipt.Horizon(Instant at)) -> horizon = at;
                case Entry.Tombstone gone -> latest.remove(gone.key());
                default -> {}
            }
        }
        latest.values().stream()
                .sorted(Comparator.comparing(Receipt::takenAt))
                .forEach(receipt -> oldestFirst.put(receipt.key(), receipt));
    }

    boolean has(String commandId) {
        return oldestFirst.containsKey(keyOf(commandId));
    }

    /** Whether a command that bears this time could be one whose receipt is gone. */
    boolean mayHaveForgotten(Instant madeAt) {
        return !madeAt.isAfter(horizon);
    }

    Entry add(String commandId, Instant madeAt, Instant now) {
        // A time from the future would one day move the horizon past every honest command.
        Receipt receipt =
                new Receipt(keyOf(commandId), Collections.min(List.of(madeAt, now.plus(Clerk.MAX_AHEAD))), now);
        oldestFirst.put(receipt.key(), receipt);
        return new Entry.Value(receipt);
    }

    List<Entry> forgetOld(Instant now) {
        List<Entry> changes = new ArrayList<>();
        while (!oldestFirst.isEmpty()
                && (oldestFirst.size() > MAX_KEPT
                        || oldestFirst
                                .firstEntry()
                                .getValue()
                                .takenAt()
                                .plus(KEPT_FOR)
                                .isBefore(now))) {
            Receipt receipt = oldestFirst.pollFirstEntry().getValue();
            horizon = Collections.max(List.of(horizon, receipt.madeAt()));
            changes.add(Entry.Tombstone.of(receipt));
        }
        if (!changes.isEmpty()) {
            changes.add(new Entry.Value(new Receipt.Horizon(horizon)));
        }
        return changes;
    }

    private static String keyOf(String commandId) {
        return UUID.nameUUIDFromBytes(commandId.getBytes(UTF_8)).toString();
    }
}
