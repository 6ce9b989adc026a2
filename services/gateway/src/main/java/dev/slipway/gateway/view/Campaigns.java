package dev.slipway.gateway.view;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.gateway.refusal.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The campaigns' part of the {@link Fleet}. */
public final class Campaigns {
    private final Shelf<Campaign> campaigns = new Shelf<>();
    private final Shelf<CampaignMember> members = new Shelf<>();

    void put(Campaign campaign) {
        campaigns.put(campaign);
    }

    void put(CampaignMember member) {
        members.put(member);
    }

    Optional<Document> remove(String key) {
        return campaigns.remove(key).or(() -> members.remove(key));
    }

    /** A campaign comes after its members, as it does on its topic. */
    Stream<Document> documents() {
        return Stream.concat(members.all(), campaigns.all());
    }

    /** Newest first. */
    public List<Campaign> all() {
        return campaigns
                .all()
                .sorted(Comparator.comparing(Campaign::createdAt).reversed())
                .toList();
    }

    /** A name stands for the latest campaign that has it. */
    public Campaign named(String idOrName) {
        return campaigns
                .get(idOrName)
                .or(() -> all().stream()
                        .filter(campaign -> idOrName.equals(campaign.spec().name()))
                        .findFirst())
                .orElseThrow(() -> new Refusal(Reason.of(
                                ReasonCode.CAMPAIGN_NOT_FOUND,
                                "no campaign has the id or name '" + Words.excerpt(idOrName, 70) + "'")
                        .withRemedy("see the known ones with: slipway campaign list")));
    }

    public Optional<Campaign> at(String id, long revision) {
        return campaigns.get(id).filter(campaign -> campaign.revision() >= revision);
    }

    public CampaignDetail detailOf(Campaign campaign) {
        return new CampaignDetail(
                campaign,
                members.under(campaign.id())
                        .sorted(Comparator.comparingInt(CampaignMember::turn))
                        .toList());
    }
}
