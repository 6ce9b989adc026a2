package dev.slipway.gateway.command;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.internal.Command;
import dev.slipway.contracts.internal.HandOut;
import dev.slipway.contracts.internal.InventoryCommand;
import dev.slipway.contracts.internal.RegistryCommand;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.gateway.view.Fleet;
import dev.slipway.gateway.view.Views;
import dev.slipway.platform.kafka.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a command, and hands its answer to the request that waits for it. Other replicas' answers are passed over. */
public final class Dispatcher implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    /** Lets an answer that was given at the last moment arrive. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Consumer<Command> sender;
    private final Views views;
    private final Duration timeout;
    private final Function<Requester, Command.Header> headers;
    private final List<Consumer<Event.Answer>> listeners = new CopyOnWriteArrayList<>();
    private final Map<String, CompletableFuture<Event.Answer>> waiting = new ConcurrentHashMap<>();

    private final Map<String, CompletableFuture<HandOut>> handOuts = new ConcurrentHashMap<>();

    public Dispatcher(Consumer<Command> sender, Views views, Duration timeout) {
        this(
                sender,
                views,
                timeout,
                requester -> new Command.Header(
                        UUID.randomUUID().toString(), requester, Instant.now().plus(timeout)));
    }

    Dispatcher(Consumer<Command> sender, Views views, Duration timeout, Function<Requester, Command.Header> headers) {
        this.headers = headers;
        this.sender = sender;
        this.views = views;
        this.timeout = timeout;
    }

    /** Tells the listener of every answer from now on, whoever asked. */
    public void onAnswer(Consumer<Event.Answer> listener) {
        listeners.add(listener);
    }

    public void collectAnswers(List<Entry> entries) {
        for (Entry entry : entries) {
            if (entry instanceof Entry.Value(Event.Answer answer)) {
                listeners.forEach(listener -> listener.accept(answer));
                Optional.ofNullable(waiting.get(answer.commandId())).ifPresent(request -> request.complete(answer));
            } else if (entry instanceof Entry.Value(HandOut handOut)) {
                Optional.ofNullable(handOuts.get(handOut.commandId())).ifPresent(request -> request.complete(handOut));
            }
        }
    }

    Command.Header header(Requester requester) {
        return headers.apply(requester);
    }

    /** Returns the answer if the command was accepted, and throws a {@link Refusal} if not. */
    Event.CommandAccepted ask(Command command) throws InterruptedException {
        CompletableFuture<Event.Answer> answer = new CompletableFuture<>();
        waiting.put(command.header().id(), answer);
        try {
            sender.accept(command);
            Duration patience = Duration.between(Instant.now(), command.header().expiresAt())
                    .plus(GRACE);
            return switch (answer.get(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                case Event.CommandAccepted accepted -> accepted;
                case Event.CommandRefused refused -> throw new Refusal(refused.reason(), refused.plan());
            };
        } catch (KafkaException e) {
            LOG.warn("Command {} may not have reached Kafka", command.header().id(), e);
            throw new Refusal(Reason.of(ReasonCode.SERVICE_UNAVAILABLE, "Kafka did not confirm the command")
                    .withRemedy("check that the gateway can reach its brokers"));
        } catch (TimeoutException e) {
            String service = command instanceof InventoryCommand
                    ? "inventory"
                    : command instanceof RegistryCommand ? "registry" : "planner";
            throw new Refusal(Reason.of(
                            ReasonCode.COMMAND_EXPIRED,
                            "the " + service + " did not answer within " + Words.duration(timeout))
                    .withRemedy("check that it is running, and whether the change was made after all"));
        } catch (ExecutionException e) {
            throw Refusal.stopping();
        } finally {
            waiting.remove(command.header().id());
        }
    }

    /** As {@link #ask}, for a command whose answer comes with a password. The two are committed together. */
    HandOut askForPassword(RegistryCommand command) throws InterruptedException {
        CompletableFuture<HandOut> handOut = new CompletableFuture<>();
        handOuts.put(command.header().id(), handOut);
        try {
            ask(command);
            return handOut.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException e) {
            throw new Refusal(Reason.of(
                            ReasonCode.SERVICE_UNAVAILABLE,
                            "the registry answered, but the password did not reach this gateway")
                    .withRemedy("ask again, without rotating; a ticket is spent"));
        } finally {
            handOuts.remove(command.header().id());
        }
    }

    /** An answer and the change that it tells of are on different topics, and either may be read first. */
    <T> T onceShown(Function<Fleet, Optional<T>> change) throws InterruptedException {
        return views.await(change, timeout)
                .orElseThrow(() -> new Refusal(Reason.of(
                                ReasonCode.SERVICE_UNAVAILABLE,
                                "the change was made, but this gateway does not show it yet")
                        .withRemedy("look again in a moment; there is no need to repeat it")));
    }

    @Override
    public void close() {
        waiting.values().forEach(request -> request.completeExceptionally(Refusal.stopping()));
    }
}
