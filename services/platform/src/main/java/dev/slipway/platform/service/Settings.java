package dev.slipway.platform.service;

import dev.slipway.platform.kafka.KafkaSettings;
import dev.slipway.platform.runner.Standby;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code slipway} that every service reads.
 *
 * @param encryptionKey 32 bytes in base64, the same for all services
 * @param trustKubeconfigs whether a kubeconfig may name files and commands. Only for a process that serves its own user
 * @param standby see {@link Standby}
 */
@ConfigurationProperties("slipway")
public record Settings(
        @DefaultValue KafkaSettings kafka,
        @DefaultValue JobSettings jobs,
        @DefaultValue("") String encryptionKey,
        boolean trustKubeconfigs,
        boolean standby) {

    /** Leaves out the key. */
    @Override
    public String toString() {
        return kafka.toString();
    }
}
