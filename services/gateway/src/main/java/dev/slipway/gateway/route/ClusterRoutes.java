package dev.slipway.gateway.route;

import static dev.slipway.gateway.access.Permission.ADMINISTER;
import static dev.slipway.gateway.access.Permission.VIEW;

import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.access.Caller;
import dev.slipway.gateway.access.Requires;
import dev.slipway.gateway.command.Asker;
import dev.slipway.gateway.command.ClusterCommands;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.view.Fleet;
import dev.slipway.gateway.view.Views;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The inventory, and what is going on in it. */
@RestController
@RequestMapping("/api/v1")
public final class ClusterRoutes {

    private final Views views;
    private final ClusterCommands commands;

    ClusterRoutes(Views views, ClusterCommands commands) {
        this.views = views;
        this.commands = commands;
    }

    @GetMapping("/clusters")
    @Requires(VIEW)
    Items<Cluster> list(@RequestParam(defaultValue = "") Selector selector, @AuthenticationPrincipal Caller caller) {
        return new Items<>(views.read(caller, Fleet::clusters).stream()
                .filter(cluster -> selector.matches(cluster.labels()))
                .toList());
    }

    @PostMapping("/clusters")
    @Requires(ADMINISTER)
    ResponseEntity<Cluster> add(@StrictBody AddClusterRequest request, Asker by) throws InterruptedException {
        ClusterCommands.Added added = commands.add(request, by);
        return added.isNew()
                ? ResponseEntity.created(
                                URI.create("/api/v1/clusters/" + added.cluster().id()))
                        .body(added.cluster())
                : ResponseEntity.ok(added.cluster());
    }

    @GetMapping("/clusters/{cluster}")
    @Requires(VIEW)
    Cluster show(@PathVariable String cluster, @AuthenticationPrincipal Caller caller) {
        return views.read(caller, fleet -> fleet.cluster(cluster));
    }

    @PatchMapping("/clusters/{cluster}")
    @Requires(ADMINISTER)
    Cluster update(@PathVariable String cluster, @StrictBody UpdateClusterRequest request, Asker by)
            throws InterruptedException {
        return commands.update(cluster, request, by);
    }

    @DeleteMapping("/clusters/{cluster}")
    @Requires(ADMINISTER)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void remove(@PathVariable String cluster, @RequestParam(defaultValue = "false") boolean force, Asker by)
            throws InterruptedException {
        commands.remove(cluster, force, by);
    }

    @GetMapping("/clusters/{cluster}/nodes")
    @Requires(VIEW)
    Items<Node> nodes(@PathVariable String cluster, @AuthenticationPrincipal Caller caller) {
        return new Items<>(views.read(caller, fleet -> fleet.nodesOf(fleet.cluster(cluster))));
    }

    @GetMapping("/status")
    @Requires(VIEW)
    Items<ClusterStatus> status(@RequestParam @Nullable String cluster, @AuthenticationPrincipal Caller caller) {
        return new Items<>(views.read(
                caller,
                fleet -> (cluster == null ? fleet.clusters() : List.of(fleet.cluster(cluster)))
                        .stream()
                                .map(each -> fleet.statusOf(each, Instant.now()))
                                .toList()));
    }
}
