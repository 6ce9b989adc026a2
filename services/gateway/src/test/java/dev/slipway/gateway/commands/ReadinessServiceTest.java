package dev.slipway.gateway.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ReadinessPage;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.PlanBuilder;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadinessServiceTest extends FleetFixture {
    private static final CampaignRequest EXACT = json(
            "{'spec': {'rollout': {'action': {'type': 'upgrade', 'version': '" + NEW
                    + "'}}, 'versions': ['v1.33.7+rke2r1']}}",
            CampaignRequest.class);
    private static final Reason BUDGET = Reason.of(ReasonCode.BUDGET_NEVER_ALLOWS, "db allows no eviction");
    private static final EventContext ABOUT = EventContext.installation(Instant.EPOCH, Requester.SLIPWAY);

    private final ReadinessService readiness = new ReadinessService(dispatcher, readModel, campaigns);
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> mayAnswer = new CompletableFuture<>();

    @Test
    void eachClusterGetsItsOwnVersionAndVerdict() throws InterruptedException {
        mayAnswer.complete(true);
        Wait down = new Wait(Reason.of(ReasonCode.CLUSTER_UNREACHABLE, "no route"), Instant.EPOCH);
        publish(
                cluster("ahead", "prod", "v1.34.1+k3s1", null),
                cluster("blocked", "prod", OLD, null),
                cluster("down", "prod", OLD, down),
                cluster("hidden", "lab", OLD, null),
                cluster("rke2", "prod", "v1.33.5+rke2r1", null),
                cluster("slow", "prod", OLD, null));

        ReadinessPage page = readiness.check(EXACT, null, as("ann", ApiRole.OPERATOR, "env=prod"));

        assertThat(page.items())
                .map(each -> each.cluster() + " " + each.state().wireName() + " " + each.target())
                .containsExactly(
                        "ahead up-to-date " + NEW,
                        "blocked refused " + NEW,
                        "down unchecked " + NEW,
                        "rke2 ready v1.33.7+rke2r1",
                        "slow unchecked " + NEW);
        assertThat(page.items().get(1).blockers()).containsExactly(BUDGET);
        assertThat(asked).containsExactlyInAnyOrder("id-blocked", "id-rke2", "id-slow");
        assertThat(page).extracting(ReadinessPage::total, ReadinessPage::next).containsExactly(5, null);
    }

    @Test
    void aClusterThatIsAheadOfItsChannelIsUpToDateDespiteTheDowngrade() throws InterruptedException {
        mayAnswer.complete(true);
        publish(cluster("blocked", "prod", "v1.34.1+k3s1", null));
        CampaignRequest channel = json(
                "{'spec': {'rollout': {'action': {'type': 'upgrade', 'channel': 'stable'}}}}", CampaignRequest.class);

        assertThat(readiness.check(channel, null, ANN).items())
                .containsExactly(new ClusterReadiness(
                        "blocked", ClusterReadiness.State.UP_TO_DATE, Version.parse(NEW), List.of(), 0));
    }

    @Test
    void aRequestThatRunsOutOfTimeSaysWhereToGoOn() throws InterruptedException {
        mayAnswer.complete(true);
        publish(cluster("a", "prod", OLD, null), cluster("a-1", "prod", OLD, null));

        ReadinessPage first = readiness.check(EXACT, null, ANN, Duration.ZERO);
        ReadinessPage second = readiness.check(EXACT, first.next(), ANN, Duration.ZERO);

        assertThat(first.next()).isEqualTo("a");
        assertThat(second.next()).isNull();
        assertThat(asked).containsExactly("id-a", "id-a-1");
    }

    @Test
    void allRequestsTogetherStayWithinTheLimit() throws Exception {
        IntStream.range(0, 20).forEach(number -> publish(cluster("c" + number, "prod", OLD, null)));
        try (ExecutorService requests = Executors.newCachedThreadPool()) {
            List<Future<ReadinessPage>> both = Stream.generate(
                            () -> requests.submit(() -> readiness.check(EXACT, null, ANN)))
                    .limit(2)
                    .toList();
            try {
                await().during(Duration.ofMillis(300)).until(() -> asked.size() == ReadinessService.MAX_IN_FLIGHT);
            } finally {
                mayAnswer.complete(true);
            }

            for (Future<ReadinessPage> page : both) {
                assertThat(page.get().items()).hasSize(20);
            }
        }
    }

    @Test
    void anEmptySelectionGetsTheRefusalOfACampaign() {
        assertRefused(ReasonCode.NOTHING_SELECTED, () -> readiness.check(EXACT, null, ANN));
    }

    @Override
    Event.Answer plannerAnswers(Command command) {
        String id = command.header().id();
        if (!(command instanceof PlannerCommand.StartRollout start)) {
            return new Event.CommandRefused(ABOUT, "none", id, Reason.of(ReasonCode.NOTHING_SELECTED, "none"), null);
        }
        assertThat(start.dryRun()).isTrue();
        asked.add(start.clusterId());
        mayAnswer.join();
        if (start.clusterId().equals("id-slow")) {
            return new Event.CommandRefused(ABOUT, "late", id, Reason.of(ReasonCode.COMMAND_EXPIRED, "late"), null);
        }
        RolloutSpec spec = start.spec().action().target().isPresent()
                ? start.spec()
                : RolloutSpec.of(start.spec().action().resolvedTo(NEW));
        Plan plan = Plan.empty(
                spec, start.clusterId().equals("id-blocked") ? Finding.blocker(BUDGET) : Finding.warning(BUDGET));
        return new Event.CommandAccepted(
                ABOUT,
                "planned",
                id,
                0,
                PlanBuilder.builder(plan).toLabel(List.of("w1")).build());
    }
}
