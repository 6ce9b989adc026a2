package dev.slipway.acceptance.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.LoopbackProxy;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Tests the web UI with a real browser, each service in its own process, and simulated clusters. */
class WebUiIT extends BrowserFixture {

    private static final String MARKUP = "<img src=x onerror=alert(1)>\"'</td><b hx-get=/ hx-trigger=load>bold";

    @Test
    void aRolloutIsStartedFromItsPreviewAndRetriedAfterAFailure() {
        SimulatedCluster shop = add(ClusterSpec.k3s("shop", FROM).workers(2).zones("north", "south"), "prod")
                .deploy("till", 2, 1);
        Kubelet failing = shop.kubelets()
                .node("worker-1")
                .failUpgrades("cp: no space left on device", MARKUP + "\n\nevent: sheet\ndata: forged");
        tab.signIn(token("dana", "operator"), "/clusters/shop").follow("New rollout");

        tab.page.getByLabel("Workers at once").fill("many");
        tab.press("Preview");
        tab.assertShows("#preview", "Workers at once: 'many' is not a concurrency");
        tab.page.getByLabel("Workers at once").fill("1");
        tab.page.locator("[name=target]").fill("v1.32.1+k3s1");
        tab.press("Preview");
        tab.assertShows("#preview", "Cannot start");
        assertThat(tab.page.getByText("Start the rollout")).hasCount(0);

        tab.page.locator("[name=target]").fill(TO);
        tab.page.getByLabel("Settle").fill("1s");
        tab.page.getByLabel("approval before each node").check();
        tab.page.getByLabel("Reference").fill("CHG-<7>");
        previewTheWayBack();
        tab.assertShows("#preview", "3 nodes");
        tab.checkAccessibility("preview");
        tab.checkOnPhone("preview", "#preview .primary");
        Assertions.assertThat(deployment.api().rollouts("shop")).isEmpty();
        tab.press("Start the rollout");

        tab.assertShows("main", "server-1 needs approval before its turn");
        Kubelet server = shop.kubelets().node("server-1").holdUpgrades();
        tab.confirmControl("Approve server-1", "");
        tab.follow("shop");
        tab.assertShows("#lease", "Held by");
        tab.assertShows("#tokens", "requested by api-token:dana");
        tab.page.locator("#tokens a").click();
        tab.awaitLive();
        server.releaseUpgrades();
        tab.confirmControl("Approve worker-1", "");
        tab.assertShows(".callout pre", MARKUP);
        tab.assertShows(".callout pre", "data: forged");
        assertThat(tab.page.locator("main img, main b")).hasCount(0);
        tab.assertShows("#time-left", "once it goes on");
        tab.checkAccessibility("rollout-failed");
        tab.checkOnPhone("rollout-failed", ".callout .reason", ".callout .button");

        failing.allowUpgrades();
        tab.confirmControl("Retry worker-1", "");
        tab.assertShows("main", "worker-2 needs approval");
        tab.confirmControl("Pause", MARKUP);
        tab.assertShows("h1", "Paused");
        tab.assertShows("main", MARKUP);
        tab.confirmControl("Resume", "");
        tab.confirmControl("Approve worker-2", "");
        tab.assertShows("h1", "Succeeded");
        assertThat(tab.page.locator("#node-worker-2 .lane"))
                .hasAttribute("aria-label", Pattern.compile("draining .*running its Job .*verifying "));
        assertThat(tab.page.locator("#node-worker-1 .step.act")).hasCount(2);

        tab.page.navigate("/history?cluster=shop");
        tab.page.getByLabel("Text").fill("onerror");
        tab.page.getByLabel("Type of event").fill("rollout.paused");
        tab.press("Search");
        tab.assertShows("tbody", MARKUP);
        tab.assertShows("tbody", "api-token:dana");
        assertThat(tab.page.locator("main img, main b")).hasCount(0);
        tab.page.navigate("/history?cluster=shop");
        tab.assertShows("tbody", "CHG-<7>");
        tab.checkAccessibility("history");
        tab.checkOnPhone("history", "td.note");
    }

    @Test
    void showsAViewerWhatNeedsAttentionFirstAndWhoHoldsEachToken() {
        add(ClusterSpec.k3s("alpha", TO), "prod");
        SimulatedCluster depot = add(
                ClusterSpec.rke2("depot", "v1.33.5+rke2r1")
                        .workers(4)
                        .zones("north", "south")
                        .withNodePasswords(),
                "prod");
        add(ClusterSpec.k3s("lab", FROM), "lab");
        tab.signIn(token("vic", "viewer"), "/").awaitLive();
        Locator names = tab.page.locator("tbody .name");
        assertThat(names).hasText(new String[] {"alpha", "depot", "lab"});
        tab.page.keyboard().press("j");
        assertThat(tab.link("alpha")).isFocused();

        deployment
                .slipway()
                .run(
                        "node",
                        "hold",
                        "worker-2",
                        "--cluster",
                        "depot",
                        "--reason",
                        MARKUP,
                        "--expected",
                        "1s",
                        "--settle",
                        "0s",
                        "--yes")
                .assertSuccess();
        tab.assertShows("tbody tr:first-child", "Needs attention");
        assertThat(names).hasText(new String[] {"depot", "alpha", "lab"});
        assertThat(tab.link("alpha")).isFocused();
        assertThat(tab.page).hasTitle("(1) Fleet · Slipway");
        tab.checkAccessibility("fleet");
        tab.checkOnPhone("fleet", "td.note");

        tab.page.keyboard().press("/");
        tab.page.keyboard().type("alp");
        assertThat(names).hasText(new String[] {"alpha"});
        assertThat(tab.page.getByLabel("Text")).isFocused();
        tab.follow("Clear");
        tab.page.getByLabel("Label selector").fill("env in (");
        assertThat(tab.page.locator("main [role=alert]")).isVisible();
        tab.page.getByLabel("Label selector").fill("env=prod");
        assertThat(names).hasText(new String[] {"depot", "alpha"});

        tab.follow("depot");
        tab.assertShows("#budget", "Workers 1 of 1 out");
        tab.assertShows("#tokens", "requested by admin");
        tab.assertShows("#holds", MARKUP);
        assertThat(tab.page.locator("#nodes h3"))
                .containsText(new String[] {"Servers", "Workers in north", "Workers in south"});
        assertThat(tab.link("New rollout")).hasCount(0);
        depot.kubelets().node("worker-3").setPassword("another");
        deployment.slipway().run("identity", "check", "--cluster", "depot");
        tab.assertShows("#identities", "worker-3");
        tab.checkAccessibility("cluster");
        tab.checkOnPhone("cluster", ".callout .reason");

        deployment
                .slipway()
                .run("node", "release", "worker-2", "--cluster", "depot")
                .assertSuccess();
        tab.assertShows("#budget", "Workers 0 of 1 out");
        deployment.slipway().run("api-token", "revoke", "vic").assertSuccess();
        assertThat(tab.page.getByLabel("API token")).isVisible();
        tab.checkAccessibility("sign-in");
    }

    @Test
    void takesACampaignThroughItsSoakAndAnApprovalAndAbortsIt() {
        List<SimulatedCluster> sites = Stream.of("site-1", "site-2", "site-3")
                .map(name -> add(ClusterSpec.k3s(name, FROM), "edge"))
                .toList();
        tab.signIn(token("omar", "operator"), "/campaigns/new");
        tab.page.locator("[name=target]").fill(TO);
        tab.page.getByLabel("Settle").fill("0s");
        tab.page.getByLabel("Waves after the canary").fill("1");
        tab.page.getByLabel("Soak").fill("3s");
        tab.page.getByLabel("approval before each wave").check();
        tab.press("Preview");
        tab.assertShows("#preview", "3 clusters in 3 waves");
        tab.press("Start the campaign");

        tab.assertShows("#members", "Its soak can end");
        tab.assertShows("main .callout", "waits for approval");
        tab.checkAccessibility("campaign");
        tab.follow("Campaigns");
        tab.assertShows("tbody tr:first-child", "Needs approval");
        tab.checkAccessibility("campaigns");
        tab.checkOnPhone("campaigns", "td.note p", "td.note .button");
        tab.follow("Approve wave-1");
        tab.checkAccessibility("question");
        tab.press("Approve");
        tab.assertShows("#waves", "approved by api-token:omar");
        tab.assertShows("main .callout", "the wave last waits for approval");
        tab.follow("Skip");
        tab.assertShows("dialog h2", "Skip site-");
        tab.page.keyboard().press("Escape");
        tab.confirmControl("Abort", "enough for today");

        tab.assertShows("h1", "Aborted");
        Assertions.assertThat(sites)
                .map(site -> site.kubelets().node("server-1").version())
                .containsExactlyInAnyOrder(TO, TO, FROM);
    }

    @Test
    void thePageShowsThatItIsStaleWhileTheGatewayIsSilentAndThenCatchesUp() throws IOException {
        add(ClusterSpec.k3s("before", FROM), "prod");
        try (LoopbackProxy network = new LoopbackProxy(deployment.url().getPort());
                BrowserTab remote = new BrowserTab(
                        deployment.url(), new Browser.NewContextOptions().setProxy(network.url("socks5")))) {
            remote.signIn(token("remy", "viewer"), "/").awaitLive();

            network.hang();
            remote.assertShows("#stale", "The live connection was lost");
            assertThat(remote.page.locator("#stale")).isVisible();
            add(ClusterSpec.k3s("meanwhile", FROM), "prod");
            deployment.api().remove("before", false);
            network.cut();
            network.restore();

            assertThat(remote.page.locator("tbody .name")).hasText(new String[] {"meanwhile"});
            assertThat(remote.page.locator("#stale")).isHidden();
        }
    }

    @Test
    void aBackgroundTabClosesItsStreamAndStillStaysCurrent() {
        tab.page.clock().install();
        tab.signIn(token("bea", "viewer"), "/").awaitLive();
        // A headless tab is never hidden.
        tab.page.evaluate("""
                () => {
                  window.EventSource = class extends EventSource {
                    constructor(url) { super(url); window.latest = this; }
                  };
                  Object.defineProperty(document, 'hidden', { value: true });
                  document.dispatchEvent(new Event('visibilitychange'));
                }""");
        tab.page.waitForCondition(
                () -> Boolean.TRUE.equals(tab.page.evaluate("window.latest?.readyState === EventSource.CLOSED")));

        add(ClusterSpec.k3s("unseen", FROM), "prod");
        tab.page.clock().fastForward("00:15");

        tab.assertShows("tbody", "unseen");
    }

    /** Previews a minor upgrade, and then the patch. */
    private void previewTheWayBack() {
        tab.page.getByLabel("point of no return").check();
        tab.page.locator("[name=target]").fill("v1.34.9+k3s1");
        tab.press("Preview");
        tab.assertShows("#way-back", "when server-1 starts; the rollout waits there for approval");
        tab.page.locator("[name=target]").fill(TO);
        tab.press("Preview");
        tab.assertShows("#way-back", "a revert of each node to " + FROM);
    }
}
