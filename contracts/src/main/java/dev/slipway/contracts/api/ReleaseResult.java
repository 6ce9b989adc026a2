package dev.slipway.contracts.api;

import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of a release.
 *
 * @param hold the one that is ending; absent if there was none
 * @param tokens those of the node that have yet to close
 */
public record ReleaseResult(String message, @Nullable Hold hold, List<Token> tokens) {
    public ReleaseResult {
        tokens = List.copyOf(tokens);
    }
}
