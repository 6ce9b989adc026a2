package dev.slipway.gateway.webhook;

import dev.slipway.platform.kafka.Kafka;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Outgoing webhooks. */
@Configuration(proxyBeanMethods = false)
@Import(WebhookRoutes.class)
public class WebhookConfiguration {

    @Bean
    Webhooks webhooks(Environment environment, Kafka kafka) {
        return Webhooks.start(WebhookSettings.read(environment), kafka);
    }
}
