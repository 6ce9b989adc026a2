package dev.slipway.runtime.kafka;

import static dev.slipway.contracts.Topic.API_TOKENS;
import static dev.slipway.contracts.Topic.CAMPAIGNS;
import static dev.slipway.contracts.Topic.CHECKPOINTS;
import static dev.slipway.contracts.Topic.CHECK_ORDERS;
import static dev.slipway.contracts.Topic.CLUSTERS;
import static dev.slipway.contracts.Topic.COMMANDS;
import static dev.slipway.contracts.Topic.CREDENTIALS;
import static dev.slipway.contracts.Topic.DEAD_LETTERS;
import static dev.slipway.contracts.Topic.EVENTS;
import static dev.slipway.contracts.Topic.FLEET;
import static dev.slipway.contracts.Topic.HAND_OUTS;
import static dev.slipway.contracts.Topic.IDEMPOTENCY_KEYS;
import static dev.slipway.contracts.Topic.IDENTITIES;
import static dev.slipway.contracts.Topic.INVENTORY_COMMANDS;
import static dev.slipway.contracts.Topic.LEASES;
import static dev.slipway.contracts.Topic.NODES;
import static dev.slipway.contracts.Topic.PASSWORDS;
import static dev.slipway.contracts.Topic.PLANNER_COMMANDS;
import static dev.slipway.contracts.Topic.RECEIPTS;
import static dev.slipway.contracts.Topic.REGISTRY_COMMANDS;
import static dev.slipway.contracts.Topic.REPORTS;
import static dev.slipway.contracts.Topic.ROLLOUTS;
import static dev.slipway.contracts.Topic.TASKS;
import static dev.slipway.contracts.Topic.TOKENS;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.WireName;
import dev.slipway.runtime.kafka.Acl.Operation;
import dev.slipway.runtime.kafka.Acl.Resource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The kinds of Kafka user, and the minimum ACLs of each. {@code slipway kafka acls} prints them, and a service checks
 * them at startup.
 */
public enum KafkaAccount implements WireName {
    INVENTORY,
    PLANNER,
    EXECUTOR,
    REGISTRY,
    GATEWAY,
    /** All five services in one process. */
    SERVE,
    /** {@code slipway key status}. */
    KEY_STATUS,
    /** An integration that reads the fleet's state and events. */
    READER,
    /** An integration that sends commands and reads their answers. */
    COMMANDER;

    public static final List<KafkaAccount> SERVICES = List.of(INVENTORY, PLANNER, EXECUTOR, REGISTRY, GATEWAY);

    public static final List<KafkaAccount> WORKERS = List.of(INVENTORY, PLANNER, EXECUTOR, REGISTRY);

    /** The topics that an account reads and writes, only reads, and only writes. */
    private record Needs(Set<Topic> readsAndWrites, Set<Topic> reads, Set<Topic> writes) {}

    static Optional<KafkaAccount> named(String name) {
        return Stream.of(values())
                .filter(account -> account.wireName().equals(name))
                .findFirst();
    }

    /** The default user name. It has a dash, so that no integration's group prefix can match a service's group. */
    public String defaultUser(String prefix) {
        return prefix + "-" + wireName();
    }

    /** The ACL that a service needs, beside its {@link #acls}, to create missing topics. */
    public static Acl toCreateTopics(String prefix) {
        return new Acl(Resource.TOPIC, prefix + ".", true, List.of(Operation.CREATE));
    }

    public boolean isService() {
        return this == SERVE || SERVICES.contains(this);
    }

    /**
     * Returns one ACL for each resource. Throws {@link IllegalArgumentException} for a prefix that no topic can have.
     */
    public List<Acl> acls(String prefix) {
        TopicLayout.checkPrefix(prefix);
        Map<List<?>, Acl> merged = new LinkedHashMap<>();
        (this == SERVE ? SERVICES.stream() : Stream.of(this))
                .flatMap(account -> Stream.concat(account.onTopics(prefix), account.onGroupsAndTransactions(prefix)))
                .sorted(Comparator.comparing(Acl::resource).thenComparing(Acl::name))
                .forEach(acl -> merged.merge(List.of(acl.resource(), acl.pattern()), acl, KafkaAccount::both));
        return List.copyOf(merged.values());
    }

    /** A worker's consumer group, which is also the prefix of a service's transactional ids. */
    public String groupUnder(String prefix) {
        return prefix + "." + wireName();
    }

    /** The compacted topics that only this account writes. */
    List<Topic> state() {
        return needs().readsAndWrites.stream().filter(Topic::compacted).toList();
    }

    private Needs needs() {
        return switch (this) {
            case INVENTORY ->
                new Needs(
                        Set.of(CLUSTERS, NODES, CREDENTIALS, INVENTORY_COMMANDS),
                        Set.of(),
                        Set.of(EVENTS, DEAD_LETTERS));
            case PLANNER ->
                new Needs(
                        Set.of(ROLLOUTS, CAMPAIGNS, TOKENS, LEASES, FLEET, TASKS, CHECKPOINTS, PLANNER_COMMANDS),
                        Set.of(CLUSTERS, NODES, IDENTITIES, CREDENTIALS, REPORTS),
                        Set.of(EVENTS, DEAD_LETTERS));
            case EXECUTOR ->
                new Needs(
                        Set.of(REPORTS),
                        Set.of(CLUSTERS, TOKENS, TASKS, CHECK_ORDERS, CREDENTIALS),
                        Set.of(EVENTS, DEAD_LETTERS));
            case REGISTRY ->
                new Needs(
                        Set.of(IDENTITIES, PASSWORDS, CHECK_ORDERS),
                        Set.of(REGISTRY_COMMANDS, CLUSTERS, NODES, CREDENTIALS, REPORTS),
                        Set.of(HAND_OUTS, EVENTS, DEAD_LETTERS));
            case GATEWAY ->
                new Needs(
                        Set.of(RECEIPTS, IDEMPOTENCY_KEYS, API_TOKENS),
                        publicStateAnd(EVENTS, COMMANDS, HAND_OUTS),
                        Set.of(INVENTORY_COMMANDS, PLANNER_COMMANDS, REGISTRY_COMMANDS, EVENTS, DEAD_LETTERS));
            case KEY_STATUS ->
                new Needs(
                        Set.of(),
                        Set.of(
                                CLUSTERS,
                                NODES,
                                ROLLOUTS,
                                CAMPAIGNS,
                                TOKENS,
                                FLEET,
                                CREDENTIALS,
                                PASSWORDS,
                                TASKS,
                                CHECKPOINTS,
                                REPORTS),
                        Set.of());
            // Not the command topic, where others may send a kubeconfig or a Secret in plain text.
            case READER -> new Needs(Set.of(), publicStateAnd(EVENTS, DEAD_LETTERS), Set.of());
            case COMMANDER -> new Needs(Set.of(), Set.of(EVENTS, DEAD_LETTERS), Set.of(COMMANDS));
            case SERVE -> throw new IllegalStateException("its needs are those of the five");
        };
    }

    private static Set<Topic> publicStateAnd(Topic... others) {
        return Stream.concat(
                        Stream.of(Topic.values()).filter(topic -> topic.isPublic() && topic.compacted()),
                        Stream.of(others))
                .collect(Collectors.toUnmodifiableSet());
    }

    private Stream<Acl> onTopics(String prefix) {
        Needs needs = needs();
        return Stream.of(
                        allow(prefix, needs.readsAndWrites, Operation.READ, Operation.WRITE),
                        allow(prefix, needs.reads, Operation.READ),
                        allow(prefix, needs.writes, Operation.WRITE))
                .flatMap(acls -> acls);
    }

    private Stream<Acl> onGroupsAndTransactions(String prefix) {
        Acl checks =
                new Acl(Resource.TOPIC, prefix + ".", true, List.of(Operation.DESCRIBE, Operation.DESCRIBE_CONFIGS));
        String own = groupUnder(prefix);
        Acl transactions = new Acl(Resource.TRANSACTIONAL_ID, own + "-", true, List.of(Operation.WRITE));
        return switch (this) {
            case INVENTORY, PLANNER, EXECUTOR, REGISTRY -> Stream.of(checks, group(own, false), transactions);
            case GATEWAY ->
                Stream.concat(
                        Stream.of(checks, group(own + "-", true), group(prefix + ".webhook.", true), transactions),
                        WORKERS.stream()
                                .map(worker -> new Acl(
                                        Resource.GROUP,
                                        worker.groupUnder(prefix),
                                        false,
                                        List.of(Operation.DESCRIBE))));
            case KEY_STATUS, SERVE -> Stream.of(checks);
            case READER, COMMANDER -> Stream.of(group(defaultUser(prefix), true));
        };
    }

    private static Stream<Acl> allow(String prefix, Set<Topic> topics, Operation... operations) {
        return topics.stream()
                .map(topic -> new Acl(Resource.TOPIC, topic.nameUnder(prefix), false, List.of(operations)));
    }

    private static Acl group(String name, boolean prefixed) {
        return new Acl(Resource.GROUP, name, prefixed, List.of(Operation.READ));
    }

    private static Acl both(Acl one, Acl other) {
        return new Acl(
                one.resource(),
                one.name(),
                one.prefixed(),
                Stream.concat(one.operations().stream(), other.operations().stream())
                        .toList());
    }
}
