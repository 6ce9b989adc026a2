package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.Problem;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the CLI in server mode against a gateway with canned responses. */
class ServerModeTest extends CannedGateway {
    private static final Cluster EDGE = new Cluster(
            Samples.CLUSTER,
            "edge",
            "https://edge.example",
            Map.of(),
            Policy.NONE,
            NodeSummary.of(List.of()),
            null,
            Samples.START,
            1,
            null);
    private static final Plan PLAN = new Plan(
            Samples.SPEC,
            "image",
            1,
            List.of(new Plan.Entry("worker-1", List.of(), null, null, "v1.33.5+rke2r1", 1, null)),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            false,
            null,
            null,
            List.of(),
            new Plan.Effect(true, "r-1", List.of(), List.of()),
            List.of(),
            List.of());
    private static final String[] UPGRADE = {
        "upgrade", "--cluster", "edge", "--to", "v1.33.7+rke2r3", "--external-ref", "CHG 7&8"
    };

    @BeforeEach
    void answerForOneCluster() {
        answer("GET clusters/edge", 200, EDGE);
        answer("GET rollouts", 200, new Items<>(List.of()));
        answer("POST clusters/c-1/plans", 200, PLAN);
    }

    @ParameterizedTest
    @CsvSource({
        "400, INVALID_REQUEST, 2",
        "404, CLUSTER_NOT_FOUND, 2",
        "409, WRONG_STATE, 2",
        "422, DOWNGRADE, 3",
        "503, PERMISSION_MISSING, 4",
        "401, API_TOKEN_REFUSED, 4",
        "422, UNKNOWN, 3"
    })
    void theExitCodeFollowsTheKindOfRefusal(int status, ReasonCode code, int exitCode) {
        answer(
                "GET status",
                status,
                Problem.of(status, Reason.of(code, "the cause").withRemedy("the remedy"), null));

        CliRun.of(environment, "status").assertRefused(exitCode, "the cause\n  the remedy");
    }

    @ParameterizedTest
    @CsvSource({"502, <html>Bad Gateway</html>", "200, <html>Welcome</html>", "404, {}", "200, null"})
    void anotherServersAnswerIsNotTakenForSlipways(int status, String body) {
        answers.put("GET status", new Answer(status, body));

        CliRun.of(environment, "status").assertRefused(4, "check that it is the address of Slipway's gateway");
    }

    @Test
    void anAnswerThatKafkaHasNotConfirmedComesWithAWarning() {
        answer("GET status", 200, new Items<>(List.of()));
        answer("GET campaigns", 200, new Items<>(List.of()));
        assertThat(CliRun.of(environment, "status").err()).isEmpty();
        gateway.removeContext("/api/v1/");
        gateway.createContext("/api/v1/", exchange -> {
            exchange.getResponseHeaders()
                    .set("Slipway-Stale-Since", Instant.now().minusSeconds(600).toString());
            handle(exchange);
        });

        CliRun run = CliRun.of(environment, "status");

        assertThat(run.err()).containsOnlyOnce("lost contact with Kafka");
        assertThat(run.exitCode()).isZero();
    }

    @Test
    void aServerThatIsDownIsExitFour() {
        gateway.stop(0);

        CliRun.of(environment, "cluster", "list").assertRefused(4, "nothing accepts connections there");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "n\n", "yes please\n"})
    void anythingButYesStartsNothing(String typed) {
        CliRun run = CliRun.answering(typed, environment, UPGRADE);

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out()).contains("worker-1");
        assertThat(requests).noneMatch(request -> request.contains("c-1/rollouts"));
    }

    @Test
    void aBlockerRefusesTheUpgradeAndIsPrintedOnce() {
        Finding blocker = Finding.blocker(Reason.of(ReasonCode.DOWNGRADE, "that would be a downgrade"));
        answer("POST clusters/c-1/plans", 200, Plan.empty(Samples.SPEC, blocker));

        CliRun.answering("y\n", environment, UPGRADE).assertRefused(3, "Refused: that would be a downgrade");
    }

    @Test
    void theSameSpecRetriesARolloutThatAFailurePaused() {
        Rollout paused = Samples.rollout(Rollout.State.PAUSED, 3, 0, 1);
        Rollout.Progress all = new Rollout.Progress(4, 4, 0, 0, 0);
        answer("GET rollouts", 200, new Items<>(List.of(paused)));
        answer("POST clusters/c-1/rollouts", 202, new StartResult("", PLAN, paused));
        answer(
                "POST rollouts/r-1/retry",
                200,
                Samples.detail(Samples.rollout("r-1", Samples.SPEC, Rollout.State.RUNNING, all, 2)));
        stream(
                new Change.Published(paused),
                new Change.Synced(),
                new Change.Published(Samples.rollout("r-1", Samples.SPEC, Rollout.State.SUCCEEDED, all, 3)));

        CliRun run = CliRun.answering("Y\n", environment, UPGRADE);

        assertThat(run.out())
                .contains("Carries on: r-1")
                .endsWith("Upgraded edge to v1.33.7+rke2r3 in 3m05s: 4 of 4 nodes done.\n");
        assertThat(run.exitCode()).isZero();
        assertThat(requests).contains("POST /api/v1/rollouts/r-1/retry?externalRef=CHG%207%268");
    }

    private void stream(Change... changes) {
        answers.put(
                "GET changes",
                new Answer(
                        200,
                        Arrays.stream(changes)
                                .map(change -> "event: " + change.name() + "\ndata: " + change.data() + "\n\n")
                                .collect(Collectors.joining(": still here\n\n"))));
    }
}
