package dev.slipway.gateway.webhooks;

import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.Standby;
import dev.slipway.runtime.settings.BindsSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Wires up outgoing webhooks. */
@Configuration(proxyBeanMethods = false)
@Import(WebhookController.class)
@BindsSettings(prefix = "slipway.webhooks", type = WebhookSettings.class)
public class WebhookConfiguration {

    @Bean
    Webhooks webhooks(Environment environment, KafkaConnection kafka, Telemetry telemetry, Standby standby) {
        List<WebhookReceiver> receivers = WebhookSettings.read(environment);
        var webhooks = new Webhooks(kafka, telemetry.meters(), standby::isRestoreUnconfirmed);
        if (!standby.isPermanent() && (!receivers.isEmpty() || WebhookSettings.namesFile(environment))) {
            webhooks.start(receivers, () -> WebhookSettings.read(environment));
        }
        return webhooks;
    }

    /**
     * Validates a webhook file before the CLI starts a gateway with it. Throws {@link IllegalArgumentException} for the
     * first error.
     */
    public static void check(Path file) {
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource("flag", Map.of("slipway.webhooks.file", file.toString())));
        ConfigurationPropertySources.attach(environment);
        WebhookSettings.read(environment);
    }
}
