package dev.slipway.platform.service;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.platform.kafka.Kafka;
import dev.slipway.platform.metrics.ConsumerMeters;
import dev.slipway.platform.metrics.ScrapeConfiguration;
import dev.slipway.platform.metrics.ScrapeSettings;
import dev.slipway.platform.metrics.Telemetry;
import dev.slipway.platform.trace.TraceConfiguration;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.opentelemetry.api.trace.Tracer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Every service's metrics and traces. */
@Configuration(proxyBeanMethods = false)
@Import({TraceConfiguration.class, ScrapeConfiguration.class})
@EnableConfigurationProperties(ScrapeSettings.class)
class TelemetryBeans {
    /** In a one-shot run there is no registry to scrape, and meters do nothing. */
    @Bean
    Telemetry telemetry(Kafka kafka, Tracer tracer, ObjectProvider<MeterRegistry> scraped) {
        var meters = new CompositeMeterRegistry();
        meters.config().commonTags("service", kafka.service(), "installation", kafka.installation());
        scraped.ifAvailable(meters::add);
        Gauge.builder("slipway.partitions", kafka.topics()::partitions)
                .description("The partitions that each topic has")
                .register(meters);
        ConsumerMeters.register(meters, "views", kafka::followersLag);
        for (DeadLetter.Cause cause : DeadLetter.Cause.values()) {
            FunctionCounter.builder("slipway.dead.letters", kafka.deadLetters(), letters -> letters.count(cause))
                    .description("Records that this replica has set aside")
                    .tag("cause", cause.wireName())
                    .register(meters);
        }
        return new Telemetry(meters, tracer);
    }
}
