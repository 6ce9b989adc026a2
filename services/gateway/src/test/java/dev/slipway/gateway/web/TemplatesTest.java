package dev.slipway.gateway.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ReadinessPage;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.web.model.CampaignPageModel;
import dev.slipway.gateway.web.model.PageModel;
import dev.slipway.gateway.web.model.ReadinessPageModel;
import dev.slipway.gateway.web.model.RolloutPageModel;
import dev.slipway.gateway.web.timeline.RolloutTimeline;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Template names and parameters are passed as strings, so the compiler does not check them. */
class TemplatesTest {

    private static final Caller ADMIN = new Caller("admin", ApiRole.ADMIN, Selector.EVERYTHING);
    private static final PageModel MODEL = new PageModel.NewCampaign("env=<prod>", List.of());

    @Test
    void aWholePageWrapsTheFragmentThatHtmxGets() {
        String fragment = Templates.render(MODEL, new RequestContext(ADMIN, "csrf-1", false, true, true, false));
        String page = Templates.render(MODEL, new RequestContext(ADMIN, "csrf-1", false, false, true, false));

        assertThat(fragment).contains("<h1>New campaign</h1>", "csrf-1").doesNotContain("<html", "<prod>");
        assertThat(page).contains("<html", "Sign out", fragment.strip());
    }

    @Test
    void theSignInPageShowsWhyTheLastAttemptFailed() {
        assertThat(Templates.render(new SignInForm("csrf-1", "/", "wrong token", null)))
                .contains("<html", "wrong token");
    }

    @Test
    void aCampaignThatSkippedAClusterSaysSoAndShowsTheVersionThatItStillRuns() {
        CampaignDetail detail = TestRecords.campaign(
                Campaign.State.SUCCEEDED, null, List.of(), TestRecords.member("a", CampaignMember.State.SKIPPED, null));
        NodeSummary nodes = NodeSummary.of(List.of(TestRecords.node("server-1", TestRecords.OLD, true, false)));
        Cluster cluster = new Cluster("a", "a", "", Map.of(), Policy.NONE, nodes, null, Instant.EPOCH, 1, null);

        assertThat(fragmentOf(CampaignPageModel.of(detail, id -> Optional.of(cluster), 1)))
                .contains("Finished, 1 cluster skipped", ">" + TestRecords.OLD + "</code>", "target v1.33.7+k3s1")
                .doesNotContain("Succeeded", ">Done");
    }

    @Test
    void aClosedWindowCarriesItsOpeningForTheBrowserToShowInLocalTime() {
        Reason closed = new Schedule.Closure(
                        ReasonCode.WINDOW_CLOSED,
                        "the window is closed",
                        ZonedDateTime.parse("2030-01-05T22:00+01:00[Europe/Berlin]"))
                .reason();
        CampaignDetail detail = TestRecords.campaign(
                Campaign.State.RUNNING, null, List.of(), TestRecords.member("a", CampaignMember.State.ACTIVE, closed));

        assertThat(fragmentOf(CampaignPageModel.of(detail, id -> Optional.empty(), 1)))
                .contains("22:00 Europe/Berlin", "<time datetime=\"2030-01-05T21:00:00Z\" data-as=\"local\">");
    }

    @Test
    void aCampaignWhoseRolloutSkippedNodesSaysSo() {
        Reason note = Reason.of(ReasonCode.NODES_LEFT_BEHIND, "its rollout skipped 1 node");
        CampaignDetail detail = TestRecords.campaign(
                Campaign.State.SUCCEEDED,
                null,
                List.of(),
                TestRecords.member("a", CampaignMember.State.SUCCEEDED, note));

        assertThat(fragmentOf(CampaignPageModel.of(detail, id -> Optional.empty(), 1)))
                .contains("Finished, nodes skipped")
                .doesNotContain("Succeeded");
    }

    @Test
    void aRolloutThatSkippedNodesSaysSo() {
        ObjectNode json = Json.MAPPER.valueToTree(
                TestRecords.rollout(Rollout.State.SUCCEEDED, TestRecords.UPGRADE, Rollout.Baseline.NONE, null));
        json.set("progress", Json.MAPPER.valueToTree(new Rollout.Progress(3, 1, 0, 0, 2)));

        assertThat(fragmentOf(PageModel.Rollouts.of(List.of(Json.MAPPER.treeToValue(json, Rollout.class)), 1)))
                .contains("Finished, 2 nodes skipped")
                .doesNotContain("Succeeded");
    }

    @Test
    void aQueuedRolloutShowsNoCountOfNodes() {
        ObjectNode json = Json.MAPPER.valueToTree(
                TestRecords.rollout(Rollout.State.QUEUED, TestRecords.UPGRADE, Rollout.Baseline.NONE, null));
        Rollout queued = Json.MAPPER.treeToValue(json.without("startedAt"), Rollout.class);

        assertThat(List.of(
                        PageModel.Rollouts.of(List.of(queued), 1),
                        RolloutPageModel.of(
                                new RolloutDetail(queued, List.of(), List.of()),
                                List.of(),
                                new RolloutTimeline(),
                                null,
                                Instant.EPOCH)))
                .allSatisfy(model ->
                        assertThat(fragmentOf(model)).contains("not started").doesNotContain("0 of 0", "0/0"));
    }

    @Test
    void aReadinessCheckGoesOnByItselfWhileClustersRemain() {
        Reason blocker = Reason.of(ReasonCode.BUDGET_NEVER_ALLOWS, "<b>db")
                .about(new ObjectRef("PodDisruptionBudget", "shop", "db"));
        List<ClusterReadiness> items =
                List.of(new ClusterReadiness("a", ClusterReadiness.State.REFUSED, null, List.of(blocker), 0));

        assertThat(fragmentOf(new ReadinessPageModel(new ReadinessPage(items, 2, "a"), "{}")))
                .contains(
                        "Not ready", "<td>shop</td>", "&lt;b&gt;db", "hx-trigger=\"load", "name=\"after\" value=\"a\"");
        assertThat(fragmentOf(new ReadinessPageModel(new ReadinessPage(items, 1, null), "{}")))
                .doesNotContain("<form");
    }

    private static String fragmentOf(PageModel model) {
        return Templates.render(model, new RequestContext(ADMIN, "csrf-1", false, true, true, false));
    }
}
