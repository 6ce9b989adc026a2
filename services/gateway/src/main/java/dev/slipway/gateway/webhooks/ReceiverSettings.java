package dev.slipway.gateway.webhooks;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.fleet.Selector;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/**
 * The unparsed settings of one webhook receiver. They are all strings, because Spring quotes a value that it cannot
 * convert, and the value may be a secret.
 *
 * @param url The URL to which events are posted. Either this or {@code url-file} is required.
 * @param urlFile A file that holds the URL, in place of {@code url}.
 * @param format The format of the body: {@code cloudevents}, which is the default, or {@code slack}.
 * @param secret The secret that signs the requests, which the format {@code cloudevents} requires. To replace it, give
 *     the old and the new one with a space between.
 * @param secretFile A file that holds the secret.
 * @param events The events to post: types such as {@code node.failed}, families such as {@code node}, either with a
 *     reason code as in {@code rollout.paused/drain-timeout}, or {@code all}. The default, {@code default}, is the
 *     events that end work or need a person.
 * @param clusters A label selector for the clusters whose events are posted. The default is all clusters.
 * @param timeout The time limit for one attempt, up to {@code 1m}. The default is {@code 15s}.
 * @param retryDelay The delay before the second attempt, with which the later delays scale. The default is {@code 1s}.
 * @param giveUpAfter The age from which an event is not tried again, up to {@code 30d}. The default is {@code 24h}.
 */
record ReceiverSettings(
        @Nullable String url,
        @Nullable String urlFile,
        @Nullable String format,
        @Nullable String secret,
        @Nullable String secretFile,
        @Nullable List<String> events,
        @Nullable String clusters,
        @Nullable String timeout,
        @Nullable String retryDelay,
        @Nullable String giveUpAfter) {

    static final String KEYS =
            "url, url-file, format, secret, secret-file, events, clusters, timeout, retry-delay and give-up-after";

    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");
    private static final Pattern UNRESOLVED = Pattern.compile("\\$\\{([\\w.-]+)}");

    /** Throws an {@link IllegalArgumentException} that names the wrong key, and never quotes a URL or a secret. */
    WebhookReceiver named(String name, @Nullable URI webUrl) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a name has up to 63 lower-case letters, digits and '-'");
        }
        URI address = confidential("url", url, urlFile, ReceiverSettings::address)
                .orElseThrow(() -> new IllegalArgumentException("it needs a url or a url-file"));
        PayloadFormat form = read("format", requireNonNullElse(format, "cloudevents"), ReceiverSettings::formatNamed);
        WebhookSigner signer =
                confidential("secret", secret, secretFile, WebhookSigner::new).orElse(null);
        if (signer == null && form == PayloadFormat.CLOUDEVENTS) {
            throw new IllegalArgumentException("CloudEvents are signed, so it needs a secret or a secret-file."
                    + " Make one with `echo whsec_$(openssl rand -base64 32)`");
        }
        EventSubscription subscription = new EventSubscription(
                under(
                        "events",
                        () -> EventSubscription.rules(requireNonNullElse(events, List.of(EventSubscription.DEFAULT)))),
                read("clusters", requireNonNullElse(clusters, ""), Selector::parse));
        return new WebhookReceiver(
                name,
                address,
                form,
                signer,
                subscription,
                read("timeout", requireNonNullElse(timeout, "15s"), text -> duration(text, "100ms", "1m")),
                read("retry-delay", requireNonNullElse(retryDelay, "1s"), text -> duration(text, "10ms", "1m")),
                read("give-up-after", requireNonNullElse(giveUpAfter, "24h"), text -> duration(text, "1s", "30d")),
                webUrl);
    }

    @Override
    public String toString() {
        return "a receiver's settings";
    }

    private static <T> Optional<T> confidential(
            String key, @Nullable String value, @Nullable String file, Function<String, T> parser) {
        if (value != null && file != null) {
            throw new IllegalArgumentException("it has both " + key + " and " + key + "-file");
        }
        return file != null
                ? Optional.of(read(
                        key + "-file",
                        file,
                        path -> parser.apply(SecretFileReader.text(path).strip())))
                : Optional.ofNullable(value).map(text -> read(key, text, parser));
    }

    static <T> T read(String key, String text, Function<String, T> parser) {
        Matcher variable = UNRESOLVED.matcher(text);
        if (variable.find()) {
            throw new IllegalArgumentException(key + ": the variable " + variable.group(1) + " is not set");
        }
        return under(key, () -> parser.apply(text.strip()));
    }

    private static <T> T under(String key, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(key + ": " + e.getMessage());
        }
    }

    static URI address(String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "it is not a URL: " + e.getReason().toLowerCase(Locale.ROOT));
        }
        if (!"https".equalsIgnoreCase(url.getScheme()) && !"http".equalsIgnoreCase(url.getScheme())) {
            throw new IllegalArgumentException("it must start with https:// or http://");
        }
        if (url.getHost() == null || url.getPort() == 0 || url.getPort() > 65_535) {
            throw new IllegalArgumentException("its host or port is not valid");
        }
        if (url.getRawUserInfo() != null) {
            throw new IllegalArgumentException("a user and password in it would not be sent");
        }
        return url;
    }

    private static PayloadFormat formatNamed(String text) {
        return Arrays.stream(PayloadFormat.values())
                .filter(each -> each.wireName().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it must be cloudevents or slack"));
    }

    /**
     * Requires a unit, because Spring would read a bare number as milliseconds. The parser for flags and files does not
     * fit here: like kubectl, it has no unit for days, and these settings accept {@code 30d}.
     */
    private static Duration duration(String text, String least, String most) {
        if (text.matches("\\d{1,9}(ms|s|m|h|d)")) {
            Duration duration = DurationStyle.SIMPLE.parse(text);
            if (duration.compareTo(DurationStyle.SIMPLE.parse(least)) >= 0
                    && duration.compareTo(DurationStyle.SIMPLE.parse(most)) <= 0) {
                return duration;
            }
        }
        throw new IllegalArgumentException("it must be a number with one unit, from " + least + " to " + most);
    }
}
