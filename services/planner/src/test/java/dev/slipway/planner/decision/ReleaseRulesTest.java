package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgradeTo;
import static dev.slipway.planner.decision.PlannerHarness.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.VersionRulesFile;
import dev.slipway.planner.TestNode;
import dev.slipway.protocol.task.Report;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseRulesTest {
    private static final String WITH_ETCD_3_6 = "v1.33.11+rke2r1";

    private final PlannerHarness harness = PlannerHarness.of(3, 1);

    @BeforeEach
    void useTheBuiltInCatalogue() {
        harness.versionRules = VersionRulesFile.builtIn();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        v1.33.5+rke2r1   | v1.33.7+rke2r3  | ''
        v1.33.5+k3s1     | v1.33.7+k3s1    | ''
        v1.33.5+k3s1     | v1.33.7+k3s3    | ''
        v1.33.5+rke2r1   | v1.33.10+rke2r3 | ''
        v1.33.7+rke2r1   | v1.33.11+rke2r1 | blocker stop-over-required
        v1.33.7+rke2r3   | v1.33.11+rke2r1 | ''
        v1.32.11+k3s3    | v1.33.12+k3s1   | ''
        v1.33.10+k3s1    | v1.34.3+k3s1    | blocker target-built-earlier
        v1.33.10+k3s1    | v1.34.5+k3s1    | ''
        v1.34.15+k3s1    | v1.35.1+k3s1    | blocker target-built-earlier, warning release-hazard
        v1.33.10+rke2r3  | v1.34.3+rke2r1  | warning target-built-earlier
        v1.34.9+k3s1     | v1.34.30+k3s1   | warning check-incomplete
        v1.36.1+k3s1     | v1.37.9+k3s1    | blocker stop-over-required, warning release-hazard, warning check-incomplete
        v1.37.1+k3s1     | v1.38.0+k3s1    | warning check-incomplete
        v1.31.5+rke2r1   | v1.31.6+rke2r1  | warning release-hazard
        v1.33.13+rke2r1  | v1.34.9+rke2r1  | ''
        v1.33.12+rke2r1  | v1.34.9+rke2r1  | warning release-hazard
        v1.22.17+k3s1    | v1.23.17+k3s1   | ''
        v1.21.14+rke2r1  | v1.22.17+rke2r1 | blocker version-unsupported
        """)
    void checksAHopByWhatTheReleasesContain(String from, String to, String expected) {
        allOn(from);

        assertThat(findingsOf(harness.preview(upgradeTo(to)))).isEqualTo(expected);
    }

    @Test
    void theLatestPatchIsRefusedWithTheUpgradePathThatIsSafe() {
        harness.channelNames = "v1.33.13+rke2r2";

        Reason refusal = harness.preview(RolloutSpec.of(new Action.Upgrade(null, "latest-patch", null)))
                .refusal()
                .orElseThrow();

        assertThat(refusal.message())
                .startsWith("s1, s2 and s3 have to run etcd v3.5.26 or a later v3.5 before v1.33.13+rke2r2,"
                        + " which has etcd v3.6; s1 has v3.5.21");
        assertThat(refusal.remedy())
                .isEqualTo("the upgrade path is v1.33.10+rke2r3, then v1.33.13+rke2r2; --route takes it");
    }

    @Test
    void aClusterWithoutEtcdNeedsNoHopForIt() {
        PlannerHarness sqlite =
                new PlannerHarness(List.of(new TestNode("s1", NodeRole.CONTROL_PLANE).on("v1.33.5+k3s1")));
        sqlite.versionRules = harness.versionRules;

        Plan plan = sqlite.preview(upgradeTo("v1.34.1+k3s1", "'route': true"));

        assertThat(plan.refusal()).isEmpty();
        assertThat(plan.route()).isEmpty();
    }

    @Test
    void aMemberThatTakesNoPartNeedsTheIntermediateVersionToo() {
        harness.node("s1").on(TestNode.NEW).labelled("first", "");

        Reason refusal = harness.preview(upgradeTo(WITH_ETCD_3_6, "'selector': 'first'"))
                .refusal()
                .orElseThrow();

        assertThat(refusal.message()).startsWith("s2 and s3 have to run etcd v3.5.26");
        assertThat(refusal.remedy()).endsWith("widen the selector");
    }

    @Test
    void aMemberThatShowsAnOlderEtcdThanItsReleaseHasIsBelieved() {
        allOn(TestNode.NEW);
        harness.etcd.put("s2", Version.parse("3.5.21"));

        assertThat(harness.preview(upgradeTo(WITH_ETCD_3_6))
                        .refusal()
                        .orElseThrow()
                        .message())
                .startsWith("s2 has to run etcd v3.5.26")
                .contains("s2 shows v3.5.21");
    }

    @Test
    void whatTheMembersShowedHoldsForTheWholeRolloutAndMakesNoNewInput() {
        List.of("s1", "s2", "s3").forEach(node -> harness.etcd.put(node, Version.parse("3.5.26")));

        Plan plan = harness.preview(upgradeTo(WITH_ETCD_3_6));
        assertThat(harness.start(plan.spec())).isInstanceOf(Event.CommandAccepted.class);
        harness.upgrade("s1");
        harness.etcd.put("s1", Version.parse("3.6.7"));
        assertThat(harness.start(upgradeTo(WITH_ETCD_3_6)).message()).endsWith("is doing this already");
        harness.upgrade("s2").upgrade("s3").upgrade("w1");

        assertThat(harness.rollout().progress()).isEqualTo(new Rollout.Progress(4, 4, 0, 0, 0));
    }

    @Test
    void aRequestCannotClaimWhatTheMembersShow() {
        String claims = List.of("s1", "s2", "s3").stream()
                .map(node -> "{'node': '" + node + "', 'release': '" + TestNode.OLD + "', 'etcd': 'v3.5.26'}")
                .collect(Collectors.joining(", ", "'observedEtcd': [", "]"));

        assertThat(refusal(harness.start(upgradeTo(WITH_ETCD_3_6, claims)))).isEqualTo(ReasonCode.STOP_OVER_REQUIRED);
    }

    @Test
    void aSpecExtendsOrReplacesTheCatalogueAndMayNotContradictIt() {
        String adding = "'versionRules': {'catalogue': {'releases': [{'version': 'v1.33.14+rke2r1', 'date': '%s',"
                + " 'etcd': '3.7.1', 'containerd': '2.2.7'}]}}";
        allOn("v1.33.12+rke2r1");

        assertThat(harness.preview(upgradeTo("v1.33.14+rke2r1", adding.formatted("2026-09-01")))
                        .refusal()
                        .map(Reason::remedy))
                .contains("the upgrade path is v1.33.13+rke2r2, then v1.33.14+rke2r1; --route takes it");
        assertThat(harness.start(upgradeTo("v1.33.14+rke2r1", adding.formatted("2025-09-01")))
                        .message())
                .contains("v1.33.14+rke2r1 is dated 2025-09-01, before v1.33.13+rke2r2");

        allOn(TestNode.OLD);
        assertThat(findingsOf(
                        harness.preview(upgradeTo(WITH_ETCD_3_6, "'versionRules': {'catalogue': {'replace': true}}"))))
                .isEmpty();
    }

    @Test
    void aHazardEndsWithItsFix() {
        String hazard = "'versionRules': {'catalogue': {'hazards': [{'since': ['v1.33.6'], 'fixedIn': ['v1.33.8'],"
                + " 'message': 'our CNI drops packets', 'remedy': 'see OPS-7'}]}}";

        Reason warning = harness.preview(upgradeTo(TestNode.NEW, hazard))
                .findings()
                .getFirst()
                .reason();

        assertThat(warning.message()).isEqualTo("with v1.33.7+rke2r3, our CNI drops packets");
        assertThat(warning.remedy()).isEqualTo("see OPS-7");
        assertThat(findingsOf(harness.preview(upgradeTo("v1.33.8+rke2r1", hazard))))
                .isEmpty();
    }

    @Test
    void aClusterThatIsTooOldIsRefusedEveryActionWithoutAnInClusterPreflight() {
        allOn("v1.21.14+rke2r1");
        harness.answersPreflights = false;

        assertThat(refusal(harness.start(RolloutSpec.of(new Action.RestartService(null)))))
                .isEqualTo(ReasonCode.VERSION_UNSUPPORTED);
        assertThat(refusal(harness.hold("w1", "ann"))).isEqualTo(ReasonCode.VERSION_UNSUPPORTED);
    }

    @Test
    void podSecurityPoliciesHaveNoCallerToUpdate() {
        allOn("v1.24.17+rke2r1");
        harness.deprecatedApis =
                List.of(new Report.DeprecatedApi("podsecuritypolicies.v1beta1.policy", Version.parse("1.25.0")));

        assertThat(harness.preview(upgradeTo("v1.25.16+rke2r1"))
                        .refusal()
                        .orElseThrow()
                        .remedy())
                .endsWith("move your policies to Pod Security admission, then waive this check");
    }

    private void allOn(String version) {
        harness.nodes.values().forEach(node -> node.on(version));
    }

    private static String findingsOf(Plan plan) {
        return plan.findings().stream()
                .map(ReleaseRulesTest::nameOf)
                // A blank preflight result says that the cluster records no snapshots.
                .filter(name -> !name.endsWith("no-snapshot"))
                .collect(Collectors.joining(", "));
    }

    private static String nameOf(Finding finding) {
        return finding.severity().wireName() + " " + finding.reason().code().wireName();
    }
}
