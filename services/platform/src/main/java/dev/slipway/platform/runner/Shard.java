package dev.slipway.platform.runner;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Document;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.internal.Command;
import dev.slipway.platform.kafka.Entry;
import dev.slipway.platform.kafka.Kafka;
import dev.slipway.platform.kafka.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition for as long as this replica owns it: its committer, and a cell for each of its clusters. */
final class Shard {

    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

    private final Kafka kafka;
    private final Blueprint blueprint;
    private final Standby standby;
    private final String name;
    private final Committer committer;
    private final Map<String, Cell> cells = new HashMap<>();
    private boolean running;

    Shard(
            Kafka kafka,
            Blueprint blueprint,
            Standby standby,
            int partition,
            ConsumerGroupMetadata generation,
            Consumer<RuntimeException> onFailure) {
        this.kafka = kafka;
        this.blueprint = blueprint;
        this.standby = standby;
        this.name = kafka.service() + "-" + partition;
        this.committer = new Committer(
                name,
                new KafkaProducer<>(
                        kafka.configs().transactionalProducer(kafka.topics().prefix() + "." + name)),
                kafka.topics().partition(blueprint.inputs().getFirst(), partition),
                generation,
                onFailure);
    }

    String name() {
        return name;
    }

    Blueprint blueprint() {
        return blueprint;
    }

    Standby standby() {
        return standby;
    }

    Wire wire() {
        return kafka.wire();
    }

    Committer committer() {
        return committer;
    }

    /** Sorts records into the cells' mailboxes, each cell's as one batch. It never waits for a cell. */
    synchronized void deliver(List<ConsumerRecord<String, byte[]>> records) {
        Map<String, List<Cell.Mail>> mail = new HashMap<>();
        BiConsumer<String, Cell.Mail> post = (key, item) ->
                mail.computeIfAbsent(key, unused -> new ArrayList<>()).add(item);
        for (ConsumerRecord<String, byte[]> record : records) {
            boolean inInbox = blueprint.inbox() != null
                    && record.topic().equals(kafka.topics().nameOf(blueprint.inbox()));
            if (inInbox && !committer.position().receive(record.offset())) {
                continue;
            }
            switch (wire().decode(record)) {
                case Entry.Value(Command command) ->
                    post.accept(command.partitionKey(), new Cell.Asked(command, record.offset()));
                case Entry.Value(Document document) -> post.accept(document.clusterId(), new Cell.Changed(document));
                case Entry.Value(Message other) ->
                    throw new IllegalStateException(name + " follows the log of " + other.getClass());
                case Entry.Tombstone tombstone -> post.accept(tombstone.clusterId(), new Cell.Deleted(tombstone));
                case Entry.Unreadable unreadable -> setAside(unreadable, inInbox);
            }
        }
        mail.forEach((key, batch) -> {
            Cell cell = cells.get(key);
            if (cell != null) {
                cell.deliver(batch);
            } else {
                open(key, batch);
            }
        });
    }

    /** Lets the machines run, once everything stored has been delivered. */
    synchronized void start() {
        running = true;
        cells.values().forEach(Cell::start);
    }

    synchronized void wakeAll() {
        cells.values().forEach(Cell::wake);
    }

    /** Forgets a cell that has nothing left, unless mail has just come for it. */
    synchronized boolean retire(Cell cell) {
        return !cell.hasMail() && cells.remove(cell.key(), cell);
    }

    /** Tells the machines to stop, and returns the cells to wait for. */
    synchronized List<Cell> stop() {
        List<Cell> stopping = List.copyOf(cells.values());
        running = false;
        stopping.forEach(Cell::stop);
        return stopping;
    }

    private void open(String key, List<Cell.Mail> batch) {
        Cell cell = new Cell(key, this);
        cells.put(key, cell);
        cell.deliver(batch);
        if (running) {
            cell.start();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The committer reports its own failure.
    private void setAside(Entry.Unreadable record, boolean inInbox) {
        LOG.warn("Passing over {}", record);
        // While loading, it is one that an earlier owner has reported.
        if (running) {
            DeadLetter letter = new DeadLetter(
                    kafka.service(), record.topic(), record.partition(), record.offset(), record.problem());
            committer.submit(
                    List.of(wire().encode(letter)), inInbox ? OptionalLong.of(record.offset()) : OptionalLong.empty());
        }
    }
}
