package dev.slipway.planner.preflight;

import static dev.slipway.planner.Specs.upgrade;
import static dev.slipway.planner.Specs.upgradeTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.PasswordStatus;
import dev.slipway.protocol.task.OtherControllers;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreflightTest {
    private static final String AGENT_MANIFEST = "/var/lib/rancher/rke2/server/manifests/rancher/cluster-agent.yaml";

    private List<TestNode> nodes = TestNode.cluster(3, 2);

    @ParameterizedTest
    @CsvSource({
        "v1.33.5+rke2r1, v1.33.7+rke2r3, ",
        "v1.33.5+rke2r1, v1.33.5+rke2r2, ",
        "v1.33.5+rke2r1, v1.34.0+rke2r1, ",
        "v1.34.0+rke2r1, v1.34.0-rc2+rke2r1, ",
        "v1.33.5+rke2r2, v1.33.5+rke2r1, blocker downgrade",
        "v1.33.5+k3s1, v1.32.9+k3s1, blocker downgrade",
        "v1.33.5+rke2r1, v1.35.0+rke2r1, blocker skipped-minor",
        "v1.33.5+rke2r1, v2.0.0+rke2r1, blocker skipped-minor",
        "v1.33.5+rke2r1, v1.33.7+k3s1, blocker wrong-distribution",
        "v1.33.5+k3s1, v1.33.7, blocker wrong-distribution",
        "v1.33.5, v1.33.7, blocker image-required",
        "unknown, v1.33.7+k3s1, blocker unsupported-node"
    })
    void checksTheDistanceBetweenVersions(String from, String to, String finding) {
        nodes.forEach(node -> node.on(from));

        assertThat(findings(preflight(upgradeTo(to)).plan()))
                .isEqualTo(Stream.ofNullable(finding).toList());
    }

    @Test
    void aWaiverLetsABlockerPassAndStaysOnRecord() {
        Plan plan = preflight(upgradeTo("v1.35.0+rke2r1", "'waivers': [{'check': 'skipped-minor', 'reason': 'a lab'}]"))
                .plan();

        assertThat(plan.refusal()).isEmpty();
        assertThat(findings(plan)).containsExactly("waived skipped-minor");
    }

    @Test
    void aWorkerBeyondTheTargetIsLeftAloneButAServerMeansADowngrade() {
        nodes.get(4).on("v1.33.9+rke2r1");
        assertThat(findings(preflight(upgrade()).plan())).containsExactly("warning ahead-of-target");
        assertThat(preflight(upgrade()).plan().done()).hasSize(1);

        nodes.get(0).on("v1.33.9+rke2r1");
        assertThat(findings(preflight(upgrade()).plan())).containsExactly("blocker downgrade");
    }

    @Test
    void onlyWorkersThatAreDownCanBeLeftOut() {
        nodes.get(4).ready(false);
        assertThat(findings(preflight(upgrade()).plan())).containsExactly("blocker node-unhealthy");

        Preflight skipping = preflight(upgrade("'skipUnready': true"));
        assertThat(skipping.plan().refusal()).isEmpty();
        assertThat(skipping.plan().leftOut()).extracting(Plan.LeftOut::name).containsExactly("w2");
        assertThat(skipping.baseline().excused()).containsExactly("w2");

        nodes.get(1).ready(false);
        assertThat(preflight(upgrade("'skipUnready': true"))
                        .plan()
                        .refusal()
                        .orElseThrow()
                        .message())
                .isEqualTo("s2 is not Ready");
    }

    @Test
    void aSelectorMayNotPutWorkersAheadOrSelectNothing() {
        nodes.get(3).labelled("pool", "gpu");

        assertThat(findings(preflight(upgrade("'selector': 'pool=gpu'")).plan()))
                .containsExactly("blocker api-server-behind");
        assertThat(findings(preflight(upgrade("'selector': 'pool=cpu'")).plan()))
                .containsExactly("blocker nothing-selected");
    }

    @Test
    void windowsNodesAreRefusedUnlessTheSelectorLeavesThemOut() {
        nodes.get(4).labelled("kubernetes.io/os", "windows");

        assertThat(findings(preflight(upgrade()).plan())).containsExactly("blocker unsupported-node");
        assertThat(findings(preflight(upgrade("'selector': 'kubernetes.io/os!=windows'"))
                        .plan()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "3, false"})
    void warnsOfAnOutageWithTooFewMembersForAQuorum(int servers, boolean warns) {
        nodes = TestNode.cluster(servers, 1);

        assertThat(findings(preflight(upgrade()).plan()).contains("warning api-outage-expected"))
                .isEqualTo(warns);
    }

    @Test
    void theEtcdRuleIsTheOneHealthCheckThatCannotBeWaived() {
        RolloutSpec waiving = upgrade("'waivers': [{'check': 'node-unhealthy', 'reason': 'known'}]");
        nodes.get(4).ready(false);
        assertThat(findings(preflight(waiving).plan())).containsExactly("waived node-unhealthy");

        nodes.get(1).voter(EtcdVoterStatus.LEARNER);
        assertThat(findings(preflight(waiving).plan()))
                .containsExactly("blocker etcd-unhealthy", "waived node-unhealthy");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Waiver(ReasonCode.ETCD_UNHEALTHY, "known"))
                .withMessageContaining("quorum");
    }

    @ParameterizedTest
    @CsvSource({
        "4, v1.30.1+rke2r1, false",
        "4, v1.29.9+rke2r1, true",
        "2, v1.32.1+rke2r1, false",
        "2, v1.31.1+rke2r1, true"
    })
    void unselectedNodesMustStayWithinTheVersionSkew(int index, String version, boolean refused) {
        nodes.get(index).on(version).labelled("old", "");

        assertThat(findings(preflight(upgrade("'selector': '!old'")).plan()).contains("blocker version-skew"))
                .isEqualTo(refused);
    }

    @Test
    void batchesFollowTheStagesAndABlockedWorkerGoesLastInItsOwn() {
        nodes = TestNode.cluster(1, 4);
        nodes.get(4).in("b");
        PreflightEvidence blocked = new PreflightEvidence(
                List.of(),
                List.of(),
                Map.of("w1", new DrainForecast(1, List.of(), ReasonCode.UNHEALTHY_PODS, null, 0, List.of())),
                List.of(),
                false,
                new NodeDurations(
                        List.of(Duration.ofMinutes(5)),
                        List.of(Duration.ofMinutes(1), Duration.ofMinutes(2), Duration.ofHours(9))),
                null);

        Plan plan = preflight(upgrade("'workerConcurrency': 2", "'schedule': {'soak': 'PT10M'}"))
                .plan(blocked);

        assertThat(plan.nodes())
                .extracting(node -> node.batch() + " " + node.name())
                .containsExactly("1 s1", "2 w2", "2 w3", "3 w1", "4 w4");
        assertThat(plan.estimate())
                .isEqualTo(
                        new Plan.Estimate(Duration.ofMinutes(5 + 3 * 2 + 3 * 10).plusSeconds(60 + 3 * 10), 4));
        assertThat(preflight(upgrade()).plan().estimate()).isNull();
    }

    @Test
    void warnsOfALeaseThatAnotherInstallationHolds() {
        var result = result("them/1", null);

        assertThat(findings(planWith(upgrade(), result, "us"))).containsExactly("warning lease-held-elsewhere");
        assertThat(findings(planWith(upgrade(), result, "them"))).isEmpty();
    }

    @Test
    void warnsOfRanchersAgentManifestOnlyWhenAServerIsGoingToRestart() {
        Report.PreflightResult result = withAddon(AGENT_MANIFEST, "9f86d081");

        assertThat(planWith(upgrade(), result, "us").findings()).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Finding.Severity.WARNING);
            assertThat(finding.reason().message()).contains(AGENT_MANIFEST, "If the cluster was imported");
            assertThat(finding.reason().remedy()).contains("cluster-agent.yaml.skip", "import the cluster again");
        });

        nodes.get(3).labelled("upgrade.cattle.io/kubernetes-upgrade", "true").labelled("pool", "gpu");
        assertThat(planWith(upgrade(), result, "us")
                        .findings()
                        .getFirst()
                        .reason()
                        .message())
                .contains("The cluster has been imported since");
        assertThat(findings(planWith(upgrade("'selector': 'pool=gpu'"), result, "us")))
                .doesNotContain("warning rancher-agent-manifest");
    }

    @ParameterizedTest
    @CsvSource({
        AGENT_MANIFEST + ", e3b0c44298fc1c14",
        "/var/lib/rancher/rke2/server/manifests/cluster-agent.yaml, 9f86d081"
    })
    void anEmptyAgentManifestOrAnotherFileOfThatNameIsHarmless(String source, String checksum) {
        assertThat(findings(planWith(upgrade(), withAddon(source, checksum), "us")))
                .isEmpty();
    }

    private static Report.PreflightResult withAddon(String source, String checksum) {
        return result(null, new Report.Addon(source, checksum));
    }

    private static Report.PreflightResult result(String leaseHolder, Report.Addon addon) {
        return new Report.PreflightResult(
                TestNode.CLUSTER,
                "s",
                null,
                List.of(),
                List.of(),
                Map.of(),
                leaseHolder,
                List.of(),
                addon,
                OtherControllers.NONE,
                List.of(),
                true,
                null,
                null,
                null);
    }

    private Preflight preflight(RolloutSpec spec) {
        List<Node> facts = nodes.stream().map(TestNode::fact).toList();
        return new Preflight(
                spec,
                ClusterWithNodes.of(TestNode.describe(facts, Policy.NONE, null), facts, PasswordStatus.UNKNOWN)
                        .orElseThrow());
    }

    private static List<String> findings(Plan plan) {
        return plan.findings().stream()
                .map(finding -> finding.severity().wireName() + " "
                        + finding.reason().code().wireName())
                .toList();
    }

    private Plan planWith(RolloutSpec spec, Report.PreflightResult result, String installation) {
        Preflight preflight = preflight(spec);
        var found = new Report.ResolvedSpec(TestNode.CLUSTER, "l", null, spec.action(), Map.of(), List.of());
        return preflight.plan(new PreflightEvidence(
                InClusterChecks.of(found, result, preflight, installation),
                List.of(),
                Map.of(),
                List.of(),
                false,
                NodeDurations.UNKNOWN,
                null));
    }
}
