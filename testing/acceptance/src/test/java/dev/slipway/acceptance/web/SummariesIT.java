package dev.slipway.acceptance.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.Waits;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Checks in a real browser that the lists, plans and verdicts of the web UI say what is so. */
class SummariesIT extends BrowserFixture {
    @Test
    void aFilterBecomesANamedCampaignWhoseStartNoticesAnotherCanary() {
        SimulatedCluster first = add(ClusterSpec.k3s("shop-1", FROM), "prod");
        add(ClusterSpec.k3s("shop-2", FROM), "prod");
        add(ClusterSpec.k3s("lab", FROM), "prod");
        tab.signIn(token("ula", "operator"), "/");

        tab.page.navigate("/?q=shop");
        tab.follow("New campaign");
        tab.page.locator("[name=name]").fill("spring");
        tab.page.locator("[name=target]").fill(TO);
        tab.page.getByLabel("Settle").fill("0s");
        tab.page.getByLabel("Soak").fill("0s");
        tab.press("Preview");
        tab.assertShows("#preview", "2 clusters in 2 waves");
        assertThat(tab.page.locator("#preview td.name")).hasText(new String[] {"shop-1", "shop-2"});

        first.setApiAvailable(false);
        try (BrowserTab other = new BrowserTab(deployment.url())) {
            other.signIn(token("vera", "viewer"), "/").assertShows("tbody", "last known");
            other.follow("shop-1");
            other.assertShows("main", "1 of 1 node Ready (last known)");
        }
        tab.press("Start the campaign");
        tab.assertShows("#outcome", "have changed since the plan was made");

        tab.press("Preview");
        assertThat(tab.page.locator("#preview td.name")).hasText(new String[] {"shop-2", "shop-1"});
        tab.press("Start the campaign");
        tab.assertShows("#members", "last known");
        tab.confirmControl(rowOf("shop-1").getByText("Skip", new Locator.GetByTextOptions().setExact(true)), "offline");
        tab.assertShows("h1", "Finished, 1 cluster skipped");
        assertThat(rowOf("shop-1").locator("code")).hasText(FROM);
        assertThat(rowOf("shop-2").locator("code")).hasText(TO);

        tab.follow("Campaigns");
        assertThat(rowOf("spring")).containsText(Pattern.compile("shop-1.*shop-2"));
        Assertions.assertThat(run("campaign show spring"))
                .contains("finished, 1 cluster skipped", FROM + ", last known (target " + TO + ")");
    }

    @Test
    void eachFailedClusterShowsItsOwnErrorUntilItIsRepairedOrSkipped() {
        List<SimulatedCluster> sites = List.of(
                add(ClusterSpec.k3s("north", FROM).workers(1), "edge"),
                add(ClusterSpec.k3s("south", FROM).workers(1), "edge"));
        sites.forEach(site -> site.kubelets().node("worker-1").holdUpgrades());
        run("campaign start --name both --clusters env=edge --to " + TO
                + " --skip-canary --concurrency 2 --soak 0s --settle 0s --yes --no-wait");
        tab.signIn(token("olaf", "operator", "--selector", "env=edge"), "/campaigns")
                .follow("both");
        Waits.eventually("both workers' Jobs")
                .until(() -> sites.stream()
                        .allMatch(site -> site.kubelets().node("worker-1").upgradePods() > 0));

        for (SimulatedCluster site : sites) {
            site.kubelets()
                    .node("worker-1")
                    .failUpgrades("disk of " + site.name(), "")
                    .releaseUpgrades();
            assertThat(rowOf(site.name())).containsText("disk of " + site.name());
            tab.assertShows("h1", "Halted");
        }
        assertThat(tab.page.locator("main .button.primary").first()).containsText("Retry");

        run("rollout skip --node worker-1 --cluster north");
        assertThat(rowOf("north")).containsText("nodes skipped");
        assertThat(tab.page.locator("main .callout").first()).not().containsText("north");
        Assertions.assertThat(run("rollout list --cluster north")).contains("finished, 1 node skipped");

        run("campaign skip both --cluster south --reason retired");
        Assertions.assertThat(run("history --decisions --cluster south")).contains("south stays failed", "retired");

        deployment.api().remove("north", false);
        tab.page.reload();
        tab.assertShows(".crumbs", "both");
    }

    @Test
    void aPreviewListsItsChecksAndSaysHowLongItTakesAndWhetherItQueues() {
        add(ClusterSpec.k3s("depot", FROM).workers(1), "prod");
        run("restart-service --cluster depot --settle 0s --yes");
        tab.signIn(token("pia", "operator"), "/clusters/depot").follow("New rollout");
        tab.page.locator("[name=action]").selectOption("restart-service");

        tab.page.getByLabel("Settle").fill("30m");
        tab.press("Preview");
        tab.assertShows("#preview .head", "about 1h");
        assertThat(tab.page.locator("#passed tbody tr").first()).isVisible();

        run("upgrade --cluster depot --to " + TO + " --approve-each --yes --no-wait");
        tab.press("Preview");
        tab.assertShows("#preview", "will queue behind");
    }

    @Test
    void theHistoryFindsTheDayThatARowShowsAndKeepsItsFormAfterAMistake() {
        Instant added = Instant.now();
        add(ClusterSpec.k3s("harbour", FROM), "prod");
        // One of these two zones is always on another day than UTC.
        String zone = added.atZone(ZoneOffset.UTC).getHour() < 11 ? "Etc/GMT+12" : "Pacific/Kiritimati";
        String day = LocalDate.ofInstant(added, ZoneId.of(zone)).toString();

        try (BrowserTab far = new BrowserTab(deployment.url(), new Browser.NewContextOptions().setTimezoneId(zone))) {
            far.signIn(token("hana", "viewer"), "/history");
            far.page.locator("[name=cluster]").fill("harb");
            far.page.getByLabel("From").fill(day);
            far.page.getByLabel(Pattern.compile("^To")).fill(day);
            far.press("Search");
            far.follow("Show the cluster harbour");
            far.assertShows("tbody", "cluster.added");

            far.page.getByLabel("Type of event").fill("node.fialed");
            far.press("Search");
            far.assertShows("main [role=alert]", "node.fialed");
            assertThat(far.page.locator("[name=cluster]")).hasValue("harbour");

            Assertions.assertThat(far.page.navigate("/no/such/page").status()).isEqualTo(404);
            far.assertShows("main", "there is no page at /no/such/page");
        }
    }

    private Locator rowOf(String name) {
        return tab.page.locator("tbody tr").filter(new Locator.FilterOptions().setHas(tab.link(name)));
    }

    private String run(String line) {
        return deployment
                .slipway()
                .run((Object[]) line.split(" "))
                .assertSuccess()
                .stdout();
    }
}
