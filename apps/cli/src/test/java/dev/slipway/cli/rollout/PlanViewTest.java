package dev.slipway.cli.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Samples;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanViewTest {

    @Test
    void thePlanEndsWithAllOfItsBlockersAfterThePassedChecksAndTheWarnings() {
        Plan plan = plan(
                        2,
                        Finding.blocker(Reason.of(ReasonCode.BUDGET_NEVER_ALLOWS, "db holds")
                                .withRemedy("relax it")),
                        Finding.blocker(Reason.of(ReasonCode.BUDGET_NEVER_ALLOWS, "mq holds")
                                .withRemedy("relax it")),
                        Finding.blocker(Reason.of(ReasonCode.UNMANAGED_PODS, "debug is lost")
                                .withRemedy("remove it")),
                        Finding.warning(Reason.of(ReasonCode.ONLY_REPLICA, "web is down")))
                .withPassed(List.of(new Plan.PassedCheck("gates", "no gate is closed", List.of())));

        assertThat(text(plan, PodListView.FOLDED)).endsWith("""
                The drains would evict 2 pods, from where they are now:
                  worker-1  mail/pod-0
                            shop/pod-1

                Outages: none expected from the drains

                Checks passed:
                  gates  no gate is closed

                Warning (only-replica): web is down

                Blocker (budget-never-allows): db holds
                Blocker (budget-never-allows): mq holds
                  relax it
                Blocker (unmanaged-pods): debug is lost
                  remove it
                """);
    }

    @Test
    void aLongPodListIsFoldedUnlessItIsAskedFor() {
        assertThat(text(plan(90), PodListView.FOLDED)).endsWith("""
                The drains would evict 90 pods; --show-pods lists them:
                  shop  60 pods
                  mail  30 pods

                Outages: none expected from the drains
                """);
        assertThat(text(plan(90), PodListView.FULL).lines().filter(line -> line.contains("/pod-")))
                .hasSize(90);
        assertThat(text(plan(90), PodListView.HIDDEN)).doesNotContain("would evict");
    }

    private static Plan plan(int podCount, Finding... findings) {
        List<String> pods = IntStream.range(0, podCount)
                .mapToObj(index -> (index % 3 == 0 ? "mail" : "shop") + "/pod-" + index)
                .toList();
        Plan.Entry node = new Plan.Entry(
                "worker-1",
                List.of(),
                null,
                null,
                "v1.33.5+rke2r1",
                1,
                new DrainForecast(podCount, pods, null, null, 0, List.of()));
        return Plan.empty(Samples.SPEC, Finding.warning(Reason.of(ReasonCode.QUEUED, "replaced below")))
                .withNodesAndFindings(List.of(node), List.of(findings));
    }

    private static String text(Plan plan, PodListView pods) {
        return PlanView.of("edge", plan, Instant.EPOCH, pods).stream()
                .map(line -> line.text() + "\n")
                .collect(Collectors.joining());
    }
}
