package dev.slipway.planner;

import dev.slipway.contracts.Validation;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code slipway.policies}.
 *
 * @param pollInterval How often the channels that upgrade policies follow are resolved. It is also how long a policy waits before it tries a refused cluster again.
 */
@ConfigurationProperties("slipway.policies")
record PolicySettings(@DefaultValue("15m") Duration pollInterval) {
    PolicySettings {
        Validation.duration("slipway.policies.poll-interval", pollInterval, Duration.ofSeconds(1));
    }
}
