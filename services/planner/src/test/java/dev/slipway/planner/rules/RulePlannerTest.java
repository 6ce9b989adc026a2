package dev.slipway.planner.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.planner.TestRules;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.RulePlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RulePlannerTest {
    private final Map<String, SlotClaim> claims = new HashMap<>();
    private final List<Cluster> clusters =
            List.of(cluster("a", Map.of("env", "prod", "site", "x")), cluster("b", Map.of("env", "lab")));
    private Instant now = Instant.parse("2030-01-07T12:00:00Z");
    private FleetRules rules = FleetRules.NONE;
    private List<String> answered = List.of();
    private int commands;

    @Test
    void aFreezeIsRecordedOnceAndSoIsItsLifting() {
        RulePlannerCommand add = command(freeze(null, "env=prod", now.plusSeconds(60), false));
        assertThat(decide(add))
                .hasSize(2)
                .first()
                .extracting(Event::message)
                .asString()
                .contains("stops the clusters with env=prod (1 now) until 2030-01-07T12:01:00Z");
        assertThat(decide(add)).as("a duplicate").isEmpty();
        assertThat(rules.freezeOn(clusters.getFirst(), null, now)).isPresent();
        assertThat(rules.freezeOn(clusters.getFirst(), null, now.plusSeconds(60)))
                .isEmpty();

        ask(new RuleCommand.LiftFreeze(rules.freezes().getFirst().id(), "over", null));
        assertThat(rules.freezeOn(clusters.getFirst(), null, now)).isEmpty();
        assertThat(rules.freezes().getFirst().lifted().by()).isEqualTo(TestRules.BOB);
        now = now.plus(Duration.ofDays(31));
        decide(null);
        assertThat(rules.freezes()).isEmpty();
    }

    @Test
    void theSameNamedFreezeStaysLiftedHoweverOftenItIsApplied() {
        ask(freeze("audit", "", null, false));
        ask(new RuleCommand.LiftFreeze("audit", null, null));
        now = now.plus(Duration.ofDays(31));
        decide(null);

        assertThat(ask(freeze("audit", "", null, false)).message()).contains("has ended");
        assertThat(rules.freezeOn(clusters.getFirst(), null, now)).isEmpty();
    }

    @Test
    void badInputAndDryRunsChangeNothing() {
        assertThat(ask(freeze(null, "", now, false)).message()).contains("is past");
        assertThat(ask(freeze(null, "evn=prod", null, false)).message()).isEqualTo("no cluster has the label evn");
        assertThat(ask(new RuleCommand.SetSettings(
                                new FleetSettings(Map.of("stie", 1), true, true, Map.of()), false, null, null))
                        .message())
                .isEqualTo("no cluster has the label stie");
        assertThat(ask(new RuleCommand.LiftFreeze("f-none", null, null))).isInstanceOf(Event.CommandRefused.class);
        assertThat(ask(new RuleCommand.AllowVersion(Version.parse("v1.33.7"), null, null)))
                .isInstanceOf(Event.CommandRefused.class);
        assertThat(ask(freeze(null, "env=later", null, true)).message()).contains("not applied", "(none now)");
        assertThat(ask(new RuleCommand.SetSettings(TestRules.onePerSite(), true, null, null))
                        .message())
                .contains("the label site is missing on 1 cluster");

        assertThat(rules).isEqualTo(FleetRules.NONE);
    }

    @Test
    void aDenialWithoutASuffixCoversEveryReleaseAndIsTakenBackAsAWhole() {
        Version release = Version.parse("v1.33.7+k3s1");
        ask(new RuleCommand.DenyVersion(Version.parse("v1.33.7"), "breaks DNS", null));

        assertThat(ask(new RuleCommand.AllowVersion(release, null, null)).message())
                .endsWith("covered by the denial of v1.33.7");
        assertThat(rules.denialOf(release)).isPresent();
        ask(new RuleCommand.AllowVersion(Version.parse("v1.33.7"), null, null));
        assertThat(rules.denialOf(release)).isEmpty();
    }

    @Test
    void slotsGoInTheOrderOfArrivalAndAreFreedOnlyByANewerClaim() {
        ask(new RuleCommand.SetSettings(TestRules.onePerSite(), false, null, null));
        claim("c", 5, "x", false);
        claim("b", 1, "x", false);
        claim("a", 1, "x", false);
        assertThat(claim("d", 1, "y", false)).containsExactly("c", "d");

        claims.remove("c");
        assertThat(claim("d", 1, "y", false))
                .as("a cache that has not seen the claim")
                .containsExactly("c", "d");
        assertThat(claim("c", 4, null, false))
                .as("a cache that has an older one")
                .containsExactly("c", "d");
        assertThat(claim("c", 6, null, false)).containsExactly("b", "d");

        claim("e", 1, "x", true);
        assertThat(claim("b", 2, null, false)).as("e has a node out already").containsExactly("d", "e");
    }

    private List<String> claim(String cluster, long sequence, String site, boolean started) {
        now = now.plusSeconds(1);
        claims.put(
                cluster,
                new SlotClaim(
                        cluster, cluster, sequence, site == null ? Map.of() : Map.of("site", site), now, started));
        decide(null);
        return rules.slots().stream().map(Slot::clusterId).toList();
    }

    private static RuleCommand freeze(String name, String selector, Instant until, boolean dryRun) {
        return new RuleCommand.AddFreeze(
                new FreezeSpec(name, Selector.parse(selector), until, "incident"), dryRun, null);
    }

    private Event ask(RuleCommand request) {
        return decide(command(request)).getLast();
    }

    /** The command goes through JSON, as it does on its topic. */
    private RulePlannerCommand command(RuleCommand request) {
        var command = new RulePlannerCommand(
                new Command.Header("command-" + ++commands, TestRules.BOB, now.plusSeconds(25)), request);
        return Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(command), RulePlannerCommand.class);
    }

    private List<Event> decide(RulePlannerCommand command) {
        RulePlanner.Decision decision =
                RulePlanner.decide(rules, answered, new RulePlanner.Input(now, () -> clusters, claims), command);
        rules = decision.rules();
        answered = decision.answered();
        return decision.events();
    }

    private static Cluster cluster(String name, Map<String, String> labels) {
        return new Cluster(
                name, name, "", labels, Policy.NONE, NodeSummary.of(List.of()), null, Instant.EPOCH, 1, null);
    }
}
