package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.Problem;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleCommandsTest extends CannedGateway {
    private static final RuleChange DONE = new RuleChange("the change binds", null);
    private static final String POLICY =
            "---\n{apiVersion: slipway.dev/v1, kind: UpgradePolicy, metadata: {name: %s}, spec: {%s campaign: {rollout: {action: {type: upgrade, channel: stable}}}}}\n";
    private static final String FREEZE =
            "---\n{apiVersion: slipway.dev/v1, kind: Freeze, metadata: {name: stop}, spec: {reason: why}}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        freeze add --dry-run             | POST   | freezes
        freeze lift f-1                  | POST   | freezes/f-1/lift
        freeze exempt f-1 --rollout r-1  | POST   | freezes/f-1/exemptions
        version deny 1.33.7              | POST   | versions/deny
        version allow v1.33.7+k3s1       | POST   | versions/allow
        policy set prod --to stable      | POST   | policies
        policy remove prod               | DELETE | policies/prod
        policy pin --cluster edge        | POST   | clusters/edge/pin
        policy unpin --cluster edge      | POST   | clusters/edge/unpin
        policy unpin prod                | POST   | policies/prod/unpin
        """)
    void eachChangeCarriesItsReasonAndReference(String line, String method, String route) {
        answer(method + " " + route, 200, DONE);
        assertThat(run(line + " --reason why --external-ref CHG-1").out()).startsWith("The change binds.");
        assertThat(requests)
                .containsExactly(method + " /api/v1/" + route + (line.contains("--dry-run") ? "?dryRun=true&" : "?")
                        + "externalRef=CHG-1&reason=why");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        freeze add --reason why --clusters=         | the selector of --clusters is empty
        freeze add --reason why --until soon        | is not a time
        freeze add --reason=                        | needs a reason
        freeze lift ../x                            | is not a freeze's id
        version deny stable --reason why            | stable
        fleet set                                   | nothing to change
        fleet set --per-label site=one              | is not a limit
        fleet set --per-label site=0                | must be at least 1
        fleet set --end-of-life v1.35=June          | is not a date
        policy set a --to stable --name b           | leave out --name
        policy set a --to stable --clusters=        | the selector of --clusters is empty
        policy set a --to v1.33.7+k3s1              | for one version, run a campaign
        policy set a --to stable --after b          | go together
        policy unpin a --cluster b                  | exactly one
        rollout amend r-1                           | nothing to change
        campaign amend spring                       | nothing to change
        cluster set edge --waive only-replica       | --waive needs --reason
        cluster set edge --time-zone Mars           | is not a time zone
        """)
    void badInputSendsNothing(String line, String error) {
        run(line).assertRefused(2, error);
        assertThat(requests).isEmpty();
    }

    @Test
    void aFreezesDurationCountsForwards() {
        answer("POST freezes", 200, DONE);
        run("freeze add --clusters env=prod --until 3d --reason why");
        assertThat(Duration.between(Instant.now(), lastBody(FreezeSpec.class).until()))
                .isBetween(Duration.ofHours(71), Duration.ofHours(72));
    }

    @Test
    void fleetSetChangesOnlyWhatIsNamed() {
        Map<String, LocalDate> dates = Map.of("v1.35", LocalDate.of(2027, 6, 30));
        answer(
                "GET fleet-rules",
                200,
                new FleetRules(
                        List.of(),
                        List.of(),
                        new FleetSettings(Map.of("site", 1, "rack", 2), true, true, dates),
                        List.of()));
        answer("PUT fleet-settings", 200, DONE);
        run("fleet set --per-label site=none --per-label zone=3 --no-require-reason");
        assertThat(lastBody(FleetSettings.class))
                .isEqualTo(new FleetSettings(Map.of("rack", 2, "zone", 3), false, true, dates));
    }

    @Test
    void aLiftedFreezeIsListedOnlyOnRequestAndItsFileDoesNotBringItBack() throws IOException {
        Requester ada = new Requester("ada", null);
        FleetFreeze lifted = new FleetFreeze(
                "stop",
                FreezeSpec.withDefaults("stop", null, null, "why"),
                ada,
                Instant.EPOCH,
                List.of(),
                new FleetFreeze.Lifted(ada, "over", Instant.EPOCH));
        answer("GET fleet-rules", 200, FleetRules.of(List.of(lifted)));
        assertThat(run("freeze list").out()).isEqualTo("No freezes.\n");
        assertThat(run("freeze list --all").out()).contains("stop", "lifted it: over");
        assertThat(apply(FREEZE, "--yes").out()).contains("was lifted by ada");
        assertThat(requests).allMatch(request -> request.startsWith("GET"));
    }

    @Test
    void applySetsFreezesFirstAndRingsInOrderAndADryRunNeedsNoEarlierRing() throws IOException {
        answer("GET fleet-rules", 200, FleetRules.NONE);
        answer("POST freezes", 200, DONE);
        answer("POST policies", 200, DONE);
        list("policies");
        String input = POLICY.formatted("prod", "after: {policy: qa, soak: 1d},") + POLICY.formatted("qa", "") + FREEZE;
        assertThat(apply(input, "--yes --stage-images").out())
                .containsSubsequence("Freeze stop", "UpgradePolicy qa", "UpgradePolicy prod");
        assertThat(lastBody(UpgradePolicySpec.class).after()).isNotNull();
        assertThat(lastBody(UpgradePolicySpec.class).campaign().rollout().stagesImages())
                .isTrue();
        assertThat(apply(input, "--dry-run").exitCode()).isZero();
        assertThat(lastBody(UpgradePolicySpec.class).after()).isNull();
        apply(FREEZE, "--yes --cluster edge").assertRefused(2, "do not take --cluster");
    }

    @Test
    void aRefusalAfterAChangeDoesNotClaimThatNothingChanged() throws IOException {
        answer("GET fleet-rules", 200, FleetRules.NONE);
        answer("POST freezes", 200, DONE);
        answer("POST policies", 400, Problem.of(400, Reason.of(ReasonCode.INVALID_REQUEST, "it overlaps"), null));
        apply(POLICY.formatted("qa", ""), "--yes").assertRefused(2, "UpgradePolicy qa: it overlaps");
        assertThat(apply(FREEZE + POLICY.formatted("qa", ""), "--yes").exitCode())
                .isEqualTo(1);
    }

    @Test
    void anEntryWithoutAKubeconfigOnlyUpdatesAKnownCluster() throws IOException {
        Cluster edge = Samples.cluster("edge", Map.of("env", "qa"), null);
        list("clusters", edge);
        answer("PATCH clusters/" + edge.id(), 200, edge);
        String exported = run("cluster export").out();
        assertThat(apply(exported, "--yes").out()).contains("1 known");
        assertThat(requests).allMatch(request -> request.startsWith("GET"));
        assertThat(apply(exported.replace("qa", "prod"), "--yes").out()).contains("1 updated");
        assertThat(lastBody(UpdateClusterRequest.class).setLabels()).containsEntry("env", "prod");
        assertThat(apply(exported.replace("edge", "other"), "--yes").out())
                .contains("it is not in the inventory, and its entry has no kubeconfig");
    }

    private CliRun apply(String yaml, String flags) throws IOException {
        return run("apply -f " + Files.writeString(folder.resolve("in.yaml"), yaml) + " " + flags);
    }
}
