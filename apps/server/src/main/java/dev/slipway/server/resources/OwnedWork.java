package dev.slipway.server.resources;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.server.gitops.FleetView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Everything in Slipway that one resource has asked for. It is found by its name and its requester, and never by the
 * resource's status, which someone else might have written.
 *
 * @param members the rollouts of its unfinished campaigns
 */
record OwnedWork(
        List<Rollout> rollouts,
        List<Campaign> campaigns,
        List<Rollout> members,
        @Nullable UpgradePolicy policy) {
    static final String POLICY_CAMPAIGN = "policy-";

    /** The reason that a deletion gives, by which a later resource of the same name knows that no operator aborted its work. */
    static final String DELETED = "its custom resource was deleted";

    /** One request that helps to end the work. */
    sealed interface Step {}

    record ControlRollout(String id, RolloutControl control) implements Step {}

    record ControlCampaign(String id, CampaignControl control) implements Step {}

    record RemovePolicy(String name) implements Step {}

    static OwnedWork of(CustomResource.Id id, String name, FleetView fleet) {
        Predicate<Requester> isOwn = requester -> NamespaceTokens.isOf(id.namespace(), requester);
        if (id.kind() == ResourceKind.ROLLOUT) {
            return new OwnedWork(
                    fleet.rolloutsNamed(name).stream()
                            .filter(rollout -> isOwn.test(rollout.requester()))
                            .toList(),
                    List.of(),
                    List.of(),
                    null);
        }
        boolean isPolicy = id.kind() == ResourceKind.POLICY;
        List<Campaign> campaigns = fleet.campaignsNamed(isPolicy ? POLICY_CAMPAIGN + name : name).stream()
                .filter(campaign -> isOwn.test(campaign.requester()))
                .toList();
        return new OwnedWork(
                List.of(),
                campaigns,
                campaigns.stream()
                        .filter(campaign -> !campaign.state().isFinished())
                        .flatMap(campaign -> fleet.rolloutsOf(campaign).stream())
                        .toList(),
                fleet.policiesNamed(name).stream()
                        .filter(policy -> isPolicy && isOwn.test(policy.requester()))
                        .findFirst()
                        .orElse(null));
    }

    boolean isUnfinished() {
        return policy != null
                || unfinishedCampaign().isPresent()
                || rollouts.stream().anyMatch(rollout -> !rollout.state().isFinished());
    }

    Optional<Campaign> unfinishedCampaign() {
        return campaigns.stream()
                .filter(campaign -> !campaign.state().isFinished())
                .findFirst();
    }

    /** Returns the unchanged resource's campaign if it was aborted or has failed, and has another selector than {@code asked}. The namespace's selector is part of a campaign's, so a change of it would otherwise run that campaign again. */
    Optional<Campaign> stoppedUnderAnotherGrant(CustomResource resource, CampaignSpec asked) {
        return campaigns.stream()
                .max(Comparator.comparing(Campaign::createdAt))
                .filter(last -> last.state() == Campaign.State.ABORTED || last.state() == Campaign.State.FAILED)
                .filter(last -> resource.isObserved()
                        && last.id().equals(resource.status().id())
                        && !wasDeleted())
                .filter(last -> !last.spec().clusters().equals(asked.clusters())
                        && last.spec().rollout().equals(asked.rollout()));
    }

    /** Whether the latest run ended because an earlier resource of this name was deleted. */
    boolean wasDeleted() {
        return rollouts.stream()
                .max(Comparator.comparing(Rollout::createdAt))
                .map(Rollout::cause)
                .or(() -> campaigns.stream()
                        .max(Comparator.comparing(Campaign::createdAt))
                        .map(Campaign::cause))
                .filter(cause ->
                        cause.message().startsWith("aborted") && cause.message().endsWith(DELETED))
                .isPresent();
    }

    /** Returns the next requests of a deletion. An abort would cancel a drain, so the work is first paused until its nodes in progress are done. */
    List<Step> stepsToEnd() {
        List<Step> steps = new ArrayList<>();
        boolean busy = members.stream().anyMatch(OwnedWork::isBusy)
                || campaigns.stream().anyMatch(campaign -> campaign.state() == Campaign.State.RUNNING);
        if (policy != null && !busy) {
            // The policy goes first, because it would pin the clusters of an aborted campaign.
            steps.add(new RemovePolicy(policy.name()));
        }
        for (Campaign campaign : campaigns) {
            if (campaign.state() == Campaign.State.RUNNING) {
                steps.add(new ControlCampaign(campaign.id(), new CampaignControl.Pause()));
            } else if (!busy
                    && policy == null
                    && (campaign.state() == Campaign.State.PAUSED || campaign.state() == Campaign.State.HALTED)) {
                steps.add(new ControlCampaign(campaign.id(), new CampaignControl.Abort()));
            }
        }
        for (Rollout rollout : rollouts) {
            if (rollout.state() == Rollout.State.RUNNING) {
                steps.add(new ControlRollout(rollout.id(), new RolloutControl.Pause()));
            } else if (!isBusy(rollout)
                    && (rollout.state() == Rollout.State.PAUSED || rollout.state() == Rollout.State.QUEUED)) {
                steps.add(new ControlRollout(rollout.id(), new RolloutControl.Abort()));
            }
        }
        return steps;
    }

    private static boolean isBusy(Rollout rollout) {
        return rollout.state() == Rollout.State.RUNNING
                || (!rollout.state().isFinished() && rollout.progress().active() > 0);
    }
}
