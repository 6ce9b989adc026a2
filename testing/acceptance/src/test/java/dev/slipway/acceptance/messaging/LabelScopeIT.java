package dev.slipway.acceptance.messaging;

import static dev.slipway.acceptance.messaging.SharedGateway.fakeServices;
import static dev.slipway.acceptance.messaging.SharedGateway.gateway;
import static dev.slipway.acceptance.messaging.SharedGateway.topics;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.messaging.TestGateway.Reply;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.testkit.Waits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what a caller with a label scope can see and do, and the permissions that depend on a request's body. */
@ExtendWith(SharedGateway.class)
class LabelScopeIT {
    private static final Map<String, String> BLUE = Map.of("team", "blue");
    private static final Node NODE = Samples.node("id-of-own", "w1");
    private static final Cluster OWN = Samples.cluster(NODE.clusterId(), "own", BLUE, 1, NODE);
    private static final Rollout ROLLOUT = Samples.rollout(OWN, Rollout.State.RUNNING, 1);
    private static final Campaign CAMPAIGN = Samples.campaign("own");
    private static final Map<String, String> TOKENS = new HashMap<>();

    @BeforeAll
    static void publish() {
        Campaign mixed = Samples.campaign("mixed");
        topics.publish(
                NODE,
                OWN,
                ROLLOUT,
                Samples.member(CAMPAIGN, OWN),
                CAMPAIGN,
                Samples.member(mixed, OWN),
                Samples.member(mixed, fakeServices.cluster),
                mixed);
        TOKENS.put("blue", gateway.tokenFor("blue", ApiRole.ADMIN, "team=blue"));
        TOKENS.put("operator", gateway.tokenFor("an-operator", ApiRole.OPERATOR, ""));
        TOKENS.put("agent", gateway.tokenFor("an-agent", ApiRole.AGENT, ""));
    }

    @Test
    void listsAndTheHistoryShowOnlyClustersInScope() {
        Event own = new Event.ClusterUpdated(Samples.about(OWN), "in-reach");
        topics.publish(own, new Event.ClusterUpdated(Samples.about(fakeServices.cluster), "in-reach of others"));

        assertThat(get("/clusters").items(Cluster.class)).containsExactly(OWN);
        assertThat(get("/status").items(ClusterStatus.class)).hasSize(1);
        assertThat(get("/nodes").items(Node.class)).containsExactly(NODE);
        assertThat(get("/rollouts").items(Rollout.class)).containsExactly(ROLLOUT);
        assertThat(get("/campaigns").items(Campaign.class)).containsExactly(CAMPAIGN);
        assertThat(get("/holds").items(Hold.class)).isEmpty();
        assertThat(get("/history?q=in-reach&order=newest").items(HistoryPage.Item.class))
                .map(item -> item.event().orElseThrow())
                .containsExactly(own);
        assertThat(get("/history?cluster=played").items(HistoryPage.Item.class)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            blue     | GET    | /clusters/played                    | ''                                         | 404 | CLUSTER_NOT_FOUND
            blue     | GET    | /clusters/id-of-played/identities   | ''                                         | 404 | CLUSTER_NOT_FOUND
            blue     | GET    | /rollouts/THEIRS                    | ''                                         | 404 | ROLLOUT_NOT_FOUND
            blue     | GET    | /changes?rollout=THEIRS             | ''                                         | 404 | ROLLOUT_NOT_FOUND
            blue     | GET    | /holds/h-1                          | ''                                         | 404 | HOLD_NOT_FOUND
            blue     | GET    | /campaigns/mixed                    | ''                                         | 404 | CAMPAIGN_NOT_FOUND
            blue     | GET    | /webhooks                           | ''                                         | 403 | FORBIDDEN
            blue     | POST   | /campaigns/mixed/abort              | ''                                         | 404 | CAMPAIGN_NOT_FOUND
            blue     | POST   | /campaigns                          | {"spec": {"name": "mixed", "rollout": {"action": {"type": "restart-service"}}}} | 409 | NAME_TAKEN
            blue     | POST   | /rollouts/THEIRS/abort              | ''                                         | 404 | ROLLOUT_NOT_FOUND
            blue     | POST   | /clusters/played/nodes/w1/hold      | {"reason": "r"}                            | 404 | CLUSTER_NOT_FOUND
            blue     | POST   | /clusters/played/identities/w1/enroll | ''                                       | 404 | CLUSTER_NOT_FOUND
            blue     | POST   | /clusters                           | {"name": "new", "kubeconfig": "k"}         | 403 | FORBIDDEN
            blue     | POST   | /clusters                           | {"name": "played", "kubeconfig": "k", "labels": {"team": "blue"}} | 409 | NAME_TAKEN
            blue     | POST   | /clusters                           | {"name": "own", "kubeconfig": "k", "labels": {"team": "red"}} | 403 | FORBIDDEN
            blue     | PATCH  | /clusters/own                       | {"removeLabels": ["team"]}                 | 403 | FORBIDDEN
            blue     | PATCH  | /clusters/played                    | {"setLabels": {"team": "blue"}}            | 404 | CLUSTER_NOT_FOUND
            blue     | DELETE | /clusters/played                    | ''                                         | 404 | CLUSTER_NOT_FOUND
            operator | POST   | /clusters/own/nodes/w1/release      | {"override": true, "reason": "r"}          | 403 | FORBIDDEN
            operator | POST   | /clusters/own/nodes/w1/hold         | {"reason": "r", "drain": {"disableEviction": true}} | 403 | FORBIDDEN
            operator | POST   | /clusters/own/rollouts              | {"spec": {"action": {"type": "restart-service"}, "drain": {"disableEviction": true}}} | 403 | FORBIDDEN
            agent    | POST   | /rollouts/THEIRS/approve            | {"node": "w1"}                             | 403 | FORBIDDEN
            """)
    void aRequestBeyondTheCallersScopeOrRoleIsRefused(
            String caller, String method, String path, String body, int status, ReasonCode code) {
        gateway.as(TOKENS.get(caller), method, path.replace("THEIRS", fakeServices.rollout.id()), body)
                .problem(status, code);
    }

    @Test
    void anAgentAnswersAHookAndLearnsNothing() {
        Reply reply = gateway.as(
                TOKENS.get("agent"),
                "POST",
                "/rollouts/" + ROLLOUT.id() + "/approve?externalRef=hook",
                Map.of("hook", "backup"));

        assertThat(reply.response().statusCode()).isEqualTo(204);
        assertThat(fakeServices.commands("hook")).hasSize(1);
    }

    @Test
    void aScopedCampaignSelectsOnlyClustersInScope() {
        gateway.as(
                        TOKENS.get("blue"),
                        "POST",
                        "/campaign-plans?externalRef=narrowed",
                        new CampaignRequest(Samples.campaignSpec("everything")))
                .as(200, CampaignPlan.class);

        var start = (CampaignPlannerCommand.StartCampaign)
                fakeServices.commands("narrowed").getFirst();
        assertThat(start.request().spec().clusters()).hasToString("team=blue");
        assertThat(start.selection()).isEqualTo(CampaignPlannerCommand.StartCampaign.digestOf(List.of(OWN)));
    }

    @Test
    void aStreamLosesAClusterThatIsRelabelledAndGetsItBack() {
        ChangeCollector stream = gateway.changes(TOKENS.get("blue"), "");
        List<StateRecord> all = List.of(OWN, NODE, ROLLOUT, Samples.member(CAMPAIGN, OWN), CAMPAIGN);

        topics.publish(Samples.cluster(OWN.id(), "own", Map.of("team", "red"), 2, NODE));
        get("/clusters/own").problem(404, ReasonCode.CLUSTER_NOT_FOUND);
        topics.publish(new Event.ClusterUpdated(Samples.about(OWN), "unseen"), NODE, fakeServices.cluster);
        get("/clusters/own").problem(404, ReasonCode.CLUSTER_NOT_FOUND);
        topics.publish(OWN);

        List<Change> expected =
                new ArrayList<>(all.stream().map(Change.Published::new).toList());
        expected.add(new Change.Synced());
        all.forEach(stateRecord -> expected.add(Change.Deleted.of(stateRecord)));
        all.forEach(stateRecord -> expected.add(new Change.Published(stateRecord)));
        Waits.eventually("its return")
                .untilAsserted(() -> assertThat(stream.changes()).isEqualTo(expected));
    }

    private static Reply get(String path) {
        return gateway.as(TOKENS.get("blue"), "GET", path, "");
    }
}
