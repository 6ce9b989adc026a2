package dev.slipway.formats.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.formats.text.ScheduleSyntax;
import dev.slipway.formats.yaml.Diagnostic;
import dev.slipway.formats.yaml.SourceText;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FleetFileTest {
    private static final String HEAD = "apiVersion: slipway.dev/v1\nkind: Fleet\nspec:\n";

    @Test
    void aClusterTakesTheDefaultsThatItDoesNotReplaceAndBothTheirFreezes() {
        List<FleetFile.Member> members = read("""
              defaults:
                kubeconfig: sites/{name}.yaml
                server: https://{name}.${DOMAIN}:6443
                labels: {tier: edge, region: eu}
                policy: {maxWorkersOut: 25%, windows: [sat 22-4], freezes: [2026-12-24]}
              clusters:
                - name: oslo
                - name: lima
                  kubeconfig: all.yaml
                  context: south
                  labels: {region: sa, rack: 07}
                  policy: {maxWorkersOut: none, windows: [], freezes: [{from: 2026-07-28, reason: holiday}]}
            """).members();

        assertThat(members.getFirst().kubeconfig()).isEqualTo("sites/oslo.yaml");
        assertThat(members.getFirst().server()).isEqualTo("https://oslo.example.com:6443");
        assertThat(members.getFirst()
                        .policy()
                        .appliedTo(new Policy(
                                null, "plans", List.of(), List.of(), null, null, null, List.of(), List.of(), List.of(),
                                null)))
                .isEqualTo(new Policy(
                        Concurrency.parse("25%"),
                        "plans",
                        List.of(ScheduleSyntax.window("sat 22-4")),
                        List.of(ScheduleSyntax.freeze("2026-12-24")),
                        Map.of("fleet.yaml", List.of(ScheduleSyntax.freeze("2026-12-24"))),
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of(),
                        null));
        FleetFile.Member lima = members.getLast();
        assertThat(lima.place()).isEqualTo("fleet.yaml:11");
        assertThat(lima.labels()).isEqualTo(Map.of("tier", "edge", "region", "sa", "rack", "07"));
        Policy policy = lima.policy()
                .appliedTo(new Policy(
                        Concurrency.of(1),
                        null,
                        List.of(ScheduleSyntax.window("1-2")),
                        List.of(),
                        null,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of(),
                        null));
        assertThat(policy.maxWorkersOut()).isNull();
        assertThat(policy.windows()).isEmpty();
        assertThat(policy.freezes()).map(Freeze::reason).containsExactly(null, "holiday");
    }

    @Test
    void everyMistakeIsReportedWithItsLine() {
        FleetFile fleet = read("""
              clusters:
                - {name: a, kubeconfig: a.yaml}
                - {name: a, kubeconfig: b.yaml}
                - {name: b}
                - {name: c d, kubeconfig: c.yaml}
                - {name: e, kubeconfig: e.yaml, lables: {}}
                - {name: f, kubeconfig: f.yaml, labels: {site: New York}}
                - {name: g, kubeconfig: g.yaml, policy: {windows: [nights]}}
            """);

        assertThat(fleet.members()).isEmpty();
        assertThat(fleet.diagnostics())
                .map(Diagnostic::place)
                .containsExactly(
                        "fleet.yaml:6: spec.clusters[1].name",
                        "fleet.yaml:8: spec.clusters[3].name",
                        "fleet.yaml:9: spec.clusters[4].lables",
                        "fleet.yaml:10: spec.clusters[5].labels.site",
                        "fleet.yaml:11: spec.clusters[6].policy.windows[0]");
    }

    @Test
    void aDefaultServerWithoutTheNameIsForOneClusterOnly() {
        String defaults = "  defaults: {kubeconfig: all.yaml, server: 'https://one.example.com'}\n";
        FleetFile shared = read(defaults + "  clusters: [{name: a}, {name: b}]");

        assertThat(shared.members()).isEmpty();
        assertThat(shared.diagnostics())
                .singleElement()
                .asString()
                .contains("spec.defaults.server", "has no {name}", "2 clusters");
        assertThat(read(defaults + "  clusters: [{name: a}, {name: b, server: 'https://two.example.com'}]")
                        .members())
                .map(FleetFile.Member::server)
                .containsExactly("https://one.example.com", "https://two.example.com");
    }

    @Test
    void aKubeconfigOrAnEmptyFleetIsRefused() {
        assertThat(FleetFile.read(new SourceText("config", "kind: Config"), Map.of())
                        .diagnostics())
                .singleElement()
                .asString()
                .contains("without -f");
        assertThat(read("  clusters: []").diagnostics())
                .singleElement()
                .asString()
                .contains("from 1 to 5000 clusters");
    }

    private static FleetFile read(String spec) {
        return FleetFile.read(new SourceText("fleet.yaml", HEAD + spec), Map.of("DOMAIN", "example.com"));
    }
}
