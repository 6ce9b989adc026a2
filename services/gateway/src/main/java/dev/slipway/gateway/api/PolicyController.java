package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.api.ReasonRequest;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.PolicyCommandService;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import java.util.function.Supplier;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The API routes for upgrade policies and pins. */
@RestController
@RequestMapping("/api/v1")
public final class PolicyController {
    private final FleetReadModel readModel;
    private final PolicyCommandService commands;

    PolicyController(FleetReadModel readModel, PolicyCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping("/policies")
    @Requires(VIEW)
    Items<PolicyDetail> list(@AuthenticationPrincipal Caller caller) {
        return new Items<>(readModel.read(caller, fleet -> fleet.policies().all()));
    }

    @GetMapping("/policies/{name}")
    @Requires(VIEW)
    PolicyDetail show(@PathVariable String name, @AuthenticationPrincipal Caller caller) {
        return readModel.read(caller, fleet -> fleet.policies().named(name));
    }

    @PostMapping("/policies")
    @Requires(ADMINISTER)
    RuleChange set(
            @StrictBody UpgradePolicySpec spec,
            @RequestParam(defaultValue = "false") boolean dryRun,
            CommandContext context)
            throws InterruptedException {
        return change(
                () -> new PolicyCommand.SetPolicy(
                        spec, dryRun, context.requester().reason(), null),
                context);
    }

    @DeleteMapping("/policies/{name}")
    @Requires(ADMINISTER)
    RuleChange remove(@PathVariable String name, CommandContext context) throws InterruptedException {
        return change(
                () -> new PolicyCommand.RemovePolicy(name, context.requester().reason(), null), context);
    }

    @PostMapping("/policies/{name}/unpin")
    @Requires(OPERATE)
    RuleChange unpinAll(@PathVariable String name, @StrictBody ReasonRequest request, CommandContext context)
            throws InterruptedException {
        return change(() -> new PolicyCommand.Unpin(null, name, context.reasonOr(request.reason()), null), context);
    }

    @PostMapping("/clusters/{cluster}/pin")
    @Requires(OPERATE)
    RuleChange pin(@PathVariable String cluster, @StrictBody ReasonRequest request, CommandContext context)
            throws InterruptedException {
        return change(
                () -> new PolicyCommand.Pin(cluster, requireNonNullElse(context.reasonOr(request.reason()), ""), null),
                context);
    }

    @PostMapping("/clusters/{cluster}/unpin")
    @Requires(OPERATE)
    RuleChange unpin(@PathVariable String cluster, @StrictBody ReasonRequest request, CommandContext context)
            throws InterruptedException {
        return change(() -> new PolicyCommand.Unpin(cluster, null, context.reasonOr(request.reason()), null), context);
    }

    private RuleChange change(Supplier<PolicyCommand> request, CommandContext context) throws InterruptedException {
        return commands.change(ApiRefusal.unlessValid(request), context);
    }
}
