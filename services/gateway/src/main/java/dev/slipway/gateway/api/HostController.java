package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.HostCommandService;
import dev.slipway.gateway.http.Paging;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.SortOrder;
import dev.slipway.gateway.security.Requires;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The API routes for the checks of nodes' hosts. */
@RestController
@RequestMapping("/api/v1/clusters/{cluster}/hosts")
public final class HostController {
    private final FleetReadModel readModel;
    private final HostCommandService commands;

    HostController(FleetReadModel readModel, HostCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping
    @Requires(VIEW)
    Items<HostCheck> list(@PathVariable String cluster, Paging paging, @AuthenticationPrincipal Caller caller) {
        return readModel.read(
                caller,
                fleet -> paging.page(
                        SortOrder.HOSTS,
                        sortKey -> SortOrder.HOSTS.after(sortKey, fleet.hostsOf(fleet.cluster(cluster)).stream())));
    }

    @PostMapping("/check")
    @Requires(OPERATE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    Items<HostCheck> check(@PathVariable String cluster, @StrictBody CheckRequest request, CommandContext context)
            throws InterruptedException {
        return new Items<>(commands.check(cluster, request, context));
    }
}
