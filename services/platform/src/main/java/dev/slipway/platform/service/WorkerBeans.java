package dev.slipway.platform.service;

import dev.slipway.platform.cluster.ClusterClients;
import dev.slipway.platform.metrics.ScrapeGuard;
import dev.slipway.platform.metrics.ScrapeServlet;
import dev.slipway.platform.metrics.ScrapeSettings;
import dev.slipway.platform.metrics.Telemetry;
import dev.slipway.platform.runner.Runner;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.micrometer.core.instrument.Gauge;
import java.util.Map;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The beans of each service that has a {@link Runner}: all but the gateway. */
@Configuration(proxyBeanMethods = false)
class WorkerBeans {
    @Bean
    HealthIndicator membership(Runner runner) {
        return runner::readiness;
    }

    @Bean
    @ConditionalOnWebApplication
    FilterRegistrationBean<ScrapeGuard> scrapeGuard(ScrapeSettings settings) {
        var registration = new FilterRegistrationBean<>(new ScrapeGuard(settings.metricsToken()));
        registration.addUrlPatterns(ScrapeServlet.PATH);
        return registration;
    }

    @Bean
    InitializingBean breakerMeters(ClusterClients clients, Telemetry telemetry) {
        return () -> Map.of(
                        "closed", CircuitBreaker.State.CLOSED,
                        "open", CircuitBreaker.State.OPEN,
                        "half-open", CircuitBreaker.State.HALF_OPEN)
                .forEach((name, state) -> Gauge.builder("slipway.cluster.breakers", () -> clients.breakersIn(state))
                        .description("This replica's clients for clusters, by the state of their circuit breakers")
                        .tag("state", name)
                        .register(telemetry.meters()));
    }
}
