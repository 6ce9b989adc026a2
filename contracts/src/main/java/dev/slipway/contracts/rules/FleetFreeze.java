package dev.slipway.contracts.rules;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A freeze on the clusters that match a selector. No node of theirs starts, and one that has not reached its drain returns to service.
 *
 * @param exemptions the rollouts that an admin has let through
 * @param lifted present once someone has ended it early
 */
@MessageType(value = "freeze.v1", on = Topic.FLEET)
public record FleetFreeze(
        String id,
        FreezeSpec spec,
        Requester requester,
        Instant createdAt,
        List<Exemption> exemptions,
        @Nullable Lifted lifted)
        implements StateRecord {
    public record Exemption(String rolloutId, Requester by, String reason, Instant at) {}

    public record Lifted(Requester by, @Nullable String reason, Instant at) {}

    public FleetFreeze {
        exemptions = List.copyOf(exemptions);
    }

    @Override
    public String key() {
        return FleetRules.OWNER + "/freezes/" + id;
    }

    public boolean isActiveAt(Instant now) {
        return lifted == null && (spec.until() == null || now.isBefore(spec.until()));
    }

    /** Returns when it ended or will end, or empty if it lasts until it is lifted. */
    public Optional<Instant> end() {
        return Optional.ofNullable(lifted == null ? spec.until() : lifted.at);
    }

    public boolean exempts(@Nullable String rolloutId) {
        return exemptions.stream().anyMatch(exemption -> exemption.rolloutId.equals(rolloutId));
    }

    /** Returns why work waits. The remedy offers an exemption only if the work is a rollout. */
    public Reason waitReason(@Nullable String rolloutId) {
        return Reason.of(
                        ReasonCode.FROZEN,
                        requester.title() + " froze " + spec.scope() + " " + duration() + " ("
                                + MessageText.excerpt(spec.reason(), 200) + ")")
                .about(new ObjectRef("Freeze", null, id))
                .withRemedy("end it with `slipway freeze lift " + id + "`"
                        + (rolloutId == null
                                ? ""
                                : ", or have an admin run `slipway freeze exempt " + id + " --rollout " + rolloutId
                                        + " --reason TEXT`"));
    }

    /** Returns a phrase such as {@code until it is lifted}. */
    public String duration() {
        return spec.until() == null
                ? "until it is lifted"
                : "until " + spec.until().truncatedTo(ChronoUnit.SECONDS);
    }
}
