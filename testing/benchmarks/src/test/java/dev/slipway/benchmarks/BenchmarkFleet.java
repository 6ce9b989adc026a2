package dev.slipway.benchmarks;

import static dev.slipway.benchmarks.Measurement.seconds;
import static dev.slipway.benchmarks.Measurement.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.CampaignClient;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.testkit.ChannelServer;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** Simulated clusters, and an installation that watches all of them. */
final class BenchmarkFleet implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofHours(2);

    final ServeProcess server;
    int clusters;
    int nodes;

    private final List<SimulatorProcess> simulators = new ArrayList<>();
    private int campaigns;

    /**
     * The cost of a campaign: elapsed time, CPU time of Slipway and of the simulators, API requests and bytes on Kafka.
     */
    record Cost(Duration time, Duration slipway, Duration simulator, long requests, long bytesOnKafka) {}

    record Restart(Duration serving, Duration watching) {}

    BenchmarkFleet(String... javaOptions) {
        server = new ServeProcess(javaOptions);
    }

    /**
     * Each call starts another simulator. A single one would run out of file descriptors, with a listener and three
     * watches for each cluster.
     */
    void add(int more, int nodesInEach, boolean withPods) {
        Duration simulating = timed(() -> simulators.add(new SimulatorProcess(clusters, more, nodesInEach, withPods)));
        clusters += more;
        nodes += more * nodesInEach;
        Duration adding = timed(() -> {
            finish(server.user().spawn("cluster", "import", simulators.getLast().kubeconfigs));
            awaitWatched(more);
        });
        Measurement.print(
                this.toString(), "simulated in %.0f s, added in %.0f s", seconds(simulating), seconds(adding));
    }

    /**
     * Restarts the server, and measures the time until it serves and until it watches every cluster's Nodes, Secrets
     * and Events.
     */
    Restart restart() {
        server.stop();
        long wanted = counters().watches() + 3L * clusters;
        Duration serving = timed(server::start);
        return new Restart(
                serving,
                serving.plus(timed(() -> await("the watches", () -> counters().watches() >= wanted))));
    }

    /**
     * Waits until every cluster is connected, and the registry has synced the {@code latest} clusters that were added.
     */
    private void awaitWatched(int latest) {
        await(
                "every cluster",
                () -> server.api().clusters(Selector.EVERYTHING).stream()
                                .filter(cluster -> cluster.problem() == null)
                                .count()
                        == clusters);
        GatewayClient api = server.api();
        api.clusters(Selector.EVERYTHING).stream()
                .sorted(Comparator.comparing(Cluster::addedAt).reversed())
                .limit(latest)
                .forEach(cluster -> Waits.eventually("its identities")
                        .until(() -> api.identities(cluster.id()).roster() != null));
    }

    /** Takes every node to the next patch release, and checks that each has restarted once for it. */
    Cost upgrade(int clustersAtOnce, String workersAtOnce) {
        campaigns++;
        String next = "v1.33." + campaigns;
        ChannelServer.CHANNELS.putAll(Map.of("/rke2/v1.33", next + "+rke2r1", "/k3s/v1.33", next + "+k3s1"));
        CampaignSpec spec =
                Json.MAPPER.readValue("""
                {"name": "patch-%d", "concurrency": %d,
                 "rollout": {"action": {"type": "upgrade", "channel": "latest-patch"}, "settle": "PT0S", "workerConcurrency": "%s"}}
                """.formatted(campaigns, clustersAtOnce, workersAtOnce), CampaignSpec.class);
        Cost before = costSoFar(Duration.ZERO);
        Cost after = costSoFar(timed(() -> run(spec)));
        assertThat(counters().nodesByRestarts()).isEqualTo(Map.of(campaigns, (long) nodes));
        return new Cost(
                after.time,
                after.slipway.minus(before.slipway),
                after.simulator.minus(before.simulator),
                after.requests - before.requests,
                after.bytesOnKafka - before.bytesOnKafka);
    }

    void audit() {
        finish(server.user().spawn("audit"));
    }

    FleetProcess.Counters counters() {
        return simulators.stream()
                .map(SimulatorProcess::counters)
                .reduce(FleetProcess.Counters::plus)
                .orElseThrow();
    }

    @Override
    public void close() {
        server.warningsAndErrors().stream().limit(10).forEach(System.out::println);
        server.close();
        simulators.forEach(SimulatorProcess::close);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%,d nodes in %s", nodes, MessageText.count(clusters, "cluster"));
    }

    private void run(CampaignSpec spec) {
        CampaignClient api = new CampaignClient(server.api());
        String id = api.start(new CampaignRequest(spec)).campaign().id();
        await(
                "the campaign's end",
                () -> api.unfinished().stream().noneMatch(campaign -> campaign.state() == Campaign.State.RUNNING));
        assertThat(api.detail(id).campaign().state())
                .as("%s", api.detail(id).campaign())
                .isEqualTo(Campaign.State.SUCCEEDED);
    }

    private Cost costSoFar(Duration time) {
        return new Cost(
                time,
                server.usage().cpu(),
                simulators.stream().map(SimulatorProcess::cpu).reduce(Duration.ZERO, Duration::plus),
                counters().requests(),
                server.bytesOnKafka());
    }

    private static void finish(RunningProgram command) {
        await("the command's end", () -> !command.isAlive());
        command.awaitExit().assertSuccess();
    }

    static void await(String what, Callable<Boolean> condition) {
        Waits.eventually(what)
                .atMost(TIMEOUT)
                .pollInterval(Duration.ofSeconds(1))
                .until(condition);
    }
}
