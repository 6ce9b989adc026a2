package dev.slipway.planner;

import dev.slipway.contracts.Topic;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.KafkaConnection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Consumes all partitions of a topic from the first time that it is needed. */
final class LazyFollower {
    private final KafkaConnection kafka;
    private final Consumer<List<DecodedRecord>> listener;
    private final Set<Topic> followed = ConcurrentHashMap.newKeySet();
    private final Map<Topic, Lock> loadLocks = new ConcurrentHashMap<>();

    LazyFollower(KafkaConnection kafka, Consumer<List<DecodedRecord>> listener) {
        this.kafka = kafka;
        this.listener = listener;
    }

    /** Blocks until the topic's existing records have been read. */
    void follow(Topic topic) {
        if (followed.contains(topic)) {
            return;
        }
        Lock lock = loadLocks.computeIfAbsent(topic, unused -> new ReentrantLock());
        lock.lock();
        try {
            if (!followed.contains(topic)) {
                kafka.follow(Set.of(topic), listener);
                followed.add(topic);
            }
        } finally {
            lock.unlock();
        }
    }
}
