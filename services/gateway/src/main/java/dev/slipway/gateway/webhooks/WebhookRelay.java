package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.WebhookStatus;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.KafkaConnection;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers events from Kafka to one receiver, which has its own thread and consumer group.
 *
 * <p>The group's offset points at the first event that has been neither delivered nor given up on. It is committed
 * before the next event is sent, so a crash repeats at most one event. While events wait, the thread pauses their
 * partitions and keeps polling. It therefore stays in the group through an outage of any length, and the backlog stays
 * in Kafka.
 */
final class WebhookRelay implements ConsumerRebalanceListener {

    private static final Logger LOG = LoggerFactory.getLogger(WebhookRelay.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(5);
    private static final int RESTART_BACKOFF_SECONDS = 5;
    private static final Duration OFFSET_COPY_INTERVAL = Duration.ofMinutes(1);

    private final WebhookReceiver receiver;
    private final KafkaConnection kafka;
    private final ClusterLabels labels;
    private final BooleanSupplier suspended;
    private final DeliveryQueue queue;
    private final OffsetCopies copies;
    private final WebhookSender sender;
    private final KafkaConsumer<String, byte[]> consumer;
    private final Thread thread;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
    private volatile int partitions;
    private Instant copyDueAt = Instant.MIN;

    WebhookRelay(WebhookReceiver receiver, KafkaConnection kafka, ClusterLabels labels, BooleanSupplier suspended) {
        this.suspended = suspended;
        this.receiver = receiver;
        this.kafka = kafka;
        this.labels = labels;
        Map<String, Object> config =
                kafka.configs().groupMember(kafka.topics().prefix() + ".webhook." + receiver.name());
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest");
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 200);
        this.consumer = new KafkaConsumer<>(config);
        this.queue = new DeliveryQueue(receiver, Clock.systemUTC());
        this.copies = new OffsetCopies(kafka, receiver.name());
        this.sender = new WebhookSender(receiver);
        // The Kafka client blocks in a selector and inside monitors, which would pin a virtual thread's carrier.
        this.thread =
                Thread.ofPlatform().daemon().name("webhook-" + receiver.name()).unstarted(this::run);
    }

    /** Once this returns, every later event will be delivered to the receiver. */
    void start() {
        try {
            commitMissingOffsets();
        } catch (RuntimeException e) {
            sender.close();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
            throw e;
        }
        thread.start();
    }

    /** Asks the thread to stop once the request in flight has its answer, so that its event is not sent again. */
    void finish() {
        stopping.countDown();
    }

    WebhookReceiver receiver() {
        return receiver;
    }

    /** Asks the thread to stop, without waiting for it. */
    void stop() {
        stopping.countDown();
        sender.close();
    }

    boolean awaitEnd(Duration timeout) throws InterruptedException {
        return thread.join(timeout);
    }

    WebhookStatus status() {
        return queue.status(partitions);
    }

    /** Restores missing offsets, which can also expire while a running gateway is cut off from Kafka. */
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
        Set<TopicPartition> all = Set.copyOf(assigned);
        Map<TopicPartition, OffsetAndMetadata> known = new HashMap<>(consumer.committed(all));
        known.values().removeIf(Objects::isNull);
        startOffsetsForMissing(all, known).forEach(consumer::seek);
        copies.save(known);
        partitions = assigned.size();
    }

    /** The group's assignor is eager, so each rebalance revokes all partitions. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        if (commit()) {
            copies.save(committed);
        }
        resetState();
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
        resetState();
    }

    /**
     * With only {@code auto.offset.reset}, a partition would have no offset until its first event, and events written
     * during a restart would be skipped.
     */
    private void commitMissingOffsets() {
        Set<TopicPartition> all = IntStream.range(0, kafka.topics().partitions())
                .mapToObj(number -> kafka.topics().partition(Topic.EVENTS, number))
                .collect(Collectors.toSet());
        Map<TopicPartition, OffsetAndMetadata> starts = startOffsetsForMissing(all, consumer.committed(all));
        if (starts.isEmpty()) {
            return;
        }
        try {
            consumer.commitSync(starts);
            copies.save(starts);
        } catch (CommitFailedException e) {
            LOG.debug("Another replica has just started webhook {}", receiver.name(), e);
        }
    }

    /**
     * A partition whose offset has expired continues from the stored copy. A receiver without copies is new, and starts
     * at the end.
     */
    private Map<TopicPartition, OffsetAndMetadata> startOffsetsForMissing(
            Set<TopicPartition> all, Map<TopicPartition, OffsetAndMetadata> known) {
        List<TopicPartition> missing =
                all.stream().filter(partition -> known.get(partition) == null).toList();
        if (missing.isEmpty()) {
            return Map.of();
        }
        Map<Integer, Long> copied = copies.load();
        Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(missing);
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        consumer.endOffsets(missing)
                .forEach((partition, end) -> starts.put(
                        partition,
                        new OffsetAndMetadata(Math.min(
                                end,
                                Math.max(
                                        copied.getOrDefault(partition.partition(), end),
                                        beginnings.getOrDefault(partition, 0L))))));
        LOG.info(
                copied.isEmpty()
                        ? "Webhook {} is new, and gets the events from now on"
                        : "Kafka has no offsets for webhook {}, so it continues from the stored copies",
                receiver.name());
        return starts;
    }

    private void run() {
        try {
            do {
                try {
                    relay();
                } catch (RuntimeException e) {
                    LOG.warn("Webhook {} restarts from its last committed offsets", receiver.name(), e);
                    resetState();
                }
            } while (!stopping.await(RESTART_BACKOFF_SECONDS, TimeUnit.SECONDS));
        } catch (InterruptedException e) {
            LOG.warn("Webhook {} was interrupted", receiver.name());
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
        }
    }

    private void relay() throws InterruptedException {
        consumer.unsubscribe();
        consumer.subscribe(List.of(kafka.topics().nameOf(Topic.EVENTS)), this);
        boolean busy = false;
        while (!isStopping()) {
            ConsumerRecords<String, byte[]> records = consumer.poll(busy ? Duration.ZERO : POLL);
            records.forEach(this::enqueue);
            records.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
            // Send only after a successful commit: a replica that cannot commit may have lost its partitions to
            // another.
            busy = commit() && sendNext() && commit();
            if (Instant.now().isAfter(copyDueAt)) {
                copies.save(committed);
                copyDueAt = Instant.now().plus(OFFSET_COPY_INTERVAL);
            }
            Map<Boolean, List<TopicPartition>> waiting = consumer.assignment().stream()
                    .collect(Collectors.partitioningBy(partition ->
                            queue.firstOffset(partition.partition()).isPresent()));
            consumer.pause(waiting.getOrDefault(true, List.of()));
            consumer.resume(waiting.getOrDefault(false, List.of()));
        }
    }

    /** Skips a damaged record. The read model's consumer sees it too, and writes the dead letter. */
    private void enqueue(ConsumerRecord<String, byte[]> record) {
        if (kafka.serde().decode(record) instanceof DecodedRecord.Unreadable unreadable && !unreadable.isWellFormed()) {
            return;
        }
        WebhookEvent.of(KafkaMessageFactory.createReader(record).toEvent())
                .filter(event -> receiver.wants(event, labels::of))
                .ifPresent(
                        event -> queue.add(new DeliveryQueue.QueuedEvent(record.partition(), record.offset(), event)));
    }

    private boolean sendNext() throws InterruptedException {
        Optional<DeliveryQueue.QueuedEvent> next =
                isStopping() || suspended.getAsBoolean() ? Optional.empty() : queue.next();
        if (next.isEmpty()) {
            return false;
        }
        DeliveryQueue.QueuedEvent queued = next.get();
        DeliveryAttempt attempt = sender.post(queued.event());
        // A request that the shutdown cancelled does not count as the receiver's failure.
        if (!(isStopping() && attempt instanceof DeliveryAttempt.Failed)) {
            queue.recordOutcome(queued, attempt).ifPresent(problem -> writeDeadLetter(queued, problem));
        }
        return true;
    }

    /** If the dead letter cannot be written, nothing is committed and the event is retried. */
    private void writeDeadLetter(DeliveryQueue.QueuedEvent queued, String problem) {
        String topic = kafka.topics().nameOf(Topic.EVENTS);
        String text = "webhook " + receiver.name() + " did not get this "
                + queued.event().type() + ": " + problem;
        LOG.warn("Gave up on offset {} of {}-{}: {}", queued.offset(), topic, queued.partition(), text);
        kafka.send(new DeadLetter(
                kafka.service(), topic, queued.partition(), queued.offset(), DeadLetter.Cause.UNDELIVERED, text));
    }

    /** Returns whether the group's offsets are now up to date. */
    private boolean commit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        positions.forEach((partition, next) -> offsets.put(
                partition,
                new OffsetAndMetadata(queue.firstOffset(partition.partition()).orElse(next))));
        if (offsets.equals(committed)) {
            return true;
        }
        try {
            consumer.commitSync(offsets, COMMIT_TIMEOUT);
            committed.putAll(offsets);
            return true;
        } catch (KafkaException e) {
            LOG.warn(
                    "Webhook {} is waiting, because its offsets cannot be committed ({})",
                    receiver.name(),
                    e.getClass().getSimpleName());
            return false;
        }
    }

    private void resetState() {
        partitions = 0;
        queue.clear();
        positions.clear();
        committed.clear();
    }

    private boolean isStopping() {
        return stopping.getCount() == 0;
    }
}
