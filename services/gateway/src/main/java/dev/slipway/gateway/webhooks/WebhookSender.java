package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.MessageText;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Posts to one receiver, one event at a time. Closing it, from any thread, cancels the request in flight. */
final class WebhookSender implements AutoCloseable {

    private final WebhookReceiver receiver;
    private HttpClient client;
    private boolean closed;
    private @Nullable CompletableFuture<?> inFlight;

    WebhookSender(WebhookReceiver receiver) {
        this.receiver = receiver;
        this.client = clientFor(receiver);
    }

    /**
     * The status code decides the outcome, even if the body never ends. The body is read only so that the connection
     * can be reused.
     */
    DeliveryAttempt post(WebhookEvent event) throws InterruptedException {
        AtomicReference<@Nullable DeliveryAttempt> outcome = new AtomicReference<>();
        CompletableFuture<?> exchange = send(request(event), head -> {
            outcome.set(DeliveryAttempt.fromResponse(
                    head.statusCode(), head.headers().firstValue("Retry-After").orElse(""), Instant.now()));
            return HttpResponse.BodySubscribers.discarding();
        });

        String problem = "it gave no answer";
        try {
            exchange.get(receiver.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException | CancellationException e) {
            problem = describe(e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e);
            disconnect();
        }
        DeliveryAttempt attempt = outcome.get();
        return attempt != null ? attempt : new DeliveryAttempt.Failed(problem);
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect();
    }

    private synchronized CompletableFuture<?> send(HttpRequest request, HttpResponse.BodyHandler<Void> handler) {
        inFlight = client.sendAsync(request, handler);
        return inFlight;
    }

    /**
     * Replaces the client, because cancelling is not enough: the connection stays open after a response that is not
     * HTTP.
     */
    private synchronized void disconnect() {
        if (inFlight != null) {
            inFlight.cancel(true);
        }
        client.shutdownNow();
        if (!closed) {
            client = clientFor(receiver);
        }
    }

    private static HttpClient clientFor(WebhookReceiver receiver) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(receiver.timeout())
                .build();
    }

    private HttpRequest request(WebhookEvent event) {
        byte[] body = receiver.format().body(event, receiver.webUrl());
        HttpRequest.Builder request = HttpRequest.newBuilder(receiver.url())
                .header("Content-Type", receiver.format().contentType())
                .header("User-Agent", "slipway")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        WebhookSigner signer = receiver.signer();
        if (signer != null) {
            String id = headerFor(event.envelope().getId());
            long now = Instant.now().getEpochSecond();
            request.header("webhook-id", id)
                    .header("webhook-timestamp", Long.toString(now))
                    .header("webhook-signature", signer.sign(id, now, body));
        }
        return request.build();
    }

    /**
     * Slipway's own ids are used unchanged. Other ids may be invalid in a header, or contain the dot that separates the
     * signed fields.
     */
    private static String headerFor(String id) {
        return id.matches("[\\w-]{1,128}")
                ? id
                : UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8)).toString();
    }

    private String describe(Throwable failure) {
        if (failure instanceof TimeoutException || failure instanceof HttpTimeoutException) {
            return "it did not answer within " + MessageText.duration(receiver.timeout());
        }
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        if (root instanceof UnresolvedAddressException) {
            return "its host name is not known";
        }
        if (failure instanceof ConnectException) {
            return "no connection could be made";
        }
        return (failure instanceof SSLException ? "TLS failed" : "the connection broke") + " ("
                + root.getClass().getSimpleName() + ")";
    }
}
