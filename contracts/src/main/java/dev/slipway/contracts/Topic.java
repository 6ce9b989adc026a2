package dev.slipway.contracts;

/**
 * Slipway's Kafka topics. They all have the same number of partitions, and a cluster has the same partition in each.
 *
 * <p>docs/reference/topics.md is generated from the constants' comments, each of which needs a paragraph that starts
 * with "Key:".
 */
public enum Topic {
    /**
     * The managed clusters.
     *
     * <p>Key: {@code CLUSTER-ID}
     */
    CLUSTERS("clusters", true),
    /**
     * What the inventory last saw of each Node.
     *
     * <p>Key: {@code CLUSTER-ID/NODE}
     */
    NODES("nodes", true),
    /**
     * The identity of each node name, followed by a roster with the findings on the whole cluster.
     *
     * <p>Key: {@code CLUSTER-ID/NODE}, and {@code CLUSTER-ID} for the roster
     */
    IDENTITIES("identities", true),
    /**
     * Each rollout and its nodes, the latest check of each host, and the state of the Plan objects where Slipway runs them.
     *
     * <p>Key: {@code CLUSTER-ID/ROLLOUT}, {@code CLUSTER-ID/ROLLOUT/NODE}, {@code CLUSTER-ID/hosts/NODE}, and {@code CLUSTER-ID} for the Plans
     */
    ROLLOUTS("rollouts", true),
    /**
     * Each campaign and its clusters.
     *
     * <p>Key: {@code CAMPAIGN} and {@code CAMPAIGN/CLUSTER-ID}
     */
    CAMPAIGNS("campaigns", true),
    /**
     * Each drain token from its grant to its release, the unfinished holds, and the latest holds that have ended.
     *
     * <p>Key: {@code CLUSTER-ID/TOKEN} and {@code CLUSTER-ID/HOLD}
     */
    TOKENS("tokens", true),
    /**
     * The cluster Leases that this installation holds. Disregard a record after its {@code expiresAt}.
     *
     * <p>Key: {@code CLUSTER-ID}
     */
    LEASES("leases", true),
    /**
     * The freezes, denied versions and settings that bind all work, the slots under the limits for each label, and the upgrade policies with their clusters and the releases that they have seen.
     *
     * <p>Key: {@code rules/...}, {@code policies/...}, and {@code CLUSTER-ID/claim} for a cluster's claim on a slot
     */
    FLEET("fleet", true),

    /**
     * Commands from other systems.
     *
     * <p>Key: Any. Commands with the same key are passed on in order.
     */
    COMMANDS("commands", false),
    /**
     * Everything that has happened, including the answers to commands.
     *
     * <p>Key: {@code CLUSTER-ID}, or {@code CAMPAIGN} for a whole campaign. A change to the fleet's rules or policies has an empty key. A refusal that concerns no known cluster has the name that was asked for, or an empty key.
     */
    EVENTS("events", false),
    /**
     * The position of each record that could not be processed, and the cause.
     *
     * <p>Key: {@code TOPIC/PARTITION/OFFSET} of that record
     */
    DEAD_LETTERS("dead-letters", false),
    /**
     * Commands from the gateway to the inventory.
     *
     * <p>Key: {@code CLUSTER-ID}, or the name of a cluster that is being added
     */
    INVENTORY_COMMANDS("internal.inventory-commands", false),
    /**
     * Commands for the planner, about a cluster, a campaign, the fleet's rules or its upgrade policies.
     *
     * <p>Key: {@code CLUSTER-ID}, {@code CAMPAIGN}, {@code rules} or {@code policies}
     */
    PLANNER_COMMANDS("internal.planner-commands", false),
    /**
     * Commands from the gateway to the registry.
     *
     * <p>Key: {@code CLUSTER-ID}
     */
    REGISTRY_COMMANDS("internal.registry-commands", false),
    /**
     * The encrypted node passwords that go with the registry's answers, because the answers themselves are public.
     *
     * <p>Key: {@code CLUSTER-ID}
     */
    HAND_OUTS("internal.hand-outs", false),
    /**
     * The gateway's own state: hashed API tokens, ended sessions, the latest confirmed restore and the webhooks'
     * offsets.
     *
     * <p>Key: One for each token, session and offset
     */
    API_TOKENS("internal.api-tokens", true),
    /**
     * A receipt for each public command that has been handled, so that a duplicate is ignored.
     *
     * <p>Key: One for each command
     */
    RECEIPTS("internal.receipts", true),
    /**
     * The gateways' claims on the idempotency keys of HTTP requests.
     *
     * <p>Key: {@code DIGEST/COMMAND}
     */
    IDEMPOTENCY_KEYS("internal.idempotency-keys", true),
    /**
     * The encrypted passwords of enrolled nodes.
     *
     * <p>Key: {@code CLUSTER-ID/NODE}
     */
    PASSWORDS("internal.passwords", true),
    /**
     * The password checks that the registry asks the executor for.
     *
     * <p>Key: {@code CLUSTER-ID/TASK}
     */
    CHECK_ORDERS("internal.check-orders", true),
    /**
     * The encrypted kubeconfig of each cluster.
     *
     * <p>Key: {@code CLUSTER-ID}
     */
    CREDENTIALS("internal.credentials", true),
    /**
     * What the planner stores for a cluster or a campaign beside the public records.
     *
     * <p>Key: {@code CLUSTER-ID}, {@code CAMPAIGN}, {@code rules} or {@code policies}
     */
    CHECKPOINTS("internal.checkpoints", true),
    /**
     * The planner's work for the executor that needs no drain token, and the encrypted Secrets of rollouts.
     *
     * <p>Key: {@code CLUSTER-ID/TASK}, {@code CAMPAIGN/TASK}, {@code policies/TASK} or {@code CLUSTER-ID/ROLLOUT}
     */
    TASKS("internal.tasks", true),
    /**
     * The executor's report on each task and drain token.
     *
     * <p>Key: That of the task or token
     */
    REPORTS("internal.reports", true);

    private final String suffix;
    private final boolean compacted;

    Topic(String suffix, boolean compacted) {
        this.suffix = suffix;
        this.compacted = compacted;
    }

    /** Returns the name on the broker, such as {@code slipway.events} under the default prefix. */
    public String nameUnder(String prefix) {
        return prefix + "." + suffix;
    }

    /** A compacted topic holds {@link StateRecord}s. Any other topic is a log with a limited retention. */
    public boolean compacted() {
        return compacted;
    }

    public boolean isPublic() {
        return !suffix.startsWith("internal.");
    }
}
