package dev.slipway.gateway;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The gateway's own settings under {@code slipway}. */
@ConfigurationProperties("slipway")
record GatewaySettings(
        @DefaultValue("") String apiToken, @DefaultValue Intake gateway) {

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

    GatewaySettings {
        apiToken = apiToken.strip();
        if (apiToken.isEmpty()) {
            throw new IllegalArgumentException(
                    "SLIPWAY_API_TOKEN is not set, and the API is never served without a token. Make one with `openssl rand -hex 32`");
        }
        if (!apiToken.chars().allMatch(each -> each >= ' ' && each <= '~')) {
            throw new IllegalArgumentException("SLIPWAY_API_TOKEN has to fit an HTTP header: use printable ASCII only");
        }
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
        return gateway.toString();
    }
}
