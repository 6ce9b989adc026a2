package dev.slipway.gateway.route;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.api.RevokeRequest;
import dev.slipway.contracts.api.Ticket;
import dev.slipway.contracts.api.TicketRequest;
import dev.slipway.contracts.api.Verification;
import dev.slipway.contracts.api.VerifyRequest;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.gateway.command.IdentityCommands;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.view.Names;
import dev.slipway.gateway.view.Views;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The registry: identities, and the passwords behind them. */
@RestController
@RequestMapping("/api/v1")
public final class IdentityRoutes {
    private static final String ALL = "/clusters/{cluster}/identities";
    private static final String ONE = ALL + "/{node}";

    private final Views views;
    private final IdentityCommands commands;

    IdentityRoutes(Views views, IdentityCommands commands) {
        this.views = views;
        this.commands = commands;
    }

    @GetMapping(ALL)
    Identities list(@PathVariable String cluster) {
        return views.read(fleet -> fleet.identitiesOf(fleet.cluster(cluster)));
    }

    @GetMapping(ONE)
    Identity show(@PathVariable String cluster, @PathVariable String node) {
        return Names.find(list(cluster), node);
    }

    @PostMapping(ALL + "/refresh")
    Identities refresh(@PathVariable String cluster, Requester requester) throws InterruptedException {
        return commands.refresh(named(cluster), requester);
    }

    @PostMapping(ALL + "/check")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Identities check(@PathVariable String cluster, @StrictBody CheckRequest request, Requester requester)
            throws InterruptedException {
        return commands.check(named(cluster), request, requester);
    }

    @PostMapping(ONE + "/verify")
    Verification verify(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody VerifyRequest request,
            Requester requester)
            throws InterruptedException {
        return commands.verify(named(cluster), node, request, requester);
    }

    @PostMapping(ONE + "/readmit")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Identity readmit(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody ReadmitRequest request,
            Requester requester)
            throws InterruptedException {
        return commands.readmit(named(cluster), node, request, requester);
    }

    @PostMapping(ONE + "/enroll")
    NodePassword enroll(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody EnrollRequest request,
            Requester requester)
            throws InterruptedException {
        return commands.enroll(named(cluster), node, request, requester);
    }

    @PostMapping(ONE + "/revoke")
    Identity revoke(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody RevokeRequest request,
            Requester requester)
            throws InterruptedException {
        return commands.revoke(named(cluster), node, request, requester);
    }

    @PostMapping(ONE + "/tickets")
    @ResponseStatus(HttpStatus.CREATED)
    Ticket issue(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody TicketRequest request,
            Requester requester)
            throws InterruptedException {
        return commands.issue(named(cluster), node, request, requester);
    }

    /** Any other {@code Accept} than plain text gets JSON, because a refusal at that point would have spent the ticket. */
    @PostMapping("/enrollments")
    ResponseEntity<Object> redeem(
            @RequestHeader(name = HttpHeaders.AUTHORIZATION, defaultValue = "") String authorization,
            @RequestHeader(name = HttpHeaders.ACCEPT, defaultValue = "") String accept)
            throws InterruptedException {
        NodePassword password = commands.redeem(
                authorization.replaceFirst("(?i)^Bearer( +|$)", "").strip());
        return accept.startsWith(MediaType.TEXT_PLAIN_VALUE)
                ? ResponseEntity.ok().contentType(MediaType.TEXT_PLAIN).body(password.password() + "\n")
                : ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(password);
    }

    private Cluster named(String cluster) {
        return views.read(fleet -> fleet.cluster(cluster));
    }
}
