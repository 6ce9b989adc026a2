package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.mark.TokenStep;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusCommandTest extends CannedGateway {
    private static final Reason CAUSE = Reason.of(ReasonCode.DRAIN_TIMEOUT, "the cause");
    private static final Cluster CORE = Samples.cluster("core", Map.of(), null);
    private static final Cluster EDGE = Samples.cluster("edge", Map.of(), null);

    @BeforeEach
    void answerForAnIdleFleet() {
        list("status", Samples.status(CORE, List.of()), Samples.status(EDGE, List.of()));
        list("campaigns");
        list("nodes");
    }

    @Test
    void onlyCheckTurnsAStuckClusterIntoAnExitCode() {
        assertThat(run("status --check").exitCode()).isZero();

        list("status", Samples.status(EDGE, List.of(blocker("w1", null))));

        assertThat(run("status --check").exitCode()).isEqualTo(1);
        assertThat(run("status").exitCode()).isZero();
    }

    @Test
    void checkRefusesASelectorThatMatchesNothing() {
        list("status");

        run("status --check --clusters env=prdo").assertRefused(2, "no cluster matches env=prdo");
    }

    @Test
    void aHaltedCampaignIsStuckUnlessItHasNoneOfTheSelectedClusters() {
        Campaign campaign = haltedCampaign();
        list("campaigns", campaign);
        answer("GET campaigns/c-1", 200, new CampaignDetail(campaign, List.of()));

        CliRun run = run("status --check");

        assertThat(run.out()).contains("2 clusters and 1 halted campaign: 1 stuck, 0 in progress, 2 idle");
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run("status --check --clusters env=prod").exitCode()).isZero();
    }

    @Test
    void aCordonedServerIsNamedEvenIfItIsNotTheFirstCause() {
        list(
                "status",
                Samples.status(CORE, List.of()),
                Samples.status(
                        EDGE,
                        List.of(blocker("w1", null), blocker("s1", null)),
                        Samples.token("s1", TokenStep.DRAIN, CAUSE)));
        list("nodes", Samples.clusterNode("edge", "s1", "v1.33.5+k3s1", true, NodeRole.ETCD));

        assertThat(run("status").out()).contains("and 1 more").containsPattern("edge +s1 +etcd .* Ready, cordoned");
    }

    @Test
    void anUnreachableClustersFiguresAreLastKnown() {
        Cluster down = Samples.cluster(
                "edge",
                Map.of(),
                new Wait(CAUSE, Samples.START),
                Samples.clusterNode("edge", "w1", "v1.33.5+k3s1", false));
        list("status", Samples.status(down, List.of()));
        list("clusters", CORE, down);

        assertThat(run("status").out()).contains("1 node on v1.33.5+k3s1 (last known)");
        assertThat(run("cluster list").out()).contains("1/1 (last known)").doesNotContain("0/0 (last known)");
    }

    @ParameterizedTest
    @CsvSource({
        "node release w1 --holder ann, node release w1 --holder ann --cluster edge",
        "node release w1 --cluster edge --holder ann, node release w1 --cluster edge --holder ann",
        "identity readmit w1 --reason TEXT, identity readmit w1 --reason TEXT --cluster edge",
        "rollout retry r-1 --node w1, rollout retry r-1 --node w1"
    })
    void aHintSelectsItsClusterExactlyOnce(String published, String printed) {
        ClusterStatus stuck = Samples.status(EDGE, List.of(blocker("w1", published)));
        list("status", stuck);
        assertThat(run("status --cluster edge").out()).contains("slipway " + printed + "\n");

        list("status", Samples.status(CORE, List.of()), stuck);
        assertThat(run("status").out()).contains("slipway " + printed + "\n");
    }

    @Test
    void aCommandThatARemedyQuotesSelectsItsClusterToo() {
        Reason reason = CAUSE.withRemedy("run `slipway identity check w1`, or ask for `slipway serve`");
        ClusterStatus stuck = Samples.status(
                EDGE,
                List.of(new Blocker("r-1", "w1", null, null, reason, null)),
                Samples.token("w1", TokenStep.DRAIN, reason));
        String completed = "run `slipway identity check w1 --cluster edge`, or ask for `slipway serve`";
        list("status", stuck);
        assertThat(run("status").out()).contains(completed);

        list("status", Samples.status(CORE, List.of()), stuck);
        assertThat(run("status").out()).contains(completed);
    }

    @Test
    void aHaltedCampaignShowsItsPublishedActions() {
        list("campaigns", haltedCampaign());

        assertThat(run("status").out()).contains("  slipway campaign retry c-1\n");
    }

    private static Blocker blocker(String node, @Nullable String command) {
        return new Blocker("r-1", node, TokenStep.DRAIN, Samples.START, CAUSE, command);
    }

    private static Campaign haltedCampaign() {
        CampaignSpec spec = Json.MAPPER.convertValue(Map.of("rollout", Samples.SPEC), CampaignSpec.class);
        return new Campaign(
                "c-1",
                spec,
                Requester.SLIPWAY,
                Campaign.State.HALTED,
                CAUSE,
                null,
                List.of(),
                Campaign.Progress.of(List.of()),
                List.of(),
                List.of(),
                Samples.START,
                Samples.START,
                null,
                1,
                List.of(new NextAction("campaign", "retry", "c-1", Map.of(), false, null)),
                null,
                null);
    }
}
