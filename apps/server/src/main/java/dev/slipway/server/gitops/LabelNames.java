package dev.slipway.server.gitops;

import dev.slipway.contracts.ShortId;

/** Shortens the names of Kubernetes objects, which may be longer than a label's value or a name in Slipway. */
public final class LabelNames {
    public static final int MAX_LENGTH = 63;

    private LabelNames() {}

    /** A name that is too long keeps its beginning, and ends in a hash of the whole. */
    public static String fit(String name, int maxLength) {
        if (name.length() <= maxLength) {
            return name;
        }
        String hash = "-" + ShortId.of(name);
        return name.substring(0, maxLength - hash.length()) + hash;
    }
}
