package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Problem;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.mark.TokenStep;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManyClustersTest extends CannedGateway {
    private static final String VERSION = "v1.33.5+rke2r1";
    private static final Wait DOWN = new Wait(Reason.of(ReasonCode.SERVICE_UNAVAILABLE, "no answer"), Samples.START);
    private static final Cluster CORE = Samples.cluster("core", Map.of("env", "prod", "old", "1"), null);
    private static final Cluster EDGE = Samples.cluster("edge", Map.of("env", "prod"), DOWN);

    @Test
    void nodeListShowsTheSelectedClustersNodesAndWhoHoldsThem() {
        list(
                "status",
                Samples.status(CORE, List.of(), Samples.token("s1", TokenStep.DRAIN, null)),
                Samples.status(EDGE, List.of()));
        list(
                "nodes",
                Samples.clusterNode("edge", "s1", VERSION, false),
                Samples.clusterNode("other", "w9", VERSION, false),
                Samples.clusterNode("core", "s1", VERSION, true, NodeRole.ETCD));

        assertThat(run("node list --clusters env=prod")
                        .out()
                        .replaceAll(" +", " ")
                        .lines())
                .containsExactly(
                        "CLUSTER NODE ROLES VERSION STATE HELD BY",
                        "core s1 etcd v1.33.5+rke2r1 Ready, cordoned slipway (r-1, draining)",
                        "edge s1 worker v1.33.5+rke2r1 Ready (last known) -");
        assertThat(Json.MAPPER
                        .readTree(run("node list -o json").out())
                        .at("/items/0/heldBy/id")
                        .asString())
                .isEqualTo("r-1");
    }

    @ParameterizedTest
    @CsvSource({"status, status", "node list, status", "rollout list, rollouts", "identity list, clusters"})
    void theSelectorGoesToTheServerAndNeverFallsBackOnAKubeconfig(String command, String route) {
        Stream.of(route, "nodes", "campaigns").forEach(this::list);

        assertThat(run(command + " --clusters env=prod").exitCode()).isZero();
        assertThat(requests).contains("GET /api/v1/" + route + "?selector=env%3Dprod");
        run(command + " --clusters env=prod --cluster edge").assertRefused(2, "both select clusters");
        CliRun.of(Map.of(), (command + " --clusters env=prod").split(" ")).assertRefused(2, "give --url or --data-dir");
    }

    @Test
    void versionsSortAsVersions() {
        list(
                "clusters",
                Samples.cluster(
                        "edge",
                        Map.of(),
                        null,
                        Stream.of("v1.33.10+k3s1", "", "v1.33.9+k3s1")
                                .map(version -> Samples.clusterNode("edge", "n", version, false))
                                .toArray(Node[]::new)));

        assertThat(run("cluster list").out()).contains("v1.33.9+k3s1 (1), v1.33.10+k3s1 (1)");
    }

    @Test
    void identityListGoesOnPastAClusterThatCannotBeRead() {
        list("clusters", CORE, EDGE);
        answer("GET clusters/core/identities", 200, Identities.NONE);
        answer("GET clusters/edge/identities", 200, Identities.NONE);
        answer(
                "POST clusters/core/identities/refresh",
                503,
                Problem.of(503, Reason.of(ReasonCode.PERMISSION_MISSING, "forbidden"), null));

        assertThat(run("identity list --clusters env=prod").out())
                .containsSubsequence("core", "out of date: forbidden", "edge", "out of date: no answer");
    }

    @Test
    void clusterSetSaysWhatChangedInEachCluster() {
        list("clusters", CORE, EDGE);
        answer("PATCH clusters/core", 200, Samples.cluster("core", Map.of("env", "test", "ring", "1"), null));
        answer("PATCH clusters/edge", 409, Problem.of(409, Reason.of(ReasonCode.WRONG_STATE, "not now"), null));

        CliRun run = run("cluster set --clusters env=prod --label env=test --label ring=1 --remove-label old");

        assertThat(run.out().lines())
                .containsExactly(
                        "core  changes the label env from prod to test; removes the label old=1; adds the label ring=1",
                        "edge  failed: not now",
                        "Changed 1 of 2 clusters.");
        assertThat(run.exitCode()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "--clusters=, give --all instead",
        "--clusters a=b, no cluster matches a=b",
        "edge --all, exactly one",
        "--label b=c, exactly one",
        "--all --name x, renames one cluster"
    })
    void clusterSetChangesNothingUnlessItIsClearWhichClustersAreMeant(String flags, String refusal) {
        list("clusters");

        run("cluster set --label a=b " + flags).assertRefused(2, refusal);
        assertThat(requests).noneMatch(request -> request.startsWith("PATCH"));
    }
}
