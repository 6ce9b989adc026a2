package dev.slipway.gateway.tls;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.io.ApplicationResourceLoader;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerSslBundle;
import org.springframework.core.NestedExceptionUtils;

/** The certificates and keys that the settings under {@code server.ssl} name, as they were when they were loaded. */
record ServerCertificate(SslBundle bundle, List<KeyStore.PrivateKeyEntry> entries) {
    /** Changes with the content of any of the files, and is much cheaper than loading them. */
    static String digestOf(Ssl ssl) {
        return Stream.of(
                        ssl.getCertificate(),
                        ssl.getCertificatePrivateKey(),
                        ssl.getTrustCertificate(),
                        ssl.getKeyStore(),
                        ssl.getTrustStore())
                .flatMap(Stream::ofNullable)
                .filter(location -> !location.isBlank() && !location.contains("-----BEGIN"))
                .map(ServerCertificate::digestOfFile)
                .collect(Collectors.joining());
    }

    /** Throws {@link IllegalArgumentException} if the files cannot be parsed. */
    static ServerCertificate load(Ssl ssl) {
        try {
            SslBundle bundle = WebServerSslBundle.get(ssl);
            KeyStore store = requireNonNull(bundle.getStores().getKeyStore());
            String password = requireNonNullElse(
                    bundle.getKey().getPassword(),
                    requireNonNullElse(bundle.getStores().getKeyStorePassword(), ""));
            List<KeyStore.PrivateKeyEntry> entries = new ArrayList<>();
            for (String alias : Collections.list(store.aliases())) {
                if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)
                        && (ssl.getKeyAlias() == null || alias.equalsIgnoreCase(ssl.getKeyAlias()))) {
                    entries.add((KeyStore.PrivateKeyEntry)
                            store.getEntry(alias, new KeyStore.PasswordProtection(password.toCharArray())));
                }
            }
            return new ServerCertificate(bundle, entries);
        } catch (GeneralSecurityException | RuntimeException e) {
            throw new IllegalArgumentException(
                    "the certificate or its key cannot be loaded: "
                            + MessageText.excerpt(
                                    String.valueOf(NestedExceptionUtils.getMostSpecificCause(e)
                                            .getMessage()),
                                    200),
                    e);
        }
    }

    List<X509Certificate> certificates() {
        return entries.stream()
                .map(entry -> (X509Certificate) entry.getCertificate())
                .toList();
    }

    /** Throws {@link IllegalArgumentException} for what Tomcat would accept although every handshake would then fail. */
    void requireUsableAt(Instant now) {
        if (entries.isEmpty()) {
            throw new IllegalArgumentException("there is no private key");
        }
        for (KeyStore.PrivateKeyEntry entry : entries) {
            var certificate = (X509Certificate) entry.getCertificate();
            String name = "the certificate '" + certificate.getSubjectX500Principal() + "'";
            Instant from = certificate.getNotBefore().toInstant();
            Instant until = certificate.getNotAfter().toInstant();
            if (!belongsTo(entry.getPrivateKey(), certificate)) {
                throw new IllegalArgumentException("the private key does not belong to " + name);
            } else if (now.isAfter(until)) {
                throw new IllegalArgumentException(name + " expired at " + until);
            } else if (now.isBefore(from)) {
                throw new IllegalArgumentException(
                        name + " is not valid before " + from + ", and will be used from then on");
            }
        }
    }

    private static boolean belongsTo(PrivateKey key, Certificate certificate) {
        try {
            Signature signature = Signature.getInstance(
                    switch (key.getAlgorithm()) {
                        case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> key.getAlgorithm();
                    });
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static String digestOfFile(String location) {
        try {
            byte[] content =
                    ApplicationResourceLoader.get().getResource(location).getContentAsByteArray();
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("cannot read " + MessageText.excerpt(location, 200), e);
        }
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return certificates().stream()
                .map(each -> "'" + each.getSubjectX500Principal() + "', which expires at "
                        + each.getNotAfter().toInstant())
                .collect(Collectors.joining("; "));
    }
}
