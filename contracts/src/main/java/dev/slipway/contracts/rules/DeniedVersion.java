package dev.slipway.contracts.rules;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.VersionRules;
import java.time.Instant;

/**
 * A version that no rollout may install, whatever it waives.
 *
 * @param version without a distribution's suffix, it covers every release of that Kubernetes version
 */
@MessageType(value = "version.denial.v1", on = Topic.FLEET)
public record DeniedVersion(Version version, String reason, Requester requester, Instant deniedAt)
        implements StateRecord {
    @Override
    public String key() {
        return FleetRules.OWNER + "/denied/" + version;
    }

    public VersionRules.Denial asRule() {
        return new VersionRules.Denial(version, reason);
    }

    public Reason refusalOf(Version release) {
        return Reason.of(
                        ReasonCode.VERSION_DENIED,
                        release + " was denied by " + requester.title() + MessageText.reasonSuffix(reason))
                .about(new ObjectRef("Version", null, release.toString()))
                .withRemedy(
                        "choose another version, or take the denial back with `slipway version allow " + version + "`");
    }
}
