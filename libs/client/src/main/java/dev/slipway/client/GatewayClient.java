package dev.slipway.client;

import static dev.slipway.client.HttpTransport.encode;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.ControlRequest;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.ForgetRequest;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.api.ReleaseResult;
import dev.slipway.contracts.api.RevokeRequest;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.api.Ticket;
import dev.slipway.contracts.api.TicketRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.api.Verification;
import dev.slipway.contracts.api.VerifyRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Calls the gateway's routes. A cluster is given by its name or id, and a null cluster means all of them. */
public final class GatewayClient {
    private final HttpTransport transport;
    private final @Nullable String externalRef;
    private final @Nullable String reason;

    /** Without {@code trust}, an https address is verified against the JDK's certificate authorities. */
    public GatewayClient(URI url, String token, @Nullable String externalRef, @Nullable SSLContext trust) {
        this(url, token, externalRef, trust, since -> {});
    }

    /**
     * Every change that this client requests carries {@code externalRef}. For each stale response, {@code onStale}
     * receives the time at which the gateway was last known to be current.
     */
    public GatewayClient(
            URI url,
            String token,
            @Nullable String externalRef,
            @Nullable SSLContext trust,
            Consumer<Instant> onStale) {
        this(new HttpTransport(url, token, trust, onStale), externalRef, null);
    }

    private GatewayClient(HttpTransport transport, @Nullable String externalRef, @Nullable String reason) {
        this.transport = transport;
        this.externalRef = externalRef;
        this.reason = reason;
    }

    /** Returns a client whose changes carry this reason. */
    public GatewayClient withReason(@Nullable String why) {
        return new GatewayClient(transport, externalRef, why);
    }

    public List<Cluster> clusters(Selector selector) {
        return list(within("clusters", null, selector), Cluster.class);
    }

    public Cluster cluster(String cluster) {
        return call("GET", "clusters/" + encode(cluster), null, Cluster.class);
    }

    public List<Node> nodes(String cluster) {
        return list("clusters/" + encode(cluster) + "/nodes", Node.class);
    }

    /** Returns the nodes of every cluster. */
    public List<Node> nodes() {
        return list("nodes", Node.class);
    }

    public List<HostCheck> hosts(String cluster) {
        return list("clusters/" + encode(cluster) + "/hosts", HostCheck.class);
    }

    /** Returns the checks that were started. */
    public List<HostCheck> checkHosts(String cluster, CheckRequest request) {
        return call("POST", withExternalRef("clusters/" + encode(cluster) + "/hosts/check"), request, HostChecks.class)
                .items();
    }

    private record HostChecks(List<HostCheck> items) {}

    public List<Node> cordonedServers() {
        return list("nodes?role=server&cordoned=true", Node.class);
    }

    public Cluster add(AddClusterRequest request) {
        return call("POST", withExternalRef("clusters"), request, Cluster.class);
    }

    public Cluster update(String cluster, UpdateClusterRequest request) {
        return call("PATCH", withExternalRef("clusters/" + encode(cluster)), request, Cluster.class);
    }

    public void remove(String cluster, boolean force) {
        try {
            transport
                    .open("DELETE", withExternalRef("clusters/" + encode(cluster) + "?force=" + force), null)
                    .close();
        } catch (IOException e) {
            throw transport.unreachable(e);
        }
    }

    public Plan plan(String cluster, RolloutRequest request) {
        return call("POST", "clusters/" + encode(cluster) + "/plans", request, Plan.class);
    }

    public StartResult start(String cluster, RolloutRequest request) {
        return call("POST", withExternalRef("clusters/" + encode(cluster) + "/rollouts"), request, StartResult.class);
    }

    /** Returns the rollouts, newest first. */
    public List<Rollout> rollouts(@Nullable String cluster) {
        return rollouts(cluster, Selector.EVERYTHING);
    }

    public List<Rollout> rollouts(@Nullable String cluster, Selector clusters) {
        return list(within("rollouts", cluster, clusters), Rollout.class);
    }

    /** Returns the unfinished rollouts oldest first, which is the order in which they run. */
    public List<Rollout> unfinishedRollouts(@Nullable String cluster) {
        return rollouts(cluster).reversed().stream()
                .filter(rollout -> !rollout.state().isFinished())
                .toList();
    }

    public RolloutDetail rollout(String id) {
        return call("GET", "rollouts/" + encode(id), null, RolloutDetail.class);
    }

    public RolloutDetail control(String id, RolloutControl control, @Nullable String reason) {
        return call(
                "POST",
                withExternalRef("rollouts/" + encode(id) + "/" + control.verb()),
                ControlRequest.of(control, reason),
                RolloutDetail.class);
    }

    public Preview preview(String id, RolloutControl control, @Nullable String reason) {
        return call(
                "POST",
                "rollouts/" + encode(id) + "/previews/" + control.verb(),
                ControlRequest.of(control, reason),
                Preview.class);
    }

    public Hold hold(String cluster, String node, HoldRequest request) {
        return call(
                "POST",
                withExternalRef("clusters/" + encode(cluster) + "/nodes/" + encode(node) + "/hold"),
                request,
                Hold.class);
    }

    public Hold hold(String id) {
        return call("GET", "holds/" + encode(id), null, Hold.class);
    }

    /** Returns the holds oldest first, including those that ended recently. */
    public List<Hold> holds(@Nullable String cluster) {
        return list("holds" + query("cluster", cluster), Hold.class);
    }

    public URI fleetLockUrl(String secret) {
        return transport.resolve("/fleetlock/" + secret + "/");
    }

    public ReleaseResult release(String cluster, String node, ReleaseRequest request) {
        return call(
                "POST",
                withExternalRef("clusters/" + encode(cluster) + "/nodes/" + encode(node) + "/release"),
                request,
                ReleaseResult.class);
    }

    public Identities identities(String cluster) {
        Identities page = call("GET", identitiesOf(cluster), null, Identities.class);
        List<Identity> all = new ArrayList<>(page.items());
        while (page.next() != null) {
            page = call("GET", after(identitiesOf(cluster), page.next()), null, Identities.class);
            all.addAll(page.items());
        }
        return new Identities(page.roster(), all);
    }

    public Identity identity(String cluster, String node) {
        return call("GET", identitiesOf(cluster) + "/" + encode(node), null, Identity.class);
    }

    public Identities refreshIdentities(String cluster) {
        return call("POST", withExternalRef(identitiesOf(cluster) + "/refresh"), null, Identities.class);
    }

    public Identities check(String cluster, CheckRequest request) {
        return call("POST", withExternalRef(identitiesOf(cluster) + "/check"), request, Identities.class);
    }

    public Verification verify(String cluster, String node, VerifyRequest request) {
        return onIdentity(cluster, node, "verify", request, Verification.class);
    }

    public Identity readmit(String cluster, String node, ReadmitRequest request) {
        return onIdentity(cluster, node, "readmit", request, Identity.class);
    }

    public NodePassword enroll(String cluster, String node, EnrollRequest request) {
        return onIdentity(cluster, node, "enroll", request, NodePassword.class);
    }

    public Identity forget(String cluster, String node, ForgetRequest request) {
        return onIdentity(cluster, node, "forget", request, Identity.class);
    }

    public Identity revoke(String cluster, String node, RevokeRequest request) {
        return onIdentity(cluster, node, "revoke", request, Identity.class);
    }

    public Ticket issueTicket(String cluster, String node, TicketRequest request) {
        return onIdentity(cluster, node, "tickets", request, Ticket.class);
    }

    public List<ClusterStatus> status(@Nullable String cluster) {
        return status(cluster, Selector.EVERYTHING);
    }

    public List<ClusterStatus> status(@Nullable String cluster, Selector clusters) {
        return list(within("status", cluster, clusters), ClusterStatus.class);
    }

    /** Passes each page to the reader as it arrives, until the reader returns false. */
    public void history(HistoryQuery query, Predicate<HistoryPage> reader) {
        String route = "history?limit=" + HistoryPage.MAX_ITEMS + and("cluster", query.cluster())
                + and("node", query.node()) + and("rollout", query.rollout()) + and("campaign", query.campaign())
                + and("type", query.type())
                + and("since", query.since()) + and("until", query.until()) + and("q", query.text())
                + (query.order() == HistoryQuery.Order.NEWEST ? "&order=newest" : "");
        HistoryPage page = call("GET", route, null, HistoryPage.class);
        while (reader.test(page) && page.next() != null) {
            page = call("GET", route + and("after", page.next()), null, HistoryPage.class);
        }
    }

    public ChangeStream changes(@Nullable String cluster) {
        return stream("changes" + query("cluster", cluster));
    }

    ChangeStream stream(String route) {
        return ChangeStream.readFrom(transport.open("GET", route, null));
    }

    private <T> T onIdentity(String cluster, String node, String operation, Object request, Class<T> responseType) {
        return call(
                "POST",
                withExternalRef(identitiesOf(cluster) + "/" + encode(node) + "/" + operation),
                request,
                responseType);
    }

    private static String identitiesOf(String cluster) {
        return "clusters/" + encode(cluster) + "/identities";
    }

    <T> T call(String method, String route, @Nullable Object body, Class<T> responseType) {
        return transport.call(method, route, body, json -> Json.MAPPER.readValue(json, responseType));
    }

    <T> List<T> list(String route, Class<T> item) {
        var items = Json.MAPPER.getTypeFactory().constructParametricType(Items.class, item);
        List<T> all = new ArrayList<>();
        String next = null;
        do {
            Items<T> page = transport.call("GET", after(route, next), null, json -> Json.MAPPER.readValue(json, items));
            all.addAll(page.items());
            next = page.next();
        } while (next != null);
        return List.copyOf(all);
    }

    String withExternalRef(String route) {
        return with(with(route, "externalRef", externalRef), "reason", reason);
    }

    static String within(String route, @Nullable String cluster, Selector clusters) {
        return with(
                with(route, "cluster", cluster),
                "selector",
                clusters.equals(Selector.EVERYTHING) ? null : clusters.toString());
    }

    static String after(String route, @Nullable String next) {
        return with(route, "after", next);
    }

    private static String with(String route, String name, @Nullable String value) {
        return route + (route.contains("?") ? and(name, value) : query(name, value));
    }

    private static String and(String name, @Nullable Object value) {
        return value == null ? "" : "&" + name + "=" + encode(value.toString());
    }

    private static String query(String name, @Nullable String value) {
        return value == null ? "" : "?" + name + "=" + encode(value);
    }
}
