package dev.slipway.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.inventory.cluster.NodeWatchState;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.runtime.crypto.Cipher;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TokenRenewalTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    private static final NodeWatchState LIVE = new NodeWatchState.Seen(List.of());
    private static final NodeWatchState OFFLINE =
            new NodeWatchState.Lost(Reason.of(ReasonCode.CLUSTER_UNREACHABLE, "it does not answer"));

    private final Cipher cipher = new Cipher(Cipher.newKey());
    private final TokenRenewal renewal = new TokenRenewal(cipher);
    private ClusterCredentials stored = credentials(token("slipway-system", "", at(0)));
    private Reason warning;
    private Supplier<Optional<String>> answer;
    private int requests;

    @Test
    void aTokenIsRenewedAfterATenthOfItsLifetimeAndNotBefore() {
        String next = token("slipway-system", "", at(10));
        answer = () -> Optional.of(next);

        assertThat(step(LIVE, at(10).minusSeconds(1))).hasValue(at(10));
        assertThat(requests).isZero();
        assertThat(step(LIVE, at(10))).hasValue(at(20));
        assertThat(cipher.decrypt(stored.kubeconfig(), "id")).contains(next);
        assertThat(stored.alternates()).containsExactly("10.0.0.2:6443");
        assertThat(step(LIVE, at(19))).hasValue(at(20));
        assertThat(requests).isOne();
    }

    @Test
    void anOutageWarnsFromHalfOfTheLifetimeAndThenSaysThatTheTokenHasExpired() {
        step(OFFLINE, at(49));
        assertThat(warning).isNull();
        step(OFFLINE, at(50));
        assertThat(warning.message()).contains("expires at " + at(100), "does not answer");
        step(OFFLINE, at(100));
        assertThat(warning.message()).contains("expired at " + at(100));
        assertThat(warning.remedy()).contains("slipway cluster import --account slipway");
        assertThat(requests).isZero();
    }

    @Test
    void aFailureWarnsAtOnceIsRetriedAtIntervalsAndEndsWithARenewal() {
        answer = Optional::empty;
        assertThat(step(LIVE, at(10))).hasValue(at(10).plusSeconds(300));
        step(LIVE, at(10).plusSeconds(299));
        assertThat(requests).isOne();
        assertThat(warning.remedy()).contains("--token-lifetime");

        answer = () -> Optional.of("not a token");
        step(LIVE, at(11));
        assertThat(warning.message()).contains("is not a token");

        answer = () -> Optional.of(token("slipway-system", "", at(12)));
        step(LIVE, at(12));
        assertThat(warning).isNull();
    }

    @Test
    void aClusterWhoseClockIsBehindCausesNoLoop() {
        answer = () -> Optional.of(token("slipway-system", "", at(0)));
        for (int hour = 200; hour < 210; hour++) {
            step(LIVE, at(hour));
        }
        assertThat(requests).isOne();
    }

    @Test
    void aClusterWhoseClockIsAheadDoesNotDelayTheRenewal() {
        assertThat(step(LIVE, at(-500))).hasValue(at(-490));
    }

    @Test
    void offeringTheOriginalTokenAgainDoesNotUndoARenewal() {
        Kubeconfig original = Kubeconfig.fromStoredJson(cipher.decrypt(stored.kubeconfig(), "id"));
        Kubeconfig renewed = original.withToken(token("slipway-system", "", at(10)));

        assertThat(KubeconfigAdmission.makesRedundant(renewed, original, at(20)))
                .isTrue();
        assertThat(KubeconfigAdmission.makesRedundant(original, renewed, at(20)))
                .isFalse();
        assertThat(KubeconfigAdmission.makesRedundant(renewed, original, at(110)))
                .isFalse();
    }

    @Test
    void otherTokensAreLeftAlone() {
        for (String token : List.of(
                "static",
                "a.b.c",
                "a.bnVsbA.c",
                token("argocd", "", at(0)),
                token("slipway-system", "\"pod\": {},", at(0)))) {
            stored = credentials(token);
            assertThat(step(LIVE, at(90))).isEmpty();
        }
        assertThat(requests).isZero();
    }

    private Optional<Instant> step(NodeWatchState state, Instant now) {
        TokenRenewal.Outcome outcome = renewal.step(
                stored,
                warning,
                state,
                account -> {
                    requests++;
                    return answer.get();
                },
                now);
        stored = outcome.credentials();
        warning = outcome.warning();
        return outcome.requeueAt();
    }

    private static Instant at(int hour) {
        return START.plus(Duration.ofHours(hour));
    }

    /** A token that lasts 100 hours. */
    private static String token(String namespace, String binding, Instant issued) {
        String claims = """
            {"iat": %d, "exp": %d, "kubernetes.io": {%s "namespace": "%s", "serviceaccount": {"name": "slipway", "uid": "u"}}}""".formatted(issued.getEpochSecond(), issued.getEpochSecond() + 360_000, binding, namespace);
        return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(StandardCharsets.UTF_8))
                + ".c2ln";
    }

    private ClusterCredentials credentials(String token) {
        Kubeconfig kubeconfig = Kubeconfig.parse("""
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: c}}]
            clusters: [{name: c, cluster: {server: "https://127.0.0.1:6443"}}]
            users: [{name: c, user: {token: "%s"}}]
            """.formatted(token), null);
        return new ClusterCredentials("id", cipher.encrypt(kubeconfig.toJson(), "id"), List.of("10.0.0.2:6443"));
    }
}
