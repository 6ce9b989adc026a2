package dev.slipway.gateway.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.ReadModelFreshness;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.refusal.Authorization;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PolicyPlannerCommand;

/** Sets and removes upgrade policies, and pins and unpins clusters. */
public final class PolicyCommandService {
    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;
    private final ReadModelFreshness freshness;
    private final RequiredReason requiredReason;

    public PolicyCommandService(CommandDispatcher dispatcher, FleetReadModel readModel, ReadModelFreshness freshness) {
        this.dispatcher = dispatcher;
        this.readModel = readModel;
        this.freshness = freshness;
        this.requiredReason = new RequiredReason(readModel);
    }

    /** Returns once the read model shows the change, which is committed together with the answer. */
    public RuleChange change(PolicyCommand request, CommandContext context) throws InterruptedException {
        Event.CommandAccepted answer = dispatcher.send(
                toCommand(dispatcher.header(context.requester()), request, context),
                isDryRun(request) ? null : context.key());
        freshness.catchUp();
        return new RuleChange(answer.message(), null);
    }

    public PolicyPlannerCommand toCommand(Command.Header header, PolicyCommand request, CommandContext context) {
        context.require(RequiredOperations.of(request));
        Caller caller = context.caller();
        PolicyCommand resolved = switch (request) {
            case PolicyCommand.SetPolicy set -> {
                Authorization.requireUnlimited(caller, "setting an upgrade policy");
                ApiRefusal.unlessValid(set.spec()::validated);
                yield set;
            }
            case PolicyCommand.RemovePolicy remove -> {
                requireWholePolicy(remove.policy(), "removing an upgrade policy", caller);
                yield remove;
            }
            case PolicyCommand.Pin pin -> {
                // The earlier pin may hold a release back from other clusters.
                if (readModel
                        .read(caller, fleet -> fleet.policies().standingOf(fleet.cluster(pin.cluster())))
                        .map(PolicyCluster::pin)
                        .isPresent()) {
                    context.require(RequiredOperations.ofPinReplacement());
                }
                yield new PolicyCommand.Pin(idOf(pin.cluster(), caller), pin.reason(), pin.externalRef());
            }
            case PolicyCommand.Unpin unpin
            when unpin.cluster() != null ->
                new PolicyCommand.Unpin(
                        idOf(requireNonNull(unpin.cluster()), caller), null, unpin.reason(), unpin.externalRef());
            case PolicyCommand.Unpin unpin -> {
                requireWholePolicy(requireNonNull(unpin.policy()), "unpinning all clusters of a policy", caller);
                yield unpin;
            }
        };
        if (!isDryRun(request)) {
            requiredReason.check(
                    request instanceof PolicyCommand.Unpin ? "unpinning a cluster" : "changing an upgrade policy",
                    request.reason(),
                    context);
        }
        return new PolicyPlannerCommand.ChangePolicy(header, resolved);
    }

    static boolean isDryRun(PolicyCommand request) {
        return request instanceof PolicyCommand.SetPolicy set && set.dryRun();
    }

    private String idOf(String nameOrId, Caller caller) {
        return readModel.read(caller, fleet -> fleet.cluster(nameOrId)).id();
    }

    /** To a limited caller, a policy without a cluster of theirs does not exist. */
    private void requireWholePolicy(String name, String action, Caller caller) {
        if (caller.isLimited()) {
            readModel.read(caller, fleet -> fleet.policies().named(name));
            throw Authorization.outOfScope(caller, action);
        }
    }
}
