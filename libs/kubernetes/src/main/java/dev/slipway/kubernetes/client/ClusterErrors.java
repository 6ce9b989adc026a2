package dev.slipway.kubernetes.client;

import static dev.slipway.contracts.ReasonCode.API_ERROR;
import static dev.slipway.contracts.ReasonCode.CLUSTER_REPLACED;
import static dev.slipway.contracts.ReasonCode.CLUSTER_UNREACHABLE;
import static dev.slipway.contracts.ReasonCode.CREDENTIALS_REFUSED;
import static dev.slipway.contracts.ReasonCode.PERMISSION_MISSING;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.kubernetes.client.ClusterException.Kind;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import dev.slipway.kubernetes.rbac.ShortLivedTokens;
import dev.slipway.runtime.crypto.WrongKeyException;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.proxy.ProxyConnectException;
import io.vertx.core.net.ProxyOptions;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Translates the failure of a call to one cluster into a {@link ClusterException}. The same problem always produces the
 * same message.
 */
final class ClusterErrors {
    private static final int MAX_QUOTE = 400;
    private static final int MAX_CAUSES = 20;

    private final String server;
    private final String serverAndProxy;
    private final Supplier<Optional<ServiceAccountToken>> currentToken;

    ClusterErrors(String server, @Nullable ProxyOptions proxy, Supplier<Optional<ServiceAccountToken>> currentToken) {
        this.currentToken = currentToken;
        this.server = server;
        serverAndProxy =
                proxy == null ? server : server + " through the proxy " + proxy.getHost() + ":" + proxy.getPort();
    }

    String server() {
        return server;
    }

    /** Any other exception is a bug in the caller's code, and must not be mistaken for an outage. */
    static boolean isFromCluster(RuntimeException e) {
        return e instanceof ClusterException
                || e instanceof KubernetesClientException
                || e instanceof KubeconfigException
                || e instanceof JacksonException;
    }

    static boolean isTimeout(Throwable e) {
        return has(e, TimeoutException.class) || has(e, ConnectTimeoutException.class);
    }

    ClusterException translate(String verb, String resource, RuntimeException e) {
        if (Thread.currentThread().isInterrupted()) {
            return interrupted();
        }
        return find(e, ClusterException.class)
                .or(() -> find(e, KubeconfigException.class)
                        .map(unusable ->
                                new ClusterException(Kind.UNAUTHORIZED, unusableKubeconfig(unusable), null, unusable)))
                .or(() -> statusIn(e).map(status -> fromStatus(verb, resource, status)))
                .orElseGet(() ->
                        has(e, JacksonException.class) ? notKubernetes(e) : unreachable(describeNetworkFailure(e), e));
    }

    private static Optional<Status> statusIn(Throwable e) {
        return causes(e)
                .filter(KubernetesClientException.class::isInstance)
                .map(KubernetesClientException.class::cast)
                .filter(failure -> failure.getCode() > 0)
                .findFirst()
                .map(failure -> new StatusBuilder(requireNonNullElse(failure.getStatus(), new Status()))
                        .withCode(failure.getCode())
                        .build());
    }

    private ClusterException fromStatus(String verb, String resource, Status status) {
        int code = status.getCode();
        Kind kind = switch (code) {
            case 401 -> Kind.UNAUTHORIZED;
            case 403 -> Kind.FORBIDDEN;
            case 404 -> Kind.NOT_FOUND;
            case 409 -> Kind.CONFLICT;
            case 429 -> Kind.THROTTLED;
            case 502, 503, 504 -> Kind.UNREACHABLE;
            default -> code >= 400 && code < 500 ? Kind.REJECTED : Kind.SERVER_ERROR;
        };
        String call = verb + " " + resource;
        // Only Kubernetes sets a reason or a status. The error page of any other server is not quoted.
        boolean fromKubernetes = status.getReason() != null || status.getStatus() != null;
        String serverMessage = fromKubernetes && status.getMessage() != null ? ": " + oneLine(status.getMessage()) : "";
        Reason reason = switch (kind) {
            case UNAUTHORIZED -> refusedCredentials();
            case FORBIDDEN ->
                Reason.of(PERMISSION_MISSING, "not allowed to " + call + serverMessage)
                        .withRemedy("allow the kubeconfig's user to " + call);
            case UNREACHABLE -> unreachable("it answers with HTTP " + code);
            case NOT_FOUND, CONFLICT, THROTTLED, REJECTED, SERVER_ERROR ->
                Reason.of(API_ERROR, "could not " + call + " (HTTP " + code + ")" + serverMessage);
        };
        return new ClusterException(kind, reason, status, null);
    }

    /** The API server never says why it refuses a token, so the token's own expiry has to tell. */
    private Reason refusedCredentials() {
        String refusal = "the cluster at " + server + " refused the credentials";
        String general = "use a kubeconfig whose token or certificate is still valid";
        ServiceAccountToken token = currentToken.get().orElse(null);
        if (token == null) {
            return Reason.of(CREDENTIALS_REFUSED, refusal).withRemedy(general);
        }
        boolean expired = token.hasExpiredAt(Instant.now());
        String why = expired
                ? "expired at " + token.expiresAt()
                : "has not expired, so it was revoked, or the cluster's signing key or clock has changed";
        String remedy = ShortLivedTokens.isOwn(token)
                ? (expired ? "" : "apply Slipway's manifest again if the ServiceAccount was deleted; then, ")
                        + ShortLivedTokens.howToReplace(token.account())
                : general;
        return Reason.of(
                        CREDENTIALS_REFUSED,
                        refusal + ": the token of the ServiceAccount " + token.qualifiedAccount() + " " + why)
                .withRemedy(remedy);
    }

    private static String describeNetworkFailure(Throwable e) {
        if (isTimeout(e)) {
            return "it does not answer";
        }
        if (has(e, UnknownHostException.class)) {
            return "the host name is not known";
        }
        if (has(e, ProxyConnectException.class)) {
            return "the proxy made no connection";
        }
        if (has(e, NoRouteToHostException.class)) {
            return "there is no route to the host";
        }
        if (has(e, ConnectException.class)) {
            return "the connection was refused";
        }
        if (has(e, CertificateException.class)) {
            return "its certificate has expired, is for another name, or is not from the kubeconfig's authority";
        }
        return has(e, SSLException.class) ? "the TLS handshake failed" : "the connection was lost";
    }

    private Reason unreachable(String why) {
        return Reason.of(CLUSTER_UNREACHABLE, "cannot reach the API server at " + serverAndProxy + ": " + why)
                .withRemedy("check that it is running, and that the kubeconfig is right");
    }

    private ClusterException unreachable(String why, @Nullable Throwable cause) {
        return new ClusterException(Kind.UNREACHABLE, unreachable(why), null, cause);
    }

    ClusterException timedOut() {
        return unreachable("it does not answer", new TimeoutException());
    }

    ClusterException notKubernetes(@Nullable Throwable cause) {
        Reason reason = Reason.of(API_ERROR, "what answers at " + server + " is not a Kubernetes API server")
                .withRemedy("check the server in the kubeconfig");
        return new ClusterException(Kind.SERVER_ERROR, reason, null, cause);
    }

    ClusterException otherCluster(String expected, String found) {
        String message =
                "another cluster now answers at " + server + ": its id is " + oneLine(found) + ", not " + expected;
        return new ClusterException(
                Kind.UNREACHABLE,
                Reason.of(CLUSTER_REPLACED, message)
                        .withRemedy("add the cluster again with its new address, or remove it if it is gone"));
    }

    static ClusterException interrupted() {
        return new ClusterException(Kind.UNREACHABLE, Reason.of(CLUSTER_UNREACHABLE, "the call was interrupted"));
    }

    static ClusterException closed(String server) {
        return new ClusterException(
                Kind.UNREACHABLE, Reason.of(CLUSTER_UNREACHABLE, "the connection to " + server + " has been closed"));
    }

    static Reason unusableKubeconfig(KubeconfigException e) {
        return Reason.of(CREDENTIALS_REFUSED, e.problem()).withRemedy("use a kubeconfig that can log in from here");
    }

    static Reason wrongKey(WrongKeyException e) {
        return Reason.of(CREDENTIALS_REFUSED, e.problem())
                .withRemedy("give every service the installation's encryption key, or add the cluster again");
    }

    static String oneLine(String text) {
        return MessageText.excerpt(text, MAX_QUOTE);
    }

    private static boolean has(Throwable e, Class<? extends Throwable> type) {
        return find(e, type).isPresent();
    }

    private static <T extends Throwable> Optional<T> find(Throwable e, Class<T> type) {
        return causes(e).filter(type::isInstance).map(type::cast).findFirst();
    }

    private static Stream<Throwable> causes(Throwable e) {
        return Stream.iterate(e, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }
}
