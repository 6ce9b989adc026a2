package dev.slipway.planner.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.planner.Stall;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Brings about each stall of a campaign. {@link ModelFleet} tries every action that is offered. */
class CampaignWaysOutTest {
    static Stream<ReasonCode> stalls() {
        return Stream.concat(Stall.CAMPAIGN.codes(), Stream.of(ReasonCode.APPROVAL_NEEDED));
    }

    @ParameterizedTest
    @MethodSource("stalls")
    void eachCommandThatItsRemedyAdvisesIsOffered(ReasonCode code) {
        CampaignState state = bringAbout(code).state();
        List<Reason> shown = Stream.concat(
                        Stream.ofNullable(state.campaign().cause()),
                        Stream.ofNullable(state.campaign().waiting()).map(Wait::reason))
                .toList();
        Stream<Reason> notes = state.members().stream()
                .flatMap(member -> Stream.ofNullable(member.note()))
                .map(Wait::reason);
        List<String> offered = Stream.concat(
                        state.campaign().nextActions().stream(),
                        state.members().stream().flatMap(member -> member.nextActions().stream()))
                .map(NextAction::commandLine)
                .toList();

        assertThat(Stream.concat(shown.stream(), notes)).map(Reason::code).contains(code);
        assertThat(shown.stream().flatMap(SuggestedCommand::actionsIn))
                .map(NextAction::commandLine)
                .isNotEmpty()
                // An offered approval also names its wave.
                .allSatisfy(advised -> assertThat(offered)
                        .anyMatch(offer -> offer.equals(advised) || offer.startsWith(advised + " --wave ")));
    }

    private static ModelFleet bringAbout(ReasonCode code) {
        return switch (code) {
            case CANARY_FAILED -> new ModelFleet("a", "b").start("").fail("a");
            case CLUSTERS_FAILED ->
                new ModelFleet("a", "b").start("'skipCanary': true").fail("a");
            case SOAK_FAILED ->
                new ModelFleet("a", "b")
                        .start("'soak': 'PT10M'")
                        .succeed("a")
                        .ready("a", 2)
                        .pass(Duration.ofHours(2));
            case STRAGGLERS ->
                new ModelFleet("a", "b")
                        .start("")
                        .reach("b", false)
                        .succeed("a")
                        .pass(Duration.ofMinutes(1));
            case CLUSTER_LIMIT ->
                new ModelFleet("a site=x", "b site=x")
                        .start(
                                "'skipCanary': true, 'concurrency': 2, 'maxFailures': 1, 'concurrencyPerLabel': {'site': 1}")
                        .fail("a");
            case APPROVAL_NEEDED ->
                new ModelFleet("a", "b").start("'waves': [{'approval': true}]").succeed("a");
            default -> throw new AssertionError(code + " needs a scenario");
        };
    }
}
