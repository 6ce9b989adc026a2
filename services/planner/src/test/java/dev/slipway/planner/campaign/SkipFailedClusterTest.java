package dev.slipway.planner.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignMember.State;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.event.Event;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import org.junit.jupiter.api.Test;

class SkipFailedClusterTest {
    @Test
    void aSkipAcceptsOneFailureAndTheLastOneResumesTheCampaign() {
        ModelFleet fleet = new ModelFleet("a", "b", "c")
                .start("'skipCanary': true, 'concurrency': 2")
                .fail("a")
                .failWhilePaused("b");
        assertThat(fleet.campaign().cause().remedy())
                .contains("`slipway campaign skip " + ModelFleet.ID + " --cluster a`");

        assertThat(fleet.control(new CampaignControl.Skip("a")).campaign().state())
                .isEqualTo(Campaign.State.HALTED);
        CampaignMember skipped = fleet.state.members().getFirst();
        assertThat(skipped.nextActions()).map(NextAction::verb).containsExactly("retry");
        assertThat(skipped.note().reason().message()).isEqualTo("the Job failed; skipped by ada");
        assertThat(fleet.events(Event.MemberChanged.class).getLast().message())
                .isEqualTo("a stays failed, and was skipped by ada");

        assertThat(fleet.control(new CampaignControl.Skip("b")).active()).containsExactly("c");
        assertThat(fleet.succeed("c").campaign().state())
                .as("a skip does not erase a failure")
                .isEqualTo(Campaign.State.FAILED);
        assertThat(fleet.in(State.FAILED)).containsExactly("a", "b");
    }

    @Test
    void aSkipThatWasSentBeforeTheHaltAcceptsNoFailure() {
        ModelFleet fleet = new ModelFleet("a", "b").start("").fail("a");

        Event.Answer answer = fleet.ask(new CampaignPlannerCommand.ControlCampaign(
                fleet.header(), ModelFleet.ID, new CampaignControl.Skip("a"), null, false));

        assertThat(answer).isInstanceOf(Event.CommandRefused.class);
        assertThat(fleet.active()).isEmpty();
    }

    @Test
    void aSkipDoesNotLiftTheHaltOfARestore() {
        ModelFleet fleet = new ModelFleet("a", "b", "c")
                .start("'skipCanary': true, 'maxFailures': 1")
                .fail("a");
        fleet.ask(new CampaignPlannerCommand.HaltAfterRestore(fleet.header(), ModelFleet.ID));

        assertThat(fleet.control(new CampaignControl.Skip("a"))
                        .campaign()
                        .cause()
                        .code())
                .isEqualTo(ReasonCode.RESTORE_DETECTED);
    }
}
