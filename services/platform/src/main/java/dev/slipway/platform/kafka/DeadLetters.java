package dev.slipway.platform.kafka;

import dev.slipway.contracts.DeadLetter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Words one service's dead letters. Each kind of trouble on a topic is logged the first time, the tenth, the hundredth and so on. */
public final class DeadLetters {

    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);

    private record Kind(String topic, DeadLetter.Cause cause) {}

    private final String reader;
    private final Wire wire;
    private final Map<Kind, Long> counts = new ConcurrentHashMap<>();

    DeadLetters(String reader, Wire wire) {
        this.reader = reader;
        this.wire = wire;
    }

    /** The letter, for the caller to send. */
    public ProducerRecord<String, byte[]> about(Entry.Unreadable record) {
        long count = counts.merge(new Kind(record.topic(), record.cause()), 1L, Long::sum);
        if (Long.toString(count).matches("10*")) {
            LOG.warn(
                    "Offset {} of {}-{} goes to the dead letters ({} of its kind so far): {}",
                    record.offset(),
                    record.topic(),
                    record.partition(),
                    count,
                    record.problem());
        }
        return wire.encode(new DeadLetter(
                reader, record.topic(), record.partition(), record.offset(), record.cause(), record.problem()));
    }
}
