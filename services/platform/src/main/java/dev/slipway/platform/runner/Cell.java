package dev.slipway.platform.runner;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.internal.Command;
import dev.slipway.platform.kafka.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** One cluster's place in a partition: its documents, its mail, and the thread on which its machine runs. */
public final class Cell {

    private static final Logger LOG = LoggerFactory.getLogger(Cell.class);
    private static final Duration PAUSE_AFTER_FAULT = Duration.ofSeconds(5);

    sealed interface Mail {}

    record Changed(Document document) implements Mail {}

    record Deleted(Entry.Tombstone tombstone) implements Mail {}

    record Superseded(Entry.Later record) implements Mail {}

    record Spoiled(Entry.Tombstone key) implements Mail {}

    record Asked(Command command, long offset) implements Mail {}

    private record Woken() implements Mail {}

    private final String key;
    private final Shard shard;
    private final Documents documents = new Documents();
    private final BlockingQueue<List<Mail>> mailbox = new LinkedBlockingQueue<>();
    private final Deque<Asked> commands = new ArrayDeque<>();
    private final Map<String, Asked> deferred = new LinkedHashMap<>();
    private final Thread thread;
    private final Notices notices;
    private volatile boolean stopping;
    private @Nullable Machine machine;
    private @Nullable Asked unhandled;

    Cell(String key, Shard shard) {
        this.key = key;
        this.shard = shard;
        this.notices = new Notices(key, shard.service(), documents);
        this.thread = Thread.ofVirtual().name(shard.name() + "-" + key).unstarted(this::run);
    }

    /** The {@link Message#partitionKey()} of its mail: a cluster's id, as a rule. */
    public String key() {
        return key;
    }

    /** They change only between steps and by {@link #publish}. For the machine's thread alone. */
    public Documents documents() {
        return documents;
    }

    public boolean onStandby() {
        return shard.standby().isOn();
    }

    /** See {@link Standby#holdsBack}. */
    public boolean holdsBack(Instant askedAt) {
        return shard.standby().holdsBack(askedAt);
    }

    /**
     * Keeps this step's command open until its answer is published, so that it comes again after a crash. For a machine
     * that lets commands wait, and keeps them in no document.
     */
    public void defer() {
        Asked asked = requireNonNull(unhandled, "this step has no command");
        deferred.put(asked.command().header().id(), asked);
        unhandled = null;
    }

    /** Asks for another step. Any thread may. */
    public void wake() {
        mailbox.add(List.of(new Woken()));
    }

    /**
     * Commits a change of state together with the messages that it causes, and returns once they are durable. Nothing is
     * written when nothing differs. If the commit fails, the step is abandoned and the partition loads afresh.
     *
     * @param own all the documents that the service now has for this cluster. Those that changed are written, in this
     *     order, and those left out get tombstones
     */
    public void publish(Collection<? extends Document> own, List<? extends Message> messages) {
        List<? extends Document> changed =
                own.stream().filter(document -> !documents.holds(document)).toList();
        changed.forEach(documents::requireWritable);
        List<Entry.Tombstone> gone = documents.surplus(shard.blueprint().owns(), own);
        List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
        gone.forEach(tombstone -> records.add(shard.wire().encode(tombstone)));
        changed.forEach(document -> records.add(shard.wire().encode(document)));
        messages.forEach(message -> records.add(shard.wire().encode(message)));
        if (!records.isEmpty() || unhandled != null) {
            commit(records, messages);
        }
        gone.forEach(documents::remove);
        changed.forEach(documents::put);
    }

    /** Returns only if no other replica has taken this cluster over. */
    public void confirmOwnership() {
        requireNotStopping();
        shard.committer().commit(List.of(), List.of());
    }

    void deliver(List<Mail> mail) {
        mailbox.add(mail);
    }

    boolean hasMail() {
        return !mailbox.isEmpty();
    }

    void start() {
        thread.start();
    }

    void stop() {
        stopping = true;
        thread.interrupt();
    }

    void awaitEnd(Instant deadline) throws InterruptedException {
        if (thread.isAlive() && !thread.join(Duration.between(Instant.now(), deadline))) {
            LOG.warn("The machine of {} is slow to stop; it can no longer publish", key);
        }
    }

    private void run() {
        MDC.put("cluster", key);
        while (!stopping) {
            Throwable fault;
            try {
                work();
                return;
            } catch (Committer.Closed | InterruptedException e) {
                return;
            } catch (RuntimeException | StackOverflowError | LinkageError e) {
                fault = e;
            }
            if (stopping) {
                return;
            }
            LOG.error("The machine of {} failed and will start again", key, fault);
            try {
                report(fault);
                Thread.sleep(PAUSE_AFTER_FAULT);
                wake();
            } catch (Committer.Closed | InterruptedException e) {
                return;
            }
        }
    }

    /** Returns once the cell has nothing left, or is stopping. */
    private void work() throws InterruptedException {
        try {
            Optional<Instant> alarm = Optional.empty();
            while (!stopping) {
                collectMail(alarm);
                Reason hold = documents.outdated().orElse(null);
                unhandled = commands.poll();
                Command command = unhandled == null ? null : unhandled.command();
                if (hold == null) {
                    alarm = machine().step(command);
                    tell(notices.ofHold(null));
                } else {
                    // A machine would decide on an old state, and write it over the new.
                    closeMachine();
                    alarm = Optional.empty();
                    tell(Stream.concat(
                                    notices.ofHold(hold).stream(),
                                    Stream.ofNullable(command).map(refused -> notices.refusal(refused, hold)))
                            .toList());
                    refuseTheDeferred(hold);
                }
                markHandled();
                if (alarm.isEmpty()
                        && commands.isEmpty()
                        && deferred.isEmpty()
                        && documents.isEmpty()
                        && shard.retire(this)) {
                    return;
                }
            }
        } finally {
            closeMachine();
        }
    }

    private Machine machine() {
        if (machine == null) {
            machine = shard.blueprint().machines().apply(this);
        }
        return machine;
    }

    private void closeMachine() {
        Machine closing = machine;
        machine = null;
        if (closing != null) {
            // Closing may have a last call to make, which the interrupt would cut short.
            Thread.interrupted();
            closing.close();
        }
    }

    /** A command that broke the machine once would do so again, so it is refused. Any other fault is a wait. */
    private void report(Throwable fault) {
        if (unhandled == null) {
            tell(notices.ofHold(notices.fault("this cluster", fault)));
        } else {
            Reason reason = notices.fault("the command", fault);
            commit(
                    List.of(
                            shard.faultAt(unhandled.offset(), reason.message()),
                            shard.wire().encode(notices.refusal(unhandled.command(), reason))),
                    List.of());
        }
        refuseTheDeferred(notices.fault("this cluster", fault));
    }

    /** The machine that was to answer them is gone. */
    private void refuseTheDeferred(Reason reason) {
        tell(deferred.values().stream()
                .map(asked -> notices.refusal(asked.command(), reason))
                .toList());
    }

    private void tell(List<Event> events) {
        if (!events.isEmpty()) {
            commit(events.stream().map(shard.wire()::encode).toList(), events);
        }
    }

    private void collectMail(Optional<Instant> alarm) throws InterruptedException {
        long patience = alarm.map(at -> Duration.between(Instant.now(), at).toMillis() + 1)
                .orElse(Long.MAX_VALUE);
        List<Mail> batch = mailbox.poll(commands.isEmpty() ? patience : 0, TimeUnit.MILLISECONDS);
        for (; batch != null; batch = mailbox.poll()) {
            for (Mail mail : batch) {
                switch (mail) {
                    case Changed(Document document) -> documents.put(document);
                    case Deleted(Entry.Tombstone tombstone) -> documents.remove(tombstone);
                    case Superseded(Entry.Later record) -> documents.put(record);
                    case Spoiled(Entry.Tombstone spoiled) -> documents.spoil(spoiled);
                    case Asked asked -> commands.add(asked);
                    case Woken() -> {}
                }
            }
        }
    }

    private void requireNotStopping() {
        if (stopping) {
            throw new Committer.Closed();
        }
    }

    private void markHandled() {
        if (unhandled != null) {
            commit(List.of(), List.of());
        }
    }

    /** @param messages those among the records, of which an answer closes its deferred command */
    private void commit(List<ProducerRecord<String, byte[]>> records, List<? extends Message> messages) {
        // What a machine concludes from calls that the stop cut short is not to be recorded.
        requireNotStopping();
        Stream<Asked> answered = messages.stream()
                .flatMap(message -> Stream.ofNullable(
                        message instanceof Event.Answer answer ? deferred.remove(answer.commandId()) : null));
        shard.committer()
                .commit(
                        records,
                        Stream.concat(Stream.ofNullable(unhandled), answered)
                                .map(Asked::offset)
                                .toList());
        unhandled = null;
    }
}
