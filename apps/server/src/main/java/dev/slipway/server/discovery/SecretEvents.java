package dev.slipway.server.discovery;

import dev.slipway.contracts.MessageText;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import io.fabric8.kubernetes.api.model.EventBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes Events about one Secret, and leaves out one that only repeats the last. */
final class SecretEvents {
    private static final Logger LOG = LoggerFactory.getLogger(SecretEvents.class);
    private static final int MAX_MESSAGE_LENGTH = 1000;

    /** Kubernetes drops an Event after an hour, so a lasting problem is told again before that. */
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(45);

    private final ClusterApi api;
    private final String namespace;
    private final String name;
    private final @Nullable String uid;
    private String last = "";
    private Instant lastAt = Instant.EPOCH;

    SecretEvents(ClusterApi api, String namespace, String name, @Nullable String uid) {
        this.api = api;
        this.namespace = namespace;
        this.name = name;
        this.uid = uid;
    }

    synchronized void normal(String reason, String message) {
        if (!message.equals(last)) {
            write("Normal", reason, message);
        }
    }

    synchronized void warning(String reason, String message) {
        if (!message.equals(last) || Instant.now().isAfter(lastAt.plus(REPEAT_AFTER))) {
            write("Warning", reason, message);
        }
    }

    private void write(String type, String reason, String message) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        var event = new EventBuilder()
                .withNewMetadata()
                .withGenerateName("slipway-")
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion("v1")
                .withKind("Secret")
                .withNamespace(namespace)
                .withName(name)
                .withUid(uid)
                .endInvolvedObject()
                .withType(type)
                .withReason(reason)
                .withMessage(MessageText.excerpt(message, MAX_MESSAGE_LENGTH))
                .withNewSource("slipway", null)
                .withFirstTimestamp(now.toString())
                .withLastTimestamp(now.toString())
                .withCount(1)
                .build();
        try {
            api.bestEffort(
                    "create",
                    "events",
                    client -> client.v1()
                            .events()
                            .inNamespace(namespace)
                            .resource(event)
                            .create());
            last = message;
            lastAt = now;
        } catch (ClusterException e) {
            LOG.warn(
                    "Cannot write the event '{}' about the Secret {}/{}: {}", message, namespace, name, e.getMessage());
        }
    }
}
