package dev.slipway.kubernetes.client;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import io.netty.handler.proxy.ProxyConnectException;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ProxyOptions;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Asks a server where it redirects to, using the same proxy rules as cluster connections. The JDK's client is not used
 * because it supports neither SOCKS nor TLS proxies, and by default sends no proxy credentials for a tunnel.
 */
public final class RedirectClient implements AutoCloseable {
    /**
     * The status and Location header of a response, or the reason why there was none.
     *
     * @param proxy the host and port of the proxy, if one was used
     */
    public record Answer(
            int status,
            @Nullable String location,
            @Nullable String failure,
            @Nullable String proxy) {}

    private final ProxySelection proxies;
    private final Duration timeout;
    private final Vertx vertx;
    private final HttpClient http;

    public RedirectClient(Map<String, String> environment, Duration timeout) {
        this.proxies = new ProxySelection(environment);
        this.timeout = timeout;
        this.vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        this.http = vertx.createHttpClient();
    }

    /** Does not follow the redirect, and discards the body. */
    public Answer get(URI url) throws InterruptedException {
        ProxyOptions proxy;
        try {
            proxy = proxies.choose(url).orElse(null);
        } catch (KubeconfigException e) {
            return new Answer(0, null, e.problem(), null);
        }
        String via = proxy == null ? null : proxy.getHost() + ":" + proxy.getPort();
        RequestOptions request = new RequestOptions()
                .setAbsoluteURI(url.toString())
                .setProxyOptions(proxy)
                .putHeader("User-Agent", "slipway");
        try {
            return http.request(request)

                    // Mapping inside the callback keeps to the event loop, where the response cannot have ended yet.
                    .compose(sent -> sent.send()
                            .map(response -> new Answer(
                                    response.exceptionHandler(closedEarly -> {}).statusCode(),
                                    response.getHeader("Location"),
                                    null,
                                    via)))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return new Answer(0, null, "it did not answer in time", via);
        } catch (ExecutionException e) {
            return new Answer(0, null, describe(requireNonNullElse(e.getCause(), e)), via);
        }
    }

    private static String describe(Throwable failure) {
        return switch (failure) {
            case ProxyConnectException refusal ->
                "the proxy made no connection ("
                        + String.valueOf(refusal.getMessage()).replaceFirst("^.*, ", "") + ")";
            case ConnectException refusal -> "no connection could be made";
            case UnknownHostException unknown -> "the host name is not known";
            default -> String.valueOf(failure.getMessage());
        };
    }

    @Override
    public void close() {
        vertx.close();
    }
}
