package dev.slipway.contracts.policy;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Version;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a release channel has named. The channel itself has no dates and no history.
 *
 * @param latest what it names now, which may be older than what it named before
 * @param releases the 50 newest that it has named
 * @param problem why the last attempt to resolve it failed
 */
@MessageType(value = "channel.history.v1", on = Topic.FLEET)
public record ChannelHistory(
        Distribution distribution,
        String channel,
        @Nullable Version latest,
        List<Release> releases,
        Instant checkedAt,
        @Nullable Reason problem)
        implements StateRecord {
    public record Release(Version version, Instant firstSeen) {}

    public ChannelHistory {
        releases = List.copyOf(releases);
    }

    /** The channel is hashed because it may be a URL. */
    public static String keyOf(Distribution distribution, String channel) {
        return UpgradePolicy.OWNER + "/channels/" + distribution.wireName() + "-" + ShortId.of(channel);
    }

    @Override
    public String key() {
        return keyOf(distribution, channel);
    }
}
