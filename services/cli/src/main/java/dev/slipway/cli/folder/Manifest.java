package dev.slipway.cli.folder;

import dev.slipway.cli.exit.Failure;
import dev.slipway.contracts.Json;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The content of a data folder's {@code slipway.json}.
 *
 * @param keyId the digest of the key that seals its credentials; absent until a key has been used with it
 */
record Manifest(int format, @Nullable String keyId) {

    static final int FORMAT = 1;

    /** The format is read first and by itself, as a later one may have changed all the rest. */
    static <T> T parse(String json, Class<T> type, String what) {
        Failure damaged = Failure.badInput(what + " is damaged: it is not the JSON that Slipway writes there");
        try {
            JsonNode tree = Json.MAPPER.readTree(json);
            int format = tree.path("format").intValue(0);
            if (format > FORMAT) {
                throw Failure.badInput(what + " has format " + format + ", and this release reads format " + FORMAT)
                        .withRemedy("use the later release of Slipway that wrote it");
            }
            if (format < 1) {
                throw damaged;
            }
            return Json.MAPPER.treeToValue(tree, type);
        } catch (JacksonException e) {
            throw damaged;
        }
    }

    boolean admits(Key key) {
        return keyId == null || keyId.equals(key.cipher().keyId());
    }

    /** {@code place} is the folder or the backup that this describes. */
    void require(Key key, Path place) {
        if (!admits(key)) {
            throw Failure.badInput(key.source() + " is not the key that sealed the credentials in " + place)
                    .withRemedy("nothing was changed; that key has the id " + keyId + ", and this one "
                            + key.cipher().keyId());
        }
    }
}
