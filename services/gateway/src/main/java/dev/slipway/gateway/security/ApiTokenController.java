package dev.slipway.gateway.security;

import dev.slipway.contracts.access.ApiToken;
import dev.slipway.contracts.access.ApiTokenRequest;
import dev.slipway.contracts.access.IssuedApiToken;
import dev.slipway.contracts.access.Me;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.caller.Permission;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes that manage named API tokens, and {@code /me}, which describes the caller. */
@RestController
@RequestMapping("/api/v1")
@Requires(Permission.ADMINISTER)
final class ApiTokenController {

    private final ApiTokens tokens;
    private final FleetReadModel readModel;

    ApiTokenController(ApiTokens tokens, FleetReadModel readModel) {
        this.tokens = tokens;
        this.readModel = readModel;
    }

    @GetMapping("/me")
    @Requires(Permission.IDENTIFY)
    Me me(Caller caller) {
        return new Me(
                caller.name(),
                caller.role(),
                caller.clusters(),
                tokens.expiryOf(caller).orElse(null));
    }

    @GetMapping("/api-tokens")
    Items<ApiToken> list(Caller caller) {
        return new Items<>(tokens.list(caller));
    }

    @PostMapping("/api-tokens")
    ResponseEntity<IssuedApiToken> create(@StrictBody ApiTokenRequest request, CommandContext context) {
        String name = request.cluster();
        Cluster cluster = name == null ? null : readModel.read(context.caller(), fleet -> fleet.cluster(name));
        return ResponseEntity.status(HttpStatus.CREATED)
                .body(tokens.create(request, cluster, context.caller(), context.requester()));
    }

    @DeleteMapping("/api-tokens/{name}")
    ApiToken revoke(
            @PathVariable String name,
            @RequestParam(defaultValue = "false") boolean keepCreated,
            CommandContext context) {
        return tokens.revoke(name, keepCreated, context.caller(), context.requester());
    }
}
