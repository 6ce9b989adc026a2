package dev.slipway.gateway.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.ControlRequest;
import dev.slipway.contracts.command.AnswerHook;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.internal.Command;
import dev.slipway.contracts.internal.PlannerCommand;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.gateway.view.Views;
import dev.slipway.platform.kafka.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Takes in the public topic of commands. A record may have any key, and be a binary or a structured CloudEvent. One that can be
 * told by its source and id is answered on the events; any other is a dead letter.
 */
public final class TopicCommands {
    /** From the record's timestamp, so that a topic that is replayed answers no hook of today. */
    private static final Duration VALIDITY = Duration.ofMinutes(2);

    private static final int MAX_BYTES = 64 * 1024;
    private static final int MAX_ATTRIBUTE_LENGTH = 200;

    private record Envelope(String source, String id, String type, JsonNode data) {}

    private final Consumer<Message> sender;
    private final Consumer<Entry.Unreadable> deadLetters;
    private final Views views;

    public TopicCommands(Consumer<Message> sender, Consumer<Entry.Unreadable> deadLetters, Views views) {
        this.sender = sender;
        this.deadLetters = deadLetters;
        this.views = views;
    }

    public void take(ConsumerRecord<String, byte[]> record) {
        envelopeOf(record)
                .ifPresentOrElse(
                        envelope -> sender.accept(commandOrRefusal(envelope, Instant.ofEpochMilli(record.timestamp()))),
                        () -> deadLetters.accept(new Entry.Unreadable(
                                record.topic(),
                                record.partition(),
                                record.offset(),
                                DeadLetter.Cause.DAMAGED,
                                "it is not a CloudEvent with a source, an id and JSON data of " + MAX_BYTES / 1024
                                        + " KiB at most")));
    }

    private Message commandOrRefusal(Envelope envelope, Instant sentAt) {
        String id = envelope.source + "#" + envelope.id;
        // Whoever may write to the topic can claim any source.
        String name = Words.excerpt(envelope.source, MAX_ATTRIBUTE_LENGTH) + " (unverified)";
        Reason refusal;
        try {
            if (!envelope.type.equals(MessageTypes.nameOf(AnswerHook.class))) {
                throw Refusal.invalid("this topic takes only " + MessageTypes.nameOf(AnswerHook.class));
            }
            AnswerHook answer = Json.MAPPER.treeToValue(envelope.data, AnswerHook.class);
            ControlRequest request = new ControlRequest(answer.node(), answer.hook(), answer.reason());
            Command.Header header =
                    new Command.Header(id, new Requester(name, answer.externalRef()), sentAt.plus(VALIDITY));
            return new PlannerCommand.ControlRollout(
                    header,
                    views.read(fleet -> fleet.rollout(answer.rollout())).clusterId(),
                    answer.rollout(),
                    answer.passed() ? PlannerCommand.Verb.APPROVE : PlannerCommand.Verb.REJECT,
                    request,
                    false);
        } catch (Refusal e) {
            refusal = e.problem().reason();
        } catch (JacksonException e) {
            refusal = Reason.of(
                    ReasonCode.INVALID_REQUEST,
                    "its data needs the texts rollout, node and hook, and passed as true or false");
        } catch (IllegalArgumentException e) {
            refusal = Reason.of(ReasonCode.INVALID_REQUEST, String.valueOf(e.getMessage()));
        }
        return new Event.CommandRefused(
                About.cluster(Instant.now(), null, null, new Requester(name, null)),
                refusal.message(),
                id,
                refusal,
                null);
    }

    private static Optional<Envelope> envelopeOf(ConsumerRecord<String, byte[]> record) {
        if (record.value() == null || record.value().length > MAX_BYTES) {
            return Optional.empty();
        }
        JsonNode value;
        try {
            value = Json.MAPPER.readTree(record.value());
        } catch (JacksonException e) {
            return Optional.empty();
        }
        boolean binary = record.headers().lastHeader("ce_specversion") != null;
        UnaryOperator<String> attribute =
                key -> binary ? headerOf(record, "ce_" + key) : value.path(key).asString("");
        Envelope envelope = new Envelope(
                attribute.apply("source"),
                attribute.apply("id"),
                attribute.apply("type"),
                binary ? value : value.path("data"));
        boolean named = Stream.of(envelope.source, envelope.id)
                .allMatch(part -> !part.isBlank() && part.length() <= MAX_ATTRIBUTE_LENGTH);
        return Optional.of(envelope).filter(whole -> named && whole.data.isObject());
    }

    private static String headerOf(ConsumerRecord<String, byte[]> record, String key) {
        Header header = record.headers().lastHeader(key);
        return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    }
}
