package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.MessageText;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.boot.web.server.Ssl;
import org.springframework.core.env.Environment;

/**
 * The settings under {@code slipway.webhooks}. They are bound here and not as {@code @ConfigurationProperties}, because
 * Spring reports binding failures with the values, which may be secrets.
 *
 * @param file A YAML file with up to 32 webhook receivers, which is reloaded when it changes. A setting that is given in any other way overrides the file.
 * @param webUrl The address at which people open the web UI, for the link in Slack messages. The default is the
 *     gateway's own address and port. A gateway that listens on all addresses has no default, and sends no link.
 */
record WebhookSettings(
        @Nullable String file,
        @Nullable String webUrl,
        @Nullable Map<String, ReceiverSettings> receivers) {

    private static final String PREFIX = "slipway.webhooks";
    /** Each receiver has a thread and its own connections to Kafka. */
    private static final int MAX_RECEIVERS = 32;

    /**
     * Returns the receivers in the order of their names. Throws an {@link IllegalArgumentException} for the first
     * mistake.
     */
    static List<WebhookReceiver> read(Environment environment) {
        WebhookSettings all = bind(environment);
        Map<String, ReceiverSettings> written = all.receivers();
        if (written == null) {
            return List.of();
        }
        if (written.size() > MAX_RECEIVERS) {
            throw new IllegalArgumentException(
                    "there may be " + MAX_RECEIVERS + " webhooks at most, not " + written.size());
        }
        URI webUrl = all.webUrl() == null
                ? ownAddress(environment)
                : ReceiverSettings.read("web-url", all.webUrl(), ReceiverSettings::address);
        List<WebhookReceiver> receivers = new ArrayList<>();
        new TreeMap<>(written).forEach((name, settings) -> {
            try {
                receivers.add(settings.named(name, webUrl));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("webhook " + MessageText.excerpt(name, 70) + ": " + e.getMessage());
            }
        });
        return receivers;
    }

    static boolean namesFile(Environment environment) {
        return !environment.getProperty(PREFIX + ".file", "").isBlank();
    }

    private static @Nullable URI ownAddress(Environment environment) {
        String host = environment.getProperty("server.address", "");
        int port = environment.getProperty("server.port", Integer.class, 8080);
        // A wildcard address has only zeros.
        if (host.matches("[0.:\\[\\]]*") || port <= 0) {
            return null;
        }
        boolean tls = Ssl.isEnabled(
                Binder.get(environment).bind("server.ssl", Ssl.class).orElse(null));
        try {
            return new URI(tls ? "https" : "http", null, host, port, null, null, null);
        } catch (URISyntaxException e) {
            return null;
        }
    }

    private static WebhookSettings bind(Environment environment) {
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        ConfigurationPropertySources.get(environment).forEach(sources::add);
        String file = environment.getProperty(PREFIX + ".file", "");
        if (!file.isBlank()) {
            try {
                sources.add(new MapConfigurationPropertySource(SecretFileReader.properties(file, PREFIX)));
            } catch (IllegalArgumentException e) {
                // It is easy to give a receiver's URL here by mistake, and the error must not quote it.
                throw new IllegalArgumentException(
                        file.contains("://")
                                ? PREFIX + ".file takes the path of a YAML file, not a URL"
                                : "the webhooks in " + file + ": " + e.getMessage());
            }
        }
        try {
            return new Binder(sources, new PropertySourcesPlaceholdersResolver(environment))
                    .bindOrCreate(
                            PREFIX,
                            Bindable.of(WebhookSettings.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException e) {
            String name = e.getCause() instanceof UnboundConfigurationPropertiesException unbound
                    ? unbound.getUnboundProperties().iterator().next().getName().toString()
                    : e.getName().toString();
            throw new IllegalArgumentException(
                    MessageText.excerpt(name, 150) + " is not a setting, or not of that shape. Under " + PREFIX
                            + ".receivers.NAME there are " + ReceiverSettings.KEYS);
        }
    }
}
