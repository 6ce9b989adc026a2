package dev.slipway.acceptance.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.ChannelServer;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests the pages for rules, policies, versions, readiness and amendments in a real browser. */
class FleetRulesUiIT extends BrowserFixture {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    /** The installation is shared, and its rules would bind the next test. */
    @AfterEach
    void takeTheRulesBack() throws IOException, InterruptedException {
        send("PUT", "fleet-settings", "{}");
        send("POST", "freezes/launch/lift", "{}");
        send("POST", "versions/allow", "{\"version\": \"" + FROM + "\"}");
        send("DELETE", "policies/patches", "");
    }

    @Test
    void anAdminRunsTheFleetFromTheBrowser() {
        add(ClusterSpec.k3s("shop", FROM).workers(1), "prod").deploy("db", 1, 0);
        add(ClusterSpec.k3s("lab", FROM), "lab");
        tab.signIn(token("ada", "admin"), "/rules");

        applyTheBrakes();
        checkReadiness();
        amendACampaign();
        takeARolloutThroughTheFreeze();
        setAPolicyAndReadTheReport();

        tab.follow("Rules");
        tab.confirmControl("Lift", "the launch is over");
        tab.assertShows("#freeze-launch", "Lifted by api-token:ada: the launch is over");
        tab.confirmControl("Allow", "a false alarm");
        tab.assertShows("#denied", "No version is denied");
    }

    private void applyTheBrakes() {
        tab.link("Add a freeze").click();
        fill("dialog", Map.of("name", "launch", "clusters", "envv=prod", "reason", MARKUP));
        tab.press("Freeze");
        tab.assertShows("#outcome", "envv");
        tab.checkAccessibility("freeze-dialog");
        submit("Freeze", Map.of("clusters", "", "until", "4h"));
        tab.assertShows("#freeze-launch", MARKUP);
        tab.link("Deny a version").click();
        submit("Deny", Map.of("version", FROM, "reason", "a bug"));
        tab.link("Change the settings").click();
        tab.page.getByLabel("Work needs a reason").check();
        submit("Save", Map.of("limits", "env=1"));
        tab.assertShows("#settings", "1 cluster at a time for each value of the label env");
        tab.checkAccessibility("rules");
        tab.checkOnPhone("rules", "#freeze-launch .button", "#denied .button");
        tab.follow("Fleet");
        tab.assertShows("main > * > .callout", MARKUP);
        assertThat(tab.page.locator("main img")).hasCount(0);
    }

    private void checkReadiness() {
        tab.follow("New campaign");
        fill("#start-form", Map.of("target", TO));
        tab.press("Check readiness");
        tab.assertShows("#preview", "1 ready, 0 up to date, 1 would be refused");
        tab.assertShows("#preview tbody tr:first-child", "default");
        tab.checkAccessibility("readiness");
        tab.checkOnPhone("readiness", "#preview td.note");
    }

    private void amendACampaign() {
        fill("#start-form", Map.of("clusters", "env=lab", "reason", "a patch"));
        tab.press("Preview");
        tab.press("Start the campaign");
        tab.awaitLive().assertShows("#facts", "a patch");
        tab.confirmControl("Pause", "");
        amend("maxFailures", "3", "maxFailures from 0 to 3");
        tab.confirmControl("Abort", "");
        tab.assertShows("h1", "Aborted");
    }

    private void takeARolloutThroughTheFreeze() {
        tab.follow("Rules");
        tab.link("Change the settings").click();
        tab.page.getByLabel("second person").check();
        submit("Save", Map.of("reason", "an audit"));
        try (BrowserTab other = new BrowserTab(deployment.url())) {
            other.signIn(token("dana", "operator"), "/clusters/lab").assertShows("main", "Frozen");
            other.follow("New rollout");
            other.page.locator("[name=target]").fill(TO);
            other.page.getByLabel("Settle").fill("1s");
            other.page.getByLabel("Urgent").check();
            other.page.getByLabel("Reason").fill("a CVE");
            other.press("Preview");
            other.press("Start the rollout");
            other.assertShows("h1", "Needs approval");
            tab.page.navigate(other.page.url());
        }
        String id = tab.page.url().replaceFirst(".*/", "");
        tab.assertShows("#facts", "Urgent");
        tab.confirmControl("Approve the rollout", "agreed");
        tab.assertShows("#facts", "Approved by");
        tab.confirmControl("Pause", "");
        amend("nodeTimeout", "20m", "nodeTimeout from 15m to 20m");
        tab.confirmControl("Resume", "amended");
        tab.assertShows("main", "froze all clusters");
        tab.follow("Rules");
        tab.link("Exempt").click();
        submit("Exempt", Map.of("rollout", id, "reason", "a CVE"));
        tab.assertShows("#freeze-launch", id);
        tab.page.navigate("/rollouts/" + id);
        tab.assertShows("h1", "Succeeded");
    }

    private void setAPolicyAndReadTheReport() {
        ChannelServer.CHANNELS.put("/k3s/v1.33", TO);
        tab.follow("Policies");
        tab.follow("Set a policy");
        fill("#start-form", Map.of("name", "patches", "clusters", "env=prod", "reason", "to stay current"));
        tab.press("Preview");
        tab.press("Set the policy");
        tab.awaitLive().assertShows("#members", "Pinned");
        tab.confirmControl("Unpin all", "the denied version is known");
        tab.confirmControl("Pin", "the tills are busy");
        tab.assertShows("#members", "Pinned");
        tab.checkAccessibility("policy");
        tab.checkOnPhone("policy", "#members .button");
        tab.follow("Versions");
        tab.assertShows("#cluster-shop", "the tills are busy");
        tab.assertShows("#cluster-shop", "Version denied");
        tab.checkAccessibility("versions");
        tab.checkOnPhone("versions", "#cluster-shop .note");
        tab.follow("shop");
        tab.confirmControl("Unpin", "the tills are closed");
        tab.confirmControl("Remove", "not yet");
        tab.assertShows("main", "No policies yet");
    }

    private void amend(String field, String value, String change) {
        tab.follow("Amend");
        fill("#start-form", Map.of(field, value, "reason", "too tight"));
        tab.press("Preview");
        tab.assertShows("#preview", change);
        tab.checkAccessibility("amend-" + field);
        tab.press("Apply the amendment");
        tab.awaitLive().assertShows("#amendment", change);
    }

    private void fill(String form, Map<String, String> values) {
        values.forEach(
                (name, value) -> tab.page.locator(form + " [name=" + name + "]").fill(value));
    }

    private void submit(String button, Map<String, String> values) {
        fill("dialog", values);
        tab.press(button);
        assertThat(tab.page.locator("dialog")).isHidden();
        tab.page.waitForLoadState();
    }

    private void send(String method, String route, String body) throws IOException, InterruptedException {
        try (HttpClient client = HttpClient.newHttpClient()) {
            client.send(
                    HttpRequest.newBuilder(deployment.url().resolve("/api/v1/" + route + "?reason=cleanup"))
                            .header("Authorization", "Bearer " + deployment.token())
                            .header("Content-Type", "application/json")
                            .method(method, HttpRequest.BodyPublishers.ofString(body))
                            .build(),
                    HttpResponse.BodyHandlers.discarding());
        }
    }
}
