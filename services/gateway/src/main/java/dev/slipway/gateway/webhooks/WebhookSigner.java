package dev.slipway.gateway.webhooks;

import dev.slipway.gateway.security.Hmac;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Signs requests with the symmetric scheme of Standard Webhooks. While a secret is being rotated, it signs with both
 * secrets.
 */
final class WebhookSigner {

    private static final String PREFIX = "whsec_";

    private final List<byte[]> keys;

    /** Takes one or more secrets, separated by white space. */
    WebhookSigner(String secrets) {
        keys = Arrays.stream(secrets.strip().split("\\s+"))
                .map(WebhookSigner::key)
                .toList();
    }

    /** Returns the value of the {@code webhook-signature} header. */
    String sign(String id, long epochSecond, byte[] body) {
        byte[] head = (id + "." + epochSecond + ".").getBytes(StandardCharsets.UTF_8);
        return keys.stream()
                .map(key -> "v1," + Base64.getEncoder().encodeToString(Hmac.of(key, head, body)))
                .collect(Collectors.joining(" "));
    }

    private static byte[] key(String secret) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : "");
        } catch (IllegalArgumentException e) {
            bytes = new byte[0];
        }
        if (bytes.length < 24 || bytes.length > 64) {
            throw new IllegalArgumentException("it must be whsec_ and then 24 to 64 bytes in base64."
                    + " Make one with `echo whsec_$(openssl rand -base64 32)`");
        }
        return bytes;
    }

    /** A reload compares receivers, to restart only those that have changed. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WebhookSigner signer && comparableKeys().equals(signer.comparableKeys());
    }

    @Override
    public int hashCode() {
        return keys.size();
    }

    private List<ByteBuffer> comparableKeys() {
        return keys.stream().map(ByteBuffer::wrap).toList();
    }
}
