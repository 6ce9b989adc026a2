package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.api.ExemptionRequest;
import dev.slipway.contracts.api.ReasonRequest;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.api.VersionRequest;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.RuleCommandService;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import java.util.function.Supplier;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The API routes for the fleet's freezes, denied versions and settings. */
@RestController
@RequestMapping("/api/v1")
public final class RuleController {
    private final FleetReadModel readModel;
    private final RuleCommandService commands;

    RuleController(FleetReadModel readModel, RuleCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping("/fleet-rules")
    @Requires(VIEW)
    FleetRules rules(@AuthenticationPrincipal Caller caller) {
        return readModel.read(caller, fleet -> fleet.rules().all());
    }

    @PostMapping("/freezes")
    @Requires(OPERATE)
    RuleChange addFreeze(
            @StrictBody FreezeSpec spec, @RequestParam(defaultValue = "false") boolean dryRun, CommandContext context)
            throws InterruptedException {
        return change(() -> new RuleCommand.AddFreeze(spec, dryRun, null), context);
    }

    @PostMapping("/freezes/{id}/lift")
    @Requires(OPERATE)
    RuleChange lift(@PathVariable String id, @StrictBody ReasonRequest request, CommandContext context)
            throws InterruptedException {
        return change(() -> new RuleCommand.LiftFreeze(id, context.reasonOr(request.reason()), null), context);
    }

    @PostMapping("/freezes/{id}/exemptions")
    @Requires(ADMINISTER)
    RuleChange exempt(@PathVariable String id, @StrictBody ExemptionRequest request, CommandContext context)
            throws InterruptedException {
        return change(() -> new RuleCommand.ExemptRollout(id, request.rollout(), request.reason(), null), context);
    }

    @PostMapping("/versions/deny")
    @Requires(OPERATE)
    RuleChange deny(@StrictBody VersionRequest request, CommandContext context) throws InterruptedException {
        return change(
                () -> new RuleCommand.DenyVersion(
                        request.version(), requireNonNullElse(context.reasonOr(request.reason()), ""), null),
                context);
    }

    @PostMapping("/versions/allow")
    @Requires(OPERATE)
    RuleChange allow(@StrictBody VersionRequest request, CommandContext context) throws InterruptedException {
        return change(
                () -> new RuleCommand.AllowVersion(request.version(), context.reasonOr(request.reason()), null),
                context);
    }

    @PutMapping("/fleet-settings")
    @Requires(ADMINISTER)
    RuleChange setSettings(
            @StrictBody FleetSettings settings,
            @RequestParam(defaultValue = "false") boolean dryRun,
            CommandContext context)
            throws InterruptedException {
        return change(
                () -> new RuleCommand.SetSettings(
                        settings, dryRun, context.requester().reason(), null),
                context);
    }

    private RuleChange change(Supplier<RuleCommand> request, CommandContext context) throws InterruptedException {
        return commands.change(ApiRefusal.unlessValid(request), context);
    }
}
