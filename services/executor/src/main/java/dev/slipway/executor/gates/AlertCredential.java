package dev.slipway.executor.gates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.spec.AlertGate;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The credentials for one Prometheus. It holds only the names of their files, so that no setting is a secret.
 *
 * @param url The scheme, host and port that get them, and optionally a path.
 * @param tokenFile The file with a bearer token.
 * @param user The user for basic authentication.
 * @param passwordFile The file with that user's password.
 */
public record AlertCredential(
        String url,
        @Nullable String tokenFile,
        @Nullable String user,
        @Nullable String passwordFile) {
    static final String SETTING = "slipway.alerts.credentials";
    private static final int MAX_BYTES = 64 << 10;

    public AlertCredential {
        // The gate checks the URL. The binder passes null for a setting that is missing.
        url = new AlertGate(requireNonNullElse(url, ""), null, null).url();
        if (tokenFile != null ? user != null || passwordFile != null : user == null || passwordFile == null) {
            throw new IllegalArgumentException(
                    "the credentials for " + url + " need either a token-file, or a user and a password-file");
        }
        if (user != null && user.contains(":")) {
            throw new IllegalArgumentException("the user for " + url + " may have no colon in it");
        }
    }

    /** A path with {@code .} or {@code ..} in it is never covered, because a server may resolve it to another tenant's. */
    boolean covers(URI other) {
        URI own = URI.create(url);
        String otherPath = other.getRawPath() + "/";
        return originOf(own).equals(originOf(other))
                && otherPath.startsWith(path())
                && !otherPath.contains("/./")
                && !otherPath.contains("/../");
    }

    /** Returns the URL's path with a slash at its end, so that only whole segments match. */
    String path() {
        return URI.create(url).getRawPath().replaceFirst("/*$", "") + "/";
    }

    /** Returns the value of the Authorization header. It reads the file each time, as a mounted Secret changes. */
    String authorization() {
        if (tokenFile == null) {
            return "Basic "
                    + Base64.getEncoder()
                            .encodeToString(
                                    (user + ":" + read(requireNonNull(passwordFile))).getBytes(StandardCharsets.UTF_8));
        }
        String token = read(tokenFile).strip();
        if (!token.matches("[\\x21-\\x7e]+")) {
            throw unusable("does not hold one token");
        }
        return "Bearer " + token;
    }

    private String read(String file) {
        try (InputStream content = Files.newInputStream(Path.of(file))) {
            byte[] bytes = content.readNBytes(MAX_BYTES + 1);
            String text = new String(bytes, StandardCharsets.UTF_8).replaceFirst("\\r?\\n\\z", "");
            if (text.isEmpty() || bytes.length > MAX_BYTES) {
                throw unusable(text.isEmpty() ? "is empty" : "is too large");
            }
            return text;
        } catch (IOException | InvalidPathException e) {
            throw unusable("cannot be read");
        }
    }

    /** The message leaves out the file's name, in case the secret itself was put there by mistake. */
    private GateSourceException unusable(String problem) {
        return new GateSourceException(
                "the " + (tokenFile == null ? "password" : "token") + " file for " + url + " " + problem,
                "have this installation's operator check the file that the executor's setting " + SETTING + " names");
    }

    private static String originOf(URI url) {
        return url.getScheme() + "://"
                + url.getRawAuthority()
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst(url.getScheme().equals("https") ? ":443$" : ":80$", "");
    }
}
