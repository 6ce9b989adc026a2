package dev.slipway.gateway.readmodel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.api.RestoreReview;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.report.ClusterVersions;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetRulesTest {
    private static final Instant NOW = Instant.parse("2027-01-04T12:00:00Z");
    private static final Caller LAB = new Caller("lee", ApiRole.VIEWER, Selector.parse("env=lab"));
    private static final Version TARGET = Version.parse("v1.35.9+k3s1");
    private static final Reason WHY = Reason.of(ReasonCode.POLICY_CONFLICT, "the note");

    private final FleetReadModel readModel = new FleetReadModel(() -> false);

    @Test
    void theReportNamesEachKindOfDrift() {
        Cluster cluster = cluster("c", "prod", "v1.33.5+k3s1", "v1.34.1+k3s1");
        Reason certificate = Reason.of(ReasonCode.CERTIFICATE_EXPIRING, "soon");
        publish(
                cluster,
                standing("c", PolicyCluster.State.PINNED),
                new DeniedVersion(Version.parse("v1.34.1"), "a bug", Requester.SLIPWAY, NOW),
                new Roster("c", List.of(certificate, Reason.of(ReasonCode.SECRET_ORPHANED, "other")), NOW, 1),
                new Identity(
                        "c",
                        "w1",
                        Identity.State.ACTIVE,
                        "w1",
                        null,
                        null,
                        null,
                        false,
                        null,
                        null,
                        List.of(Reason.of(ReasonCode.CA_EXPIRING, "soon")),
                        List.of(),
                        null));

        ClusterVersions line = readModel.read(fleet -> fleet.versionsOf(cluster, NOW));

        assertThat(line.findings())
                .map(finding -> finding.code().wireName())
                .containsExactly(
                        "behind-policy",
                        "cluster-pinned",
                        "mixed-versions",
                        "version-denied",
                        "end-of-life",
                        "certificate-expiring",
                        "ca-expiring");
        assertThat(line.findings().getFirst().message()).contains("main", TARGET.toString(), "the note");
        assertThat(line.endOfLife()).isEqualTo("2026-06-28");
    }

    @Test
    void aCurrentClusterHasNoFindingUpToTheLastDayOfItsSupport() {
        Cluster cluster = cluster("c", "prod", TARGET.toString());
        publish(cluster, standing("c", PolicyCluster.State.CURRENT), endOfLife("2027-01-04"));
        assertThat(reportedCodes(cluster)).isEmpty();

        publish(standing("c", PolicyCluster.State.PINNED), endOfLife("2027-01-03"));
        assertThat(reportedCodes(cluster)).containsExactly(ReasonCode.CLUSTER_PINNED, ReasonCode.END_OF_LIFE);

        publish(standing("c", PolicyCluster.State.UNKNOWN), FleetSettings.NONE);
        assertThat(reportedCodes(cluster)).containsExactly(ReasonCode.POLICY_CONFLICT);
    }

    @Test
    void aStatusListsActiveFreezesAndSkewOutsideAnUpgradeWithoutBeingStuck() {
        Cluster cluster = cluster("c", "prod", "v1.33.5+k3s1", "v1.33.7+k3s1");
        publish(cluster, freeze("prod", "env=prod", null), freeze("ended", "", NOW), freeze("lab", "env=lab", null));
        ClusterStatus idle = readModel.read(fleet -> fleet.statusOf(cluster, NOW));

        publish(Samples.rollout("r", 1, null));

        assertThat(idle.findings()).map(Reason::code).containsExactly(ReasonCode.MIXED_VERSIONS, ReasonCode.FROZEN);
        assertThat(idle.stuck()).isEmpty();
        assertThat(readModel.read(fleet -> fleet.statusOf(cluster, NOW)).findings())
                .map(Reason::code)
                .containsExactly(ReasonCode.FROZEN);
    }

    @Test
    void aLimitedCallerSeesOnlyWhatConcernsTheirClustersAsLabelsChange() throws InterruptedException {
        Slot slot = new Slot("shop", "shop", 1, Map.of(), NOW);
        FleetFreeze site = freeze("site", "site=shop", null);
        publish(
                cluster("shop", "prod", "v1.35.1+k3s1"),
                site,
                freeze("future", "env=lab,site=none", null),
                slot,
                standing("shop", PolicyCluster.State.BEHIND),
                policy());
        Subscription stream = readModel.subscribe(LAB, new SubscriptionScope(null, null));

        assertThat(stream.take(Duration.ZERO)).map(Change::name).containsExactly("dev.slipway.freeze.v1", "synced");
        assertThat(readModel.read(LAB, fleet -> fleet.rules().all()).records())
                .map(StateRecord::key)
                .containsExactly("rules/freezes/future");
        assertThat(readModel.<List<PolicyDetail>>read(
                        LAB, fleet -> fleet.policies().all()))
                .isEmpty();

        publish(cluster("shop", "lab", "v1.35.1+k3s1"));
        assertThat(stream.take(Duration.ZERO))
                .hasSize(5)
                .contains(new Change.Published(site), new Change.Published(slot), new Change.Published(policy()));
        assertThat(readModel.read(LAB, fleet -> fleet.policies().named("main")).summary())
                .isEqualTo("1 behind");

        readModel.apply(List.of(DecodedRecord.Tombstone.of(slot)));
        assertThat(stream.take(Duration.ZERO)).containsExactly(Change.Deleted.of(slot));

        publish(
                cluster("shop", "prod", "v1.35.1+k3s1"),
                standing("shop", PolicyCluster.State.CURRENT),
                new Event.FreezeAdded(EventContext.installation(NOW, Requester.SLIPWAY), "added", site));
        assertThat(stream.take(Duration.ZERO)).hasSize(4).allMatch(Change.Deleted.class::isInstance);
    }

    @Test
    void aRestoreListsThePolicies() {
        publish(policy());

        List<RestoreReview.Item> items = readModel.read(fleet -> new RestoredItems(fleet).list(List.of(), "", NOW));
        assertThat(items).map(RestoreReview.Item::kind).containsExactly(RestoreReview.Kind.UPGRADE_POLICY);
    }

    private List<ReasonCode> reportedCodes(Cluster cluster) {
        return readModel.read(fleet -> fleet.versionsOf(cluster, NOW)).findings().stream()
                .map(Reason::code)
                .toList();
    }

    private void publish(Message... messages) {
        readModel.apply(
                Stream.of(messages).<DecodedRecord>map(DecodedRecord.Value::new).toList());
    }

    private static Cluster cluster(String id, String env, String... versions) {
        NodeSummary nodes = new NodeSummary(
                versions.length,
                1,
                versions.length,
                Stream.of(versions).collect(Collectors.toMap(version -> version, version -> 1)),
                0);
        return new Cluster(id, id, "", Map.of("env", env, "site", id), Policy.NONE, nodes, null, NOW, 1, null);
    }

    private static PolicyCluster standing(String id, PolicyCluster.State state) {
        return new PolicyCluster(
                id,
                id,
                "main",
                state,
                TARGET,
                WHY,
                null,
                state == PolicyCluster.State.PINNED ? new Wait(WHY, NOW) : null,
                null,
                null);
    }

    private static FleetFreeze freeze(String id, String selector, Instant until) {
        return new FleetFreeze(
                id,
                new FreezeSpec(id, Selector.parse(selector), until, "why"),
                Requester.SLIPWAY,
                NOW,
                List.of(),
                null);
    }

    private static FleetSettings endOfLife(String date) {
        return new FleetSettings(Map.of(), false, false, Map.of("v1.35", LocalDate.parse(date)));
    }

    private static UpgradePolicy policy() {
        UpgradePolicySpec spec = Json.MAPPER.readValue(
                "{'campaign': {'rollout': {'action': {'type': 'upgrade', 'channel': 'stable'}}}}".replace('\'', '"'),
                UpgradePolicySpec.class);
        return new UpgradePolicy("main", spec, Requester.SLIPWAY, NOW, null, 0, List.of());
    }
}
