package dev.slipway.planner.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.PreviousCampaign;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.formats.VersionRulesFile;
import dev.slipway.protocol.command.PlannerCommand;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WavePlannerTest {
    private static final String LATEST_PATCH = "'rollout': {'action': {'type': 'upgrade', 'channel': 'latest-patch'}}";

    @Test
    void assignsTheCanaryThenWavesByCountShareAndSelectorThenTheRest() {
        ModelFleet fleet = new ModelFleet("a", "b", "c", "d", "e", "f", "g region=eu", "h", "i region=eu", "j");

        assertThat(waves(fleet.plan(
                        "'waves': [{'size': 2}, {'size': '30%'}, {'name': 'europe', 'selector': 'region=eu'}]")))
                .containsExactly("canary: a", "wave-1: b c", "wave-2: d e f", "europe: g i", "rest: h j");
        assertThat(fleet.state().records())
                .as("a preview leaves nothing behind")
                .isEmpty();
        assertThat(fleet.sent).isEmpty();
    }

    @Test
    void aRevertIsNoCampaign() {
        assertThat(new ModelFleet("a")
                        .start(new CampaignRequest(
                                ModelFleet.spec("'rollout': {'action': {'type': 'revert', 'node': 'w1'}}"))))
                .isInstanceOfSatisfying(
                        Event.CommandRefused.class,
                        refused -> assertThat(refused.reason().message()).contains("for one node"));
    }

    @Test
    void latestPatchGivesEachClusterItsOwnTargetAndEachTargetItsCanary() {
        ModelFleet fleet =
                new ModelFleet("a", "b", "c v1.32.1+k3s1", "d v1.32.4+k3s1", "e v1.32.9+k3s1", "f v1.34.0+rke2r1");
        fleet.channels.putAll(
                Map.of("rke2/v1.33", ModelFleet.NEW, "k3s/v1.32", "v1.32.9+k3s1", "rke2/v1.34", "v1.34.3+rke2r1"));

        CampaignPlan plan = fleet.plan(LATEST_PATCH);

        assertThat(waves(plan)).containsExactly("canary: a c f", "rest: b d");
        assertThat(plan.waves().getFirst().clusters())
                .extracting(CampaignPlan.Entry::to)
                .containsExactly(ModelFleet.NEW, "v1.32.9+k3s1", "v1.34.3+rke2r1");
        assertThat(plan.upToDate()).containsExactly("e");
    }

    @Test
    void membersAndVersionsAreFrozenAtTheStart() {
        ModelFleet fleet = new ModelFleet("a", "b");
        fleet.channels.put("rke2/v1.33", ModelFleet.NEW);
        fleet.start(LATEST_PATCH);

        fleet.channels.put("rke2/v1.33", "v1.33.8+rke2r1");
        fleet.add("c");
        fleet.succeed("a").succeed("b");

        assertThat(fleet.rollout("b").spec().action().target()).contains(Version.parse(ModelFleet.NEW));
        assertThat(fleet.campaign().state()).isEqualTo(Campaign.State.SUCCEEDED);
        assertThat(fleet.sent).hasSize(2);
    }

    @Test
    void aStartIsRefusedIfItsPlanNoLongerHolds() {
        ModelFleet fleet = new ModelFleet("a", "b");
        fleet.channels.put("rke2/v1.33", ModelFleet.NEW);
        CampaignRequest shown = new CampaignRequest(
                ModelFleet.spec(LATEST_PATCH), false, fleet.plan(LATEST_PATCH).fingerprint());

        fleet.channels.put("rke2/v1.33", "v1.33.8+rke2r1");
        assertThat(fleet.start(shown).message()).contains("changed since the plan");
        fleet.channels.put("rke2/v1.33", ModelFleet.NEW);
        assertThat(fleet.start(shown)).isInstanceOf(Event.CommandAccepted.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'soak': 'PT0S'", "'skipCanary': true, 'waves': [{'size': 1}]"})
    void aStartIsRefusedIfAnotherClusterWouldGoFirst(String fields) {
        ModelFleet fleet = new ModelFleet("a", "b", "c");
        CampaignRequest shown = new CampaignRequest(
                ModelFleet.spec(fields), false, fleet.plan(fields).fingerprint());

        fleet.reach("a", false);
        assertThat(fleet.start(shown))
                .isInstanceOfSatisfying(
                        Event.CommandRefused.class,
                        refused -> assertThat(refused.reason().code()).isEqualTo(ReasonCode.PLAN_OUTDATED));
        assertThat(fleet.sent).isEmpty();

        fleet.reach("a", true).reach("b", false);
        assertThat(fleet.start(shown)).isInstanceOf(Event.CommandAccepted.class);
    }

    @Test
    void namesNarrowTheSelector() {
        ModelFleet fleet = new ModelFleet("a env=prod", "b env=prod", "c env=prod", "d");

        assertThat(waves(fleet.plan("'clusters': 'env=prod', 'clusterNames': ['c', 'b', 'c']")))
                .containsExactly("canary: b", "rest: c");
    }

    @Test
    void aNamedCampaignRunsAgainOnlyForAnUntriedVersion() {
        ModelFleet fleet = new ModelFleet("a");
        fleet.channels.put("rke2/v1.33", ModelFleet.NEW);
        fleet.precedent = new PreviousCampaign(List.of(ModelFleet.NEW), false);
        assertThat(fleet.start(LATEST_PATCH).campaign()).isNull();

        fleet.channels.put("rke2/v1.33", "v1.33.8+rke2r1");
        assertThat(fleet.start(LATEST_PATCH).campaign().targets()).containsExactly("v1.33.8+rke2r1");
    }

    @Test
    void anAbortedVersionIsNotRerunAlongWithANewOne() {
        ModelFleet fleet = new ModelFleet("a", "b v1.33.1+k3s1");
        fleet.channels.putAll(Map.of("rke2/v1.33", ModelFleet.NEW, "k3s/v1.33", "v1.33.8+k3s1"));
        fleet.precedent = new PreviousCampaign(List.of(ModelFleet.NEW, "v1.33.7+k3s1"), true);
        assertThat(fleet.start(LATEST_PATCH).campaign()).isNull();

        fleet.channels.put("rke2/v1.33", "v1.33.8+rke2r1");
        assertThat(fleet.start(LATEST_PATCH).campaign()).isNotNull();
    }

    @Test
    void theHopsOfAnUpgradePathArePinnedAtTheStart() {
        ModelFleet fleet = new ModelFleet("a v1.31.2+rke2r1");
        String route = "'rollout': {'action': {'type': 'upgrade', 'version': '" + ModelFleet.NEW + "'}, 'route': true}";
        assertThat(fleet.plan(route).refusal()).map(Reason::message).contains("a: there is no channel rke2/v1.32");

        fleet.channels.put("rke2/v1.32", "v1.32.9+rke2r1");
        fleet.start(route);

        assertThat(((PlannerCommand.StartRollout) fleet.sent.getFirst()).releases())
                .map(Version::toString)
                .containsExactly("v1.32.9+rke2r1", ModelFleet.NEW);
    }

    @Test
    void eachClusterIsCheckedAgainstTheCatalogueWhichChoosesTheHops() {
        ModelFleet fleet = new ModelFleet("a", "b v1.33.5+k3s1");
        fleet.versionRules = VersionRulesFile.builtIn();
        fleet.channels.putAll(Map.of("rke2/v1.33", "v1.33.13+rke2r2", "k3s/v1.33", "v1.33.13+k3s2"));

        // Only its own rollout can tell whether the K3s cluster has etcd.
        assertThat(fleet.plan(LATEST_PATCH).findings())
                .extracting(finding -> finding.severity().wireName() + " "
                        + finding.reason().code().wireName() + " "
                        + finding.reason().objects().getFirst().name())
                .containsExactly(
                        "blocker stop-over-required a",
                        "warning release-hazard a",
                        "warning stop-over-required b",
                        "warning release-hazard b");

        fleet.start("'rollout': {'action': {'type': 'upgrade', 'channel': 'latest-patch'}, 'route': true}");
        assertThat(((PlannerCommand.StartRollout) fleet.sent.getFirst()).releases())
                .map(Version::toString)
                .contains("v1.33.10+rke2r3", "v1.33.10+k3s1");
    }

    @Test
    void aHopThatOnlyEtcdNeedsBlocksNoK3sCluster() {
        ModelFleet fleet = new ModelFleet("a v1.33.5+k3s1");
        fleet.versionRules = VersionRulesFile.builtIn();

        assertThat(fleet.plan("'rollout': {'action': {'type': 'upgrade', 'version': 'v1.34.1+k3s1'}, 'route': true}")
                        .findings())
                .extracting(finding -> finding.severity().wireName() + " "
                        + finding.reason().code().wireName())
                .containsExactly("warning target-built-earlier");
    }

    @Test
    void warnsAboutEtcdOnlyForClustersThatMayHaveIt() {
        ModelFleet fleet = new ModelFleet("etcd v1.33.7+k3s1", "sqlite v1.33.7+k3s1");
        fleet.versionRules = VersionRulesFile.builtIn();
        fleet.sqlite.add("sqlite");

        assertThat(fleet.plan("'rollout': {'action': {'type': 'upgrade', 'version': 'v1.34.12+k3s1'}}")
                        .findings())
                .filteredOn(finding -> finding.reason().code() == ReasonCode.STOP_OVER_REQUIRED)
                .singleElement()
                .satisfies(
                        finding -> assertThat(finding.reason().objects()).containsExactly(ObjectRef.cluster("etcd")));
    }

    @Test
    void aVersionForEachDistributionMixesThem() {
        ModelFleet fleet =
                new ModelFleet("a", "b v1.33.1+k3s1").start("'versions': ['v1.33.7+k3s1'], 'concurrency': 2");

        assertThat(fleet.rollout("a").spec().action().imageReference()).contains("rancher/rke2-upgrade:v1.33.7-rke2r3");
        assertThat(fleet.rollout("b").spec().action().imageReference()).contains("rancher/k3s-upgrade:v1.33.7-k3s1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        b v1.33.1+k3s1   | 'soak': 'PT0S'                       | wrong-distribution | b: the campaign has no version for K3s
        b v1.31.1+rke2r1 | 'soak': 'PT0S'                       | skipped-minor      | would skip a minor version from v1.31
        b v1.32.1+rke2r1 | 'rollout': {'action': {'type': 'upgrade', 'version': 'v1.33.7+rke2r3'}, 'versionRules': {'stopOvers': [{'version': 'v1.32.4+rke2r1'}]}} | stop-over-required | b: a node has to run v1.32.4+rke2r1 or a later v1.32 before
        b v1.21.14+rke2r1 | 'soak': 'PT0S'                      | version-unsupported | b: Slipway needs Kubernetes v1.22 or later
        b                | 'canary': {'selector': 'ring=first'} | no-canary          | ring=first
        b                | 'clusterNames': ['a', 'typo']        | cluster-not-found  | the clusters do not include typo
        b env=prod       | 'clusters': 'env=prod', 'clusterNames': ['a', 'b'] | cluster-not-found | with the labels env=prod do not include a
        b                | 'clusters': 'env=prod'               | nothing-selected   | no cluster has the labels env=prod
        b                | 'rollout': {'action': {'type': 'restart-service', 'image': 'evil'}} | image-not-allowed | a and b: a Job is root
        b                | 'rollout': {'action': {'type': 'upgrade', 'channel': 'stabel'}}     | channel-not-found | rke2/stabel
        """)
    void refuses(String second, String fields, String code, String complaint) {
        ModelFleet fleet = new ModelFleet("a", second);

        Event.CommandRefused refused = (Event.CommandRefused) fleet.start(new CampaignRequest(ModelFleet.spec(fields)));

        assertThat(refused.reason().code().wireName()).isEqualTo(code);
        assertThat(refused.message()).contains(complaint);
        assertThat(fleet.state().records()).isEmpty();
        assertThat(fleet.sent).isEmpty();
    }

    @Test
    void readyClustersGoFirstAndSitesAlternate() {
        ModelFleet fleet = new ModelFleet("a site=x", "b site=x", "c site=x", "d site=x", "e site=x", "f site=y", "g");
        fleet.reach("a", false)
                .policy("b", "{'windows': [{'start': '22:00', 'end': '23:00'}]}")
                .ready("c", 2);

        CampaignPlan plan = fleet.plan("'skipCanary': true, 'concurrencyPerLabel': {'site': 1}");

        assertThat(waves(plan)).containsExactly("rest: f g d e c b a");
        assertThat(plan.findings())
                .extracting(finding -> finding.reason().code())
                .containsExactly(ReasonCode.CLUSTER_UNREACHABLE, ReasonCode.LABEL_MISSING);
    }

    @Test
    void thePlanNamesTheClustersThatWillQueue() {
        ModelFleet fleet = new ModelFleet("a", "b");
        fleet.busy.add("a");
        CampaignPlan plan = fleet.plan("");

        assertThat(plan.waves().getFirst().clusters().getFirst().waitsFor()).isEqualTo(ReasonCode.QUEUED);
        assertThat(plan.findings())
                .singleElement()
                .matches(finding -> finding.reason().message().endsWith("the unfinished one in a"));
    }

    @Test
    void anEmptyWavePassesItsApprovalToTheNext() {
        CampaignPlan plan = new ModelFleet("a", "b").plan("'waves': [{'selector': 'region=eu', 'approval': true}]");

        assertThat(plan.waves()).extracting(CampaignPlan.PlannedWave::approval).containsExactly(false, true);
        assertThat(plan.findings())
                .extracting(finding -> finding.reason().code())
                .containsExactly(ReasonCode.WAVE_EMPTY);
    }

    @Test
    void aFleetThatIsUpToDateStartsNothing() {
        ModelFleet fleet = new ModelFleet("a " + ModelFleet.NEW, "b v1.34.1+rke2r1").start("");

        assertThat(fleet.campaign()).isNull();
        assertThat(fleet.events).singleElement().extracting(Event::message).isEqualTo("there is nothing to do");
    }

    private static List<String> waves(CampaignPlan plan) {
        return plan.waves().stream()
                .map(wave -> wave.name() + ": "
                        + wave.clusters().stream().map(CampaignPlan.Entry::name).collect(Collectors.joining(" ")))
                .toList();
    }
}
