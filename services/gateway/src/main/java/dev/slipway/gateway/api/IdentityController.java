package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.ADMINISTER;
import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.ForgetRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.api.RevokeRequest;
import dev.slipway.contracts.api.Ticket;
import dev.slipway.contracts.api.TicketRequest;
import dev.slipway.contracts.api.Verification;
import dev.slipway.contracts.api.VerifyRequest;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.IdentityCommandService;
import dev.slipway.gateway.http.Paging;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.NodeNameResolver;
import dev.slipway.gateway.readmodel.SortOrder;
import dev.slipway.gateway.readmodel.TextSearch;
import dev.slipway.gateway.security.Requires;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The API routes for node identities and their passwords. */
@RestController
@RequestMapping("/api/v1")
public final class IdentityController {
    private static final String ALL = "/clusters/{cluster}/identities";
    private static final String ONE = ALL + "/{node}";

    private final FleetReadModel readModel;
    private final IdentityCommandService commands;

    IdentityController(FleetReadModel readModel, IdentityCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @GetMapping(ALL)
    @Requires(VIEW)
    Identities list(
            @PathVariable String cluster,
            @RequestParam(defaultValue = "") Set<Identity.State> state,
            @RequestParam @Nullable Boolean attention,
            @RequestParam @Nullable String q,
            Paging paging,
            @AuthenticationPrincipal Caller caller) {
        TextSearch search = TextSearch.of(q);
        Identities all = identitiesOf(cluster, caller);
        Items<Identity> page = paging.page(
                SortOrder.IDENTITIES,
                sortKey -> SortOrder.IDENTITIES
                        .after(sortKey, all.items().stream())
                        .filter(identity -> ListFilters.matchesAny(state, identity.state())
                                && ListFilters.matches(
                                        attention, !identity.findings().isEmpty())
                                && search.matches(() -> Stream.of(identity.name()))));
        return new Identities(all.roster(), page.items(), page.next());
    }

    @GetMapping(ONE)
    @Requires(VIEW)
    Identity show(@PathVariable String cluster, @PathVariable String node, @AuthenticationPrincipal Caller caller) {
        return NodeNameResolver.find(identitiesOf(cluster, caller), node);
    }

    @PostMapping(ALL + "/refresh")
    @Requires(OPERATE)
    Identities refresh(@PathVariable String cluster, CommandContext context) throws InterruptedException {
        return commands.refresh(cluster, context);
    }

    @PostMapping(ALL + "/check")
    @Requires(OPERATE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    Identities check(@PathVariable String cluster, @StrictBody CheckRequest request, CommandContext context)
            throws InterruptedException {
        return commands.check(cluster, request, context);
    }

    @PostMapping(ONE + "/verify")
    @Requires(ADMINISTER)
    Verification verify(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody VerifyRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.verify(cluster, node, request, context);
    }

    @PostMapping(ONE + "/readmit")
    @Requires(ADMINISTER)
    @ResponseStatus(HttpStatus.ACCEPTED)
    Identity readmit(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody ReadmitRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.readmit(cluster, node, request, context);
    }

    @PostMapping(ONE + "/enroll")
    @Requires(ADMINISTER)
    NodePassword enroll(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody EnrollRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.enroll(cluster, node, request, context);
    }

    @PostMapping(ONE + "/revoke")
    @Requires(ADMINISTER)
    Identity revoke(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody RevokeRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.revoke(cluster, node, request, context);
    }

    @PostMapping(ONE + "/forget")
    @Requires(ADMINISTER)
    Identity forget(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody ForgetRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.forget(cluster, node, request, context);
    }

    @PostMapping(ONE + "/tickets")
    @Requires(ADMINISTER)
    @ResponseStatus(HttpStatus.CREATED)
    Ticket issue(
            @PathVariable String cluster,
            @PathVariable String node,
            @StrictBody TicketRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.issue(cluster, node, request, context);
    }

    /**
     * Any {@code Accept} other than plain text gets JSON, because a 406 would come after the ticket was already used.
     */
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

    private Identities identitiesOf(String cluster, Caller caller) {
        return readModel.read(caller, fleet -> fleet.identitiesOf(fleet.cluster(cluster)));
    }
}
