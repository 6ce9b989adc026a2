package dev.slipway.gateway;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The gateway's own settings under {@code slipway}. */
@ConfigurationProperties("slipway")
record GatewaySettings(@DefaultValue Intake gateway) {

    /**
     * How the gateway takes and answers requests.
     *
     * @param commandTimeout how long a service has to take up a command
     * @param heartbeat the longest silence on a stream of changes
     */
    record Intake(
            @DefaultValue("25s") Duration commandTimeout,
            @DefaultValue("10s") Duration heartbeat) {
        Intake {
            if (commandTimeout.toMillis() < 100 || heartbeat.toMillis() < 100) {
                throw new IllegalArgumentException(
                        "slipway.gateway.command-timeout and .heartbeat must each be 100ms or more");
            }
        }
    }
}
