package dev.slipway.gateway.web.model;

import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.Version;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The page of one campaign: its waves, and its clusters, with those that need attention first. */
public record CampaignPageModel(
        Campaign campaign,
        Badge verdict,
        List<ActionButton> buttons,
        List<Callout> callouts,
        List<WaveCard> waves,
        Pagination<Member> members)
        implements PageModel {

    private static final List<CampaignMember.State> LEAST_URGENT_FIRST = List.of(
            CampaignMember.State.SOAKING,
            CampaignMember.State.ACTIVE,
            CampaignMember.State.STRAGGLING,
            CampaignMember.State.FAILED);

    public record WaveCard(
            Campaign.WaveState wave, Badge badge, Campaign.Progress progress, List<ActionButton> buttons) {}

    /**
     * One cluster's row.
     *
     * @param versions what its nodes run now, oldest first; empty if the cluster has been removed
     * @param lastKnown whether the cluster is unreachable, so that its versions may have changed
     * @param soakEnds the earliest time at which the soak can end
     */
    public record Member(
            CampaignMember member,
            List<String> versions,
            boolean lastKnown,
            @Nullable Instant soakEnds,
            List<ActionButton> buttons) {}

    public static CampaignPageModel of(
            CampaignDetail detail, Function<String, Optional<Cluster>> clusterWithId, int page) {
        Campaign campaign = detail.campaign();

        List<CampaignMember> ordered = detail.members().stream()
                .sorted(Comparator.comparingInt(member -> -LEAST_URGENT_FIRST.indexOf(member.state())))
                .toList();
        return new CampaignPageModel(
                campaign,
                Badge.of(detail.campaign()),
                buttonsOf(campaign),
                calloutsOf(campaign),
                campaign.waves().stream().map(wave -> cardOf(wave, detail)).toList(),
                Pagination.of(ordered, page, Link.campaign(campaign.id()))
                        .map(member -> new Member(
                                member,
                                clusterWithId.apply(member.clusterId()).stream()
                                        .flatMap(cluster -> cluster.nodes().versions().keySet().stream())
                                        .sorted(Version.TEXT_ORDER)
                                        .toList(),
                                clusterWithId
                                        .apply(member.clusterId())
                                        .map(Cluster::problem)
                                        .isPresent(),
                                soakEndOf(member, campaign),
                                ActionButton.of(member.nextActions()))));
    }

    @Override
    public String title() {
        return UiText.name(campaign) + " " + campaign.progress().done() + "/"
                + campaign.progress().total() + " " + campaign.state().wireName();
    }

    @Override
    public MenuSection section() {
        return MenuSection.CAMPAIGNS;
    }

    public boolean canBeAmended() {
        return campaign.state() == Campaign.State.PAUSED || campaign.state() == Campaign.State.HALTED;
    }

    /** Resuming a halted campaign accepts every failure, so the retry is highlighted instead. */
    private static List<ActionButton> buttonsOf(Campaign campaign) {
        List<ActionButton> buttons = ActionButton.of(NextAction.resolving(null, campaign.nextActions()));
        if (!isHaltedWithFailures(campaign)) {
            return buttons;
        }
        Link retry = ActionButton.controlLink(campaign.id(), new CampaignControl.Retry(null));
        return buttons.stream()
                .map(button -> button.weight() == ActionButton.Weight.DANGER
                        ? button
                        : button.withWeight(
                                button.link().equals(retry) ? ActionButton.Weight.PRIMARY : ActionButton.Weight.PLAIN))
                .toList();
    }

    private static boolean isHaltedWithFailures(Campaign campaign) {
        return campaign.state() == Campaign.State.HALTED && campaign.progress().failed() > 0;
    }

    private static List<Callout> calloutsOf(Campaign campaign) {
        return Stream.concat(
                        Optional.ofNullable(campaign.cause()).stream()
                                .map(cause -> Callout.of(
                                        campaign.state() == Campaign.State.HALTED && !isHaltedWithFailures(campaign)
                                                ? Callout.STUCK
                                                : Badge.of(campaign.state()),
                                        cause)),
                        Optional.ofNullable(campaign.waiting()).stream()
                                .map(wait -> Callout.of(
                                        wait.reason().remedy() == null ? Callout.WAITING : Callout.STUCK,
                                        wait.reason(),
                                        wait.since(),
                                        List.of())))
                .toList();
    }

    private static WaveCard cardOf(Campaign.WaveState wave, CampaignDetail detail) {
        Campaign campaign = detail.campaign();
        Campaign.Progress progress = Campaign.Progress.of(detail.members().stream()
                .filter(member -> wave.name().equals(member.wave()))
                .toList());
        boolean isNext = campaign.currentWave().equals(Optional.of(wave));
        List<ActionButton> approval = ActionButton.approving(campaign, wave);
        return new WaveCard(
                wave,
                isNext && !approval.isEmpty() ? Badge.NEEDS_APPROVAL : badgeOf(wave, progress),
                progress,
                isNext
                        ? approval
                        : approval.stream()
                                .map(button -> button.withWeight(ActionButton.Weight.PLAIN))
                                .toList());
    }

    private static Badge badgeOf(Campaign.WaveState wave, Campaign.Progress progress) {
        if (progress.failed() > 0) {
            return new Badge(progress.failed() + " failed", Badge.Tone.BAD);
        }
        if (progress.active() > 0) {
            return Badge.of(Campaign.State.RUNNING);
        }
        if (progress.soaking() > 0) {
            return Badge.of(CampaignMember.State.SOAKING);
        }
        if (wave.startedAt() == null) {
            return new Badge("Not started", Badge.Tone.QUIET);
        }
        if (progress.straggling() + progress.missed() > 0) {
            return new Badge("Incomplete", Badge.Tone.WARNING);
        }
        if (progress.pending() > 0) {
            return Callout.WAITING;
        }
        return progress.skipped() > 0
                ? Badge.finishedWithout(UiText.count(progress.skipped(), "cluster"))
                : new Badge("Done", Badge.Tone.GOOD);
    }

    private static @Nullable Instant soakEndOf(CampaignMember member, Campaign campaign) {
        return campaign.waves().stream()
                .filter(wave -> member.state() == CampaignMember.State.SOAKING
                        && wave.name().equals(member.wave()))
                .map(wave -> member.since().plus(wave.soak()))
                .findFirst()
                .orElse(null);
    }
}
