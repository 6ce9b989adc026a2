package dev.slipway.acceptance.messaging;

import static dev.slipway.acceptance.messaging.Samples.SPEC;
import static dev.slipway.acceptance.messaging.SharedGateway.fakeServices;
import static dev.slipway.acceptance.messaging.SharedGateway.gateway;
import static dev.slipway.acceptance.messaging.SharedGateway.topics;
import static dev.slipway.acceptance.messaging.TestGateway.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.acceptance.messaging.TestGateway.Reply;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.access.ApiTokenRequest;
import dev.slipway.contracts.access.IssuedApiToken;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.Ticket;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.http.StrictRequests;
import dev.slipway.gateway.security.Requires;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.web.method.HandlerMethod;
import tools.jackson.databind.JsonNode;

/** Checks the OpenAPI document against the running gateway. */
@ExtendWith(SharedGateway.class)
class OpenApiIT {
    private static final Pattern CHOICE = Pattern.compile("\\{\\w+:([^}]*)}");

    @Test
    void anIndependentParserAcceptsTheDocumentAndRejectsADamagedCopy() {
        assertThat(ApiContract.parse(ApiContract.text()).getMessages()).isEmpty();
        assertThat(ApiContract.parse(ApiContract.text().replace("  title: Slipway", "  titel: Slipway"))
                        .getMessages())
                .isNotEmpty();
        assertThatThrownBy(() -> ApiContract.assertMatchesSchema(
                        Json.MAPPER.createObjectNode().put("$ref", "#/components/schemas/ClusterPage"),
                        "{\"items\": [{}]}",
                        "a page"))
                .hasMessageContaining("'name'");
    }

    @Test
    void routesParametersBodiesAndPermissionsMatchTheGateway() {
        List<String> served = new ArrayList<>();
        gateway.handlers()
                .forEach((route, handler) -> route.getPatternValues().stream()
                        .filter(path -> path.startsWith("/api/"))
                        .flatMap(OpenApiIT::expanded)
                        .forEach(path -> route.getMethodsCondition()
                                .getMethods()
                                .forEach(method -> served.add(lineOf(
                                        method.name(),
                                        path,
                                        StrictRequests.queryOf(handler).stream(),
                                        bodyOf(handler),
                                        permissionOf(handler))))));

        assertThat(ApiContract.operations()
                        .filter(operation -> operation.path().startsWith("/api/"))
                        .flatMap(OpenApiIT::linesOf))
                .containsExactlyInAnyOrderElementsOf(served);
    }

    @Test
    @Tag("smoke")
    void everyOperationAnswersAsDocumented() {
        String cluster = "/clusters/" + fakeServices.cluster.name();
        String identity = cluster + "/identities/w1";
        topics.publish(Samples.cluster("id-of-spare", "spare", 1));
        List<Reply> replies = new ArrayList<>();
        Stream.of(
                        "/clusters?limit=1",
                        cluster,
                        cluster + "/nodes",
                        cluster + "/hosts",
                        "/nodes",
                        "/status",
                        "/rollouts",
                        "/rollouts/" + fakeServices.rollout.id(),
                        "/campaigns",
                        "/campaigns/played",
                        "/holds",
                        "/holds/h-1",
                        cluster + "/identities",
                        identity,
                        "/webhooks",
                        "/me",
                        "/restore",
                        "/api-tokens")
                .forEach(path -> replies.add(gateway.get(path)));
        requests().forEach((path, body) -> replies.add(gateway.as(TOKEN, "POST", path, body)));
        replies.add(gateway.as(TOKEN, "PATCH", cluster, Map.of("setLabels", Map.of("a", "b"))));
        replies.add(gateway.as(TOKEN, "DELETE", "/clusters/spare", ""));
        replies.addAll(fleetReplies());
        replies.add(gateway.get("/history?limit=3"));
        replies.add(gateway.as(
                gateway.as(TOKEN, "POST", identity + "/tickets", "")
                        .as(201, Ticket.class)
                        .ticket(),
                "POST",
                "/enrollments",
                ""));
        String secret = gateway.as(
                        TOKEN,
                        "POST",
                        "/api-tokens",
                        new ApiTokenRequest("updater", ApiRole.AGENT, null, fakeServices.cluster.name(), null))
                .as(201, IssuedApiToken.class)
                .secret();
        replies.add(fleetLock(secret, "steady-state"));
        Reply unknownMachine = fleetLock(secret, "pre-reboot");
        replies.add(gateway.as(TOKEN, "DELETE", "/api-tokens/updater", ""));
        Stream.of("health/liveness", "health/readiness", "prometheus")
                .forEach(path -> replies.add(gateway.send(
                                "GET",
                                "/actuator/" + path,
                                "",
                                "Authorization",
                                "Bearer " + TOKEN,
                                "Accept",
                                path.startsWith("health") ? "application/json" : "text/plain")
                        .join()));

        assertThat(replies)
                .allSatisfy(reply -> assertThat(reply.response().statusCode())
                        .as("%s: %s", reply.response().uri(), reply.response().body())
                        .isBetween(200, 204));
        assertThat(unknownMachine.response().statusCode()).isEqualTo(404);
        gateway.as("wrong", "GET", "/clusters", "").problem(401, ReasonCode.API_TOKEN_REFUSED);
        // A stream has no body to validate, and a lock needs a drain. Other tests cover their success.
        assertThat(ApiContract.operations()
                        .map(ApiContract.Operation::id)
                        .filter(id -> !ApiContract.SUCCEEDED.contains(id)))
                .containsOnly("streamChanges", "fleetLockLock");
    }

    private static Map<String, Object> requests() {
        String cluster = "/clusters/" + fakeServices.cluster.name();
        String rollout = "/rollouts/" + fakeServices.rollout.id() + "/";
        Map<String, Object> requests = new LinkedHashMap<>();
        requests.put("/clusters", Map.of("name", fakeServices.cluster.name(), "kubeconfig", "text"));
        Stream.of("/plans", "/rollouts").forEach(path -> requests.put(cluster + path, new RolloutRequest(SPEC)));
        Stream.of("pause", "resume", "abort", "retry", "approve", "previews/abort")
                .forEach(verb -> requests.put(rollout + verb, ""));
        requests.put(rollout + "skip", Map.of("node", "w1"));
        requests.put(rollout + "reject", Map.of("hook", "backup"));
        requests.put(rollout + "evict", Map.of("pod", "shop/db-0", "reason", "stuck"));
        requests.put(rollout + "waive", Map.of("check", "workloads-unready", "reason", "known"));
        Stream.of("/campaign-plans", "/campaigns")
                .forEach(path -> requests.put(path, new CampaignRequest(fakeServices.campaign.spec())));
        Stream.of("pause", "resume", "abort", "retry", "approve")
                .forEach(verb -> requests.put("/campaigns/played/" + verb, ""));
        requests.put("/campaigns/played/skip", Map.of("cluster", fakeServices.cluster.name()));
        Stream.of(
                        "/nodes/w1/hold",
                        "/nodes/w1/release",
                        "/identities/w1/readmit",
                        "/identities/w1/revoke",
                        "/identities/w1/forget")
                .forEach(path -> requests.put(cluster + path, Map.of("reason", "a disk")));
        Stream.of("refresh", "check", "w1/enroll").forEach(path -> requests.put(cluster + "/identities/" + path, ""));
        requests.put(cluster + "/identities/w1/verify", Map.of("password", "a-password"));
        requests.put(cluster + "/hosts/check", "");
        requests.put("/restore/confirm", Map.of("apiTokens", "keep"));
        requests.putAll(fleetRequests(cluster, rollout));
        return requests;
    }

    private static List<Reply> fleetReplies() {
        return Stream.concat(
                        Stream.of("/fleet-rules", "/policies", "/policies/played", "/reports/versions")
                                .map(gateway::get),
                        Stream.of(
                                gateway.as(TOKEN, "PUT", "/fleet-settings?dryRun=true", Map.of("requireReason", true)),
                                gateway.as(TOKEN, "DELETE", "/policies/played", "")))
                .toList();
    }

    private static Map<String, Object> fleetRequests(String cluster, String rollout) {
        Map<String, Object> requests = new LinkedHashMap<>();
        for (String path : List.of("amend", "previews/amend")) {
            requests.put(rollout + path, Map.of("nodeTimeout", "PT1H"));
            requests.put("/campaigns/played/" + path, Map.of("maxFailures", 2));
        }
        Stream.of("/freezes", "/freezes/played/lift", "/policies/played/unpin", cluster + "/pin", cluster + "/unpin")
                .forEach(path -> requests.put(path, Map.of("reason", "a launch")));
        requests.put("/freezes/played/exemptions", Map.of("rollout", fakeServices.rollout.id(), "reason", "a CVE"));
        Stream.of("deny", "allow")
                .forEach(verb -> requests.put("/versions/" + verb, Map.of("version", "v1.33.6", "reason", "a bug")));
        requests.put("/policies", fakeServices.policy.spec());
        requests.put("/readiness", new CampaignRequest(fakeServices.campaign.spec()));
        return requests;
    }

    private static Reply fleetLock(String secret, String verb) {
        return gateway.send(
                        "POST",
                        "/fleetlock/" + secret + "/v1/" + verb,
                        Map.of("client_params", Map.of("id", "nobody", "group", "default")),
                        "fleet-lock-protocol",
                        "true")
                .join();
    }

    private static Stream<String> linesOf(ApiContract.Operation operation) {
        String path = operation
                .parameters("path")
                .filter(parameter -> parameter.path("schema").has("enum"))
                .findFirst()
                .map(choice -> operation
                        .path()
                        .replace(
                                choice.get("name").asString(),
                                choice.at("/schema/enum")
                                        .valueStream()
                                        .map(JsonNode::asString)
                                        .collect(Collectors.joining("|", "one:", ""))))
                .orElse(operation.path());
        String body = operation
                .definition()
                .at("/requestBody/content/application~1json/schema/$ref")
                .asString("")
                .replaceAll(".*/|Input$", "");
        return expanded(path)
                .map(each -> lineOf(
                        operation.method(),
                        each,
                        operation
                                .parameters("query")
                                .map(parameter -> parameter.get("name").asString()),
                        body,
                        operation.definition().path("x-permission").asString("")));
    }

    private static String lineOf(String method, String path, Stream<String> query, String body, String permission) {
        return String.join(" ", method, path, query.sorted().toList().toString(), body, permission);
    }

    /** Expands a pattern such as {@code /rollouts/{id}/{verb:pause|resume}} into one path for each choice. */
    private static Stream<String> expanded(String path) {
        Matcher choice = CHOICE.matcher(path);
        return choice.find()
                ? Stream.of(choice.group(1).split("\\|", -1))
                        .map(each -> CHOICE.matcher(path).replaceFirst(each))
                : Stream.of(path);
    }

    private static String bodyOf(HandlerMethod handler) {
        return Stream.of(handler.getMethodParameters())
                .filter(parameter -> parameter.hasParameterAnnotation(StrictBody.class))
                .map(parameter -> parameter.getParameterType().getSimpleName())
                .collect(Collectors.joining());
    }

    private static String permissionOf(HandlerMethod handler) {
        return Optional.ofNullable(handler.getMethodAnnotation(Requires.class))
                .or(() -> Optional.ofNullable(handler.getBeanType().getAnnotation(Requires.class)))
                .map(requires ->
                        requires.value().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .orElse("");
    }
}
