package dev.slipway.server.resources;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** An object's status, which follows the rules of kstatus. It holds no elapsed time, so it changes only when the work does. */
record ResourceStatus(
        long observedGeneration,
        @Nullable String phase,
        @Nullable String id,
        @Nullable String progress,
        List<Condition> conditions) {
    static final ResourceStatus NONE = new ResourceStatus(-1, null, null, null, List.of());
    private static final int MAX_MESSAGE_LENGTH = 2000;

    record Condition(
            String type,
            String status,
            String reason,
            String message,
            long observedGeneration,
            Instant lastTransitionTime) {}

    /** A status that someone else has damaged counts as absent, and is then replaced. */
    static ResourceStatus read(@Nullable Object status) {
        try {
            return status == null ? NONE : Json.MAPPER.convertValue(status, ResourceStatus.class);
        } catch (JacksonException | IllegalArgumentException e) {
            return NONE;
        }
    }

    /** Returns the status that follows this one. Exactly one of its conditions is true. */
    ResourceStatus next(Health health, long generation, Instant now) {
        String holds = switch (health.phase()) {
            case READY -> "Ready";
            case PROGRESSING, SUSPENDED -> "Reconciling";
            case STALLED -> "Stalled";
        };
        String message = MessageText.excerpt(health.message(), MAX_MESSAGE_LENGTH);
        List<Condition> next = Stream.of("Ready", holds)
                .distinct()
                .map(type -> {
                    String status = type.equals(holds) ? "True" : "False";
                    Instant since = conditions.stream()
                            .filter(old -> old.type.equals(type) && old.status.equals(status))
                            .map(Condition::lastTransitionTime)
                            .findFirst()
                            .orElse(now.truncatedTo(ChronoUnit.SECONDS));
                    return new Condition(type, status, health.reason(), message, generation, since);
                })
                .toList();
        return new ResourceStatus(generation, Health.camelCase(health.phase()), health.id(), health.progress(), next);
    }
}
