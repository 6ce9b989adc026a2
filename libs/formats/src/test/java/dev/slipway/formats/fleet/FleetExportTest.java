package dev.slipway.formats.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyBuilder;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.formats.rollout.RolloutWriter;
import dev.slipway.formats.text.ScheduleSyntax;
import dev.slipway.formats.yaml.SourceText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetExportTest {
    private static final String FILE = """
        apiVersion: slipway.dev/v1
        kind: Fleet
        metadata: {name: shops}
        spec:
          clusters:
            - name: "007"
              labels: {canary: "true", floor: "010", note: "null", empty: ""}
              policy:
                maxWorkersOut: 25%
                runPlansIn: system-upgrade
                timeZone: Asia/Tokyo
                windows: ["last sun 1-5 local", {daysOfMonth: [1, last], start: 2am, end: 3am}]
                freezes: [2027-12-31, {from: 2027-12-24, reason: "costs $MONEY: a lot"}]
                registry: mirror.example.com:5000
                pullSecrets: [mirror]
                drainRules: [{action: leave, namespace: till, selector: app=db}]
                waivers: [{check: only-replica, reason: one node}]
                alerts: {url: "https://prom.example.com", selector: severity=critical, clusterLabel: cluster}
        """;
    private static final Policy BY_HAND = PolicyBuilder.builder(Policy.NONE)
            .freezes(List.of(ScheduleSyntax.freeze("2027-05-01")))
            .build();

    @Test
    void aFileSetsEveryFieldAndItsExportImportsUnchanged() {
        Cluster cluster = applied(FILE, BY_HAND);
        FleetExport export = FleetExport.of(List.of(cluster));
        assertThat(BY_HAND.changesTo(cluster.policy())).hasSize(11);
        assertThat(applied(RolloutWriter.yaml(export.documents()), cluster.policy()))
                .isEqualTo(cluster);
        assertThat(cluster.policy()
                        .changesTo(applied(RolloutWriter.yaml(export.documents()), Policy.NONE)
                                .policy()))
                .isEmpty();
        assertThat(export.warnings()).isEmpty();
    }

    @Test
    void anotherFleetsFreezeIsNotTakenOver() {
        Cluster cluster = applied(
                FILE.replace("shops", "zones").replace("2027-12-31", "2028-02-02"),
                applied(FILE, BY_HAND).policy());
        FleetExport export = FleetExport.of(List.of(cluster));
        assertThat(applied(RolloutWriter.yaml(export.documents()), cluster.policy()))
                .isEqualTo(cluster);
        assertThat(export.warnings()).singleElement().asString().contains("2028-02-02");
    }

    @Test
    void noneAndAnEmptyListClearAField() {
        String clearing = FILE.substring(0, FILE.indexOf("policy:"))
                + "policy: {maxWorkersOut: none, runPlansIn: none, timeZone: none, windows: [], freezes: [], registry: none, pullSecrets: [], drainRules: [], waivers: [], alerts: none}";
        assertThat(applied(clearing, applied(FILE, BY_HAND).policy()).policy()).isEqualTo(BY_HAND);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Asia/Tokyo    | Asia/Tokio         | did you mean Asia/Tokyo?
        only-replica  | etcd-unhealthy     | waivers[0].check: expected one of
        https://prom. | https://a:b@prom.  | with no user or query
        labels: {     | context: a # {     | kubeconfig: is required, here or in the defaults, to go with a context
        labels: {     | kubeconfig: "" # { | kubeconfig: is empty
        """)
    void refuses(String right, String wrong, String error) {
        assertThat(FleetFile.read(new SourceText("in.yaml", FILE.replace(right, wrong)), Map.of())
                        .diagnostics())
                .singleElement()
                .asString()
                .contains(error);
    }

    private static Cluster applied(String yaml, Policy before) {
        FleetFile file = FleetFile.read(new SourceText("in.yaml", yaml), Map.of());
        assertThat(file.diagnostics()).isEmpty();
        FleetFile.Member member = file.members().getFirst();
        return new Cluster(
                "id",
                member.name(),
                "https://a.example",
                member.labels(),
                member.policy().appliedTo(before),
                NodeSummary.of(List.of()),
                null,
                Instant.EPOCH,
                1,
                null);
    }
}
