package dev.slipway.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A private CA and a certificate that it issued for {@code localhost} only, as PEM files. */
record TestCertificateAuthority(Path ca, Path certificate, Path key) {

    private static final String PASSWORD = "testbed";

    static TestCertificateAuthority make(Path folder)
            throws IOException, GeneralSecurityException, InterruptedException {
        return make(folder, "-1d");
    }

    /** The certificate is valid for 90 days from a start such as {@code -100d}. */
    static TestCertificateAuthority make(Path folder, String start)
            throws IOException, GeneralSecurityException, InterruptedException {
        Path file = folder.resolve("store.p12");
        generate(file, "-alias", "ca", "-dname", "CN=Test CA", "-ext", "bc:c");
        generate(
                file,
                "-alias",
                "gateway",
                "-dname",
                "CN=gateway",
                "-ext",
                "san=dns:localhost",
                "-signer",
                "ca",
                "-startdate",
                start);
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        return new TestCertificateAuthority(
                write(
                        folder.resolve("ca.crt"),
                        "CERTIFICATE",
                        store.getCertificate("ca").getEncoded()),
                write(
                        folder.resolve("tls.crt"),
                        "CERTIFICATE",
                        store.getCertificate("gateway").getEncoded()),
                write(
                        folder.resolve("tls.key"),
                        "PRIVATE KEY",
                        store.getKey("gateway", PASSWORD.toCharArray()).getEncoded()));
    }

    private static void generate(Path store, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-keystore", store.toString(), "-storepass", PASSWORD));
        command.addAll(List.of(options));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
    }

    private static Path write(Path file, String label, byte[] der) {
        return Scratch.write(
                file,
                "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der)));
    }
}
