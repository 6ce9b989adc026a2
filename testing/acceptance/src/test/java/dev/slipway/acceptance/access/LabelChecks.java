package dev.slipway.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.access.ApiTokenRequest;
import dev.slipway.contracts.access.IssuedApiToken;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.testkit.Waits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/**
 * Tests an admin who is limited to the cluster {@code ours}, while {@code theirs} has a campaign, a rollout, a hold, a freeze, a policy and API tokens.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LabelChecks {

    private final AccessInstallation installation = AccessIT.installation;
    private final GatewayReplica gateway = installation.lenient;

    /** The ids of the other team's resources, keyed by the path segment that precedes the id. */
    private final Map<String, String> theirs = new HashMap<>();

    private IssuedApiToken limited;
    private Browser browser;

    @BeforeAll
    void createWorkOnTheirCluster() {
        installation
                .run("campaign start --name of-theirs --clusters team=theirs --to " + AccessInstallation.NEW
                        + " --approve-each --yes --no-wait")
                .assertSuccess();
        Waits.eventually("their rollout")
                .until(() -> installation.first("rollouts?cluster=theirs").has("id"));
        installation
                .run("node hold worker-2 --cluster theirs --reason theirs --no-wait")
                .assertSuccess();
        installation.issue(new ApiTokenRequest("of-theirs", ApiRole.VIEWER, Selector.parse("team=theirs"), null, null));
        theirs.put(
                "clusters",
                installation.first("clusters?selector=team%3Dtheirs").get("id").asString());
        theirs.put(
                "rollouts",
                installation.first("rollouts?cluster=theirs").get("id").asString());
        theirs.put("campaigns", installation.first("campaigns").get("id").asString());
        theirs.put("holds", installation.first("holds?cluster=theirs").get("id").asString());
        theirs.put("api-tokens", "of-theirs");
        gateway.send(
                        "POST",
                        "/api/v1/freezes",
                        AccessInstallation.ADMIN,
                        FreezeSpec.withDefaults("of-theirs", Selector.parse("team=theirs"), null, "theirs"))
                .expect(200);
        // The channel names no release, so the policy starts nothing.
        gateway.send("POST", "/api/v1/policies", AccessInstallation.ADMIN, """
        {"name": "of-theirs", "campaign": {"clusters": "team=theirs",
         "rollout": {"action": {"type": "upgrade", "channel": "stable"}}}}""").expect(200);
        theirs.put("freezes", "of-theirs");
        theirs.put("policies", "of-theirs");
        limited = installation.issue(ApiRole.ADMIN, AccessInstallation.OURS);
        browser = Browser.signedIn(gateway, limited.secret());
    }

    @Test
    void whatIsTheirsDoesNotExistOnAnyRouteThatNamesIt() {
        String csrf = browser.csrfToken(gateway, "/");
        List<Route> naming = gateway.routes().stream()
                .filter(route -> route.path().matches(".*/\\*(/.*)?"))
                .toList();
        assertThat(naming).hasSizeGreaterThan(70);
        for (Route route : naming) {
            String address = route.address(before -> theirs.getOrDefault(before, "worker-1"));
            Reply reply = !route.isWebUi()
                    ? gateway.send(route.method(), address, limited.secret(), route.json())
                    : route.method().equals("GET")
                            ? browser.get(gateway, address)
                            : browser.send(Browser.form(gateway.request(address), route.form())
                                    .header("X-CSRF-Token", csrf));
            assertThat(reply.status()).as("%s: %s", route, reply.body()).isEqualTo(404);
            assertThat(reply.body().replace("of-theirs", "")).as("%s", route).doesNotContain("theirs");
            if (route.method().equals("GET") && !route.isWebUi()) {
                Waits.eventually(route + " for the first admin")
                        .until(() ->
                                gateway.get(address, AccessInstallation.ADMIN).status() == 200);
            }
        }
        assertUntouched();
    }

    @Test
    void noListOrStreamShowsAnythingOfTheirs() throws IOException {
        for (Route route : gateway.routes()) {
            if (route.method().equals("GET")
                    && !route.path().contains("*")
                    && !route.path().startsWith("/sign-in")) {
                Reply reply = route.isWebUi()
                        ? browser.get(gateway, route.path())
                        : gateway.get(route.path(), limited.secret());
                assertNothingOfTheirs(route.toString(), reply.body());
            }
        }
        for (String list : List.of("rollouts", "holds", "status", "changes")) {
            gateway.get("/api/v1/" + list + "?cluster=theirs", limited.secret()).expect(404);
        }
        assertThat(gateway.get("/api/v1/clusters", limited.secret()).body()).contains("\"ours\"");
        assertThat(browser.get(gateway, "/").body()).contains("ours");
        gateway.get("/actuator/prometheus", limited.secret()).expect(403);

        assertThat(snapshot(AccessInstallation.ADMIN)).contains(theirs.get("rollouts"), theirs.get("campaigns"));
        assertNothingOfTheirs("the stream", snapshot(limited.secret()));
    }

    @Test
    void noRequestThatNamesThemInItsBodyReachesThem() throws IOException {
        String kubeconfig = Files.readString(installation.slipway.home().resolve("theirs.yaml"));
        String campaign = "campaign start --clusters team=theirs --to " + AccessInstallation.NEW + " --yes --no-wait";

        Reply takeOver = gateway.send(
                "POST",
                "/api/v1/clusters",
                limited.secret(),
                new AddClusterRequest("taken-over", kubeconfig, Map.of("team", "ours"), null));
        assertThat(takeOver.status()).isIn(403, 409);
        assertNothingOfTheirs("the refusal", takeOver.body());
        gateway.send("PATCH", "/api/v1/clusters/ours", limited.secret(), "{\"setLabels\": {\"team\": \"theirs\"}}")
                .expect(403);
        gateway.send(
                        "POST",
                        "/api/v1/api-tokens",
                        limited.secret(),
                        new ApiTokenRequest("lock", ApiRole.AGENT, null, "theirs", null))
                .expect(404);
        assertThat(installation.runAs(limited.secret(), campaign).toString())
                .doesNotContain(theirs.get("clusters"), theirs.get("campaigns"));

        assertUntouched();
    }

    @Test
    void aLimitedAdminMakesNoWiderToken() {
        for (String selector : List.of("", "team=theirs", "team in (ours,theirs)", "!team")) {
            var request = new ApiTokenRequest(
                    UUID.randomUUID().toString(), ApiRole.ADMIN, Selector.parse(selector), null, null);
            String made = gateway.send("POST", "/api/v1/api-tokens", limited.secret(), request)
                    .as(IssuedApiToken.class)
                    .secret();

            gateway.get("/api/v1/clusters/theirs", made).expect(404);
            gateway.send("DELETE", "/api/v1/api-tokens/" + request.name(), limited.secret(), "")
                    .expect(200);
        }
    }

    private void assertUntouched() {
        JsonNode history = gateway.get("/api/v1/history?cluster=theirs&limit=1000", AccessInstallation.ADMIN)
                .as(JsonNode.class);
        assertThat(history.get("items").valueStream().toList())
                .isNotEmpty()
                .filteredOn(event -> event.at("/data/about/requester/name")
                        .asString()
                        .equals(limited.apiToken().callerName()))
                .allMatch(event -> event.get("type").asString().equals("dev.slipway.command.refused.v1"));
        assertThat(gateway.get("/api/v1/clusters/theirs", AccessInstallation.ADMIN)
                        .as(Cluster.class)
                        .labels())
                .containsEntry("team", "theirs");
    }

    private void assertNothingOfTheirs(String where, String text) {
        assertThat(text).as(where).doesNotContain(theirs.values()).doesNotContainPattern("(?<!team=|,)theirs");
    }

    private String snapshot(String token) throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(
                Reply.open(gateway.request("/api/v1/changes", token)).body(), StandardCharsets.UTF_8))) {
            return lines.lines()
                    .takeWhile(line -> !line.equals("event: synced"))
                    .collect(Collectors.joining("\n"));
        }
    }
}
