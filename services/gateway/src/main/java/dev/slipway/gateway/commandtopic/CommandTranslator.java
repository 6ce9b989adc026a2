package dev.slipway.gateway.commandtopic;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.command.PublicCommand;
import dev.slipway.contracts.command.RolloutCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.RestoreGuard;
import dev.slipway.gateway.http.StrictBodyReader;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns one public command into an internal command, or into a refusal. */
final class CommandTranslator {
    /** How far a sender's clock may be ahead. A command from further in the future would stay valid for too long. */
    static final Duration MAX_AHEAD = Duration.ofMinutes(5);

    /** The least time that a service gets to answer, even if the command was about to expire. */
    private static final Duration MIN_TIME_TO_ANSWER = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(CommandTranslator.class);

    private final CommandTopicSettings settings;
    private final FleetReadModel readModel;
    private final PublicCommandMapper mapper;
    private final UnansweredCommands unanswered;
    private final RestoreGuard restore;

    CommandTranslator(
            CommandTopicSettings settings,
            FleetReadModel readModel,
            PublicCommandMapper mapper,
            UnansweredCommands unanswered,
            RestoreGuard restore) {
        this.restore = restore;
        this.settings = settings;
        this.readModel = readModel;
        this.mapper = mapper;
        this.unanswered = unanswered;
    }

    /**
     * @param waitUntil how long to wait for the read model to show the object that the command names, which the sender
     *     may have seen before this gateway did
     */
    Message handle(CommandEnvelope envelope, Instant now, Instant waitUntil) throws InterruptedException {
        EventContext about = envelopeContext(envelope, now);
        try {
            envelope.requireWellFormed();
            PublicCommand command = StrictBodyReader.read(envelope.data(), typeOf(envelope));
            Requester sender = senderOf(envelope, command.externalRef());
            about = readModel
                    .await(
                            fleet -> resolvedContext(command, fleet, sender, now),
                            Duration.between(Instant.now(), waitUntil))
                    .orElseGet(() -> unresolvedContext(command, sender, now));
            var header = new Command.Header(envelope.commandId(), sender, expiryOf(envelope, now));
            restore.checkTopicCommand(envelope.earliestTime());
            Command checked = mapper.toCommand(
                    header,
                    command,
                    CommandContext.authorizedBy(required -> Privilege.require(required, settings.allow()), sender));
            requireUnusedId(checked);
            unanswered.add(checked);
            return checked;
        } catch (RuntimeException | StackOverflowError e) {
            return refusal(about, envelope, reasonFor(e));
        }
    }

    /** Refuses a command without reading its data. */
    static Event.CommandRefused refusal(CommandEnvelope envelope, Reason reason, Instant now) {
        return refusal(envelopeContext(envelope, now), envelope, reason);
    }

    private static Event.CommandRefused refusal(EventContext about, CommandEnvelope envelope, Reason reason) {
        return new Event.CommandRefused(about, reason.message(), envelope.commandId(), reason, null);
    }

    private static Reason reasonFor(Throwable failure) {
        return switch (failure) {
            case ApiRefusal refusal -> refusal.problem().reason();
            case IllegalArgumentException invalid ->
                Reason.of(ReasonCode.INVALID_REQUEST, String.valueOf(invalid.getMessage()));
            default -> {
                LOG.error("A command from the topic failed", failure);
                yield Reason.of(
                                ReasonCode.INTERNAL_ERROR,
                                "the gateway failed on the command with "
                                        + failure.getClass().getSimpleName())
                        .withRemedy("its log has the cause");
            }
        };
    }

    private static Class<? extends PublicCommand> typeOf(CommandEnvelope envelope) {
        return MessageTypes.named(envelope.type())
                .filter(PublicCommand.class::isAssignableFrom)
                .orElseThrow(() -> new ApiRefusal(Reason.of(
                                ReasonCode.INVALID_REQUEST,
                                "type: '" + MessageText.excerpt(envelope.type(), 100) + "' is no command")
                        .withRemedy("use one that contracts/asyncapi.yaml lists, such as "
                                + MessageTypes.nameOf(RolloutCommand.Start.class))))
                .asSubclass(PublicCommand.class);
    }

    /** Marks the sender as unverified, because anyone who may write to the topic can claim any source. */
    private static Requester senderOf(CommandEnvelope envelope, @Nullable String externalRef) {
        return ApiRefusal.unlessValid(
                "externalRef: ", () -> new Requester(envelope.source(), externalRef, null, true, null));
    }

    private Instant expiryOf(CommandEnvelope envelope, Instant now) {
        if (envelope.madeAt().isAfter(now.plus(MAX_AHEAD))) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.INVALID_REQUEST,
                            "time: " + envelope.madeAt() + " is over " + MessageText.duration(MAX_AHEAD)
                                    + " in the future")
                    .withRemedy("check the sender's clock. To have work start later, give it a window"));
        }
        Instant expiry = envelope.earliestTime().plus(settings.validFor());
        if (expiry.isBefore(now)) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.COMMAND_EXPIRED,
                            "the command dates from " + envelope.earliestTime() + ", and slipway.commands.valid-for is "
                                    + MessageText.duration(settings.validFor()))
                    .withRemedy("if it is still wanted, send it under a new id and time"));
        }
        return Collections.max(List.of(expiry, now.plus(MIN_TIME_TO_ANSWER)));
    }

    /** A rollout's id is derived from its command's id, and the rollout may outlive the command's receipt. */
    private void requireUnusedId(Command command) {
        if (command instanceof PlannerCommand.StartRollout start) {
            String id = Rollout.idOf(start.clusterId(), start.header().id());
            if (readModel
                    .read(fleet -> fleet.rolloutAt(start.clusterId(), id, 0))
                    .isPresent()) {
                throw ApiRefusal.invalid("id: an earlier command with this source and id started " + id);
            }
        }
    }

    /** Returns empty if the read model does not have the object that the command names. */
    private static Optional<EventContext> resolvedContext(
            PublicCommand command, FleetQueries fleet, Requester sender, Instant now) {
        try {
            return Optional.of(
                    switch (command) {
                        case PublicCommand.ForCluster named -> {
                            Cluster cluster = fleet.cluster(named.cluster());
                            yield EventContext.cluster(now, cluster.id(), cluster.name(), sender);
                        }
                        case PublicCommand.ForRollout named -> {
                            Rollout rollout = fleet.rollout(named.rollout());
                            yield EventContext.cluster(now, rollout.clusterId(), rollout.clusterName(), sender)
                                    .inRollout(rollout.id());
                        }
                        case PublicCommand.ForCampaign named ->
                            EventContext.campaign(
                                    now,
                                    fleet.campaigns().named(named.campaign()).id(),
                                    sender);
                        default -> unresolvedContext(command, sender, now);
                    });
        } catch (ApiRefusal e) {
            return Optional.empty();
        }
    }

    private static EventContext unresolvedContext(PublicCommand command, Requester sender, Instant now) {
        String name =
                command instanceof PublicCommand.ForCluster named ? MessageText.excerpt(named.cluster(), 70) : null;
        return EventContext.cluster(now, null, name, sender);
    }

    private static EventContext envelopeContext(CommandEnvelope envelope, Instant now) {
        return EventContext.cluster(now, null, null, senderOf(envelope, null));
    }
}
