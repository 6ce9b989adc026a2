package dev.slipway.gateway.web.model;

import static dev.slipway.gateway.web.TestRecords.OLD;
import static dev.slipway.gateway.web.TestRecords.at;
import static dev.slipway.gateway.web.TestRecords.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.web.TestRecords;
import dev.slipway.gateway.web.timeline.RolloutTimeline;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PageModelsTest {

    private static final FleetFilter ANY = new FleetFilter("", "", null, "");
    private static final Reason BLOCKED = Reason.of(ReasonCode.DRAIN_TIMEOUT, "the drain was blocked");

    private final List<ClusterRow> fleet = List.of(
            row(status("calm", List.of(), node("server-1", "v1.33.10+k3s1", true, false))),
            row(status(
                    "lately",
                    List.of(new Blocker(null, null, null, at(50), BLOCKED, null)),
                    node("server-1", OLD, true, false))),
            row(status(
                    "limping",
                    List.of(),
                    node("server-1", "v1.33.10+k3s1", true, false),
                    node("worker-1", OLD, false, false))),
            row(status(
                    "long",
                    List.of(new Blocker(null, null, null, at(5), BLOCKED, null)),
                    node("server-1", OLD, true, false))));

    @Test
    void theFleetBeginsWithWhatHasBeenStuckLongestAndCountsEachClusterByItsOldestNode() {
        FleetPageModel model = FleetPageModel.of(fleet, List.of(), List.of(), ANY, 1);

        assertThat(names(model)).containsExactly("long", "lately", "limping", "calm");
        assertThat(model.rows().items().get(2).note()).isEqualTo("worker-1 is not Ready");
        assertThat(model.versions())
                .extracting(FleetPageModel.Facet::value, FleetPageModel.Facet::count)
                .containsExactly(tuple("v1.33.10+k3s1", 1L), tuple(OLD, 3L));
    }

    @Test
    void filtersCombineAndEachFacetKeepsTheOtherFilters() {
        FleetPageModel model = FleetPageModel.of(
                fleet,
                List.of(),
                List.of(),
                new FleetFilter("BLOCKED", "name!=long", ClusterCondition.ATTENTION, OLD),
                1);

        assertThat(names(model)).containsExactly("lately");
        assertThat(model.title()).as("the tab tells of all").isEqualTo("(2) Fleet");
        assertThat(model.conditions().getFirst().link().href())
                .isEqualTo("/?q=BLOCKED&selector=name%21%3Dlong&version=v1.33.5%2Bk3s1");
        assertThat(FleetPageModel.of(fleet, List.of(), List.of(), new FleetFilter("", "a in (", null, ""), 1)
                        .filterError())
                .isNotBlank();
    }

    @Test
    void aNewCampaignTakesTheClustersThatTheFilterShowsAndNeverMore() {
        assertThat(List.of(
                        new FleetFilter("lat", "", null, ""),
                        new FleetFilter("", "name!=long", ClusterCondition.ATTENTION, ""),
                        new FleetFilter("", "", null, "v1.33.10+k3s1"),
                        new FleetFilter(" ", "name!=long", null, "")))
                .map(filter -> PageModel.NewCampaign.of(fleet, filter))
                .containsExactly(
                        new PageModel.NewCampaign("", List.of("lately")),
                        new PageModel.NewCampaign("name!=long", List.of("lately")),
                        new PageModel.NewCampaign("", List.of("calm")),
                        new PageModel.NewCampaign("name!=long", List.of()));
        assertThatThrownBy(() -> PageModel.NewCampaign.of(fleet, new FleetFilter("nothing", "", null, "")))
                .hasMessageContaining("no cluster matches");
        assertThatThrownBy(() -> PageModel.NewCampaign.of(
                        Collections.nCopies(1001, fleet.getFirst()), new FleetFilter("calm", "", null, "")))
                .hasMessageContaining("1,000 by name at most");
    }

    @Test
    void aPageOutOfRangeGivesTheNearest() {
        List<Integer> all = IntStream.rangeClosed(1, 250).boxed().toList();

        Pagination<Integer> last = Pagination.of(all, 9, Link.to("/"));
        assertThat(last.items()).startsWith(201).hasSize(50);
        assertThat(last.next()).isNull();
        assertThat(last.previous().href()).isEqualTo("/?page=2");
        assertThat(Pagination.of(List.of(), 0, Link.to("/")).items()).isEmpty();
        assertThat(Pagination.pageOf(all, number -> number == 101)).isEqualTo(2);
    }

    @Test
    void theNodeBudgetIsShownAsPublishedAndAsUnusedWithoutARecord() {
        Cluster cluster = fleet.get(2).cluster();
        NodeBudgetUsage unused = NodeBudgetUsage.unused(cluster);
        var twoOut = new NodeBudgetUsage(cluster.id(), unused.servers(), new NodeBudgetUsage.Share(1, 2, List.of()));

        assertThat(BudgetUsage.of(cluster, unused))
                .map(each -> each.badge().text())
                .containsExactly("Room for 1", "Room for 1");
        assertThat(BudgetUsage.of(cluster, twoOut))
                .map(each -> each.badge().text())
                .containsExactly("Room for 1", "Over the limit");
    }

    @Test
    void aHookAndAClosedGateEachGetTheirOwnButtons() {
        Reason hook = Reason.of(ReasonCode.HOOK_PENDING, "waits").about(new ObjectRef("Hook", null, "example.com/db"));
        Rollout rollout = TestRecords.running(
                TestRecords.UPGRADE,
                Rollout.Baseline.NONE,
                new Wait(Reason.of(ReasonCode.ALERT_FIRING, "fires"), at(1)));
        RolloutDetail detail = new RolloutDetail(
                rollout,
                List.of(),
                List.of(TestRecords.token("t", "worker-1", TokenStep.PRE_HOOKS, new Wait(hook, at(1)))
                        .withNextActions(Stream.of(true, false)
                                .map(passed -> NextAction.of(
                                        "r-1",
                                        new RolloutControl.AnswerHook("worker-1", "example.com/db", passed),
                                        hook.code()))
                                .toList())));
        var stuck = List.of(new Blocker("r-1", "worker-1", null, at(1), hook, null));

        assertThat(RolloutPageModel.of(detail, stuck, new RolloutTimeline(), null, at(9))
                        .callouts())
                .flatMap(Callout::buttons)
                .map(move -> move.link().href())
                .containsExactly(
                        "/rollouts/r-1/approve?node=worker-1&hook=example.com%2Fdb",
                        "/rollouts/r-1/reject?node=worker-1&hook=example.com%2Fdb",
                        "/rollouts/r-1/waive?check=alert-firing");
    }

    private static List<String> names(FleetPageModel model) {
        return model.rows().items().stream().map(row -> row.cluster().name()).toList();
    }

    private static ClusterRow row(ClusterStatus status) {
        return ClusterRow.of(status, Identities.NONE);
    }

    private static ClusterStatus status(String name, List<Blocker> stuck, Node... nodes) {
        Cluster cluster = new Cluster(
                name,
                name,
                "",
                Map.of("name", name),
                Policy.NONE,
                NodeSummary.of(List.of(nodes)),
                null,
                at(0),
                1,
                null);
        return new ClusterStatus(
                cluster,
                stuck,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Stream.of(nodes).filter(node -> !node.ready()).toList(),
                null,
                null,
                null,
                List.of(),
                List.of());
    }

    @Test
    void aDrainThatAPodDisruptionBudgetBlocksHasItsSkipButtonBeforeItCountsAsStuck() {
        Reason blocked = Reason.of(ReasonCode.DISRUPTION_BUDGET, "shop/db holds shop/db-0");
        RolloutDetail detail = new RolloutDetail(
                TestRecords.running(TestRecords.UPGRADE, Rollout.Baseline.NONE, null),
                List.of(),
                List.of(TestRecords.token("t", "worker-1", TokenStep.DRAIN, new Wait(blocked, at(1)))
                        .withNextActions(
                                List.of(NextAction.of("r-1", new RolloutControl.Skip("worker-1"), blocked.code())))));

        assertThat(RolloutPageModel.of(detail, List.of(), new RolloutTimeline(), null, at(2))
                        .callouts())
                .singleElement()
                .satisfies(callout -> {
                    assertThat(callout.badge()).isEqualTo(Callout.WAITING);
                    assertThat(callout.since()).isEqualTo(at(1));
                    assertThat(callout.buttons()).map(ActionButton::label).containsExactly("Skip worker-1");
                });
    }
}
