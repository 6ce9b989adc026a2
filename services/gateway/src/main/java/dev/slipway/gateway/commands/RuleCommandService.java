package dev.slipway.gateway.commands;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.caller.Permission;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.ReadModelFreshness;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.refusal.Authorization;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.RulePlannerCommand;
import java.time.Instant;
import java.util.Optional;

/** Changes the fleet's freezes, denied versions and settings. Any operator may stop work, but only they or an admin may take that back. */
public final class RuleCommandService {
    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;
    private final ReadModelFreshness freshness;
    private final RequiredReason requiredReason;

    public RuleCommandService(CommandDispatcher dispatcher, FleetReadModel readModel, ReadModelFreshness freshness) {
        this.dispatcher = dispatcher;
        this.readModel = readModel;
        this.freshness = freshness;
        this.requiredReason = new RequiredReason(readModel);
    }

    /** Returns once the read model shows the change, which is committed together with the answer. */
    public RuleChange change(RuleCommand request, CommandContext context) throws InterruptedException {
        RulePlannerCommand command = toCommand(dispatcher.header(context.requester()), request, context);
        if (isDryRun(request)) {
            return new RuleChange(dispatcher.send(command).message(), null);
        }
        Event.CommandAccepted answer = dispatcher.send(command, context.key());
        freshness.catchUp();
        Optional<String> freeze = switch (request) {
            case RuleCommand.AddFreeze add -> Optional.of(add.spec().idFor(answer.commandId()));
            case RuleCommand.LiftFreeze lift -> Optional.of(lift.freeze());
            case RuleCommand.ExemptRollout exempt -> Optional.of(exempt.freeze());
            default -> Optional.empty();
        };
        return new RuleChange(
                answer.message(),
                freeze.flatMap(id -> readModel.read(
                                context.caller(), fleet -> fleet.rules().freezeWithId(id)))
                        .orElse(null));
    }

    public RulePlannerCommand toCommand(Command.Header header, RuleCommand request, CommandContext context) {
        context.require(RequiredOperations.of(request));
        Caller caller = context.caller();
        switch (request) {
            case RuleCommand.AddFreeze add -> {
                return new RulePlannerCommand(header, checked(add, context));
            }
            case RuleCommand.LiftFreeze lift -> {
                // An admin's request is left to the planner, which may already know a freeze that the previous command
                // added.
                if (caller.isLimited() || !caller.may(Permission.ADMINISTER)) {
                    requireMayEnd(
                            readModel.read(caller, fleet -> fleet.rules().freeze(lift.freeze())), "lifting", caller);
                }
                requiredReason.check("lifting a freeze", lift.reason(), context);
            }
            case RuleCommand.ExemptRollout exempt -> check(exempt, caller);
            case RuleCommand.DenyVersion deny ->
                Authorization.requireUnlimited(caller, "denying a version for the whole fleet");
            case RuleCommand.AllowVersion allow -> {
                Authorization.requireUnlimited(caller, "allowing a version for the whole fleet");
                readModel
                        .read(fleet -> fleet.rules().denialNaming(allow.version()))
                        .ifPresent(denial -> requireAuthorOrAdmin(
                                denial.requester(),
                                "allowing a version that " + denial.requester().title() + " denied",
                                caller));
                requiredReason.check("allowing a version", allow.reason(), context);
            }
            case RuleCommand.SetSettings set -> {
                Authorization.requireUnlimited(caller, "changing the fleet's settings");
                if (!set.dryRun()) {
                    requiredReason.check("changing the fleet's settings", set.reason(), context);
                }
            }
        }
        return new RulePlannerCommand(header, request);
    }

    static boolean isDryRun(RuleCommand request) {
        return (request instanceof RuleCommand.AddFreeze add && add.dryRun())
                || (request instanceof RuleCommand.SetSettings set && set.dryRun());
    }

    /** Narrows the freeze to the caller's clusters. Replacing a freeze could shorten or narrow it, so that needs what lifting it needs. */
    private RuleCommand checked(RuleCommand.AddFreeze add, CommandContext context) {
        Caller caller = context.caller();
        FreezeSpec given = add.spec();
        FreezeSpec spec = ApiRefusal.unlessValid(
                "clusters: with the caller's own limit added, ",
                () -> new FreezeSpec(
                        given.name(), given.clusters().and(caller.clusters()), given.until(), given.reason()));
        Optional.ofNullable(spec.name())
                .flatMap(name -> readModel.read(fleet -> fleet.rules().freezeWithId(name)))
                .filter(existing ->
                        existing.isActiveAt(Instant.now()) && !existing.spec().equals(spec))
                .ifPresent(existing -> {
                    if (readModel
                            .read(caller, fleet -> fleet.rules().freezeWithId(existing.id()))
                            .isEmpty()) {
                        throw new ApiRefusal(
                                Reason.of(ReasonCode.NAME_TAKEN, "a freeze on other clusters has this name")
                                        .withRemedy("choose another name"));
                    }
                    context.require(RequiredOperations.ofFreezeReplacement());
                    requireMayEnd(existing, "replacing", caller);
                });
        return new RuleCommand.AddFreeze(spec, add.dryRun(), add.externalRef());
    }

    private void check(RuleCommand.ExemptRollout exempt, Caller caller) {
        FleetFreeze freeze = readModel.read(caller, fleet -> fleet.rules().freeze(exempt.freeze()));
        Rollout rollout = readModel.read(caller, fleet -> fleet.rollout(exempt.rollout()));
        if (rollout.state().isFinished()) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.WRONG_STATE, "rollout " + rollout.id() + " has ended, and so needs no exemption")
                    .withRemedy("start a new rollout, and exempt that one"));
        }
        if (readModel
                .read(fleet -> fleet.clusterWithId(rollout.clusterId()))
                .filter(cluster -> freeze.spec().clusters().matches(cluster.labels()))
                .isEmpty()) {
            throw new ApiRefusal(Reason.of(
                            ReasonCode.WRONG_STATE,
                            "freeze " + freeze.id() + " is on " + freeze.spec().scope() + ", which "
                                    + rollout.clusterName() + " is not among")
                    .withRemedy("see what the rollout waits for with `slipway status`"));
        }
    }

    private static void requireMayEnd(FleetFreeze freeze, String action, Caller caller) {
        if (!caller.reachesAllOf(freeze.spec().clusters())) {
            throw Authorization.outOfScope(
                    caller, action + " a freeze on " + freeze.spec().scope());
        }
        requireAuthorOrAdmin(
                freeze.requester(),
                action + " a freeze that " + freeze.requester().title() + " set",
                caller);
    }

    private static void requireAuthorOrAdmin(Requester author, String action, Caller caller) {
        if (!caller.is(author)) {
            Authorization.require(caller, Permission.ADMINISTER, action);
        }
    }
}
