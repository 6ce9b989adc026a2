package dev.slipway.gateway.command;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.internal.KeyClaim;
import dev.slipway.platform.kafka.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** The claims on idempotency keys, in the order of their topic. So every replica finds the same one standing. */
final class Claims {
    /** Leaves room for a clock that is ahead. */
    private static final Duration KEPT_FOR = IdempotencyKey.LIFETIME.plusHours(1);

    private final Map<String, List<KeyClaim>> byDigest = new HashMap<>();
    private final Map<String, Integer> countByCaller = new HashMap<>();
    private final NavigableSet<KeyClaim> oldestFirst =
            new TreeSet<>(Comparator.comparing(KeyClaim::madeAt).thenComparing(KeyClaim::key));

    synchronized void apply(Entry entry) {
        switch (entry) {
            case Entry.Value(KeyClaim claim)
            when oldestFirst.add(claim) -> {
                byDigest.computeIfAbsent(claim.digest(), digest -> new ArrayList<>(1))
                        .add(claim);
                countByCaller.merge(claim.caller(), 1, Integer::sum);
            }
            case Entry.Tombstone gone ->
                claimsOn(Document.ownerOf(gone.key())).stream()
                        .filter(claim -> claim.key().equals(gone.key()))
                        .findFirst()
                        .ifPresent(this::forget);
            default -> {}
        }
    }

    synchronized boolean has(KeyClaim claim) {
        return oldestFirst.contains(claim);
    }

    /** The first claim of the latest attempt. A key that has run out starts again. */
    synchronized Optional<KeyClaim> standing(String digest, Instant now) {
        return claimsOn(digest).stream()
                .reduce((held, rival) ->
                        rival.attempt() > held.attempt() || hasRunOut(held, rival.madeAt()) ? rival : held)
                .filter(claim -> !hasRunOut(claim, now));
    }

    synchronized int countOf(String caller) {
        return countByCaller.getOrDefault(caller, 0);
    }

    /** Forgets the oldest that are past keeping, and returns them. */
    synchronized List<KeyClaim> sweep(Instant now, int most) {
        List<KeyClaim> old = oldestFirst.stream()
                .takeWhile(claim -> claim.madeAt().plus(KEPT_FOR).isBefore(now))
                .limit(most)
                .toList();
        old.forEach(this::forget);
        return old;
    }

    private List<KeyClaim> claimsOn(String digest) {
        return byDigest.getOrDefault(digest, List.of());
    }

    private void forget(KeyClaim claim) {
        oldestFirst.remove(claim);
        countByCaller.computeIfPresent(claim.caller(), (caller, count) -> count == 1 ? null : count - 1);
        byDigest.computeIfPresent(claim.digest(), (digest, claims) -> {
            claims.remove(claim);
            return claims.isEmpty() ? null : claims;
        });
    }

    private static boolean hasRunOut(KeyClaim claim, Instant at) {
        return claim.madeAt().plus(IdempotencyKey.LIFETIME).isBefore(at);
    }
}
