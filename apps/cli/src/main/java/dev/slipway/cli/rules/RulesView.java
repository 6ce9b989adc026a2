package dev.slipway.cli.rules;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.Slot;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Renders the freezes, the denied versions and the installation's settings. */
final class RulesView {
    private RulesView() {}

    static List<StyledLine> freezes(List<FleetFreeze> freezes, Instant now, ZoneId zone) {
        if (freezes.isEmpty()) {
            return List.of(StyledLine.of("No freezes."));
        }
        Table table = new Table("ID", "CLUSTERS", "STATE", "UNTIL", "BY", "REASON");
        for (FleetFreeze freeze : freezes) {
            FleetFreeze.Lifted lifted = freeze.lifted();
            table.row(
                    freeze.id(),
                    selector(freeze.spec().clusters()),
                    freeze.isActiveAt(now)
                            ? StyledLine.of("active", Style.WARNING)
                            : StyledLine.of(lifted == null ? "ended" : "lifted", Style.DIM),
                    freeze.end().map(end -> CliText.moment(end, zone)).orElse("it is lifted"),
                    freeze.requester().title(),
                    freeze.spec().reason());
            freeze.exemptions()
                    .forEach(exemption -> table.row(
                            "",
                            "",
                            "",
                            "",
                            exemption.by().title(),
                            "let " + exemption.rolloutId() + " through: " + exemption.reason()));
            if (lifted != null) {
                table.row("", "", "", "", lifted.by().title(), "lifted it" + MessageText.reasonSuffix(lifted.reason()));
            }
        }
        return table.lines();
    }

    static List<StyledLine> deniedVersions(List<DeniedVersion> denied, Instant now) {
        Table table = new Table("VERSION", "DENIED", "BY", "REASON");
        denied.forEach(each -> table.row(
                each.version(),
                CliText.ago(each.deniedAt(), now),
                each.requester().title(),
                each.reason()));
        return denied.isEmpty() ? List.of(StyledLine.of("No version is denied.")) : table.lines();
    }

    static List<StyledLine> settings(FleetRules rules, Instant now) {
        FleetSettings settings = rules.settings();
        Table facts = new Table();
        facts.row(
                StyledLine.of("Clusters at once for each label", Style.DIM),
                settings.concurrencyPerLabel().isEmpty() ? "no limit" : pairs(settings.concurrencyPerLabel()));
        facts.row(StyledLine.of("Reason", Style.DIM), settings.requireReason() ? "required" : "optional");
        facts.row(
                StyledLine.of("Second person's approval", Style.DIM),
                settings.requireApproval() ? "required" : "not required");
        facts.row(
                StyledLine.of("End of life", Style.DIM),
                settings.endOfLife().isEmpty() ? "the Kubernetes project's dates" : pairs(settings.endOfLife()));
        List<StyledLine> lines = new ArrayList<>(facts.lines());
        if (!rules.slots().isEmpty()) {
            Table slots = new Table("SLOT TAKEN BY", "LABELS", "FOR");
            rules.slots().stream()
                    .sorted(Comparator.comparing(Slot::clusterName))
                    .forEach(slot -> slots.row(
                            slot.clusterName(), pairs(slot.labels()), CliText.elapsed(slot.grantedAt(), now)));
            lines.add(StyledLine.EMPTY);
            lines.addAll(slots.lines());
        } else if (!settings.concurrencyPerLabel().isEmpty()) {
            lines.addAll(List.of(StyledLine.EMPTY, StyledLine.of("No slot is taken.")));
        }
        return lines;
    }

    static String selector(Selector clusters) {
        return clusters.equals(Selector.EVERYTHING) ? "all" : clusters.toString();
    }

    private static String pairs(Map<String, ?> values) {
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(pair -> pair.getKey() + "=" + pair.getValue())
                        .collect(Collectors.joining(", "));
    }
}
