package dev.slipway.simulator.api;

import tools.jackson.databind.node.ObjectNode;

/**
 * One version of an object. It is kept as text, which is immutable and a fraction of the size of a tree.
 *
 * @param namespace empty for a kind that has none
 */
record Stored(Kind kind, String namespace, String name, long version, Gist gist, String json) {

    static Stored of(Kind kind, long version, ObjectNode tree) {
        return new Stored(
                kind,
                Json.text(tree, "/metadata/namespace"),
                Json.text(tree, "/metadata/name"),
                version,
                Gist.of(tree),
                tree.toString());
    }

    /** Lists are in this order. */
    String key() {
        return Store.key(namespace, name);
    }

    /** A copy that the caller may change. */
    ObjectNode tree() {
        return (ObjectNode) Json.TREES.readTree(json);
    }

    <T> T as(Class<T> model) {
        return Json.MODELS.unmarshal(json, model);
    }
}
