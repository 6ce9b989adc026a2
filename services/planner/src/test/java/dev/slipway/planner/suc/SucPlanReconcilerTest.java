package dev.slipway.planner.suc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.planner.TestNode;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SucPlanReconcilerTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    private final SucPlanReconciler reconciler = new SucPlanReconciler();
    private final TestNode node = new TestNode("w1");

    @Test
    void aDependentPlanIsRequestedOnlyAfterItsDependencySucceeds() {
        TranslatedPlans translated = translated(
                plan("os", "version: '1', upgrade: {image: os, command: [patch]}"),
                plan(
                        "rke2",
                        "version: v1.33.7+rke2r3, upgrade: {image: rancher/rke2-upgrade}, prepare: {image: rancher/rke2-upgrade, args: [prepare, os]}"));

        assertThat(ask(translated, NOW, false)).containsExactly("os");
        assertThat(ask(translated, NOW.plusSeconds(59), true)).isEmpty();
        assertThat(ask(translated, NOW.plusSeconds(60), true)).containsExactly("os");
        assertThat(ask(translated, NOW.plusSeconds(61), true)).containsExactly("rke2");
    }

    @Test
    void repeatsARequestOnlyWhenANodeChangesOrAChannelPollIsDue() {
        TranslatedPlans translated = translated(
                plan("rke2", "channel: 'https://example.com/stable', upgrade: {image: rancher/rke2-upgrade}"));
        ask(translated, NOW, true);

        assertThat(ask(translated, NOW.plus(Duration.ofMinutes(14)), true)).isEmpty();
        assertThat(ask(translated, NOW.plus(Duration.ofMinutes(15)), true)).containsExactly("rke2");
        node.labelled("pool", "new");
        assertThat(ask(translated, NOW.plus(Duration.ofMinutes(16)), true)).containsExactly("rke2");
    }

    @Test
    void anInvalidPlanHoldsUpOnlyThoseThatWaitForIt() {
        String upgrade = "version: v1.33.7+rke2r3, upgrade: {image: rancher/rke2-upgrade}";
        TranslatedPlans translated = translated(
                plan("bad", upgrade + ", cordn: true"),
                plan("behind", upgrade + ", prepare: {image: rancher/rke2-upgrade, args: [prepare, bad]}"),
                plan("good", upgrade));

        assertThat(translated.invalid()).containsOnlyKeys("bad", "behind");
        assertThat(translated.specs()).map(RolloutSpec::sucPlans).containsExactly(List.of("good"));
    }

    /** Returns the names that were asked for, and answers each. */
    private List<String> ask(TranslatedPlans translated, Instant now, boolean accept) {
        List<Node> nodes = List.of(node.fact());
        EventContext about = EventContext.cluster(now, TestNode.CLUSTER, "edge", SucPlanReconciler.REQUESTER);
        List<PlannerCommand> commands = reconciler.commands(
                translated,
                new ClusterProgress(TestNode.describe(nodes, Policy.NONE, null), nodes, List.of(), List.of()),
                now);
        commands.stream()
                .map(command -> command.header().id())
                .forEach(id -> reconciler.recordAnswer(
                        accept
                                ? new Event.CommandAccepted(about, "", id, 1, null)
                                : new Event.CommandRefused(
                                        about, "", id, Reason.of(ReasonCode.OBJECT_MISSING, ""), null)));
        return commands.stream()
                .map(command -> ((PlannerCommand.StartRollout) command).spec().name())
                .toList();
    }

    private static TranslatedPlans translated(SourceText... plans) {
        return TranslatedPlans.of(List.of(plans), NOW);
    }

    private static SourceText plan(String name, String fields) {
        return new SourceText(
                name,
                "{apiVersion: upgrade.cattle.io/v1, kind: Plan, metadata: {name: " + name
                        + "}, spec: {concurrency: 1, nodeSelector: {}, " + fields + "}}");
    }
}
