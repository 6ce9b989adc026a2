package dev.slipway.gateway.page;

import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.gateway.access.Requires;
import dev.slipway.gateway.history.History;
import dev.slipway.gateway.page.sheet.HistorySheet;
import dev.slipway.gateway.page.sheet.Slice;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What happened. It is not live, so that its lines hold still while they are read. */
@RestController
final class HistoryPages {

    private final History history;

    HistoryPages(History history) {
        this.history = history;
    }

    @GetMapping("/history")
    @Requires(VIEW)
    void search(@RequestParam Map<String, String> query, Screen screen) throws IOException, InterruptedException {
        Fields fields = new Fields(query);
        HistoryQuery wanted = Fields.checked(() -> new HistoryQuery(
                fields.text("cluster").orElse(null),
                fields.text("node").orElse(null),
                fields.text("rollout").orElse(null),
                fields.text("campaign").orElse(null),
                fields.text("type").orElse(null),
                null,
                fields.read("until", "The last day", HistoryPages::endOf).orElse(null),
                fields.text("q").orElse(null),
                HistoryQuery.Order.NEWEST));
        HistoryPage page = history.page(
                screen.caller(), wanted, Slice.SIZE, fields.text("after").orElse(null));
        screen.show(HistorySheet.of(query, page, Instant.now()));
    }

    private static Instant endOf(String day) {
        try {
            return LocalDate.parse(day).plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("expected a date like 2026-03-01", e);
        }
    }
}
