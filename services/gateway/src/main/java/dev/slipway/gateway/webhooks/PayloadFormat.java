package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.WireName;
import io.cloudevents.CloudEvent;
import java.net.URI;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The format of the request body that a receiver gets. */
enum PayloadFormat implements WireName {
    CLOUDEVENTS("application/cloudevents+json; charset=utf-8"),
    SLACK("application/json; charset=utf-8");

    private final String contentType;

    PayloadFormat(String contentType) {
        this.contentType = contentType;
    }

    String contentType() {
        return contentType;
    }

    byte[] body(WebhookEvent event, @Nullable URI webUrl) {
        return Json.MAPPER.writeValueAsBytes(
                switch (this) {
                    case CLOUDEVENTS -> structured(event);
                    case SLACK -> SlackMessage.of(event, webUrl);
                });
    }

    /**
     * Uses CloudEvents' structured mode. In binary mode the attributes would be headers, which the signature does not
     * cover.
     */
    private static ObjectNode structured(WebhookEvent event) {
        CloudEvent envelope = event.envelope();
        ObjectNode json = Json.MAPPER.createObjectNode();
        envelope.getAttributeNames().stream().sorted().forEach(name -> {
            Object value = envelope.getAttribute(name);
            // OffsetDateTime omits zero seconds, which RFC 3339 does not allow.
            json.put(name, String.valueOf(value instanceof OffsetDateTime time ? time.toInstant() : value));
        });
        envelope.getExtensionNames().stream()
                .sorted()
                .forEach(name -> json.put(name, String.valueOf(envelope.getExtension(name))));
        return json.set("data", event.data());
    }
}
