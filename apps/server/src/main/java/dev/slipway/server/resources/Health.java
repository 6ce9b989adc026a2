package dev.slipway.server.resources;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.WireName;
import dev.slipway.server.gitops.Gateways;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a status should say.
 *
 * @param reason one word in CamelCase
 * @param id the rollout or campaign that does the work
 */
record Health(
        Phase phase,
        String reason,
        String message,
        @Nullable String id,
        @Nullable String progress) {
    enum Phase implements WireName {
        PROGRESSING,
        /** A person has paused the work, or has yet to approve it. */
        SUSPENDED,
        /** It goes no further until someone acts. */
        STALLED,
        READY
    }

    static Health of(Phase phase, String reason, String message) {
        return new Health(phase, reason, message, null, null);
    }

    static Health of(Phase phase, Reason cause) {
        return of(phase, camelCase(cause.code()), Gateways.textOf(cause.message(), cause.remedy()));
    }

    Health about(@Nullable String work, int done, int total) {
        return new Health(phase, reason, message, work, done + "/" + total);
    }

    static String camelCase(WireName constant) {
        return Stream.of(constant.wireName().split("-"))
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining());
    }
}
