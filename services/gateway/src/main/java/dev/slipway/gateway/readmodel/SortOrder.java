package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import java.time.Instant;
import java.util.HexFormat;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The order of a list. It gives each state record a sort key, which is a string that is the same on every replica. So a
 * page can continue after a record that has since been deleted.
 */
public final class SortOrder<T extends StateRecord> {
    public static final SortOrder<Cluster> CLUSTERS = by("clusters", Cluster::name);
    public static final SortOrder<Node> NODES = by("nodes", Node::key);
    public static final SortOrder<HostCheck> HOSTS = by("hosts", HostCheck::node);
    public static final SortOrder<Identity> IDENTITIES = by("identities", Identity::name);
    public static final SortOrder<Rollout> ROLLOUTS = by("rollouts", rollout -> newestFirst(rollout.createdAt()));
    public static final SortOrder<Campaign> CAMPAIGNS = by("campaigns", campaign -> newestFirst(campaign.createdAt()));

    /** Oldest first, which is the order in which holds are granted. */
    public static final SortOrder<Hold> HOLDS = by("holds", hold -> digits(nanosOf(hold.requestedAt())));

    /** It sorts before every character of a name, so that {@code edge} comes before {@code edge-1}. */
    static final char SEPARATOR = ' ';

    private final String name;
    private final Function<T, String> sortField;

    private SortOrder(String name, Function<T, String> sortField) {
        this.name = name;
        this.sortField = sortField;
    }

    static <T extends StateRecord> SortOrder<T> by(String name, Function<T, String> sortField) {
        return new SortOrder<>(name, sortField);
    }

    public String name() {
        return name;
    }

    public String sortKeyOf(T record) {
        return sortField.apply(record) + SEPARATOR + record.key();
    }

    /** Sorts a small set of records, and returns those after the sort key. */
    public Stream<T> after(String sortKey, Stream<T> records) {
        NavigableMap<String, T> bySortKey = new TreeMap<>();
        records.forEach(record -> bySortKey.put(sortKeyOf(record), record));
        return bySortKey.tailMap(sortKey, false).values().stream();
    }

    private static String newestFirst(Instant time) {
        return digits(~nanosOf(time));
    }

    private static long nanosOf(Instant time) {
        return time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }

    private static String digits(long number) {
        return HexFormat.of().toHexDigits(number);
    }
}
