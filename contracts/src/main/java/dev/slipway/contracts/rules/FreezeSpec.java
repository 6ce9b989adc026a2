package dev.slipway.contracts.rules;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a fleet freeze is asked to stop. Only {@code reason} is required.
 *
 * @param name becomes the freeze's id, and makes the request idempotent
 * @param clusters matched against each cluster's labels for as long as the freeze lasts; absent means all clusters
 * @param until absent means until it is lifted
 */
public record FreezeSpec(
        @Nullable String name, Selector clusters, @Nullable Instant until, String reason) {
    public FreezeSpec {
        Validation.name("a freeze's name", name);
        MessageText.checkReason("a freeze", reason);
        if (until != null && until.isAfter(Instant.parse("9999-12-31T00:00:00Z"))) {
            throw new IllegalArgumentException("a freeze must end before the year 10000; leave its end out instead");
        }
    }

    @JsonCreator
    public static FreezeSpec withDefaults(
            @Nullable String name, @Nullable Selector clusters, @Nullable Instant until, @Nullable String reason) {
        return new FreezeSpec(
                name, requireNonNullElse(clusters, Selector.EVERYTHING), until, requireNonNullElse(reason, ""));
    }

    /** Returns the id of the freeze that this command would add. */
    public String idFor(String commandId) {
        return name != null ? name : "f-" + ShortId.of(commandId);
    }

    /** Returns a phrase such as {@code the clusters with env=prod}. */
    public String scope() {
        return clusters.equals(Selector.EVERYTHING) ? "all clusters" : "the clusters with " + clusters;
    }
}
