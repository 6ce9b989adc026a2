package dev.slipway.gateway.webhooks;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The validated settings of one webhook endpoint.
 *
 * @param url a secret, because a Slack URL alone is enough to post messages
 * @param timeout the limit for a whole attempt, from connecting to the last byte of the response
 * @param retryDelay the delay before the second attempt. Later delays and the circuit breaker's are multiples of it
 * @param giveUpAfter the age after which an event is not retried
 * @param webUrl the address of the web UI, if it is known
 */
record WebhookReceiver(
        String name,
        URI url,
        PayloadFormat format,
        @Nullable WebhookSigner signer,
        EventSubscription subscription,
        Duration timeout,
        Duration retryDelay,
        Duration giveUpAfter,
        @Nullable URI webUrl) {

    /** People read Slack, so it gets one message for each failure. A program gets every event that it asked for. */
    boolean wants(WebhookEvent event, Function<String, Map<String, String>> labelsOf) {
        return subscription.includes(event, labelsOf)
                && !(format == PayloadFormat.SLACK && subscription.isToldByAnother(event));
    }

    /** Omits the URL, which is a secret. */
    @Override
    public String toString() {
        return name;
    }
}
