package dev.slipway.executor.gates;

import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code slipway.alerts}.
 *
 * @param allowedHosts The hosts that a request may name for its alert gate, each as {@code HOST} or {@code HOST:PORT},
 *     exactly as in the URL. {@code *} allows any host, as standalone mode does.
 * @param credentials The credentials that the gate sends, each to one URL and the paths below it. An entry has a {@code url}, and either a {@code token-file} for a bearer token, or a {@code user} and a {@code password-file}. The files are read on each use.
 */
@ConfigurationProperties("slipway.alerts")
public record AlertSettings(
        @DefaultValue List<String> allowedHosts,
        @DefaultValue List<AlertCredential> credentials) {
    /** Of the credentials for this URL, returns those with the longest path. */
    Optional<AlertCredential> credentialFor(URI url) {
        return credentials.stream()
                .filter(credential -> credential.covers(url))
                .max(Comparator.comparingInt(credential -> credential.path().length()));
    }
}
