package dev.slipway.acceptance.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.acceptance.web.BrowserTab;
import dev.slipway.contracts.rollout.Disruption;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.WorkloadDisruption;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.OutageWatcher;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.time.Duration;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Compares the outage forecast and the disruption report with what an independent watcher saw, wherever the report is shown. */
class DisruptionReportIT {
    private final Deployment deployment = Deployment.borrow();
    private final Testbed bed = Testbed.start(ClusterSpec.rke2("edge", Upgrades.OLD)
            .servers(1)
            .taintedServers()
            .workers(2)
            .withNodePasswords()
            .podStartDelay(Duration.ofSeconds(2))
            .leaseRenewal(Duration.ofSeconds(1)));

    @AfterEach
    void tearDown() {
        try (bed;
                deployment) {
            deployment.assertNotLogged(" ERROR ");
        }
    }

    @Test
    void theReportHasTheOutagesAndEvictionsThatAWatcherSaw() {
        // Whichever worker goes first, its pods move to the other one and are evicted again.
        bed.workloads().deploymentOn("worker-1", "db", 1).deployment("web", 2).pdb("web", 1);
        bed.kubectl(
                        "patch",
                        "deployment",
                        "db",
                        "-p",
                        "{\"spec\":{\"strategy\":{\"type\":\"Recreate\",\"rollingUpdate\":null}}}")
                .assertSuccess();
        deployment.add("edge", bed.operator().kubeconfigText());
        double outagesBefore = metric("slipway_disruption_outages_total");

        assertThat(slipway("upgrade", "--cluster", "edge", "--to", Upgrades.NEW, "--dry-run"))
                .contains(
                        "Outages: 1 workload will be without a ready pod",
                        "Deployment default/db: its strategy allows no extra pod");

        try (OutageWatcher watcher = new OutageWatcher(bed.client())) {
            String result =
                    slipway("campaign", "start", "--name", "measured", "--to", Upgrades.NEW, "--settle", "0s", "--yes");

            Rollout rollout = deployment.api().rollouts("edge").getFirst();
            Disruption report = rollout.disruption();
            assertThat(watcher.outages()).containsOnlyKeys("db").isEqualTo(byName(report, WorkloadDisruption::outages));
            assertThat(byName(report, WorkloadDisruption::evictions)).isEqualTo(watcher.removals());
            assertThat(byName(report, WorkloadDisruption::pods)).isEqualTo(Map.of("db", 1, "web", 2));
            assertThat(report.totals().ongoing()).isZero();
            assertThat(report.totals().downtime().toMillis())
                    .isCloseTo(watcher.downtime().get("db").toMillis(), within(1_500L));

            String summary = report.totals().summary();
            assertThat(result).contains("Disruption: " + summary);
            assertThat(slipway("campaign", "show", "measured")).contains("Disruption: " + summary);
            assertThat(slipway("rollout", "show", rollout.id()))
                    .contains("Disruption: " + summary)
                    .containsPattern(
                            "Deployment default/web +2 +" + watcher.removals().get("web") + " +0");
            assertThat(slipway("history", "--rollout", rollout.id(), "--type", "rollout.disruption"))
                    .containsOnlyOnce(summary + "; down: default/db");
            Waits.eventually("the metric")
                    .until(() -> metric("slipway_disruption_outages_total") - outagesBefore
                            == report.totals().outages());
            try (BrowserTab tab =
                    new BrowserTab(deployment.url()).signIn(deployment.token(), "/rollouts/" + rollout.id())) {
                assertThat(tab.page.locator("#disruption-totals").innerText()).contains(summary);
                assertThat(tab.page.locator("#disruption tbody tr").first().innerText())
                        .contains("default/db");
                tab.page.navigate("/campaigns/" + rollout.requester().campaignId());
                assertThat(tab.page.locator("#disruption-totals").innerText()).contains(summary);
            }
        }
    }

    private static Map<String, Integer> byName(Disruption report, ToIntFunction<WorkloadDisruption> count) {
        return report.workloads().stream()
                .filter(each -> count.applyAsInt(each) > 0)
                .collect(Collectors.toMap(each -> each.workload().name(), count::applyAsInt));
    }

    private String slipway(Object... arguments) {
        return deployment.slipway().run(arguments).assertSuccess().stdout();
    }

    private double metric(String name) {
        return Http.get(
                        deployment.portOf(Deployment.Part.PLANNER, "edge"),
                        "/actuator/prometheus",
                        "Authorization",
                        "Bearer " + Deployment.METRICS_TOKEN)
                .body()
                .lines()
                .filter(line -> line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }
}
