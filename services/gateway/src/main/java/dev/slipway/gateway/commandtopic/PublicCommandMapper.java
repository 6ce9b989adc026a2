package dev.slipway.gateway.commandtopic;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.ForgetRequest;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.api.RevokeRequest;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.api.VerifyRequest;
import dev.slipway.contracts.command.CampaignCommand;
import dev.slipway.contracts.command.ClusterCommand;
import dev.slipway.contracts.command.IdentityCommand;
import dev.slipway.contracts.command.NodeCommand;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.command.PublicCommand;
import dev.slipway.contracts.command.RolloutCommand;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.gateway.commands.CampaignCommandService;
import dev.slipway.gateway.commands.ClusterCommandService;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.HoldCommandService;
import dev.slipway.gateway.commands.IdentityCommandService;
import dev.slipway.gateway.commands.PolicyCommandService;
import dev.slipway.gateway.commands.RolloutCommandService;
import dev.slipway.gateway.commands.RuleCommandService;
import dev.slipway.protocol.command.Command;
import org.jspecify.annotations.Nullable;

/**
 * Turns a public command into the internal one, with the checks that the same request gets over HTTP. A request that is
 * invalid in itself throws {@link IllegalArgumentException}, in the words that the API would use.
 */
record PublicCommandMapper(
        ClusterCommandService clusters,
        RolloutCommandService rollouts,
        CampaignCommandService campaigns,
        HoldCommandService holds,
        IdentityCommandService identities,
        RuleCommandService rules,
        PolicyCommandService policies) {
    Command toCommand(Command.Header header, PublicCommand command, CommandContext context) {
        CommandContext withReason = context.withReason(requestersReasonIn(command));
        return map(new Command.Header(header.id(), withReason.requester(), header.expiresAt()), command, withReason);
    }

    /** These commands have no reason of their own inside Slipway, so the requester carries it. */
    private static @Nullable String requestersReasonIn(PublicCommand command) {
        return switch (command) {
            case RolloutCommand.Start start -> start.reason();
            case RolloutCommand.Amend amend -> amend.reason();
            case CampaignCommand.Start start -> start.reason();
            case CampaignCommand.Amend amend -> amend.reason();
            default -> null;
        };
    }

    private Command map(Command.Header header, PublicCommand command, CommandContext context) {
        return switch (command) {
            case ClusterCommand.Add add ->
                clusters.toCommand(
                        header,
                        new AddClusterRequest(add.name(), add.kubeconfig(), add.labels(), add.policy()),
                        context);
            case ClusterCommand.Update update ->
                clusters.toCommand(
                        header,
                        update.cluster(),
                        new UpdateClusterRequest(
                                update.name(), update.setLabels(), update.removeLabels(), update.policy()),
                        context);
            case ClusterCommand.Remove remove ->
                clusters.toRemoveCommand(header, remove.cluster(), remove.force(), context);
            case RolloutCommand.Start start ->
                rollouts.toCommand(
                        header,
                        start.cluster(),
                        new RolloutRequest(start.spec(), start.secrets(), start.again(), start.releases()),
                        start.dryRun(),
                        context);
            case RolloutCommand.WithControl requested ->
                rollouts.toCommand(
                        header,
                        requested.rollout(),
                        requested.control(),
                        requested.reason(),
                        requested.dryRun(),
                        context);
            case CampaignCommand.Start start ->
                campaigns.toCommand(
                        header,
                        new CampaignRequest(start.spec(), start.again(), start.fingerprint()),
                        start.dryRun(),
                        context);
            case CampaignCommand.WithControl requested ->
                campaigns.toCommand(
                        header, requested.campaign(), requested.control(), requested.reason(), true, context);
            case NodeCommand.Hold hold ->
                holds.toCommand(header, hold.cluster(), hold.node(), requestOf(hold), null, context);
            case NodeCommand.Release release ->
                holds.toCommand(
                        header,
                        release.cluster(),
                        release.node(),
                        new ReleaseRequest(release.override(), release.reason(), release.holder()),
                        context);
            case IdentityCommand identity -> toRegistryCommand(header, identity, context);
            case RolloutCommand.Amend amend ->
                rollouts.toCommand(header, amend.rollout(), amend.amendment(), amend.dryRun(), context);
            case CampaignCommand.Amend amend ->
                campaigns.toCommand(header, amend.campaign(), amend.amendment(), amend.dryRun(), context);
            case RuleCommand rule -> rules.toCommand(header, rule, context);
            case PolicyCommand policy -> policies.toCommand(header, policy, context);
        };
    }

    private Command toRegistryCommand(Command.Header header, IdentityCommand command, CommandContext context) {
        String cluster = command.cluster();
        return switch (command) {
            case IdentityCommand.Refresh refresh -> identities.toRefreshCommand(header, cluster, context);
            case IdentityCommand.Check check ->
                identities.toCommand(header, cluster, new CheckRequest(check.nodes(), check.image()), context);
            case IdentityCommand.Verify verify ->
                identities.toCommand(header, cluster, verify.node(), new VerifyRequest(verify.password()), context);
            case IdentityCommand.Readmit readmit ->
                identities.toCommand(
                        header,
                        cluster,
                        readmit.node(),
                        new ReadmitRequest(readmit.reason(), readmit.patience(), readmit.image()),
                        context);
            case IdentityCommand.Enroll enroll ->
                identities.toCommand(
                        header,
                        cluster,
                        enroll.node(),
                        new EnrollRequest(enroll.rotate(), enroll.withNodeId()),
                        context);
            case IdentityCommand.Forget forget ->
                identities.toCommand(header, cluster, forget.node(), new ForgetRequest(forget.reason()), context);
            case IdentityCommand.Revoke revoke ->
                identities.toCommand(header, cluster, revoke.node(), new RevokeRequest(revoke.reason()), context);
        };
    }

    private static HoldRequest requestOf(NodeCommand.Hold hold) {
        return new HoldRequest(
                hold.reason(),
                hold.holder(),
                requireNonNullElse(hold.expected(), HoldRequest.DEFAULT_EXPECTED),
                requireNonNullElse(hold.drain(), DrainOptions.DEFAULT),
                hold.settle());
    }
}
