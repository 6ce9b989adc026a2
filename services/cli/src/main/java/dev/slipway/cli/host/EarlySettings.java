package dev.slipway.cli.host;

import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.folder.Key;
import dev.slipway.cli.folder.Keyring;
import dev.slipway.platform.ServiceName;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The settings that {@code serve} needs before any service has started, from wherever the gateway would find them. */
public final class EarlySettings {
    private EarlySettings() {}

    /**
     * The variables, and as further ones the token and the keys that are given in files. Without those, {@code serve}
     * would seal credentials under a key of its own making, which nobody knows to keep.
     */
    public static Map<String, String> withSecrets(Map<String, String> variables) {
        ServiceLog.discard();
        Binder settings = Binder.get(load(variables));
        Map<String, String> all = new HashMap<>(variables);
        settings.bind("slipway.api-token", String.class).ifBound(token -> all.putIfAbsent("SLIPWAY_API_TOKEN", token));
        settings.bind("slipway.encryption-key", String.class).ifBound(key -> all.putIfAbsent(Key.VARIABLE, key));
        settings.bind("slipway.previous-encryption-keys", Bindable.listOf(String.class))
                .ifBound(keys -> all.putIfAbsent(Keyring.VARIABLE, String.join(",", keys)));
        return all;
    }

    static ConfigurableEnvironment load(Map<String, String> variables) {
        var environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        var sources = environment.getPropertySources();
        sources.replace(name, new SystemEnvironmentPropertySource(name, Map.copyOf(variables)));
        sources.addLast(new MapPropertySource("name", Map.of("spring.config.name", ServiceName.GATEWAY.toString())));
        try {
            ConfigDataEnvironmentPostProcessor.applyTo(environment);
        } catch (RuntimeException e) {
            // A parser's further lines quote the file, which may hold a secret.
            throw Failure.badInput("cannot read the settings: "
                    + Failure.causeOf(e).lines().findFirst().orElse(""));
        }
        return environment;
    }
}
