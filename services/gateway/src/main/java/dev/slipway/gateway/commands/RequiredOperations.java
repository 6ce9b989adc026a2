package dev.slipway.gateway.commands;

import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Works out what each request needs to be authorized for, whether it came by HTTP or by the command topic. A dry run
 * needs what the real request would.
 */
public final class RequiredOperations {
    private final Map<Operation, String> descriptions = new LinkedHashMap<>();

    private RequiredOperations() {}

    /** Returns each operation with a description, for use in a refusal, of the part of the request that needs it. */
    public Map<Operation, String> descriptions() {
        return Collections.unmodifiableMap(descriptions);
    }

    static RequiredOperations of(AddClusterRequest request) {
        return needing(Operation.CHANGE_INVENTORY, "adding a cluster")
                .and(Operation.HANDLE_CREDENTIALS, "a kubeconfig")
                .andIf(request.policy() != null, Operation.SET_POLICY, "a cluster's policy");
    }

    static RequiredOperations of(UpdateClusterRequest request) {
        return needing(Operation.CHANGE_INVENTORY, "changing a cluster")
                .andIf(request.policy() != null, Operation.SET_POLICY, "a cluster's policy");
    }

    static RequiredOperations ofClusterRemoval(boolean force) {
        return needing(Operation.CHANGE_INVENTORY, "removing a cluster")
                .andIf(force, Operation.OVERRIDE, "a forced removal");
    }

    static RequiredOperations of(RolloutRequest request) {
        return needing(Operation.RUN_ROLLOUTS, "planning or starting a rollout")
                .and(request.spec())
                .andIf(!request.secrets().isEmpty(), Operation.SUPPLY_JOB_SECRETS, "the content of Secrets");
    }

    /** Every control needs the right to run rollouts, except the answer to a hook, which another system gives. */
    static RequiredOperations of(RolloutControl control) {
        RequiredOperations required = switch (control) {
            case RolloutControl.AnswerHook answer -> needing(Operation.ANSWER_HOOK, "answering a hook");
            case RolloutControl.Approve approve -> needing(Operation.APPROVE, "approving a node");
            case RolloutControl.Evict evict ->
                needing(Operation.OVERRIDE, "removing a pod despite its PodDisruptionBudget");
            case RolloutControl.Waive waive ->
                needing(Operation.WAIVE, "waiving " + waive.check().wireName());
            case RolloutControl.Pause pause -> new RequiredOperations();
            case RolloutControl.Resume resume -> new RequiredOperations();
            case RolloutControl.Abort abort -> new RequiredOperations();
            case RolloutControl.Retry retry -> new RequiredOperations();
            case RolloutControl.Skip skip -> new RequiredOperations();
            case RolloutControl.Withdraw withdraw ->
                throw new IllegalArgumentException("only Slipway itself withdraws a rollout");
        };
        return required.andIf(
                !(control instanceof RolloutControl.AnswerHook), Operation.RUN_ROLLOUTS, "controlling a rollout");
    }

    static RequiredOperations of(CampaignRequest request) {
        return needing(Operation.RUN_CAMPAIGNS, "planning or starting a campaign")
                .and(request.spec().rollout())
                .andIf(request.spec().skipCanary(), Operation.WAIVE, "skipping the canary");
    }

    static RequiredOperations of(CampaignControl control) {
        return needing(Operation.RUN_CAMPAIGNS, "controlling a campaign")
                .andIf(control instanceof CampaignControl.Approve, Operation.APPROVE, "approving a wave");
    }

    /**
     * Adds the operations that depend on the campaign's state. They are derived from the exact command that the planner
     * will get.
     */
    static RequiredOperations of(CampaignPlannerCommand.ControlCampaign command, CampaignDetail campaign) {
        return of(command.control())
                .andIf(
                        command.control() instanceof CampaignControl.Resume && command.seenHalted(),
                        Operation.ACCEPT_FAILURES,
                        "accepting the failures that halted a campaign")
                .andIf(
                        command.control() instanceof CampaignControl.Skip skip
                                && command.seenHalted()
                                && mayHaveFailed(campaign, skip.cluster()),
                        Operation.ACCEPT_FAILURES,
                        "skipping a failed cluster")
                .andIf(
                        command.control() instanceof CampaignControl.Skip skip && isCanary(campaign, skip.cluster()),
                        Operation.WAIVE,
                        "skipping the canary");
    }

    static RequiredOperations of(Amendment amendment) {
        return needing(Operation.RUN_ROLLOUTS, "amending a rollout").and(amendment);
    }

    static RequiredOperations of(CampaignAmendment amendment) {
        return needing(Operation.RUN_CAMPAIGNS, "amending a campaign").and(amendment.ofRollouts());
    }

    static RequiredOperations of(RuleCommand command) {
        return switch (command) {
            case RuleCommand.AddFreeze add -> needing(Operation.APPLY_BRAKE, "adding a freeze");
            case RuleCommand.LiftFreeze lift -> needing(Operation.RELEASE_BRAKE, "lifting a freeze");
            case RuleCommand.ExemptRollout exempt -> needing(Operation.OVERRIDE, "letting a rollout through a freeze");
            case RuleCommand.DenyVersion deny -> needing(Operation.APPLY_BRAKE, "denying a version");
            case RuleCommand.AllowVersion allow -> needing(Operation.RELEASE_BRAKE, "allowing a denied version");
            case RuleCommand.SetSettings set -> needing(Operation.SET_POLICY, "changing the fleet's settings");
        };
    }

    static RequiredOperations ofPinReplacement() {
        return needing(Operation.RELEASE_BRAKE, "replacing a pin");
    }

    static RequiredOperations ofFreezeReplacement() {
        return needing(Operation.RELEASE_BRAKE, "replacing a freeze");
    }

    /** A policy also needs what its campaigns would need if the caller started them. */
    static RequiredOperations of(PolicyCommand command) {
        return switch (command) {
            case PolicyCommand.SetPolicy set ->
                of(new CampaignRequest(set.spec().campaign())).and(Operation.SET_POLICY, "setting an upgrade policy");
            case PolicyCommand.RemovePolicy remove -> needing(Operation.SET_POLICY, "removing an upgrade policy");
            case PolicyCommand.Pin pin -> needing(Operation.APPLY_BRAKE, "pinning a cluster");
            case PolicyCommand.Unpin unpin -> needing(Operation.RELEASE_BRAKE, "unpinning a cluster");
        };
    }

    static RequiredOperations of(HoldRequest request) {
        return needing(Operation.HOLD_NODES, "holding a node").and(request.drain());
    }

    static RequiredOperations of(ReleaseRequest request) {
        return new RequiredOperations()
                .andIf(request.override(), Operation.OVERRIDE, "freeing a drain token by an override")
                .and(Operation.HOLD_NODES, "releasing a node");
    }

    static RequiredOperations ofHostCheck() {
        return needing(Operation.RUN_ROLLOUTS, "checking hosts");
    }

    /** For a request to the registry that neither reveals nor changes a password. */
    static RequiredOperations ofRegistryQuery(String description) {
        return needing(Operation.USE_REGISTRY, description);
    }

    static RequiredOperations ofPasswordRequest(String description) {
        return needing(Operation.HANDLE_CREDENTIALS, description).and(Operation.USE_REGISTRY, description);
    }

    private static RequiredOperations needing(Operation operation, String description) {
        return new RequiredOperations().and(operation, description);
    }

    private RequiredOperations and(RolloutSpec spec) {
        spec.effectiveGroups().forEach(group -> and(group.drain()));
        return andIf(!spec.waivers().isEmpty(), Operation.WAIVE, "the waivers in a spec");
    }

    private RequiredOperations and(Amendment amendment) {
        return and(DrainOptions.DEFAULT.withRulesFirst(amendment.drainRules()));
    }

    private RequiredOperations and(DrainOptions drain) {
        return andIf(
                drain.disableEviction()
                        || drain.rules().stream().anyMatch(rule -> rule.action() == DrainRule.Treatment.DELETE),
                Operation.OVERRIDE,
                "a drain that deletes pods despite their PodDisruptionBudgets");
    }

    private RequiredOperations andIf(boolean condition, Operation operation, String description) {
        return condition ? and(operation, description) : this;
    }

    private RequiredOperations and(Operation operation, String description) {
        descriptions.putIfAbsent(operation, description);
        return this;
    }

    /** A cluster that is in progress may fail before the planner gets the command. */
    private static boolean mayHaveFailed(CampaignDetail detail, String cluster) {
        return membersNamed(detail, cluster)
                .anyMatch(member -> !member.state().isWaiting() && member.state() != CampaignMember.State.SKIPPED);
    }

    private static Stream<CampaignMember> membersNamed(CampaignDetail detail, String cluster) {
        return detail.members().stream()
                .filter(member -> cluster.equals(member.clusterId()) || cluster.equals(member.clusterName()));
    }

    private static boolean isCanary(CampaignDetail detail, String cluster) {
        return membersNamed(detail, cluster)
                .anyMatch(member -> detail.campaign().waves().stream()
                        .anyMatch(wave -> wave.canary() && wave.name().equals(member.wave())));
    }
}
