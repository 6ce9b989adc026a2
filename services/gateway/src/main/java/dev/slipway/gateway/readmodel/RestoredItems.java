package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.access.ApiToken;
import dev.slipway.contracts.api.RestoreReview.Item;
import dev.slipway.contracts.api.RestoreReview.Kind;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.token.Hold;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Lists the work and the credentials that a restore has brought back. */
public record RestoredItems(FleetQueries fleet) {

    /** Returns the items, sorted by kind. {@code watchedFolder} is empty if no folder is watched. */
    public List<Item> list(List<ApiToken> tokens, String watchedFolder, Instant now) {
        return Stream.of(
                        unfinishedWork(),
                        fleet.policies().all().stream()
                                .map(detail -> new Item(
                                        Kind.UPGRADE_POLICY,
                                        detail.policy().name(),
                                        null,
                                        detail.policy().spec().summary() + "; " + detail.summary())),
                        fleet.clusters().stream().flatMap(this::ofCluster),
                        Stream.of(watchedFolder)
                                .filter(folder -> !folder.isEmpty())
                                .map(folder ->
                                        new Item(Kind.WATCHED_FOLDER, folder, null, "its files will be applied")),
                        tokens.stream()
                                .filter(token -> token.stateAt(now) == ApiToken.State.ACTIVE)
                                .map(this::ofToken))
                .flatMap(items -> items)
                .sorted(Comparator.comparing(Item::kind))
                .toList();
    }

    private Stream<Item> unfinishedWork() {
        return Stream.of(
                        fleet.campaigns().all().stream()
                                .filter(campaign -> !campaign.state().isFinished())
                                .map(campaign -> new Item(
                                        Kind.CAMPAIGN,
                                        campaign.id(),
                                        null,
                                        campaign.state().wireName() + ", "
                                                + campaign.progress().summary())),
                        fleet.rollouts().stream()
                                .filter(rollout -> !rollout.state().isFinished())
                                .map(rollout -> new Item(
                                        Kind.ROLLOUT,
                                        rollout.id(),
                                        rollout.clusterName(),
                                        rollout.state().wireName()
                                                + rollout.spec()
                                                        .action()
                                                        .target()
                                                        .map(to -> ", to " + to)
                                                        .orElse(""))),
                        fleet.holds().stream()
                                .filter(hold -> !hold.state().isFinished())
                                .map(RestoredItems::ofHold))
                .flatMap(items -> items);
    }

    private static Item ofHold(Hold hold) {
        return new Item(
                Kind.HOLD,
                hold.id(),
                hold.clusterName(),
                hold.state().wireName() + ", " + hold.node() + " for " + hold.holder());
    }

    private Stream<Item> ofCluster(Cluster cluster) {
        return Stream.concat(
                Stream.ofNullable(cluster.policy().runPlansIn())
                        .map(namespace -> new Item(Kind.PLANS, namespace, cluster.name(), "its Plans will be run")),
                fleet.identitiesOf(cluster).items().stream()
                        .flatMap(identity -> Stream.ofNullable(identity.enrollment())
                                .filter(enrollment -> !enrollment.revoked())
                                .map(enrollment -> new Item(
                                        Kind.ENROLLED_PASSWORD,
                                        identity.name(),
                                        cluster.name(),
                                        "made at " + enrollment.since()))));
    }

    private Item ofToken(ApiToken token) {
        String id = token.clusterId();
        return new Item(
                id == null ? Kind.API_TOKEN : Kind.FLEETLOCK_URL,
                token.name(),
                id == null ? null : fleet.clusterWithId(id).map(Cluster::name).orElse(id),
                token.role().wireName() + ", made by " + token.createdBy());
    }
}
