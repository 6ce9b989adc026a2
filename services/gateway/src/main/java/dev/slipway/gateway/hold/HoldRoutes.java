package dev.slipway.gateway.hold;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.api.ReleaseResult;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.command.HoldCommands;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.view.Views;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Borrowing nodes, giving them back, and freeing stuck tokens. */
@RestController
@RequestMapping("/api/v1")
public final class HoldRoutes {
    private final Views views;
    private final HoldCommands commands;

    HoldRoutes(Views views, HoldCommands commands) {
        this.views = views;
        this.commands = commands;
    }

    @PostMapping("/clusters/{cluster}/nodes/{node}/hold")
    ResponseEntity<Hold> hold(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody HoldRequest request,
            Requester requester)
            throws InterruptedException {
        Hold hold = commands.hold(cluster, node, request, requester);
        return ResponseEntity.accepted()
                .location(URI.create("/api/v1/holds/" + hold.id()))
                .body(hold);
    }

    @PostMapping("/clusters/{cluster}/nodes/{node}/release")
    ResponseEntity<ReleaseResult> release(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody ReleaseRequest request,
            Requester requester)
            throws InterruptedException {
        return ResponseEntity.accepted().body(commands.release(cluster, node, request, requester));
    }

    @GetMapping("/holds")
    Items<Hold> list(@RequestParam @Nullable String cluster) {
        return new Items<>(
                views.read(fleet -> cluster == null ? fleet.holds() : fleet.holdsOf(fleet.cluster(cluster))));
    }

    @GetMapping("/holds/{id}")
    Hold show(@PathVariable String id) {
        return views.read(fleet -> fleet.hold(id));
    }
}
