package dev.slipway.gateway.page.sheet;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One screen's content. {@code sheet.jte} picks the template for each. */
public sealed interface Sheet
        permits FleetSheet,
                ClusterSheet,
                RolloutSheet,
                CampaignSheet,
                HistorySheet,
                Question,
                Sheet.Rollouts,
                Sheet.Campaigns,
                Sheet.NewRollout,
                Sheet.NewCampaign,
                Sheet.RolloutPreview,
                Sheet.CampaignPreview,
                Sheet.Refused {

    /** For the browser's tab. */
    String title();

    default @Nullable Section section() {
        return null;
    }

    record Rollouts(Slice<Rollout> rollouts) implements Sheet {

        /** Unfinished ones go first. */
        public static Rollouts of(List<Rollout> newestFirst, int page) {
            return new Rollouts(Slice.of(
                    newestFirst.stream()
                            .sorted(Comparator.comparing(
                                    rollout -> rollout.state().isFinished()))
                            .toList(),
                    page,
                    Link.to("/rollouts")));
        }

        @Override
        public String title() {
            return "Rollouts";
        }

        @Override
        public Section section() {
            return Section.ROLLOUTS;
        }
    }

    record Campaigns(Slice<Campaign> campaigns) implements Sheet {

        /** Unfinished ones go first. */
        public static Campaigns of(List<Campaign> newestFirst, int page) {
            return new Campaigns(Slice.of(
                    newestFirst.stream()
                            .sorted(Comparator.comparing(
                                    campaign -> campaign.state().isFinished()))
                            .toList(),
                    page,
                    Link.to("/campaigns")));
        }

        @Override
        public String title() {
            return "Campaigns";
        }

        @Override
        public Section section() {
            return Section.CAMPAIGNS;
        }
    }

    record NewRollout(Cluster cluster) implements Sheet {
        @Override
        public String title() {
            return "New rollout in " + cluster.name();
        }
    }

    record NewCampaign(String selector) implements Sheet {
        @Override
        public String title() {
            return "New campaign";
        }
    }

    /** {@code request} is the JSON that starts just what the plan shows. */
    record RolloutPreview(Cluster cluster, Plan plan, String request, String externalRef) implements Sheet {
        @Override
        public String title() {
            return Wording.work(plan.spec());
        }
    }

    /** {@code request} is the JSON that starts just what the plan shows. */
    record CampaignPreview(CampaignSpec spec, CampaignPlan plan, String request, String externalRef) implements Sheet {
        @Override
        public String title() {
            return Wording.work(spec.rollout());
        }
    }

    record Refused(Reason reason) implements Sheet {
        @Override
        public String title() {
            return Wording.heading(reason.code());
        }
    }
}
