package dev.slipway.platform.service;

import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.event.ContextClosedEvent;

/** Starts a service the same way in a process of its own and beside the others. */
public final class Services {

    private Services() {}

    /** The service reads {@code NAME.properties}, where a shared class path would have only one {@code application.properties}. */
    public static SpringApplicationBuilder builder(Class<?> application, String name) {
        return new SpringApplicationBuilder(application)
                .main(application)
                .bannerMode(Banner.Mode.OFF)
                .initializers(context -> RepeatFilter.install())
                .listeners(event -> {
                    if (event instanceof ContextClosedEvent) {
                        RepeatFilter.flush();
                    }
                })
                .properties(Map.<String, Object>of(
                        "spring.config.name",
                        name,
                        "spring.application.name",
                        name,
                        "spring.threads.virtual.enabled",
                        true,
                        "server.address",
                        "127.0.0.1",
                        "logging.level.org.apache.kafka",
                        "warn",
                        "logging.level.org.springframework.kafka",
                        "warn"));
    }
}
