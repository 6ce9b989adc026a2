package dev.slipway.server;

import dev.slipway.client.TlsTrust;
import dev.slipway.gateway.tls.CertificateReloader;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.ApplicationContext;

/** Derives a client's TLS settings from the {@code server.ssl} settings of the gateway in this process. */
final class GatewayTls {

    private GatewayTls() {}

    static boolean isOn(ApplicationContext gateway) {
        return Ssl.isEnabled(settingsOf(gateway));
    }

    /** Returns a context that trusts exactly the gateway's certificates, also those that it reloads later, or null without TLS. */
    static @Nullable SSLContext trustIn(ApplicationContext gateway) {
        return isOn(gateway) ? TlsTrust.inMatching(gateway.getBean(CertificateReloader.class)::hasServed) : null;
    }

    private static @Nullable Ssl settingsOf(ApplicationContext gateway) {
        return gateway.getBean(ServerProperties.class).getSsl();
    }
}
