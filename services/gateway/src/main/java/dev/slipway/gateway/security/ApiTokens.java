package dev.slipway.gateway.security;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.access.ApiToken;
import dev.slipway.contracts.access.ApiTokenRequest;
import dev.slipway.contracts.access.IssuedApiToken;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.RestoreGuard;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.state.ConfirmedRestore;
import dev.slipway.protocol.state.StoredApiToken;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.TopicTailer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;

/** Creates, lists and revokes named API tokens. Every replica writes to the token topic and tails it. */
final class ApiTokens implements ApplicationRunner {

    private static final Pattern SECRET = Pattern.compile(IssuedApiToken.PREFIX + "[0-9a-f]{64}");
    private static final int MAX_ACTIVE = 20_000;
    private static final Duration CATCH_UP_TIMEOUT = Duration.ofSeconds(2);

    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(20);

    private final KafkaConnection kafka;
    private final RestoreGuard restore;
    private final ApiTokenStore tokenStore = new ApiTokenStore();
    private final TopicTailer tailer;
    private final TokenTransactions transactions;

    ApiTokens(KafkaConnection kafka, EndedSessions endedSessions, RestoreGuard restore) {
        this.restore = restore;
        this.kafka = kafka;
        this.transactions = new TokenTransactions(kafka);
        this.tailer = kafka.tail(Set.of(Topic.API_TOKENS), entries -> {
            tokenStore.apply(entries);
            endedSessions.apply(entries);
            restore.apply(entries);
        });
    }

    static boolean hasSecretFormat(String secret) {
        return SECRET.matcher(secret).matches();
    }

    /** Waits until the topic is loaded. Spring reports the gateway as ready only after this returns. */
    @Override
    public void run(ApplicationArguments arguments) throws InterruptedException {
        tailer.awaitLoaded();
        restore.markLoaded();
    }

    /**
     * Catches up with other replicas' changes, so that a new token works at once and a revoked one stops at once. If
     * Kafka is unavailable, a token that this replica already knows is judged by its cached state.
     */
    void refresh(String hash) {
        if (!tryCatchUp() && !(tailer.isLoaded() && withHash(hash).isPresent())) {
            throw unavailable();
        }
    }

    /** Catches up with sign-outs on other replicas. If Kafka is unavailable, the cached sign-outs are used. */
    void refreshEndedSessions() {
        if (!tryCatchUp() && !tailer.isLoaded()) {
            throw unavailable();
        }
    }

    Optional<ApiToken> withHash(String hash) {
        return tokenStore.withHash(hash);
    }

    Optional<Instant> expiryOf(Caller caller) {
        return tokenStore.all().stream()
                .map(StoredApiToken::apiToken)
                .filter(token -> token.callerName().equals(caller.name()))
                .findFirst()
                .map(ApiToken::expiresAt);
    }

    List<ApiToken> list(Caller admin) {
        catchUp();
        return tokenStore.all().stream()
                .map(StoredApiToken::apiToken)
                .filter(delegationOf(admin)::covers)
                .sorted(Comparator.comparing(ApiToken::name))
                .toList();
    }

    IssuedApiToken create(ApiTokenRequest request, @Nullable Cluster cluster, Caller admin, Requester requester) {
        Instant now = now();
        ApiToken token = delegationOf(admin).grant(request, cluster == null ? null : cluster.id(), now);
        catchUp();
        requireFreeNameAndCapacity(token, now);
        String secret = IssuedApiToken.PREFIX + TokenSecrets.random();
        StoredApiToken created = new StoredApiToken(token, TokenSecrets.hashOf(secret));
        write(created);
        catchUp();
        if (!tokenStore.named(token.name()).getFirst().hash().equals(created.hash())) {
            // Another replica won the name. This token's secret was never returned, so no event is needed.
            kafka.send(DecodedRecord.Tombstone.of(created));
            throw nameTaken(token.name());
        }
        if (tokenStore.all().stream()
                .map(StoredApiToken::apiToken)
                .anyMatch(creator -> creator.callerName().equals(admin.name()) && creator.revokedAt() != null)) {
            // The creator's revocation may have listed the tokens to revoke before this one was written.
            kafka.send(DecodedRecord.Tombstone.of(created));
            throw AccessDeniedResponses.unauthenticated(admin.name() + " was revoked during this request");
        }
        String message =
                requester.title() + " created the API token " + token.name() + ": " + describeScope(token, cluster);
        write(new Event.ApiTokenCreated(EventContext.cluster(now, null, null, requester), message, token));
        return new IssuedApiToken(token, secret);
    }

    /**
     * Revokes a token and all tokens that it created, directly or indirectly, because a thief could have created them.
     *
     * @param keepCreated revokes only the named token, for one that is being rotated
     */
    ApiToken revoke(String name, boolean keepCreated, Caller admin, Requester requester) {
        catchUp();
        TokenDelegationRules delegation = delegationOf(admin);
        List<StoredApiToken> found = tokenStore.named(name).stream()
                .filter(each -> delegation.covers(each.apiToken()))
                .toList();
        if (found.isEmpty()) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.API_TOKEN_NOT_FOUND,
                            "there is no API token named " + MessageText.excerpt(name, 100))
                    .withRemedy("`slipway api-token list` shows them"));
        }
        Instant now = now();
        // The search is repeated after each commit, to find tokens that were being created at that moment.
        Set<String> done = new HashSet<>();
        while (true) {
            List<Message> messages = (keepCreated ? found : tokenStore.withAllCreatedBy(found))
                    .stream()
                            .filter(each -> each.apiToken().revokedAt() == null && done.add(each.hash()))
                            .flatMap(each -> revocation(each, name, admin, requester, now))
                            .toList();
            if (messages.isEmpty()) {
                return withHash(found.getFirst().hash()).orElseThrow();
            }
            commitRevocations(messages, done);
        }
    }

    /** Throws an {@link ApiRefusal} if the topic has a record that only a later release can read. */
    void requireAllReadable() {
        catchUp();
        tokenStore.anyUnreadable().ifPresent(reason -> {
            throw new ApiRefusal(reason);
        });
    }

    /** Revokes every active token. */
    void revokeAll(Caller admin, Requester requester) {
        catchUp();
        Instant now = now();
        List<StoredApiToken> active = tokenStore.all().stream()
                .filter(each -> each.apiToken().stateAt(now) == ApiToken.State.ACTIVE)
                .toList();
        if (!active.isEmpty()) {
            commitRevocations(
                    active.stream()
                            .flatMap(each -> revocation(each, each.apiToken().name(), admin, requester, now))
                            .toList(),
                    active.stream().map(StoredApiToken::hash).collect(Collectors.toSet()));
        }
    }

    /** Writes the confirmation to Kafka, and applies it on this replica before returning. */
    void storeConfirmation(ConfirmedRestore confirmation) {
        write(confirmation);
        restore.apply(List.of(new DecodedRecord.Value(confirmation)));
    }

    private void commitRevocations(List<Message> messages, Set<String> hashes) {
        try {
            transactions.commit(messages);
        } catch (KafkaException e) {
            throw unavailable();
        }
        awaitRevoked(hashes);
    }

    private static Stream<Message> revocation(
            StoredApiToken token, String requestedName, Caller admin, Requester requester, Instant now) {
        ApiToken revoked = token.apiToken().revoked(admin.name(), now);
        String message = requester.title() + " revoked the API token " + revoked.name()
                + (revoked.name().equals(requestedName)
                        ? ""
                        : " together with " + requestedName + ", as " + revoked.createdBy() + " made it");
        return Stream.of(
                new StoredApiToken(revoked, token.hash()),
                new Event.ApiTokenRevoked(EventContext.cluster(now, null, null, requester), message, revoked));
    }

    /**
     * Kafka acknowledges a commit before it writes the transaction markers, and consumers see the records only after
     * that.
     */
    private void awaitRevoked(Set<String> hashes) {
        Instant deadline = Instant.now().plus(COMMIT_TIMEOUT);
        do {
            if (Instant.now().isAfter(deadline)) {
                throw unavailable();
            }
            catchUp();
        } while (hashes.stream().flatMap(hash -> withHash(hash).stream()).anyMatch(token -> token.revokedAt() == null));
    }

    private void catchUp() {
        if (!tryCatchUp()) {
            throw unavailable();
        }
    }

    private boolean tryCatchUp() {
        try {
            return tailer.catchUp(CATCH_UP_TIMEOUT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ApiRefusal.stopping();
        }
    }

    private void requireFreeNameAndCapacity(ApiToken token, Instant now) {
        if (!tokenStore.named(token.name()).isEmpty()) {
            throw nameTaken(token.name());
        }
        if (tokenStore.all().stream()
                        .filter(each -> each.apiToken().stateAt(now) == ApiToken.State.ACTIVE)
                        .count()
                >= MAX_ACTIVE) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.WRONG_STATE,
                            "there are " + MAX_ACTIVE + " active API tokens, which is the limit")
                    .withRemedy("revoke tokens that are no longer needed"));
        }
    }

    private TokenDelegationRules delegationOf(Caller admin) {
        return new TokenDelegationRules(admin, expiryOf(admin).orElse(null));
    }

    private void write(Message message) {
        try {
            kafka.send(message);
        } catch (KafkaException e) {
            throw unavailable();
        }
    }

    private static String describeScope(ApiToken token, @Nullable Cluster cluster) {
        String where =
                token.selector().equals(Selector.EVERYTHING) ? "every cluster" : "clusters with " + token.selector();
        return token.role().wireName() + " of " + (cluster == null ? where : cluster.name() + ", for FleetLock")
                + (token.expiresAt() == null ? "" : ", until " + token.expiresAt());
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    private static ApiRefusal nameTaken(String name) {
        return new ApiRefusal(Reason.of(ReasonCode.NAME_TAKEN, "there is or was an API token named " + name)
                .withRemedy("choose another name; names are never reused, so that the history stays unambiguous"));
    }

    private static ApiRefusal unavailable() {
        return new ApiRefusal(
                Reason.of(ReasonCode.SERVICE_UNAVAILABLE, "the gateway cannot reach Kafka, which holds the API tokens")
                        .withRemedy("try again; the requested change may already have been made"));
    }
}
