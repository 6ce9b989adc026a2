package dev.slipway.gateway.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.internal.KeyClaim;
import dev.slipway.platform.kafka.Entry;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ClaimsTest {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    private static final Instant END = NOON.plus(IdempotencyKey.LIFETIME);

    private final Claims claims = new Claims();

    @Test
    void theFirstOnTheTopicStandsWhateverTheClocksSayUntilALaterAttempt() {
        KeyClaim first = claim("a", 1, NOON);
        claim("b", 1, NOON.minusSeconds(5));
        assertThat(claims.standing("key", NOON)).contains(first);

        KeyClaim second = claim("c", 2, NOON.plusSeconds(60));
        claim("d", 2, NOON.plusSeconds(60));
        claim("e", 1, NOON.plusSeconds(61));
        assertThat(claims.standing("key", NOON.plusSeconds(62))).contains(second);
    }

    @Test
    void aKeyStartsAgainAfterItsLifetime() {
        KeyClaim old = claim("a", 2, NOON);
        assertThat(claims.standing("key", END)).contains(old);
        assertThat(claims.standing("key", END.plusMillis(1))).isEmpty();

        KeyClaim next = claim("b", 1, END.plusMillis(1));
        assertThat(claims.standing("key", END.plusSeconds(1))).contains(next);
    }

    @Test
    void whatIsSweptHereOrElsewhereIsForgotten() {
        KeyClaim first = claim("a", 1, NOON);
        KeyClaim second = claim("b", 2, NOON.plusSeconds(1));

        assertThat(claims.sweep(END.plusSeconds(60), 10)).isEmpty();
        assertThat(claims.sweep(END.plusSeconds(7200), 1)).containsExactly(first);
        assertThat(claims.countOf("ci")).isEqualTo(1);
        claims.apply(Entry.Tombstone.of(first));
        claims.apply(Entry.Tombstone.of(second));
        assertThat(claims.countOf("ci")).isZero();
    }

    private KeyClaim claim(String commandId, int attempt, Instant at) {
        var claim = new KeyClaim("key", "ci", "request", attempt, commandId, at, at.plusSeconds(25));
        claims.apply(new Entry.Value(claim));
        return claim;
    }
}
