package dev.slipway.gateway.web.model;

import static dev.slipway.gateway.web.TestRecords.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.gateway.web.TestRecords;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ActionButtonsTest {
    @Test
    void eachActionGetsAButtonUnlessItIsOfALaterRelease() {
        List<NextAction> actions = List.of(
                NextAction.readmit("w1").inCluster("edge"),
                NextAction.release("w1", "ann lee").inCluster("edge"),
                NextAction.overrideToken("w1").inCluster("edge"),
                NextAction.of("r-1", new RolloutControl.Evict(null, "shop/db-0"), null),
                new NextAction("rollout", "hibernate", "r-1", Map.of(), false, null),
                NextAction.of("r-1", new RolloutControl.Retry("w1"), null),
                NextAction.of("c-1", new CampaignControl.Approve("eu west"), null));

        assertThat(ActionButton.of(actions))
                .map(button -> button.label() + " at " + button.link().href())
                .containsExactly(
                        "Readmit w1 at /clusters/edge/nodes/w1/readmit",
                        "Release w1 at /clusters/edge/nodes/w1/release?holder=ann%20lee",
                        "Override the token of w1 at /clusters/edge/nodes/w1/override",
                        "Delete shop/db-0 at /rollouts/r-1/evict?pod=shop%2Fdb-0",
                        "Retry w1 at /rollouts/r-1/retry?node=w1",
                        "Approve eu west at /campaigns/c-1/approve?wave=eu%20west");
    }

    @Test
    void onlyAResumeThatWasConfirmedForAHaltedCampaignAcceptsFailures() {
        ConfirmationDialog paused = resumeOf(Campaign.State.PAUSED);
        ConfirmationDialog halted = resumeOf(Campaign.State.HALTED);

        assertThat(paused.button().link().href()).isEqualTo("/campaigns/c-1/resume");
        assertThat(paused.consequence()).doesNotContain("failed");
        assertThat(halted.button().link().href()).isEqualTo("/campaigns/c-1/resume?halted=true");
        assertThat(halted.consequence()).contains("without the failed clusters");
    }

    private static ConfirmationDialog resumeOf(Campaign.State state) {
        CampaignSpec spec = CampaignSpec.withDefaults(
                null, null, null, TestRecords.UPGRADE, null, null, false, null, null, null, null, 0, null, null);
        var oneFailed = new Campaign.Progress(2, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0);
        Campaign campaign = new Campaign(
                "c-1",
                spec,
                Requester.SLIPWAY,
                state,
                null,
                null,
                List.of(),
                oneFailed,
                List.of(),
                List.of(),
                at(0),
                at(9),
                null,
                1,
                List.of(),
                null,
                null);
        return ConfirmationDialog.about(campaign, new CampaignControl.Resume(), null);
    }
}
