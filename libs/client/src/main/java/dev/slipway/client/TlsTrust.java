package dev.slipway.client;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.Set;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Builds TLS contexts for gateways whose certificates the JDK's own authorities do not cover. */
public final class TlsTrust {

    public static final String CA_VARIABLE = "SLIPWAY_CA_FILE";

    private static final int MAX_BYTES = 4 << 20;

    private TlsTrust() {}

    /** Trusts a certificate that names the host and was issued by an authority in this PEM file. */
    public static SSLContext inAuthorities(String file) {
        try (InputStream content = Files.newInputStream(Path.of(file))) {
            KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
            authorities.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(content.readNBytes(MAX_BYTES)))) {
                authorities.setCertificateEntry(Integer.toString(authorities.size()), each);
            }
            if (authorities.size() == 0) {
                throw new CertificateException("it is empty");
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(authorities);
            return contextOf(factory.getTrustManagers());
        } catch (IOException e) {
            throw Failure.badInput(CA_VARIABLE + ": cannot read " + file);
        } catch (GeneralSecurityException e) {
            throw Failure.badInput(CA_VARIABLE + ": " + file + " holds no certificate in PEM");
        }
    }

    /**
     * Trusts exactly these certificates, whatever host they name. A process reaches its own gateway on loopback, which
     * its certificate does not name.
     */
    public static SSLContext inExactly(Collection<Certificate> certificates) {
        return inMatching(Set.copyOf(certificates)::contains);
    }

    /** Like {@link #inExactly}, for certificates that are replaced while the client lives. It is asked at each handshake. */
    public static SSLContext inMatching(Predicate<Certificate> certificates) {
        return contextOf(new Pinned(certificates));
    }

    private static SSLContext contextOf(TrustManager... managers) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM has no TLS", e);
        }
    }

    private static final class Pinned extends X509ExtendedTrustManager {

        private final Predicate<Certificate> certificates;

        Pinned(Predicate<Certificate> certificates) {
            this.certificates = certificates;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            if (!certificates.test(chain[0])) {
                throw new CertificateException("its certificate is not the one that this process serves");
            }
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("this is for clients only");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            checkClientTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            checkClientTrusted(chain, type);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
