package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The campaign queries of {@link FleetQueries}. A limited caller sees a campaign only if they may access all of its
 * clusters.
 */
public final class CampaignQueries {
    private final FleetStore store;
    private final FleetQueries fleet;

    CampaignQueries(FleetStore store, FleetQueries fleet) {
        this.store = store;
        this.fleet = fleet;
    }

    /** Returns the campaigns, newest first. */
    public List<Campaign> all() {
        return after("").toList();
    }

    /** Returns the campaigns after a sort key of {@link SortOrder#CAMPAIGNS}. */
    public Stream<Campaign> after(String sortKey) {
        return store.campaignsInOrder.after(sortKey).filter(this::isVisible);
    }

    /** A name refers to the latest campaign that has it. */
    public Campaign named(String idOrName) {
        return at(idOrName, 0)
                .or(() -> after("")
                        .filter(campaign -> idOrName.equals(campaign.spec().name()))
                        .findFirst())
                .orElseThrow(() -> new ApiRefusal(Reason.of(
                                ReasonCode.CAMPAIGN_NOT_FOUND,
                                "no campaign has the id or name '" + MessageText.excerpt(idOrName, 70) + "'")
                        .withRemedy("see the known ones with: slipway campaign list")));
    }

    public Optional<Campaign> at(String id, long revision) {
        return store.campaigns.get(id).filter(campaign -> campaign.revision() >= revision && isVisible(campaign));
    }

    public CampaignDetail detailOf(Campaign campaign) {
        return new CampaignDetail(
                campaign,
                store.members
                        .under(campaign.id())
                        .sorted(Comparator.comparingInt(CampaignMember::turn))
                        .toList());
    }

    private boolean isVisible(Campaign campaign) {
        return !fleet.isLimited()
                || (store.members.under(campaign.id()).findAny().isPresent()
                        && store.members
                                .under(campaign.id())
                                .map(CampaignMember::clusterId)
                                .allMatch(id -> fleet.isClusterVisible(id) || wasInReach(id, campaign)));
    }

    /** A removed cluster has no labels left, but it matched the campaign's selector when it became a member. */
    private boolean wasInReach(String clusterId, Campaign campaign) {
        return store.clusters.get(clusterId).isEmpty()
                && fleet.reachesAllOf(campaign.spec().clusters());
    }
}
