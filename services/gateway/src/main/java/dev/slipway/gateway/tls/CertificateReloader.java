package dev.slipway.gateway.tls;

import dev.slipway.gateway.reload.Reloader;
import dev.slipway.runtime.metrics.Telemetry;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.catalina.connector.Connector;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.tomcat.SslConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.ApplicationListener;

/**
 * Serves a renewed certificate to new connections, and leaves open ones alone. Spring Boot reloads only SSL bundles, and
 * would also serve a certificate that has expired or has the wrong key.
 */
public final class CertificateReloader
        implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory>,
                ApplicationListener<WebServerInitializedEvent>,
                AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CertificateReloader.class);

    private final @Nullable Ssl ssl;
    private final ObjectProvider<Telemetry> telemetry;
    private final Set<Certificate> served = ConcurrentHashMap.newKeySet();
    private @Nullable String digestAtStart;
    private @Nullable Reloader<String> reloader;

    CertificateReloader(ServerProperties server, ObjectProvider<Telemetry> telemetry) {
        Ssl given = server.getSsl();
        this.ssl = given != null && given.isEnabled() && given.getBundle() == null ? given : null;
        this.telemetry = telemetry;
    }

    /** Whether this process serves the certificate, or has served it since it started. */
    public boolean hasServed(Certificate certificate) {
        return served.contains(certificate);
    }

    /** This runs before Tomcat reads the files, so that no change during the start is missed. */
    @Override
    public void customize(ConfigurableTomcatWebServerFactory factory) {
        if (ssl != null && digestAtStart == null) {
            digestAtStart = ServerCertificate.digestOf(ssl);
            served.addAll(ServerCertificate.load(ssl).certificates());
        }
    }

    @Override
    public void onApplicationEvent(WebServerInitializedEvent event) {
        Ssl settings = ssl;
        boolean isMainPort = event.getApplicationContext().getServerNamespace() == null;
        if (settings != null
                && digestAtStart != null
                && isMainPort
                && event.getWebServer() instanceof TomcatWebServer server) {
            Connector connector = server.getTomcat().getConnector();
            reloader = new Reloader<>(
                    "tls",
                    digestAtStart,
                    () -> ServerCertificate.digestOf(settings),
                    digest -> serve(settings, connector));
            reloader.start(telemetry.getObject().meters());
        }
    }

    @Override
    public void close() {
        if (reloader != null) {
            reloader.close();
        }
    }

    private void serve(Ssl settings, Connector connector) {
        ServerCertificate next = ServerCertificate.load(settings);
        next.requireUsableAt(Instant.now());
        served.addAll(next.certificates());
        new SslConnectorCustomizer(LogFactory.getLog(CertificateReloader.class), connector, settings.getClientAuth())
                .update(null, next.bundle());
        LOG.info("New connections get the certificate {}", next);
    }
}
