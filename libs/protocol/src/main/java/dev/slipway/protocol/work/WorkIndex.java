package dev.slipway.protocol.work;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up the work among the state records of one key, and describes it as log fields. */
public final class WorkIndex {
    public static final String CLUSTER_ID_FIELD = "clusterId";
    public static final String CLUSTER_FIELD = "cluster";

    private final String key;
    private final Function<Class<? extends StateRecord>, List<? extends StateRecord>> recordsOfType;

    /** The key is the id of a cluster or a campaign. The function returns its current state records of one type. */
    public WorkIndex(String key, Function<Class<? extends StateRecord>, List<? extends StateRecord>> recordsOfType) {
        this.key = key;
        this.recordsOfType = recordsOfType;
    }

    /**
     * Whether a service must not read this message with placeholders for its hidden fields, because it would run Jobs from
     * them or write them over the real values. Finished work is only history, and a node's labels are read from the cluster again.
     */
    public static boolean needsHiddenFields(Message message) {
        return switch (message) {
            case Token token -> true;
            case Rollout rollout -> !rollout.state().isFinished();
            case Campaign campaign -> !campaign.state().isFinished();
            case UpgradePolicy policy -> true;
            default -> false;
        };
    }

    /** A token names its cluster too, which helps when the cluster's own record is missing. */
    public Optional<String> clusterName() {
        return Stream.concat(
                        all(Cluster.class).map(Cluster::name), all(Token.class).map(Token::clusterName))
                .findFirst();
    }

    /** The log fields that name the cluster or the campaign. */
    public Map<String, String> logFields() {
        Map<String, String> fields = new HashMap<>(Map.of(Campaign.isId(key) ? "campaign" : CLUSTER_ID_FIELD, key));
        clusterName().ifPresent(name -> fields.put(CLUSTER_FIELD, name));
        return fields;
    }

    /** The log fields for a reconcile without a command, which is taken to serve the active rollout. */
    public Map<String, String> logFieldsOfActiveWork() {
        Map<String, String> fields = logFields();
        activeRollout().ifPresent(rollout -> fields.put("rollout", rollout.id()));
        return fields;
    }

    public Map<String, String> logFieldsOf(StateRecord work) {
        return work instanceof Token token
                ? logFieldsOf(EventContext.token(token.grantedAt(), token), token.id())
                : logFields();
    }

    public Map<String, String> logFieldsOf(Event event) {
        return logFieldsOf(event.about(), tokenIdOf(event).orElse(null));
    }

    private static Map<String, String> logFieldsOf(EventContext about, @Nullable String tokenId) {
        Map<String, String> fields = new HashMap<>();
        // A field whose value is null is left out.
        fields.computeIfAbsent(CLUSTER_ID_FIELD, unused -> about.clusterId());
        fields.computeIfAbsent(CLUSTER_FIELD, unused -> about.clusterName());
        fields.computeIfAbsent("campaign", unused -> about.campaignId());
        fields.computeIfAbsent("rollout", unused -> about.rolloutId());
        fields.computeIfAbsent("hold", unused -> about.holdId());
        fields.computeIfAbsent("node", unused -> about.node());
        fields.computeIfAbsent("token", unused -> tokenId);
        return fields;
    }

    /** The drain token that the event is about, even if the event names only the node. */
    Optional<String> tokenIdOf(Event event) {
        EventContext about = event.about();
        return switch (event) {
            case Event.TokenGranted granted -> Optional.of(granted.tokenId());
            case Event.TokenInherited inherited -> Optional.of(inherited.tokenId());
            case Event.TokenOverridden overridden -> Optional.of(overridden.tokenId());
            case Event.TokenReleased released -> Optional.of(released.tokenId());
            case Event.StepStarted started -> Optional.of(started.tokenId());
            default ->
                Stream.ofNullable(about.node())
                        .flatMap(node ->
                                all(Token.class).filter(token -> token.node().equals(node)))
                        .filter(token -> token.holder().equals(about.rolloutId())
                                || token.holder().equals(about.holdId()))
                        .map(Token::id)
                        .findFirst();
        };
    }

    Optional<Rollout> activeRollout() {
        return all(Rollout.class)
                .filter(rollout -> rollout.state() != Rollout.State.QUEUED
                        && !rollout.state().isFinished())
                .findFirst();
    }

    <R extends StateRecord> Stream<R> all(Class<R> type) {
        return recordsOfType.apply(type).stream().map(type::cast);
    }

    String key() {
        return key;
    }
}
