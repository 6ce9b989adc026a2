package dev.slipway.gateway.web;

import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.history.HistoryService;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.TextSearch;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import dev.slipway.gateway.web.model.HistoryPageModel;
import dev.slipway.gateway.web.model.Pagination;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The web UI's history page. It has no live updates, so that rows do not move while they are read. */
@RestController
final class HistoryPageController {

    private static final int MAX_SIMILAR_NAMES = 5;

    private final HistoryService history;
    private final FleetReadModel readModel;

    HistoryPageController(HistoryService history, FleetReadModel readModel) {
        this.history = history;
        this.readModel = readModel;
    }

    @GetMapping("/history")
    @Requires(VIEW)
    void search(@RequestParam Map<String, String> query, PageRenderer renderer, HttpServletResponse response)
            throws IOException, InterruptedException {
        FormFields fields = new FormFields(query);
        Caller caller = renderer.caller();
        try {
            HistoryPage page = history.page(
                    caller,
                    queryOf(fields),
                    Pagination.SIZE,
                    fields.text("after").orElse(null));
            List<String> similar = fields.text("cluster")
                    .map(text -> readModel.read(caller, fleet -> namesLike(text, fleet)))
                    .orElse(List.of());
            renderer.show(HistoryPageModel.of(query, page, similar, Instant.now()));
        } catch (ApiRefusal refusal) {
            response.setStatus(refusal.problem().status());
            renderer.show(HistoryPageModel.refused(query, refusal.problem().reason(), Instant.now()));
        }
    }

    /** Both days count in full, in the zone that the browser sent. Without scripts it sends none, and shows UTC. */
    static HistoryQuery queryOf(FormFields fields) {
        ZoneId zone = fields.read("zone", "The time zone", HistoryPageController::zone)
                .orElse(ZoneOffset.UTC);
        Instant since =
                fields.read("since", "From", day -> startOf(day, 0, zone)).orElse(null);
        Instant until = fields.read("until", "To", day -> startOf(day, 1, zone)).orElse(null);
        if (since != null && until != null && !since.isBefore(until)) {
            throw ApiRefusal.invalid("From: it is later than To");
        }
        return ApiRefusal.unlessValid(() -> new HistoryQuery(
                fields.text("cluster").orElse(null),
                fields.text("node").orElse(null),
                fields.text("rollout").orElse(null),
                fields.text("campaign").orElse(null),
                fields.text("type").orElse(null),
                since,
                until,
                fields.text("q").orElse(null),
                HistoryQuery.Order.NEWEST));
    }

    /** Returns no names if the text already names a cluster. */
    private static List<String> namesLike(String text, FleetQueries fleet) {
        if (fleet.knownClusterId(text, null).isPresent()) {
            return List.of();
        }
        TextSearch search = TextSearch.of(text);
        return fleet.clustersAfter("")
                .map(Cluster::name)
                .filter(name -> search.matches(() -> Stream.of(name)))
                .limit(MAX_SIMILAR_NAMES)
                .toList();
    }

    private static Instant startOf(String day, int daysLater, ZoneId zone) {
        try {
            return LocalDate.parse(day).plusDays(daysLater).atStartOfDay(zone).toInstant();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("expected a date like 2026-03-01", e);
        }
    }

    private static ZoneId zone(String id) {
        try {
            return ZoneId.of(id);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("expected one like Europe/Oslo", e);
        }
    }
}
