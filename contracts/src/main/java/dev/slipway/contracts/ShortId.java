package dev.slipway.contracts;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;

/** Ids that are short enough to type, and the same whenever they are made from the same parts. */
public final class ShortId {

    private ShortId() {}

    /** Ten hex digits. */
    public static String of(String... parts) {
        UUID digest = UUID.nameUUIDFromBytes(String.join("\n", parts).getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits(digest.getMostSignificantBits()).substring(0, 10);
    }
}
