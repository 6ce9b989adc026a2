package dev.slipway.gateway.readmodel;

import static dev.slipway.contracts.rollout.RolloutNode.State.ACTIVE;
import static dev.slipway.contracts.rollout.RolloutNode.State.FAILED;
import static dev.slipway.gateway.readmodel.Samples.cluster;
import static dev.slipway.gateway.readmodel.Samples.node;
import static dev.slipway.gateway.readmodel.Samples.rollout;
import static dev.slipway.gateway.readmodel.Samples.rolloutNode;
import static dev.slipway.gateway.readmodel.Samples.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import dev.slipway.gateway.web.TestRecords;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class FleetQueriesTest {

    private static final Cluster EDGE = cluster("c", "edge", 1);

    private final FleetStore store = new FleetStore();
    private final FleetQueries fleet = new FleetQueries(store, Selector.EVERYTHING);

    @Test
    void aClusterIsFoundByItsNameOrIdAndAnIdWins() {
        put(EDGE, cluster("d", "c", 1));

        assertThat(fleet.cluster("edge")).isEqualTo(EDGE);
        assertThat(fleet.cluster("c")).isEqualTo(EDGE);
        assertThatThrownBy(() -> fleet.cluster("Edge")).hasMessage("no cluster has the name or id 'Edge'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            env=prod,team=blue | removed    | true
            env=prod,team=blue | relabelled | false
            env=prod           | removed    | false
            """)
    void aLimitedCallerKeepsACampaignOnlyIfItsRemovedClusterMustHaveBeenTheirs(
            String selector, String fate, boolean visible) {
        CampaignDetail detail = TestRecords.campaign(
                Campaign.State.RUNNING, null, List.of(), TestRecords.member("c", CampaignMember.State.PENDING, null));
        ObjectNode json = Json.MAPPER.valueToTree(detail.campaign());
        json.withObject("spec").put("clusters", selector);
        put(detail.members().getFirst(), Json.MAPPER.treeToValue(json, Campaign.class));
        if (fate.equals("relabelled")) {
            put(EDGE);
        }

        assertThat(new FleetQueries(store, Selector.parse("team=blue"))
                        .campaigns()
                        .all())
                .hasSize(visible ? 1 : 0);
    }

    @Test
    void aNameThatTwoClustersShareAddressesNeither() {
        put(EDGE, cluster("d", "edge", 1));

        assertThatThrownBy(() -> fleet.cluster("edge")).hasMessage("the clusters c and d share the name edge");
    }

    @Test
    void aClusterDoesNotGetTheNodesOfOneWhoseIdStartsTheSame() {
        put(node("c", "mine", true), node("c0", "other", true), node("c-1", "other", true));

        assertThat(fleet.nodesOf(EDGE)).extracting(Node::name).containsExactly("mine");
    }

    @Test
    void aRevisionShowsOnlyWithTheNodesThatItCounts() {
        Node stays = node("c", "stays", true);
        Node leaves = node("c", "leaves", true);
        put(stays, leaves, cluster("c", "edge", 1, stays, leaves));
        assertThat(fleet.clusterAt("c", 1)).isPresent();
        assertThat(fleet.clusterAt("c", 2)).isEmpty();

        put(cluster("c", "edge", 2, stays));
        assertThat(fleet.clusterAt("c", 2)).isEmpty();
        store.remove(DecodedRecord.Tombstone.of(leaves));
        assertThat(fleet.clusterAt("c", 2)).isPresent();
    }

    @Test
    void aRolloutsDetailHasItsOwnNodesInTheirOrderAndItsOwnTokens() {
        put(
                rollout("r", 1, null),
                rolloutNode("r", "a", ACTIVE),
                rolloutNode("r", "z", ACTIVE, NodeRole.ETCD),
                token("r", "z"));
        put(rolloutNode("r2", "b", ACTIVE), token("r2", "b"));

        RolloutDetail detail = fleet.detailOf(fleet.rollout("r"));

        assertThat(detail.nodes()).extracting(RolloutNode::name).containsExactly("z", "a");
        assertThat(detail.tokens()).containsExactly(token("r", "z"));
        assertThat(fleet.rolloutAt("c", "r", 1)).isPresent();
        assertThat(fleet.rolloutAt("c", "r", 2)).isEmpty();
    }

    @Test
    void theStatusShowsWhatIsUnfinishedFailedAndOut() {
        put(rollout("old", 1, 2), rollout("now", 3, null), rollout("next", 4, null), token("now", "upgrading"));
        put(
                rolloutNode("old", "fine", FAILED),
                rolloutNode("now", "broken", FAILED),
                rolloutNode("now", "upgrading", ACTIVE));
        put(node("c", "fine", true), node("c", "upgrading", false), node("c", "down", false));

        ClusterStatus status = fleet.statusOf(EDGE, Instant.EPOCH);

        assertThat(status.rollouts()).extracting(Rollout::id).containsExactly("now", "next");
        assertThat(status.failed()).extracting(RolloutNode::name).containsExactly("broken");
        assertThat(status.tokens()).extracting(Token::node).containsExactly("upgrading");
        assertThat(status.unavailable()).extracting(Node::name).containsExactly("down");
    }

    @Test
    void theLeaseShowsUntilItIsReleasedOrExpires() {
        var lease = new HeldLease("c", "us/1", Instant.EPOCH, Instant.EPOCH, Instant.ofEpochSecond(15));
        put(rollout("paused", 0, null), lease);

        assertThat(fleet.statusOf(EDGE, Instant.ofEpochSecond(14)).lease()).isEqualTo(lease);
        assertThat(fleet.statusOf(EDGE, Instant.ofEpochSecond(15)).lease()).isNull();

        store.remove(DecodedRecord.Tombstone.of(lease));
        assertThat(fleet.statusOf(EDGE, Instant.ofEpochSecond(14)).lease()).isNull();
    }

    @Test
    void theStatusSaysWhileALaterReleasesRecordHidesOneOfItsOwn() {
        store.put(new DecodedRecord.Blocking(
                Topic.TOKENS,
                "c/t-a",
                new DecodedRecord.Unreadable("tokens", 0, 7, DeadLetter.Cause.LATER_FORMAT, "v2")));

        assertThat(fleet.statusOf(EDGE, Instant.EPOCH).outdated().code()).isEqualTo(ReasonCode.LATER_FORMAT);
        assertThat(fleet.statusOf(cluster("d", "core", 1), Instant.EPOCH).outdated())
                .isNull();

        put(token("r", "a"));
        assertThat(fleet.statusOf(EDGE, Instant.EPOCH).outdated()).isNull();
    }

    @Test
    void aScopeRefusesARolloutOfAnotherCluster() {
        put(EDGE, cluster("d", "core", 1), rollout("r", 1, null));

        assertThat(fleet.scopeOf(null, "r")).isEqualTo(new SubscriptionScope("c", "r"));
        assertThatThrownBy(() -> fleet.scopeOf("core", "r")).hasMessage("rollout r belongs to edge, not core");
    }

    private void put(Message... messages) {
        Arrays.stream(messages).forEach(store::put);
    }
}
