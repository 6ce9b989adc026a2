package dev.slipway.server.resources;

import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Selector;

/** What the resources of one namespace may do. They get an API token with this role and this selector. */
public record NamespaceGrant(String namespace, ApiRole role, Selector clusters) {
    public NamespaceGrant {
        Policy.checkNamespace(namespace);
    }

    /** An empty selector is refused, so that a variable without a value cannot grant the whole fleet. */
    public static NamespaceGrant operator(String namespace, String selector) {
        if (selector.isBlank()) {
            throw new IllegalArgumentException(
                    "the namespace " + namespace + " has an empty selector; write * for every cluster");
        }
        return new NamespaceGrant(
                namespace, ApiRole.OPERATOR, selector.equals("*") ? Selector.EVERYTHING : Selector.parse(selector));
    }

    public static NamespaceGrant admin(String namespace) {
        return new NamespaceGrant(namespace, ApiRole.ADMIN, Selector.EVERYTHING);
    }
}
