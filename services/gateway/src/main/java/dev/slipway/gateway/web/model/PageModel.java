package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The content of one page or dialog. {@code content.jte} selects the template for each type. */
public sealed interface PageModel
        permits FleetPageModel,
                ClusterPageModel,
                RolloutPageModel,
                CampaignPageModel,
                HistoryPageModel,
                ConfirmationDialog,
                RulesPageModel,
                PolicyPageModel,
                VersionsPageModel,
                ReadinessPageModel,
                ChangeForm,
                PageModel.ChangePreview,
                PageModel.Policies,
                PageModel.Rollouts,
                PageModel.Campaigns,
                PageModel.NewRollout,
                PageModel.NewCampaign,
                PageModel.RolloutPreview,
                PageModel.CampaignPreview,
                PageModel.Refused {

    /** Returns the title for the browser's tab. */
    String title();

    default @Nullable MenuSection section() {
        return null;
    }

    record Rollouts(Pagination<Rollout> rollouts) implements PageModel {

        /** Lists the unfinished rollouts first. */
        public static Rollouts of(List<Rollout> newestFirst, int page) {
            return new Rollouts(Pagination.of(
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
        public MenuSection section() {
            return MenuSection.ROLLOUTS;
        }
    }

    record Campaigns(Pagination<Campaign> campaigns) implements PageModel {

        /** Lists the unfinished campaigns first. */
        public static Campaigns of(List<Campaign> newestFirst, int page) {
            return new Campaigns(Pagination.of(
                    newestFirst.stream()
                            .sorted(Comparator.comparing(
                                    campaign -> campaign.state().isFinished()))
                            .toList(),
                    page,
                    Link.to("/campaigns")));
        }

        public List<ActionButton> pendingApproval(Campaign campaign) {
            return campaign.currentWave()
                    .map(wave -> ActionButton.approving(campaign, wave))
                    .orElse(List.of());
        }

        @Override
        public String title() {
            return "Campaigns";
        }

        @Override
        public MenuSection section() {
            return MenuSection.CAMPAIGNS;
        }
    }

    record Policies(List<PolicyDetail> policies) implements PageModel {
        @Override
        public String title() {
            return "Policies";
        }

        @Override
        public MenuSection section() {
            return MenuSection.POLICIES;
        }
    }

    /**
     * The answer to the dry run of a {@link ChangeForm}.
     *
     * @param findings those of the work that would remain
     * @param action where the confirmation is posted
     */
    record ChangePreview(String title, String message, List<Finding> findings, Link action, Confirmation confirmation)
            implements PageModel {}

    record NewRollout(Cluster cluster) implements PageModel {
        @Override
        public String title() {
            return "New rollout in " + cluster.name();
        }
    }

    /** {@code clusterNames} is empty if the selector alone says which clusters are meant. */
    record NewCampaign(String selector, List<String> clusterNames) implements PageModel {
        /** Takes the clusters that the fleet page shows under this filter, and never more. */
        public static NewCampaign of(List<ClusterRow> all, FleetFilter filter) {
            List<String> names = ApiRefusal.unlessValid(() -> filter.searched(all)).stream()
                    .filter(filter::hasCondition)
                    .filter(filter::hasVersion)
                    .map(row -> row.cluster().name())
                    .toList();
            if (filter.isOnlyLabels()) {
                return new NewCampaign(filter.selector(), List.of());
            }
            if (names.isEmpty()) {
                throw new ApiRefusal(Reason.of(ReasonCode.NOTHING_SELECTED, "no cluster matches the fleet's filter now")
                        .withRemedy("go back and change the filter"));
            }
            if (names.size() > CampaignSpec.MAX_CLUSTER_NAMES) {
                throw new ApiRefusal(Reason.of(
                                ReasonCode.INVALID_REQUEST,
                                "the filter matches " + UiText.count(names.size(), "cluster")
                                        + ", and a campaign takes " + UiText.number(CampaignSpec.MAX_CLUSTER_NAMES)
                                        + " by name at most")
                        .withRemedy("narrow the filter, or filter by labels alone"));
            }
            return new NewCampaign(filter.selector(), names);
        }

        @Override
        public String title() {
            return "New campaign";
        }
    }

    record RolloutPreview(Cluster cluster, Plan plan, Confirmation confirmation) implements PageModel {
        @Override
        public String title() {
            return UiText.actionTitle(plan.spec());
        }
    }

    record CampaignPreview(CampaignSpec spec, CampaignPlan plan, Confirmation confirmation) implements PageModel {
        @Override
        public String title() {
            return UiText.actionTitle(spec.rollout());
        }
    }

    record Refused(Reason reason) implements PageModel {
        @Override
        public String title() {
            return UiText.heading(reason.code());
        }
    }
}
